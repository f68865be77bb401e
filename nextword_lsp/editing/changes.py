"""The edits that this package works with, and the mapping of positions through them."""

from typing import NamedTuple

import regex
from rapidfuzz.distance import Postfix

from nextword_lsp.text.buffer import Buffer, Place, Width
from nextword_lsp.text.prose import LINE_END

# One visible character, or the pair of brackets or quotes that an editor makes of one key.
_KEY = regex.compile(r"\S\p{M}*|\p{P}{2}")


class Edit(NamedTuple):
    """A change that the server asks the editor to make."""

    start: Place
    end: Place
    text: str


class TextChange(NamedTuple):
    """A change that the editor has made, whether for the writer or for the server."""

    start: Place
    end: Place
    text: str
    new_end: Place  # of the inserted text

    @property
    def is_key(self) -> bool:
        """Whether it looks like one visible key. Longer text has been pasted or picked."""
        return _KEY.fullmatch(self.text) is not None

    def move(self, place: Place) -> Place:
        """Returns where a place is after this change. It stays in front of text that is inserted at it."""
        return place if place <= self.start else self.push(place)

    def push(self, place: Place) -> Place:
        """Works like `move`, but the place goes behind text that is inserted at it, as a cursor does."""
        if place < self.start:
            return place
        if place <= self.end:
            return self.new_end
        column = place.column + (self.new_end.column - self.end.column if place.line == self.end.line else 0)
        return Place(place.line + self.new_end.line - self.end.line, column)


def narrow(change: TextChange, buffer: Buffer, width: Width) -> TextChange:
    """Leaves out the text that a line break merely moves down. `buffer` is the text before the change.

    Neovim wraps a line by replacing " word" with "\\nword". Places in that word would otherwise be lost.
    """
    start, end, text, _ = change
    if start == end or start.line != end.line or "\n" not in text:
        return change
    removed = read(buffer, start, end.column - start.column, end)
    same = Postfix.similarity(removed, text)
    removed, text = removed[: len(removed) - same], text[: len(text) - same]
    return TextChange(start, end_of(start, removed, width), text, end_of(start, text, width))


def end_of(start: Place, text: str, width: Width) -> Place:
    """Returns where a text ends if it begins at `start`."""
    *ended, last = LINE_END.split(text)
    return Place(start.line + len(ended), width(last) + (0 if ended else start.column))


def read(buffer: Buffer, start: Place, most: int, end: Place | None = None) -> str:
    """Returns up to `most` characters from `start`, across lines, and no further than `end`."""
    first, offset = buffer.locate(start)
    last, stop = buffer.locate(end) if end else (len(buffer.rows) - 1, None)
    text = ""
    for at in range(first, last + 1):
        row = buffer.rows[at]
        text += (row.text[:stop] if at == last else row.text + row.ending)[offset : offset + most]
        if len(text) >= most:
            break
        offset = 0
    return text[:most]
