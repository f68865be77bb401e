"""Finds the words that the writer has typed key by key and then finished with white space.

Only those may be replaced. Pasted text, picked words and text that was there before never are.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from nextword_lsp.editing.changes import TextChange
from nextword_lsp.text.buffer import Place

_MOST_MARKS_SKIPPED = 4  # columns of closing marks that the cursor may have moved over, as in "(word)"
_SPARE_RUNS = 4  # kept beyond one for each cursor, since the server's own edits can look like keys


@dataclass(slots=True, eq=False)
class Run:
    """The keys that one cursor has typed in a row, without white space."""

    start: Place
    end: Place
    is_finished: bool = False
    cursor: Place | None = None  # after the white space, until more is typed there

    def is_ended_at(self, place: Place) -> bool:
        """Returns whether white space at a place ends this run's word. It may lie inside, as before a ")"."""
        return self.start < place <= (self.end.line, self.end.column + _MOST_MARKS_SKIPPED)


class TypedWords:
    """The runs of keys in one document."""

    def __init__(self) -> None:
        self._runs: list[Run] = []

    def follow(self, changes: Sequence[TextChange]) -> None:
        for change in changes:
            self._follow(change)
        if len(self._runs) > len(changes) + _SPARE_RUNS and any(change.is_key for change in changes):
            recent = self._runs[-len(changes) - _SPARE_RUNS :]
            self._runs = [run for run in self._runs if run.is_finished or run in recent]

    def forget_unfinished(self) -> None:
        self._runs = [run for run in self._runs if run.is_finished]

    def take_finished(self, unspaced: Container[Place]) -> list[Run]:
        """Removes and returns the finished runs, except those that start where a space is still missing."""
        finished = [run for run in self._runs if run.is_finished and run.start not in unspaced]
        if finished:
            self._runs = [run for run in self._runs if run not in finished]
        return finished

    def _follow(self, change: TextChange) -> None:
        is_key, is_space = change.is_key, change.text[:1].isspace()
        is_in_run, kept = False, []
        for run in self._runs:
            touches = not run.is_finished and run.start <= change.end and change.start <= run.end
            if touches and change.text and not (is_key or is_space):
                continue  # something was pasted or picked into it
            kept.append(run)
            if run.cursor:
                run.cursor = None if change.start <= run.cursor <= change.end else change.move(run.cursor)
            if is_space and not run.is_finished and run.is_ended_at(change.start):
                run.is_finished, run.end, run.cursor = True, min(run.end, change.start), change.new_end
            elif touches and is_key:
                run.start, run.end, is_in_run = min(run.start, change.start), change.push(run.end), True
            else:
                run.start, run.end = change.push(run.start), change.move(run.end)
        if is_key and not is_in_run:
            kept.append(Run(change.start, change.new_end))
        self._runs = kept
