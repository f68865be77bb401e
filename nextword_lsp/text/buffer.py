"""The text of an open document, held as a list of rows so that an edit's cost does not grow with the text.

A row is normally one line. A very long line is split after spaces into several rows, called its parts, so
that a keystroke in it does not cause the whole line to be parsed again.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from nextword_lsp.text.prose import LINE_END, State

Width = Callable[[str], int]  # Measures a text in the editor's columns, such as UTF-16 code units.

_LINE_END = re.compile(f"({LINE_END.pattern})")  # The group makes `split` keep the line endings.
# In characters. A line longer than the first limit is split into parts of about the second. A part that an
# edit shrinks below the third is merged with the next.
_LONGEST_ROW = 4000
_LONGEST_PART = 1200
_SHORTEST_PART = 100


class Place(NamedTuple):
    """A position as the editor gives it: a line from 0, and a column in the units of the buffer's `Width`."""

    line: int
    column: int


@dataclass(slots=True)
class Row:
    """A line, or a part of a very long line, with the cached result of parsing it."""

    text: str
    ending: str
    part_width: int = 0  # The row's width if its line continues in the next row, and otherwise 0.
    # `learning/rows.py` fills in the rest when it parses the row. An edit replaces the row, which discards
    # them.
    before: State | None = None
    after: State | None = None
    prose: str = ""  # Kept only until the excerpt is made.
    verbatim: str = ""
    excerpt: Any = None  # The row's `Excerpt`, a type of the `learning` package.


class Splice(NamedTuple):
    """The effect of an edit: from the row at index `first`, so many rows were removed and so many added."""

    first: int
    removed: int
    added: int


class Buffer:
    """An editable text that converts between the editor's positions and its own rows."""

    def __init__(self, text: str, width: Width = len) -> None:
        self._width = width
        self.rows = self._split(text)
        self.length = len(text)
        # The last result of `_find_row`, which saves walking along a long line on every keystroke.
        self._last_found = 0, 0, 0
        # The sorted line numbers of the rows that continue a line, with one entry for each such row.
        self._continuations = list(_continued_lines(self.rows, 0))

    def text(self) -> str:
        return "".join([row.text + row.ending for row in self.rows])

    def end(self) -> Place:
        return self.clamp(Place(len(self.rows), 0))

    def clamp(self, place: Place) -> Place:
        """Returns the nearest place that exists in the text."""
        line, at, start = self._find_row(place)
        text = self.rows[at].text
        return Place(line, start + self._width(text[: self.locate(place)[1]]))

    def locate(self, place: Place) -> tuple[int, int]:
        """Returns a place's row index and offset. A place past the end of its line or the text is clamped."""
        line, at, start = self._find_row(place)
        text, column = self.rows[at].text, place.column - start
        if line < place.line:
            return at, len(text)
        if text.isascii() or self._width(text[:column]) == column:
            return at, min(column, len(text))
        return at, bisect_right(range(len(text) + 1), column, key=lambda end: self._width(text[:end])) - 1

    def row_before(self, place: Place) -> str:
        at, offset = self.locate(place)
        return self.rows[at].text[:offset]

    def replace(self, start: Place, end: Place, inserted: str) -> Splice:
        rows = self.rows
        (first, head), (last, tail) = sorted((self.locate(start), self.locate(end)))
        text = rows[first].text[:head] + inserted + rows[last].text[tail:]
        if first and rows[first - 1].ending == "\r":  # The edit may turn that ending into half of a CRLF.
            first -= 1
            text = rows[first].text + "\r" + text
        while rows[last].part_width and not _can_end_part(text):
            last += 1
            text += rows[last].text
        old, new = rows[first : last + 1], self._split(text + rows[last].ending)
        if old[-1].ending:
            new.pop()
        elif old[-1].part_width:
            new[-1].part_width = self._width(new[-1].text)
        rows[first : last + 1] = new
        if first < self._last_found[1]:
            self._last_found = 0, 0, 0
        self.length += _length(new) - _length(old)
        if len(old) > 1 or len(new) > 1:
            self._update_continuations(first, old, new)
        return Splice(first, len(old), len(new))

    def _find_row(self, place: Place) -> tuple[int, int, int]:
        """Returns the place's line, the index of its row, and the column at which that row starts."""
        rows, last_line = self.rows, len(self.rows) - len(self._continuations) - 1
        line, column = place if place.line <= last_line else (last_line, 4 * self.length)
        known_line, at, start = self._last_found
        if known_line != line or start > column:
            at, start = line + bisect_left(self._continuations, line), 0
        while 0 < rows[at].part_width <= column - start:
            at, start = at + 1, start + rows[at].part_width
        self._last_found = line, at, start
        return self._last_found

    def _update_continuations(self, first: int, old: list[Row], new: list[Row]) -> None:
        """Updates `_continuations` after the rows from index `first` have been replaced."""
        lines = self._continuations
        above = bisect_right(range(len(lines)), first, key=lambda at: lines[at] + at + 1)
        line, below = first - above, above + sum(row.part_width > 0 for row in old)
        shift = sum(bool(row.ending) for row in new) - sum(bool(row.ending) for row in old)
        lines[above:] = [*_continued_lines(new, line), *(line + shift for line in lines[below:])]

    def _split(self, text: str) -> list[Row]:
        if "\r" in text:
            pieces = _LINE_END.split(text)
            lines, endings = pieces[::2], pieces[1::2]
        else:
            lines = text.split("\n")
            endings = ["\n"] * (len(lines) - 1)
        rows = list(map(Row, lines, [*endings, ""]))
        if max(map(len, lines)) <= _LONGEST_ROW:
            return rows
        return [
            part
            for row in rows
            for part in (self._split_long_row(row) if len(row.text) > _LONGEST_ROW else (row,))
        ]

    def _split_long_row(self, row: Row) -> Iterator[Row]:
        text, start = row.text, 0
        while len(text) - start > _LONGEST_PART:
            # Split between sentences if possible, since no link or code is likely to be open there.
            earliest = start + _LONGEST_PART // 3
            end = text.find(". ", earliest, start + _LONGEST_PART) + 1 or text.find(" ", earliest)
            if end < 0:
                break
            yield Row(text[start : end + 1], "", self._width(text[start : end + 1]))
            start = end + 1
        yield Row(text[start:], row.ending)


def _can_end_part(text: str) -> bool:
    end = text[-_SHORTEST_PART:]
    return len(end) == _SHORTEST_PART and end[-1] == " " and not _LINE_END.search(end)


def _length(rows: list[Row]) -> int:
    return sum(len(row.text) + len(row.ending) for row in rows)


def _continued_lines(rows: list[Row], first_line: int) -> Iterator[int]:
    """Yields the line number of each row whose line continues in the next row."""
    parts = [at for at, row in enumerate(rows) if row.part_width]
    return (first_line + at - earlier for earlier, at in enumerate(parts))
