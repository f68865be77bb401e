"""Reduces text to its prose, with marks where blocks start and where code stood."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.blocks import Block, Line, Syntax, read_line
from nextword_lsp.text.inline import find_spans, outlasts_paragraph
from nextword_lsp.text.secrets import hide_secrets
from nextword_lsp.text.tokens import CODE_MARK

LINE_END = re.compile(r"\r\n?|\n")


class State(NamedTuple):
    """All that a line needs to know of the text above it."""

    block: Block
    closer: str = ""
    secret: bool = False
    mid_line: Line | None = None  # set between the parts of a line that is read in parts


class Reading(NamedTuple):
    """What may be learned from one line."""

    prose: str
    verbatim: str  # the line as written, with CODE_MARK for each stretch that must not be repeated
    after: State


class Split(NamedTuple):
    """A line on either side of a cursor."""

    before: str  # prose
    after: str
    verbatim_before: str
    verbatim_after: str
    term: str = ""  # the start of the inline code, wiki link, @name or #tag at the cursor, with its opener
    is_hidden: bool = False  # what is typed here is a secret. `before` then holds it, for the model alone


# Few states occur, so the lines of a long document share them.
_shared_state = lru_cache(maxsize=1024)(State)


def initial_state(syntax: Syntax, file_name: str = "") -> State:
    return State(Block(syntax, at_top=True))


def extract_prose(text: str, syntax: Syntax, file_name: str = "") -> str:
    return "\n".join(reading.prose for reading in read_lines(text, syntax, file_name))


def read_lines(text: str, syntax: Syntax, file_name: str = "") -> Iterator[Reading]:
    state = initial_state(syntax, file_name)
    for line in LINE_END.split(text) if "\r" in text else text.split("\n"):
        reading = read_prose(line, state)
        state = reading.after
        yield reading


def read_prose(text: str, state: State, ends_line: bool = True) -> Reading:
    """The prose of one line, or of a part of one, and the state after it."""
    line, closer = _enter(text, state)
    mid_line = None if ends_line else line
    if line.start is None:
        return Reading("", CODE_MARK, _shared_state(line.after, "", False, mid_line))
    if line.start == len(text):
        return Reading("", text, _shared_state(line.after, closer, state.secret, mid_line))
    prose, closer = _strip_spans(text, line.start, len(text), closer)
    shown, secret = hide_secrets(prose, state.secret)
    verbatim = text if shown == prose else CODE_MARK
    return Reading(f"{line.mark} {shown}", verbatim, _shared_state(line.after, closer, secret, mid_line))


def split_prose(text: str, column: int, state: State) -> Split | None:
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
    return Split(f"{'' if is_wrapped else line.mark} {before[:-1]}", after, text[:column], text[column:])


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
