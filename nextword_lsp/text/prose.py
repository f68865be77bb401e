"""Reduces text to its prose, with marks where blocks start and where code stood."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.blocks import Block, Line, Syntax, read_line
from nextword_lsp.text.inline import find_spans, outlasts_paragraph
from nextword_lsp.text.secrets import hide_secrets

LINE_END = re.compile(r"\r\n?|\n")


class State(NamedTuple):
    """All that a line needs to know of the text above it."""

    block: Block
    closer: str = ""
    secret: bool = False
    mid_line: Line | None = None  # set between the parts of a line that is read in parts


# Few states occur, so the lines of a long document share them.
_shared_state = lru_cache(maxsize=1024)(State)


def initial_state(syntax: Syntax) -> State:
    return State(Block(syntax, at_top=True))


def extract_prose(text: str, syntax: Syntax) -> str:
    return "\n".join(prose_lines(text, syntax))


def prose_lines(text: str, syntax: Syntax) -> Iterator[str]:
    state = initial_state(syntax)
    for line in LINE_END.split(text) if "\r" in text else text.split("\n"):
        prose, state = read_prose(line, state)
        yield prose


def read_prose(text: str, state: State, ends_line: bool = True) -> tuple[str, State]:
    """The prose of one line, or of a part of one, and the state after it."""
    line, closer = _enter(text, state)
    mid_line = None if ends_line else line
    if line.start is None:
        return "", _shared_state(line.after, "", False, mid_line)
    if line.start == len(text):
        return "", _shared_state(line.after, closer, state.secret, mid_line)
    prose, closer = _strip_spans(text, line.start, len(text), closer)
    prose, secret = hide_secrets(prose, state.secret)
    return f"{line.mark} {prose}", _shared_state(line.after, closer, secret, mid_line)


def split_prose(text: str, column: int, state: State) -> tuple[str, str] | None:
    """The prose on either side of a cursor in a line, or None if the cursor is not in prose."""
    line, closer = _enter(text, state)
    if line.start is None or column < line.start:
        return None
    if 0 < column == line.start and text[column - 1] not in " \t>\ufeff":
        return None  # a marker that still lacks its space
    for span in find_spans(text, line.start, closer):
        is_inside = span.start < column or (closer and span.start == line.start)
        if is_inside and (column < span.end or span.awaits is not None):
            return None
    before, _ = _strip_spans(text, line.start, column, closer)
    after, _ = _strip_spans(text, column, len(text), "")
    # A letter stands in for the word to come, to see whether that word would be hidden.
    before, _ = hide_secrets(before + "x", state.secret)
    if not before.endswith("x"):
        return None
    if after:
        whole, _ = hide_secrets(before[:-1] + after, False)
        after = whole[len(before) - 1 :]
    # Only a blank line ends a paragraph, and this one is about to be written on.
    is_wrapped = line.start == len(text) and state.block.in_paragraph and not text.strip(" \t>")
    return f"{'' if is_wrapped else line.mark} {before[:-1]}", after


def _enter(text: str, state: State) -> tuple[Line, str]:
    """The line's place in the block structure, and the closer that it still awaits."""
    if state.mid_line:
        return Line(None if state.mid_line.start is None else 0, "", state.block), state.closer
    if state.closer and outlasts_paragraph(state.closer):
        return Line(0, "", state.block), state.closer
    line = read_line(text, state.block)
    return line, "" if line.mark else state.closer


def _strip_spans(text: str, start: int, end: int, closer: str) -> tuple[str, str]:
    parts, awaits = [], None
    for span in find_spans(text, start, closer):
        if span.start >= end:
            break
        parts += [text[start : span.start], span.stands_for]
        start, awaits = span.end, span.awaits
    parts.append(text[start:end])
    return "".join(parts), awaits or ""
