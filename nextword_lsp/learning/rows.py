"""Parses a document's rows as Markdown, incrementally.

Each row stores the scanner's state before and after it. After an edit, rows are parsed again only until the
state matches the stored one, as in an editor's syntax highlighter. `Document` tokenizes the results.
"""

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
_AFTER_AN_EDIT = 15_000  # The budget of a request for one edit. The remaining rows count as unparsed.
_NO_LIMIT = 1 << 62
# How many rows above the cursor are parsed with it when it lies beyond the frontier.
_GUESSED_ROWS = 30


class RowReader:
    """The incremental parser of one buffer. It writes its results into the buffer's rows."""

    def __init__(self, buffer: Buffer, first_state: State, on_read: Callable[[int], None]) -> None:
        """`on_read` is called with the number of each row that is parsed."""
        self._rows, self._first_state, self._on_read = buffer.rows, first_state, on_read
        self._edits = Changes()
        # Whether a look-ahead has ever left the state unchanged. Any later edit may then affect an opener
        # above it.
        self._has_unclosed = False
        self.frontier = 0  # Rows from this one on are unparsed, or were parsed from a guessed state.

    @property
    def is_done(self) -> bool:
        return self.frontier >= len(self._rows)

    def note(self, splice: Splice) -> None:
        """Records an edit, for `catch_up` to parse later."""
        first, removed, added = splice
        if self.frontier >= first + removed:
            self.frontier += added - removed
        else:
            self.frontier = min(self.frontier, first)
        self._edits = self._edits.after(*splice)

    def catch_up(self) -> None:
        """Parses the edited rows, and those after them for as long as their starting state has changed."""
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
        """Advances the frontier by about this many characters, or to the end of the document."""
        state = self._state_before(self.frontier)
        self.frontier = self._read(self.frontier, len(self._rows), state, characters)

    def guess(self, at: int) -> None:
        """Parses a row beyond the frontier, and a few above it, from a best guess at the scanner's state."""
        start = max(self.frontier, at - _GUESSED_ROWS)
        if start == self.frontier:
            state = self._state_before(start)
        else:
            state = self._rows[start - 1].after or self._rows[start].before or self._state_by_fences(start)
        self._read(start, at + 1, state, _NO_LIMIT)

    def _look_ahead_again(self, edited: int) -> None:
        """Marks for parsing the rows above an edit whose closing delimiter it may have added or removed."""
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
        """Parses one row. If it opens a construct that needs closing, the rows below are consulted."""
        row = self._rows[at]
        reading = read_prose(row.text, state, not row.part_width)
        if row.part_width or not needs_look_ahead(row.text, reading.after):
            return reading
        after = look_ahead(reading.after, [below.text for below in self._rows[at + 1 : at + 1 + LOOK_AHEAD]])
        self._has_unclosed |= after == reading.after
        return reading._replace(after=after)

    def _state_by_fences(self, at: int) -> State:
        """Guesses the state at a row from the code fences since the frontier, which is seldom wrong."""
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
        """Parses from row `at` to `end`, and on towards the frontier while rows are affected.

        Returns the row at which it stopped, which is earlier if the budget ran out.
        """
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
