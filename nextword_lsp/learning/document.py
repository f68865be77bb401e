"""Follows an open document, and reads again only the rows that an edit affects."""

from collections.abc import Callable
from functools import cached_property
from threading import Lock

from nextword_lsp.learning.index import TextIndex
from nextword_lsp.text.blocks import Syntax
from nextword_lsp.text.buffer import Buffer, Place, Row, Width
from nextword_lsp.text.cursor import Cursor, read_cursor
from nextword_lsp.text.prose import State, initial_state, read_prose, split_prose
from nextword_lsp.text.tokens import CODE_MARK

LONGEST_DOCUMENT = 20_000_000
RECENT_TOKENS = 2000
# In characters. A request reads this much itself; a longer text is left to `read_on`.
_READ_AT_ONCE = 120_000
_READ_IN_A_STEP = 6_000
_ROW_COST = 20
_NEAR_ROWS = 30


class Surroundings:
    """What stays the same while a sentence is typed."""

    def __init__(self, above: bytes, rest: bytes, apostrophe: str) -> None:
        self._text = above + rest
        self.recent = above[-4 * RECENT_TOKENS :]  # up to the cursor's row
        self.apostrophe = apostrophe

    @cached_property
    def index(self) -> TextIndex:
        return TextIndex([self._text])


class Document:
    def __init__(self, text: str, syntax: Syntax, encode: Callable[[str], bytes], width: Width = len) -> None:
        self.buffer, self.syntax, self._encode = Buffer(text, width), syntax, encode
        self._lock = Lock()
        self._frontier = 0  # rows from here on are unread, or were read from a guessed state
        self._edited: tuple[int, int] | None = None  # a range of rows
        self._focus: tuple[int, str, Surroundings] | None = None
        self._tokens: bytes | None = None

    @property
    def is_too_long(self) -> bool:
        return self.buffer.length > LONGEST_DOCUMENT

    @property
    def is_behind(self) -> bool:
        """Whether there is work for `read_on`."""
        return not (self._is_short or self.is_too_long) and self._frontier < len(self.buffer.rows)

    @property
    def _is_short(self) -> bool:
        return self.buffer.length <= _READ_AT_ONCE

    def edit(self, start: Place, end: Place, text: str) -> None:
        with self._lock:
            first, removed, added = self.buffer.replace(start, end, text)

            def moved(row: int) -> int:
                return row + added - removed if row >= first + removed else min(row, first)

            self._frontier = moved(self._frontier)
            low, high = self._edited or (first, first)
            self._edited = min(low, first), max(moved(high), first + added)
            if not (self._focus and self._focus[0] == first and removed == added == 1):
                self._focus = None
            self._tokens = None

    def look_at(self, place: Place) -> tuple[Cursor, Surroundings] | None:
        """None where nothing should be offered."""
        with self._lock:
            at, offset = self.buffer.locate(place)
            self._catch_up()
            if at >= self._frontier:
                self._read_near(at)
            row = self.buffer.rows[at]
            assert row.before
            split = split_prose(row.text, offset, row.before)
            if not (cursor := split and read_cursor(row.text, offset, split)):
                return None
            # The row's finished sentences are indexed too, unless the document is too long to do that often.
            ends = (cursor.lead.rfind(end) for end in (". ", "? ", "! ")) if self._is_short else (-1,)
            rest = f"{cursor.lead[: max(ends) + 1]} {CODE_MARK} {cursor.trail}"
            if not self._focus or self._focus[:2] != (at, rest):
                self._focus = at, rest, self._surroundings(at, rest)
            return cursor, self._focus[2]

    def tokens(self) -> bytes:
        """The whole text, as far as it has been read."""
        with self._lock:
            if self._tokens is None:
                self._catch_up()
                self._tokens = b"".join(self._tokens_of(self.buffer.rows))
            return self._tokens

    def read_on(self) -> float:
        """One short step through a long document. Returns the share that is read."""
        with self._lock:
            self._catch_up()
            start, focus = self._frontier, self._focus
            self._frontier = self._read_rows(start, len(self.buffer.rows), _READ_IN_A_STEP)
            self._tokens_of(self.buffer.rows[start : self._frontier])
            # Indexing the surroundings is worth it once, at the end.
            self._focus, self._tokens = focus if self.is_behind else None, None
            return self._frontier / len(self.buffer.rows)

    def _catch_up(self) -> None:
        rows = self.buffer.rows
        if self._edited:
            (low, high), self._edited = self._edited, None
            if low < self._frontier:
                end = self._read_rows(low, min(high, self._frontier), _READ_AT_ONCE // 8, self._frontier)
                if end < self._frontier and (end < high or rows[end].before != rows[end - 1].after):
                    self._frontier = end
        if self._frontier < len(rows) and self._is_short:
            self._frontier = self._read_rows(self._frontier, len(rows), _READ_AT_ONCE * (1 + _ROW_COST) + 1)

    def _read_rows(self, at: int, end: int, budget: int, limit: int = 0, state: State | None = None) -> int:
        """Reads up to `end`, and on towards `limit` while rows are affected. Returns where it stopped."""
        rows = self.buffer.rows
        state = state or (rows[at - 1].after if at else initial_state(self.syntax))
        while budget > 0 and (at < end or (at < limit and rows[at].before != state)):
            row = rows[at]
            budget -= _ROW_COST
            if row.before != state:
                assert state
                row.prose, _, row.after = read_prose(row.text, state, not row.part_width)
                row.before, row.tokens, row.apostrophe = state, b"", _apostrophe(row.prose)
                budget -= len(row.text)
                if self._focus and self._focus[0] != at:
                    self._focus = None
            state, at = row.after, at + 1
        return at

    def _read_near(self, at: int) -> None:
        """Ahead of the frontier only fences are looked at, which is right for nearly every text."""
        rows, start = self.buffer.rows, max(self._frontier, at - _NEAR_ROWS)
        state = rows[start - 1].after if start else initial_state(self.syntax)
        if start > self._frontier and not (state := state or rows[start].before):
            state = rows[self._frontier - 1].after if self._frontier else None
            state = state or read_prose("", initial_state(self.syntax)).after
            for text in [
                row.text for row in rows[self._frontier : start] if "```" in row.text or "~~~" in row.text
            ]:
                state = read_prose("", read_prose(text.lstrip(), state).after).after
        self._read_rows(start, at + 1, LONGEST_DOCUMENT, state=state)

    def _surroundings(self, at: int, rest_of_row: str) -> Surroundings:
        rows = self.buffer.rows
        above = rows[max(0, at - _NEAR_ROWS) if self.is_too_long else 0 : at]
        below = [] if self.is_too_long else rows[at + 1 :]
        styles = (row.apostrophe for side in (reversed(above), below) for row in side if row.apostrophe)
        rest = b"".join([self._encode(rest_of_row), *self._tokens_of(below)])
        return Surroundings(b"".join(self._tokens_of(above)), rest, next(styles, "'"))

    def _tokens_of(self, rows: list[Row]) -> list[bytes]:
        """Tokens are made late, so that half-typed words do not fill the lexicon."""
        for row in [row for row in rows if row.prose]:
            row.tokens, row.prose = self._encode(row.prose), ""
        return [row.tokens for row in rows]


def _apostrophe(prose: str) -> str:
    return "’" if "’" in prose else "'" if "'" in prose else "’" if "“" in prose else ""
