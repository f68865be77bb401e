"""Reduces text to its prose, with marks where blocks start and where code stood."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Block, Line, Syntax, read_line, simple_margin, skip_margin
from nextword_lsp.text.markdown.constructs import CITATION, Construct
from nextword_lsp.text.markdown.inline import Span, find_spans, may_hold_markup
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.markdown.patterns import compiled
from nextword_lsp.text.markdown.render import as_prose, as_written, for_labels, hide, without_notes
from nextword_lsp.text.masking.scopes import scopes_of_file
from nextword_lsp.text.masking.secrets import (
    NO_HIDING,
    Hiding,
    find_login_passwords,
    find_secrets,
    may_hold_secret,
)
from nextword_lsp.text.masking.uncommon import Stretch
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK

LINE_END = re.compile(r"\r\n?|\n")
LOOK_AHEAD = 400  # lines


class State(NamedTuple):
    """All that a line needs to know of the text above it."""

    block: Block
    awaited: Construct | None = None  # inline markup that is still open
    hiding: Hiding = NO_HIDING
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


_BOM = "\ufeff"
_MARKS = dict.fromkeys(Kind, BOUNDARY_MARK) | {Kind.WRAPPED: "", Kind.ITEM: ITEM_MARK}
_LONGEST_CLOSER = len(">}}")
_LONGEST_TERM = 100
_SETTING = re.compile(r"[\w\"-][^:,]{0,40}:")
_NAME_OR_TAG = re.compile(r"""(?<![^\s(\[;*_"“-])(?:@(?:\w[\w.:/-]*)?|#[\w/-]*)$""")

# Few states occur, so the lines of a long document share them.
_shared_state = lru_cache(maxsize=1024)(State)


def initial_state(syntax: Syntax, file_name: str = "") -> State:
    return State(Block(syntax), hiding=Hiding(scopes_of_file(file_name)))


def extract_prose(text: str, syntax: Syntax, file_name: str = "") -> str:
    return "\n".join([reading.prose for reading in read_lines(text, syntax, file_name)])


def read_lines(text: str, syntax: Syntax, file_name: str = "") -> Iterator[Reading]:
    state = initial_state(syntax, file_name)
    lines = LINE_END.split(text) if "\r" in text else text.split("\n")
    for below, line in enumerate(lines, 1):
        reading = read_prose(line, state)
        state = reading.after
        if (state.awaited or state.block.raw) and needs_look_ahead(line, state):
            state = look_ahead(state, lines[below : below + LOOK_AHEAD])
        yield reading


def read_prose(text: str, state: State, ends_line: bool = True) -> Reading:
    """The prose of one line, or of a part of one, and the state after it."""
    block, awaited, hiding, mid_line = state
    if not text:
        return _read_common(text, state, ends_line)
    is_private = hiding != NO_HIDING or (not block.raw and may_hold_secret(text))
    margin = (
        None if is_private or awaited or mid_line or may_hold_markup(text) else simple_margin(text, block)
    )
    if margin is None:
        return _read(text, state, ends_line, is_private)
    # Most lines are only words, with nothing open or hidden above them.
    prose, verbatim, after = _read_common(margin + "a", state, ends_line)
    return Reading(prose[:-1] + text[len(margin) :], text, after) if prose else Reading("", verbatim, after)


def awaits_closer(state: State | None) -> bool:
    """Whether a comment, a template or front matter is open."""
    if state and state.block.raw:
        return state.block.raw.kind is Kind.SETTING
    return bool(state and state.awaited and state.awaited.crosses_blocks)


def needs_look_ahead(line: str, after: State) -> bool:
    """Whether something is open that ends with its block, unless its closer is known to come."""
    if raw := after.block.raw:
        return bool(raw.holds and awaits_closer(after) and _SETTING.match(line))
    return bool(after.awaited and awaits_closer(after) and not after.awaited.is_closed)


def look_ahead(state: State, below: Iterable[str]) -> State:
    """What is closed in the lines below hides all up to there."""
    block, awaited = state.block, state.awaited
    if block.raw and any(map(compiled(block.raw.closer).match, below)):
        return state._replace(block=block._replace(raw=block.raw._replace(holds="")))
    if awaited and any(map(compiled(awaited.closer).match, below)):
        return state._replace(awaited=awaited._replace(is_closed=True))
    return state


def _read(text: str, state: State, ends_line: bool, is_private: bool = True) -> Reading:
    text = text.removeprefix(_BOM)
    line, awaited = _enter(text, state)
    start, hiding = line.start, state.hiding
    mid_line = None if ends_line else line
    if start is None or (start == len(text) and not (awaited and awaited.is_closed)):
        if hiding != NO_HIDING or line.kind is Kind.SETTING:
            hiding = find_secrets(text, line, hiding).after
        verbatim = (
            "" if line.kind is Kind.BLANK and not text.strip() else CODE_MARK if start is None else text
        )
        return Reading("", verbatim, _shared_state(line.after, None, hiding, mid_line))

    spans = find_spans(text, start, awaited)
    awaited = _left_open(spans, ends_line) if spans else None
    if is_private or state.block.raw:
        values, strings, hiding = find_secrets(for_labels(text, spans), line, hiding)
        spans = hide(text, start, spans, values + strings + find_login_passwords(text))
    after = _shared_state(line.after, awaited, hiding, mid_line)
    if not spans:
        return Reading(f"{_MARKS[line.kind]} {text[start:]}", text, after)
    prose = as_prose(text, spans, start, len(text))
    return Reading(f"{_MARKS[line.kind]} {prose}", as_written(text, spans, 0, len(text)), after)


_read_common = lru_cache(maxsize=1024)(_read)


def split_prose(text: str, column: int, state: State) -> Split | None:
    """A line on either side of a cursor, or None if the cursor is neither in prose nor in a term."""
    if text.startswith(_BOM):
        text, column = text[1:], max(0, column - 1)
    # A blank line would end its paragraph, but this one is about to be written on.
    line, awaited = _enter(text if text.strip(" \t>") else text + "x", state)
    start = line.start
    if start is None or column < start or _lacks_space(text, column, line):
        return None

    spans = find_spans(text, start, awaited) if awaited or may_hold_markup(text) else []
    is_private = state.hiding != NO_HIDING or may_hold_secret(text)
    if not (spans or is_private or "@" in text or "#" in text):
        return Split(f"{_MARKS[line.kind]} {text[start:column]}", text[column:], text[:column], text[column:])
    if awaited and (column < spans[0].end or spans[0].is_open):
        return None
    around = next((s for s in spans if s.start < column and (column < s.end or s.is_open)), None)
    term = _term_at(text, column, around)
    values, strings = _secrets_around(text, column, line, spans, state.hiding) if is_private else ([], [])
    is_hidden = any(first <= column <= last for first, last in values)
    # Any word is strange while it is half typed.
    typed = (column - len(term), around.end if around else column)
    secrets = values + [(first, last) for first, last in strings if last < typed[0] or first > typed[1]]
    if (around and not term) or (term and is_hidden):
        return None

    shown = hide(text, start, spans, secrets)
    context = without_notes(spans if is_hidden else shown, column)
    before = as_prose(text, context, start, column)
    if any(span.end == column and span.construct.is_aside for span in context):
        # With no space at its end, a word that is put here brings its own.
        before = before.rstrip()
        if not before:
            return None
    return Split(
        f"{_MARKS[line.kind]} {before}",
        as_prose(text, shown, column, len(text)),
        as_written(text, shown, 0, column),
        as_written(text, shown, column, len(text)),
        term,
        is_hidden,
    )


def _enter(text: str, state: State) -> tuple[Line, Construct | None]:
    """The line's place in the block structure, and the inline markup that goes on in it."""
    awaited = state.awaited
    if state.mid_line:
        if state.mid_line.start is None:
            return state.mid_line, None
        return Line(Kind.WRAPPED, 0, state.block), awaited
    if not awaited:
        return read_line(text, state.block), None
    if awaited.is_closed:
        return Line(Kind.WRAPPED, 0, state.block), awaited
    if not awaited.is_term and (start := skip_margin(text, state.block)) is not None:
        # A closer such as ">" or "$$" would otherwise start a block.
        closer = compiled(awaited.closer).match(text, start, start + _LONGEST_CLOSER)
        is_quotation = text.rstrip().startswith("> ", start)
        if closer and state.block.above is Kind.PARAGRAPH and not is_quotation:
            return Line(Kind.WRAPPED, start, state.block), awaited
    line = read_line(text, state.block)
    goes_on = line.kind is Kind.WRAPPED and compiled(awaited.wraps).match(text)
    return line, awaited if goes_on else None


def _left_open(spans: list[Span], ends_line: bool) -> Construct | None:
    last = spans[-1]
    return last.construct if last.is_open and (last.construct.wraps or not ends_line) else None


def _lacks_space(text: str, column: int, line: Line) -> bool:
    """Whether the cursor touches a marker such as "1." or "##"."""
    return 0 < column == line.start and text[column - 1] not in (
        '"[ \t' if line.kind is Kind.TITLE else " \t>"
    )


def _term_at(text: str, column: int, around: Span | None) -> str:
    if around and around.construct.is_term:
        return text[around.start : column]
    if around and around.construct is not CITATION:
        return ""
    name = _NAME_OR_TAG.search(text, max(0, column - _LONGEST_TERM), column)
    return name[0] if name else ""


def _secrets_around(
    text: str, column: int, line: Line, spans: list[Span], hiding: Hiding
) -> list[list[Stretch]]:
    """The line's values and strings, as they will be once a letter is typed at the cursor."""
    masked = for_labels(text, spans)
    added = "" if masked[column - 1 : column].isalpha() else "x"
    values, strings, _ = find_secrets(masked[:column] + added + masked[column:], line, hiding)
    values += find_login_passwords(text[:column] + added + text[column:])
    return [
        [
            (first - len(added) * (first > column), last - len(added) * (last > column))
            for first, last in found
        ]
        for found in (values, strings)
    ]
