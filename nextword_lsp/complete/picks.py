"""In list mode a pick brings its space, which a closing mark or a line break then takes back."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from nextword_lsp.complete.offers import Offer
from nextword_lsp.text.buffer import Place, Width
from nextword_lsp.text.prose import LINE_END
from nextword_lsp.text.tokens import SENTENCE_ENDS, joins_next, normalize

_CLOSERS = SENTENCE_ENDS | frozenset(",;:)]}…”’،\r\n")
# These may open as well, so they close only what is open. French has a space inside its « ».
_OPENER_OF = {'"': '"', "'": "'", "*": "*", "_": "_", "~": "~", "»": "«", "«": "»", "“": "„"}
_REMEMBERED_OFFERS = 200  # a quick writer picks from a list that is some keys old
_MOST_EDITS_TO_WAIT = 100  # after which the editor is taken to have refused


class _Spaced(NamedTuple):
    """An offer that brings a space."""

    inserted: str
    end: Place  # of the space
    before: str  # the line up to the word


class Picks:
    """Of one document. Editors do not all report a pick, so it is recognised by its edit."""

    def __init__(self, width: Width) -> None:
        self.unwanted: list[Place] = []  # the spaces to delete, by where they start
        self._width = width
        self._offered: deque[_Spaced] = deque(maxlen=_REMEMBERED_OFFERS)
        self._picked: _Spaced | None = None  # by the very last edit
        self._edits_waited = 0

    def add_spaces(self, offers: Sequence[Offer], cursor: Place, before: str, after: str) -> list[Offer]:
        """`before` and `after` are the rest of the cursor's line. Only a word that ends it needs a space."""
        spaced = []
        for offer in offers:
            if after == offer.replaced_after and not _needs_no_space(offer.inserted):
                offer = offer._replace(inserted=offer.inserted + " ")
                column = cursor.column - self._width(offer.replaced) + self._width(offer.inserted)
                self._offered.append(_Spaced(offer.inserted, Place(cursor.line, column), before))
            spaced.append(offer)
        return spaced

    def follow(self, span: tuple[Place, Place] | None, text: str) -> None:
        """To be told of each edit. Without a span, the text is the whole document."""
        picked, self._picked = self._picked, None
        self._edits_waited += 1
        if not span or self._edits_waited > _MOST_EDITS_TO_WAIT:
            self.unwanted = []
        if not span:
            return
        start, end = span
        new_end = self._end_of(start, text)
        self.unwanted = [moved for space in self.unwanted if (moved := _move(space, start, end, new_end))]
        if picked and start == picked.end and _closes(text[:1], picked.before):
            self.unwanted.append(Place(start.line, start.column - 1))
            self._edits_waited = 0
        elif len(text) > 1:  # a space alone was typed
            self._picked = self._find_pick(text, new_end)

    def _find_pick(self, text: str, end: Place) -> _Spaced | None:
        """Some editors leave out the letters that were there already."""
        picks = (offer for offer in reversed(self._offered) if offer.end == end)
        return next((offer for offer in picks if offer.inserted.endswith(text)), None)

    def _end_of(self, start: Place, text: str) -> Place:
        *ended, last = LINE_END.split(text)
        return Place(start.line + len(ended), self._width(last) + (0 if ended else start.column))


def _needs_no_space(inserted: str) -> bool:
    return inserted.endswith(" ") or joins_next(normalize(inserted.strip()))


def _closes(mark: str, before: str) -> bool:
    if mark not in _OPENER_OF:
        return mark in _CLOSERS
    opener, closer = re.escape(_OPENER_OF[mark]), re.escape(mark)
    # An apostrophe inside a word closes nothing.
    still_open = rf"(?<![\w.,!?{closer}]){opener}+(?!\s)(?:[^{closer}]|(?<=\w){closer}(?=\w))*\Z"
    return re.search(still_open, before) is not None


def _move(space: Place, start: Place, end: Place, new_end: Place) -> Place | None:
    """Where a space is after an edit. None if the edit touched it, or the mark after it."""
    if start > (space.line, space.column + 1):
        return space
    if end > space:
        return None
    column = space.column + (new_end.column - end.column if end.line == space.line else 0)
    return Place(space.line + new_end.line - end.line, column)
