"""Supplies the space after a word that was picked from the list.

A pick inserts its word alone, so a closing mark, a typed space, a line break and saving all leave exact text
with no edit. Only the end of the word is remembered. After each change, `spacing.py` judges from the text
whether a space belongs there, and the server inserts one, or removes the one that it inserted. It never
removes a space that the writer typed.
"""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from nextword_lsp.editing.changes import Edit, TextChange, read
from nextword_lsp.editing.spacing import space_between
from nextword_lsp.text.buffer import Buffer, Place

_REMEMBERED_OFFERS = 200  # a quick writer picks from a list that is some keys old
_REACH = 80  # characters after a picked word that are looked at
_WORD_AHEAD = re.compile(r"""[*_"“(\[`]*[^\W_]""")
_NEXT_BUT_ONE = re.compile(r"\s\S")


@dataclass(slots=True)
class _Gap:
    """The place between a picked word and what follows it."""

    start: Place  # the end of the word
    end: Place  # of what has been typed since
    has_space: bool  # it starts with a space that the server supplied
    asked: Edit | None = None  # what the editor has yet to do
    is_overruled: bool = False  # the writer removed a space that the rules want

    def follow(self, change: TextChange, is_pick: bool) -> bool:
        """Maps the gap through a change, and notes who added or removed its space. Returns whether it
        remains.
        """
        if change.start < self.start <= change.end:
            return False
        if change.start == self.start:
            if change.end > change.start and self.has_space:
                self.has_space, self.is_overruled = False, not (self.asked or is_pick)
            if change.text and self.has_space:
                return False
            if (self.asked and change.text == self.asked.text != "") or (is_pick and change.text[0] == " "):
                self.has_space = True
        self.start, self.end = change.move(self.start), change.push(self.end)
        return True

    def judge(self, buffer: Buffer) -> bool:
        """Sets `asked` to the edit that the gap needs. Returns whether it may need one, now or later."""
        typed = read(buffer, self.start, _REACH, self.end)[self.has_space :]
        if typed:
            space = space_between(buffer, self.start, typed)
        else:
            space = " " if _WORD_AHEAD.match(read(buffer, self.end, _REACH)) else ""
        self.is_overruled &= bool(typed or space)
        if self.is_overruled or self.has_space == bool(space):
            self.asked = None
            # The gap stays open after a bare line break, because editors add one by themselves on saving.
            return not (typed.startswith(" ") or _NEXT_BUT_ONE.search(typed))
        self.asked = Edit(self.start, Place(self.start.line, self.start.column + self.has_space), space)
        return True


class Picks:
    """The recent offers and the picked words of one document."""

    def __init__(self) -> None:
        self._offered: deque[tuple[Place, str]] = deque(maxlen=_REMEMBERED_OFFERS)
        self._gaps: list[_Gap] = []

    @property
    def is_idle(self) -> bool:
        return not (self._offered or self._gaps)

    def offer(self, end: Place, inserted: str) -> None:
        """Remembers the change that picking an item would make, because not every editor reports a pick."""
        self._offered.append((end, inserted))

    def add(self, end: Place, inserted: str) -> None:
        """Opens a gap after text that a pick has inserted. The text may end in a space of the server's."""
        has_space = inserted.endswith(" ")
        start = Place(end.line, end.column - has_space)
        if all(gap.start != start for gap in self._gaps):
            self._gaps.append(_Gap(start, end, has_space))

    def follow(self, changes: Sequence[TextChange]) -> None:
        """Updates the gaps after a batch of changes, and recognises any pick among them."""
        # With several cursors, the editor inserts the picked text at each of them.
        picked = {change.text for change in changes if self._was_offered(change)}
        untouched = {id(gap) for gap in self._gaps if not gap.asked}
        for change in changes:
            untouched -= {id(gap) for gap in self._gaps if gap.start <= change.start <= gap.end}
            self._gaps = [gap for gap in self._gaps if gap.follow(change, change.text in picked)]
            if change.text in picked:
                self.add(change.new_end, change.text)
        if any(change.is_key for change in changes):  # the writer has gone on somewhere else
            self._gaps = [gap for gap in self._gaps if id(gap) not in untouched]
        # An undo brings deleted text back in one change, which must not be taken for a pick.
        has_deleted = any(not change.text and change.start < change.end for change in changes)
        has_ended_word = not self._gaps and any(change.text.isspace() for change in changes)
        if picked or has_deleted or has_ended_word:
            self._offered.clear()

    def edits(self, buffer: Buffer) -> list[Edit]:
        """Returns the spaces to insert or remove now, and drops the gaps that are settled."""
        self._gaps = [gap for gap in self._gaps if gap.judge(buffer)]
        return [gap.asked for gap in self._gaps if gap.asked]

    def missing_space(self, cursor: Place) -> Place | None:
        """Returns the end of a picked word before the cursor, if the next word needs a space there."""
        for gap in reversed(self._gaps):
            if gap.start.line == cursor.line and gap.start <= cursor <= gap.end:
                is_missing = not gap.has_space and (gap.asked or cursor == gap.start)
                return gap.start if is_missing else None
        return None

    def _was_offered(self, change: TextChange) -> bool:
        """Returns whether a change inserts an item that was on offer.

        Some editors leave out the letters that were there already. A single character is taken for a typed
        key.
        """
        return len(change.text) > 1 and any(
            end == change.new_end and inserted.endswith(change.text) for end, inserted in self._offered
        )
