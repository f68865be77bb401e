"""Reduces text to its prose, line by line, by combining the Markdown scanner with the masking of secrets.

Prose is the text that the tokenizer gets. Markup is removed from it, one control character marks where a
block starts, and another stands for code or a secret. "## Run `make` first" becomes BOUNDARY_MARK, "Run",
CODE_MARK and "first".

`extract_prose` and `read_lines` read a whole text. An open document calls `read_prose` for each line that
changes, and `split_prose` for the line that holds the cursor.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.markdown.blocks import Block, Line, Syntax, read_line, simple_margin, skip_margin
from nextword_lsp.text.markdown.constructs import CITATION, Construct
from nextword_lsp.text.markdown.inline import Span, find_spans, may_hold_markup
from nextword_lsp.text.markdown.leaves import Kind
from nextword_lsp.text.markdown.patterns import compiled
from nextword_lsp.text.markdown.render import as_prose, as_written, for_masking, with_secrets, without_notes
from nextword_lsp.text.masking.scopes import scopes_of_file
from nextword_lsp.text.masking.secrets import (
    NO_MASKING,
    MaskingState,
    find_login_passwords,
    find_secrets,
    may_hold_secret,
)
from nextword_lsp.text.masking.uncommon import Range
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK

LINE_END = re.compile(r"\r\n?|\n")
LOOK_AHEAD = 400  # The number of lines that are searched for the end of a comment or of front matter.


class State(NamedTuple):
    """The scanner's state between two lines: all that a line needs to know of the text above it."""

    block: Block
    open_markup: Construct | None = None  # Inline markup that an earlier line opened and did not close.
    masking: MaskingState = NO_MASKING
    mid_line: Line | None = None  # Set between the parts of a very long line that is read in parts.


class Reading(NamedTuple):
    """The result of reading one line."""

    prose: str
    verbatim: str  # The line as written, with a CODE_MARK for each part that must not be repeated.
    after: State


class Split(NamedTuple):
    """The line that holds the cursor, split at the cursor, both as prose and verbatim."""

    before: str
    after: str
    verbatim_before: str
    verbatim_after: str
    # If the cursor is in inline code, a wiki link, an @name or a #tag, this is its text so far, with its
    # opener.
    term: str = ""
    # Whether the cursor is in a secret. `before` then includes the secret, as context for the n-gram model
    # only.
    is_hidden: bool = False


_BOM = "\ufeff"
# The mark that starts the prose of each kind of line.
_LINE_MARKS = dict.fromkeys(Kind, BOUNDARY_MARK) | {Kind.WRAPPED: "", Kind.ITEM: ITEM_MARK}
_LONGEST_CLOSER = len(">}}")
_LONGEST_TERM = 100  # In characters.
_FRONT_MATTER_KEY = re.compile(r"[\w\"-][^:,]{0,40}:")
_NAME_OR_TAG = re.compile(r"""(?<![^\s(\[;*_"“-])(?:@(?:\w[\w.:/-]*)?|#[\w/-]*)$""")

# This interns states. Few distinct ones occur, so the lines of a long document can share them.
_shared_state = lru_cache(maxsize=1024)(State)


def initial_state(syntax: Syntax, file_name: str = "") -> State:
    """Returns the state before the first line. A file name such as "passwords.md" masks what follows."""
    return State(Block(syntax), masking=MaskingState(scopes_of_file(file_name)))


def extract_prose(text: str, syntax: Syntax, file_name: str = "") -> str:
    return "\n".join([reading.prose for reading in read_lines(text, syntax, file_name)])


def read_lines(text: str, syntax: Syntax, file_name: str = "") -> Iterator[Reading]:
    state = initial_state(syntax, file_name)
    lines = LINE_END.split(text) if "\r" in text else text.split("\n")
    for below, line in enumerate(lines, 1):
        reading = read_prose(line, state)
        state = reading.after
        if (state.open_markup or state.block.raw) and needs_look_ahead(line, state):
            state = look_ahead(state, lines[below : below + LOOK_AHEAD])
        yield reading


def read_prose(text: str, state: State, ends_line: bool = True) -> Reading:
    """Reads one line, or one part of a long line if `ends_line` is False."""
    block, open_markup, masking, mid_line = state
    if not text:
        return _read_cached(text, state, ends_line)
    may_have_secret = masking != NO_MASKING or (not block.raw and may_hold_secret(text))
    margin = (
        None
        if may_have_secret or open_markup or mid_line or may_hold_markup(text)
        else simple_margin(text, block)
    )
    if margin is None:
        return _read(text, state, ends_line, may_have_secret)
    # This is the fast path, for plain words with no markup or secret. Such a line reads the same whatever its
    # words are, so a cached reading of its margin and a placeholder word serves for it.
    prose, verbatim, after = _read_cached(margin + "a", state, ends_line)
    return Reading(prose[:-1] + text[len(margin) :], text, after) if prose else Reading("", verbatim, after)


def awaits_closer(state: State | None) -> bool:
    """Whether a comment, a template or front matter is open."""
    if state and state.block.raw:
        return state.block.raw.kind is Kind.SETTING
    return bool(state and state.open_markup and state.open_markup.crosses_blocks)


def needs_look_ahead(line: str, after: State) -> bool:
    """Whether `look_ahead` must be called after this line.

    A comment, a template or front matter that is never closed ends with its block, so that one that is still
    being typed does not swallow the document. Only the lines below can tell whether it is closed.
    """
    if raw := after.block.raw:
        return bool(raw.body_line and awaits_closer(after) and _FRONT_MATTER_KEY.match(line))
    return bool(after.open_markup and awaits_closer(after) and not after.open_markup.closes_later)


def look_ahead(state: State, below: Iterable[str]) -> State:
    """If one of the lines below closes what is open, returns a state in which it extends to that line."""
    block, open_markup = state.block, state.open_markup
    if block.raw and any(map(compiled(block.raw.closer).match, below)):
        return state._replace(block=block._replace(raw=block.raw._replace(body_line="")))
    if open_markup and any(map(compiled(open_markup.closer).match, below)):
        return state._replace(open_markup=open_markup._replace(closes_later=True))
    return state


def _read(text: str, state: State, ends_line: bool, may_have_secret: bool = True) -> Reading:
    """Reads a line in full, without the fast path of `read_prose`."""
    text = text.removeprefix(_BOM)
    line, open_markup = _read_block_structure(text, state)
    start, masking = line.start, state.masking
    mid_line = None if ends_line else line
    if start is None or (start == len(text) and not (open_markup and open_markup.closes_later)):
        if masking != NO_MASKING or line.kind is Kind.SETTING:
            masking = find_secrets(text, line, masking).after
        verbatim = (
            "" if line.kind is Kind.BLANK and not text.strip() else CODE_MARK if start is None else text
        )
        return Reading("", verbatim, _shared_state(line.after, None, masking, mid_line))

    spans = find_spans(text, start, open_markup)
    open_markup = _markup_left_open(spans, ends_line) if spans else None
    if may_have_secret or state.block.raw:
        values, uncommon, masking = find_secrets(for_masking(text, spans), line, masking)
        spans = with_secrets(text, start, spans, values + uncommon + find_login_passwords(text))
    after = _shared_state(line.after, open_markup, masking, mid_line)
    if not spans:
        return Reading(f"{_LINE_MARKS[line.kind]} {text[start:]}", text, after)
    prose = as_prose(text, spans, start, len(text))
    return Reading(f"{_LINE_MARKS[line.kind]} {prose}", as_written(text, spans, 0, len(text)), after)


_read_cached = lru_cache(maxsize=1024)(_read)


def split_prose(text: str, column: int, state: State) -> Split | None:
    """Splits a line at the cursor. Returns None if the cursor is neither in prose nor in a term."""
    if text.startswith(_BOM):
        text, column = text[1:], max(0, column - 1)
    # A blank line would end its paragraph, but the writer is about to type on this one.
    line, open_markup = _read_block_structure(text if text.strip(" \t>") else text + "x", state)
    start = line.start
    if start is None or column < start or _touches_marker(text, column, line):
        return None

    spans = find_spans(text, start, open_markup) if open_markup or may_hold_markup(text) else []
    may_have_secret = state.masking != NO_MASKING or may_hold_secret(text)
    if not (spans or may_have_secret or "@" in text or "#" in text):
        return Split(
            f"{_LINE_MARKS[line.kind]} {text[start:column]}", text[column:], text[:column], text[column:]
        )
    if open_markup and (column < spans[0].end or spans[0].is_open):
        return None
    around = next((s for s in spans if s.start < column and (column < s.end or s.is_open)), None)
    term = _term_at(text, column, around)
    values, uncommon = (
        _secrets_around(text, column, line, spans, state.masking) if may_have_secret else ([], [])
    )
    is_hidden = any(first <= column <= last for first, last in values)
    # Any word is uncommon while it is half typed, so the word at the cursor is not masked for that.
    typed = (column - len(term), around.end if around else column)
    secrets = values + [(first, last) for first, last in uncommon if last < typed[0] or first > typed[1]]
    if (around and not term) or (term and is_hidden):
        return None

    shown = with_secrets(text, start, spans, secrets)
    context = without_notes(spans if is_hidden else shown, column)
    before = as_prose(text, context, start, column)
    if any(span.end == column and span.construct.is_aside for span in context):
        # The cursor touches an aside such as a footnote. Without a trailing space, a suggestion adds its own.
        before = before.rstrip()
        if not before:
            return None
    return Split(
        f"{_LINE_MARKS[line.kind]} {before}",
        as_prose(text, shown, column, len(text)),
        as_written(text, shown, 0, column),
        as_written(text, shown, column, len(text)),
        term,
        is_hidden,
    )


def _read_block_structure(text: str, state: State) -> tuple[Line, Construct | None]:
    """Returns the line's place in the block structure, and any open inline markup that continues in it."""
    open_markup = state.open_markup
    if state.mid_line:
        if state.mid_line.start is None:
            return state.mid_line, None
        return Line(Kind.WRAPPED, 0, state.block), open_markup
    if not open_markup:
        return read_line(text, state.block), None
    if open_markup.closes_later:
        return Line(Kind.WRAPPED, 0, state.block), open_markup
    if not open_markup.is_term and (start := skip_margin(text, state.block)) is not None:
        # A line that starts with the markup's closer, such as ">" or "$$", must not be read as a new block.
        closer = compiled(open_markup.closer).match(text, start, start + _LONGEST_CLOSER)
        is_quotation = text.rstrip().startswith("> ", start)
        if closer and state.block.above is Kind.PARAGRAPH and not is_quotation:
            return Line(Kind.WRAPPED, start, state.block), open_markup
    line = read_line(text, state.block)
    continues = line.kind is Kind.WRAPPED and compiled(open_markup.wraps).match(text)
    return line, open_markup if continues else None


def _markup_left_open(spans: list[Span], ends_line: bool) -> Construct | None:
    """Returns the inline markup that is not closed on this line and may continue on the next."""
    last = spans[-1]
    return last.construct if last.is_open and (last.construct.wraps or not ends_line) else None


def _touches_marker(text: str, column: int, line: Line) -> bool:
    """Whether the cursor touches a marker such as "1." or "##"."""
    return 0 < column == line.start and text[column - 1] not in (
        '"[ \t' if line.kind is Kind.TITLE else " \t>"
    )


def _term_at(text: str, column: int, around: Span | None) -> str:
    """Returns `Split.term`. `around` is the span that the cursor is in, if any."""
    if around and around.construct.is_term:
        return text[around.start : column]
    if around and around.construct is not CITATION:
        return ""
    name = _NAME_OR_TAG.search(text, max(0, column - _LONGEST_TERM), column)
    return name[0] if name else ""


def _secrets_around(
    text: str, column: int, line: Line, spans: list[Span], masking: MaskingState
) -> list[list[Range]]:
    """Returns the line's secret values and uncommon words, as they will be once a letter is typed.

    Without that letter, "Password: " would have no value yet for the cursor to be in.
    """
    masked = for_masking(text, spans)
    added = "" if masked[column - 1 : column].isalpha() else "x"
    values, uncommon, _ = find_secrets(masked[:column] + added + masked[column:], line, masking)
    values += find_login_passwords(text[:column] + added + text[column:])
    return [
        [
            (first - len(added) * (first > column), last - len(added) * (last > column))
            for first, last in found
        ]
        for found in (values, uncommon)
    ]
