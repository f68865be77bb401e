"""Reads a buffer's rows as Markdown, and after an edit reads again only the rows that it affects."""

from collections.abc import Callable

from nextword_lsp.learning.changes import Changes
from nextword_lsp.text.buffer import Buffer, Splice
from nextword_lsp.text.prose import (
    LOOK_AHEAD,
    Reading,
    State,
    awaits_closer,
    look_ahead,
    needs_look_ahead,
    read_prose,
)

# Work is counted in characters, and a row costs this many more than it has.
_ROW_COST = 20
_AFTER_AN_EDIT = 15_000  # what an edit may make a request read. The rest is left behind the frontier
_NO_LIMIT = 1 << 62
_GUESSED_ROWS = 30


class RowReader:
    def __init__(self, buffer: Buffer, first_state: State, on_read: Callable[[int], None]) -> None:
        """`on_read` is told of each row that is read anew."""
        self._rows, self._first_state, self._on_read = buffer.rows, first_state, on_read
        self._edits = Changes()
        self._has_unclosed = False  # whether looking ahead was ever in vain
        self.frontier = 0  # rows from here on are unread, or were read from a guessed state

    @property
    def is_done(self) -> bool:
        return self.frontier >= len(self._rows)

    def note(self, splice: Splice) -> None:
        first, removed, added = splice
        if self.frontier >= first + removed:
            self.frontier += added - removed
        else:
            self.frontier = min(self.frontier, first)
        self._edits = self._edits.after(*splice)

    def catch_up(self) -> None:
        """Reads the edited rows, and those after them for as long as their state differs."""
        for edited in self._edits.new_rows():
            self._look_ahead_again(min(edited.start, self.frontier))
        rows, edits, self._edits = self._rows, self._edits, Changes()
        for edited in edits.new_rows():
            if edited.start >= self.frontier:
                break
            state = self._state_before(edited.start)
            end = self._read(edited.start, min(edited.stop, self.frontier), state, _AFTER_AN_EDIT)
            if end < self.frontier and (end < edited.stop or rows[end].before != rows[end - 1].after):
                self.frontier = end

    def read_on(self, characters: int = _NO_LIMIT) -> None:
        """Moves the frontier."""
        state = self._state_before(self.frontier)
        self.frontier = self._read(self.frontier, len(self._rows), state, characters)

    def guess(self, at: int) -> None:
        """Reads a row ahead of the frontier, and a few above it."""
        start = max(self.frontier, at - _GUESSED_ROWS)
        if start == self.frontier:
            state = self._state_before(start)
        else:
            state = self._rows[start - 1].after or self._rows[start].before or self._state_by_fences(start)
        self._read(start, at + 1, state, _NO_LIMIT)

    def _look_ahead_again(self, edited: int) -> None:
        """An edit may add or remove the closer of something that was opened above it."""
        if edited and (self._has_unclosed or awaits_closer(self._rows[edited - 1].after)):
            for at in range(max(0, edited - LOOK_AHEAD), edited):
                row = self._rows[at]
                if (
                    row.before
                    and awaits_closer(row.after)
                    and self._reading(at, row.before).after != row.after
                ):
                    row.before, self._edits = None, self._edits.after(at, 1, 1)

    def _reading(self, at: int, state: State) -> Reading:
        row = self._rows[at]
        reading = read_prose(row.text, state, not row.part_width)
        if row.part_width or not needs_look_ahead(row.text, reading.after):
            return reading
        after = look_ahead(reading.after, [below.text for below in self._rows[at + 1 : at + 1 + LOOK_AHEAD]])
        self._has_unclosed |= after == reading.after
        return reading._replace(after=after)

    def _state_by_fences(self, at: int) -> State:
        """Looks at nothing else on the way from the frontier, which is right for nearly every text."""
        state = read_prose("", self._state_before(self.frontier)).after
        for row in self._rows[self.frontier : at]:
            if "```" in row.text or "~~~" in row.text:
                state = read_prose(row.text.lstrip(), state).after
                state = read_prose("", state).after
        return state

    def _state_before(self, at: int) -> State:
        state = self._rows[at - 1].after if at else self._first_state
        assert state
        return state

    def _read(self, at: int, end: int, state: State, budget: int) -> int:
        """Reads up to `end`, and on to the frontier while rows are affected. Returns where it stopped."""
        rows = self._rows
        while budget > 0 and (at < end or (at < self.frontier and rows[at].before != state)):
            row = rows[at]
            budget -= _ROW_COST
            if row.before != state:
                row.prose, row.verbatim, row.after = self._reading(at, state)
                row.before = state
                budget -= len(row.text)
                self._on_read(at)
            assert row.after
            state, at = row.after, at + 1
        return at
