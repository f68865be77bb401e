"""An editable text, held as rows so that an edit costs the same in a text of any size.

A row is a line, or a part of a very long line that ends after a space.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from nextword_lsp.text.prose import LINE_END, State

Width = Callable[[str], int]  # the columns that a text takes, as the editor counts them

_LINE_END = re.compile(f"({LINE_END.pattern})")  # so that splitting keeps the endings
_LONGEST_ROW = 4000
_LONGEST_PART = 1200
_SHORTEST_PART = 100


class Place(NamedTuple):
    line: int
    column: int


@dataclass(slots=True)
class Row:
    text: str
    ending: str
    part_width: int = 0  # set if the line goes on in the next row
    # The rest is filled in when the row is read, and is lost with the row when it is edited.
    before: State | None = None
    after: State | None = None
    prose: str = ""  # until the excerpt is made
    verbatim: str = ""
    excerpt: Any = None  # what the learner makes of it


class Splice(NamedTuple):
    first: int
    removed: int
    added: int


class Buffer:
    def __init__(self, text: str, width: Width = len) -> None:
        self._width = width
        self.rows = self._split(text)
        self.length = len(text)
        self._last_part = 0, 0, 0  # saves walking along a long line on every keystroke
        self._extra_rows = list(_extra_rows(self.rows, 0))  # the line of each row that continues one

    def text(self) -> str:
        return "".join([row.text + row.ending for row in self.rows])

    def end(self) -> Place:
        return self.clamp(Place(len(self.rows), 0))

    def clamp(self, place: Place) -> Place:
        """The nearest place that the text has."""
        line, at, start = self._find_part(place)
        text = self.rows[at].text
        return Place(line, start + self._width(text[: self.locate(place)[1]]))

    def locate(self, place: Place) -> tuple[int, int]:
        """The row and the offset in it. A place past the end of a line, or of the text, is that end."""
        line, at, start = self._find_part(place)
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
        if first and rows[first - 1].ending == "\r":  # it may become half of a CRLF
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
        if first < self._last_part[1]:
            self._last_part = 0, 0, 0
        self.length += _length(new) - _length(old)
        if len(old) > 1 or len(new) > 1:
            self._renumber(first, old, new)
        return Splice(first, len(old), len(new))

    def _find_part(self, place: Place) -> tuple[int, int, int]:
        """The line, the row, and the column where that row starts."""
        rows, last_line = self.rows, len(self.rows) - len(self._extra_rows) - 1
        line, column = place if place.line <= last_line else (last_line, 4 * self.length)
        known_line, at, start = self._last_part
        if known_line != line or start > column:
            at, start = line + bisect_left(self._extra_rows, line), 0
        while 0 < rows[at].part_width <= column - start:
            at, start = at + 1, start + rows[at].part_width
        self._last_part = line, at, start
        return self._last_part

    def _renumber(self, first: int, old: list[Row], new: list[Row]) -> None:
        extra = self._extra_rows
        above = bisect_right(range(len(extra)), first, key=lambda at: extra[at] + at + 1)
        line, below = first - above, above + sum(row.part_width > 0 for row in old)
        shift = sum(bool(row.ending) for row in new) - sum(bool(row.ending) for row in old)
        extra[above:] = [*_extra_rows(new, line), *(line + shift for line in extra[below:])]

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
        return [part for row in rows for part in (self._cut(row) if len(row.text) > _LONGEST_ROW else (row,))]

    def _cut(self, row: Row) -> Iterator[Row]:
        text, start = row.text, 0
        while len(text) - start > _LONGEST_PART:
            # Between sentences if possible, where no link or code is open.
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


def _extra_rows(rows: list[Row], first_line: int) -> Iterator[int]:
    parts = [at for at, row in enumerate(rows) if row.part_width]
    return (first_line + at - earlier for earlier, at in enumerate(parts))
