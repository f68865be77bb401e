"""Replaces a finished word by its correction or its short form's text, and takes that back on request.

A replacement never trusts the editor's reply. It reads the text at its place after each change, and asks for
its edit for as long as that text is what it means to replace. So a refused or late edit is simply made later.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import regex

from nextword_lsp.editing.changes import Edit, TextChange, end_of, read
from nextword_lsp.editing.typed_words import Run, TypedWords
from nextword_lsp.text.buffer import Buffer, Place, Width
from nextword_lsp.text.prose import LINE_END

CLOSING_MARKS = ".,;:!?…)]}\"'”’“»«*_~।؟،。！？"
_MOST_MARKS = 8
_ENDS_WORD = regex.compile(rf"[{regex.escape(CLOSING_MARKS)}]{{0,{_MOST_MARKS}}}\s")


class Proposal(NamedTuple):
    """What should take the place of the characters that end at some position."""

    typed: str
    text: str
    is_correction: bool  # as opposed to a short form


class _Stage(Enum):
    """The states of a replacement. In REPLACING and RESTORING, it waits for the editor to apply an edit."""

    REPLACING = auto()
    REPLACED = auto()
    RESTORING = auto()
    RESTORED = auto()


@dataclass(slots=True)
class _Replacement:
    """One word that is being replaced, tracked for as long as the writer may take that back."""

    start: Place
    proposal: Proposal
    cursor: Place | None  # where Backspace takes it back. None once the writer has typed on
    stage: _Stage = _Stage.REPLACING
    is_backspaced: bool = False
    is_finished_again: bool = False  # white space was typed after the Backspace

    def follow(self, change: TextChange) -> None:
        self.start = change.move(self.start)
        self.is_finished_again |= self.is_backspaced and change.text[:1].isspace()
        if not (cursor := self.cursor):
            return
        if change.text and (self.stage is _Stage.REPLACED or change.start == cursor):
            self.cursor = None
        elif _is_backspace(change, cursor):
            self.cursor, self.is_backspaced = None, True
        else:
            self.cursor = change.move(cursor)

    def find(self, buffer: Buffer) -> tuple[str | None, bool]:
        """Returns which of the two texts stands at its place, and whether white space ends that word."""
        longer, shorter = sorted((self.proposal.typed, self.proposal.text), key=len, reverse=True)
        text = read(buffer, self.start, len(longer) + _MOST_MARKS + 1)
        found = next((some for some in (longer, shorter) if text.startswith(some)), None)
        return found, bool(found and _ENDS_WORD.match(text, len(found)))


class Replacements:
    """The replacements in one document.

    `spared` holds the typos whose correction was taken back. All documents share it.
    """

    def __init__(self, width: Width, propose: Callable[[Place], Proposal | None], spared: set[str]) -> None:
        self.replaced: list[tuple[Place, Place]] = []  # the spans that the last change has replaced
        self._width, self._propose, self._spared = width, propose, spared
        self._typed = TypedWords()
        self._replacements: list[_Replacement] = []

    def follow(self, changes: Sequence[TextChange]) -> None:
        self._typed.follow(changes)
        for replacement in self._replacements:
            for change in changes:
                replacement.follow(change)

    def forget_keys(self) -> None:
        """Keeps the word at the cursor from being replaced. It was picked, so it is meant as it stands."""
        self._typed.forget_unfinished()

    def edits(self, buffer: Buffer, unspaced: Container[Place]) -> list[Edit]:
        """Returns the edits that are due, and starts a replacement for each word that was just finished.

        `unspaced` has the ends of picked words that still lack their space. A word typed there has to wait
        for it.
        """
        self.replaced = []
        taken = [some.start for some in self._replacements if some.stage is not _Stage.REPLACED]
        self._replacements = [some for some in self._replacements if self._advance(some, buffer)]
        runs = self._typed.take_finished(unspaced)
        if new := [some for run in runs if (some := self._start(run, buffer)) and some.start not in taken]:
            self._replacements = [
                some for some in self._replacements if some.stage is not _Stage.REPLACED
            ] + new
        edits = []
        for replacement in self._replacements:
            typed, text, _ = replacement.proposal
            if replacement.stage in (_Stage.REPLACING, _Stage.RESTORING):
                old, wanted = (typed, text) if replacement.stage is _Stage.REPLACING else (text, typed)
                edits.append(Edit(replacement.start, end_of(replacement.start, old, self._width), wanted))
        return edits

    def _advance(self, replacement: _Replacement, buffer: Buffer) -> bool:
        """Moves a replacement to the stage that the text shows. Returns whether to keep tracking it."""
        typed, text, is_correction = replacement.proposal
        found, is_finished = replacement.find(buffer)
        stage = replacement.stage
        if stage is _Stage.RESTORED or (found == typed and stage is not _Stage.REPLACING):
            replacement.stage = _Stage.RESTORED
            # An undo leaves the white space in place, so the word is finished already.
            is_over = replacement.is_finished_again or not replacement.is_backspaced
            if is_over and is_correction and found == typed and is_finished:
                self._spared.add(typed.lower())
            return not is_over
        if found == text and replacement.is_backspaced:
            replacement.stage = _Stage.RESTORING
            return True
        if found == text and stage is _Stage.REPLACING:
            replacement.stage = _Stage.REPLACED
            self.replaced.append((replacement.start, end_of(replacement.start, text, self._width)))
        return is_finished and not replacement.is_backspaced

    def _start(self, run: Run, buffer: Buffer) -> _Replacement | None:
        if not _ENDS_WORD.match(read(buffer, run.end, _MOST_MARKS + 1)):
            return None
        before = buffer.row_before(run.end)
        marks = before[len(before.rstrip(CLOSING_MARKS)) :][-_MOST_MARKS:]
        # A short form may end in a mark of its own, as "e.g." does.
        for stripped in range(len(marks) + 1):
            end = Place(run.end.line, run.end.column - self._width(marks[len(marks) - stripped :]))
            if end > run.start and (proposal := self._propose(end)) and proposal.text != proposal.typed:
                text = LINE_END.sub(buffer.rows[0].ending or "\n", proposal.text)
                start = Place(end.line, end.column - self._width(proposal.typed))
                return _Replacement(start, proposal._replace(text=text), run.cursor)
        return None


def _is_backspace(change: TextChange, cursor: Place) -> bool:
    if change.text or change.start == change.end:
        return False
    # Neovim reports Backspace at the start of an empty line as the removal of that line.
    return change.end == cursor or (change.start == cursor and change.end == (cursor.line + 1, 0))
