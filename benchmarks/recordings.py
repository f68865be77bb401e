"""Replays recordings of real people writing, to measure the time that ghost text would have saved them.

The keys and their times are real. The look at each ghost is assumed, and the writers never saw a suggestion.
The engine runs in this process on a simulated clock, so a replay takes seconds, and every answer is instant.
"""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import Figures, Rows, summarize
from model_build.evaluate.editor import CollectingObserver
from model_build.evaluate.typist import place_after
from nextword_lsp.activity import KEYS_A_WORD
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.complete.worth import LOOK_SECONDS
from nextword_lsp.engine import Engine
from nextword_lsp.settings import LONGEST_NEURAL_WAIT, Settings
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.typing import WORD_GOES_ON

EDITS = 1000  # of each recording
_LONGEST_KEY = 1.0  # seconds. The rest of a longer gap is thought, which no suggestion saves
_LONGEST_GAP = 2.0  # seconds
_SLIP_KEYS = 12  # that the writer may spend on slips, and still have meant the ghost text
_NAME = "recording"


class RecordedEdit(NamedTuple):
    gap: float  # seconds since the edit before
    at: int  # in characters
    deleted: int
    inserted: str
    is_foreign: bool = False  # made by a tool or by another person

    @property
    def is_key(self) -> bool:
        return not self.is_foreign and (len(self.inserted) or self.deleted) == 1

    @property
    def typing_seconds(self) -> float:
        return min(self.gap, _LONGEST_KEY) * self.is_key

    def applied_to(self, text: str) -> str:
        return text[: self.at] + self.inserted + text[self.at + self.deleted :]

    def span_in(self, text: str) -> tuple[Place, Place]:
        return place_in(text, self.at), place_in(text, self.at + self.deleted)


class Recording(NamedTuple):
    writer: str
    start: str
    edits: list[RecordedEdit]


def replay(recordings: Path, network: Path | None = None) -> Rows:
    """With default settings and no workspace. With `--network`, the network always answers in time."""
    settings = Settings(neural=bool(network), neural_path=str(network or ""), neural_wait=LONGEST_NEURAL_WAIT)
    by_writer = defaultdict[str, Counter[str]](Counter)
    for recording in read_recordings(recordings):
        by_writer[recording.writer].update(_Replay(recording, settings).run())
    rows = list(map(_figures, by_writer.values()))
    times = [row["time"] for row in rows]
    yield (
        f"{len(rows)} writers",
        summarize(rows) | {"losing": sum(time < 0 for time in times), "worst": min(times)},
    )


def read_recordings(folder: Path) -> Iterator[Recording]:
    for path in sorted(folder.glob("*.json.gz")):
        fields = json.loads(gzip.decompress(path.read_bytes()))
        edits = [RecordedEdit(milliseconds / 1000, *rest) for milliseconds, *rest in fields["edits"]]
        yield Recording(fields["writer"], fields["start"], edits)


def place_in(text: str, offset: int) -> Place:
    return place_after(Place(0, 0), text[:offset])


class _Replay:
    """One writer at one engine. A ghost costs the part of its look that the recorded gap has no room for."""

    def __init__(self, recording: Recording, settings: Settings) -> None:
        self._edits, self._text, self._cursor = recording.edits, recording.start, len(recording.start)
        self._now, self._observer = 0.0, CollectingObserver()
        self._engine = Engine(self._observer, clock=lambda: self._now)
        self._engine.configure(settings, folders=[])
        self._engine.open(_NAME, self._text, Syntax.MARKDOWN)

    def run(self) -> dict[str, float]:
        totals, done, still_showing = defaultdict[str, float](float), 0, ""
        while done < min(len(self._edits), EDITS):
            edit, covered = self._edits[done], 0
            gap = min(edit.gap, _LONGEST_GAP)
            ghost, shown_after = self._ghost_within(gap) if done else ("", 0)
            is_seen = still_showing and (ghost.startswith(still_showing) or still_showing.startswith(ghost))
            if ghost and not is_seen:
                delay = max(0, shown_after + LOOK_SECONDS - gap)
                covered = _edits_that_write(ghost, self._cursor, self._edits[done:])
                totals["right" if covered else "wrong"] += 1
                totals["looking"] += delay
                gap += delay
            keys = self._edits[done : done + (covered or 1)]
            totals["keys"] += sum(key.is_key for key in keys)
            totals["seconds"] += sum(key.typing_seconds for key in keys)
            totals["spared keys"] += len(keys) - 1
            totals["spared seconds"] += sum(key.typing_seconds for key in keys[1:])
            self._apply(RecordedEdit(gap, self._cursor, 0, ghost) if covered else edit._replace(gap=gap))
            still_showing = ghost[1:] if len(keys) == 1 and ghost[:1] == edit.inserted else ""
            done += len(keys)
        self._engine.shut_down()
        self._observer.raise_any_warning()
        return totals

    def _ghost_within(self, seconds: float) -> tuple[str, float]:
        """The ghost text that comes before the next key, and how long after the last one it shows."""
        engine, place = self._engine, place_in(self._text, self._cursor)
        if ghost := engine.ghost_text(_NAME, place):
            return ghost, 0
        pause = engine.settings.ghost_pause / 1000
        if 0 < pause < seconds and (ghost := engine.ghost_text(_NAME, place, Occasion.PAUSED)):
            engine.keep_ghost(_NAME, place, ghost)
        return ghost, pause

    def _apply(self, edit: RecordedEdit) -> None:
        self._now += edit.gap
        self._engine.edit(_NAME, [(edit.span_in(self._text), edit.inserted)])
        self._text, self._cursor = edit.applied_to(self._text), edit.at + len(edit.inserted)


def _edits_that_write(ghost: str, cursor: int, edits: Sequence[RecordedEdit]) -> int:
    """How many of the next edits wrote just the ghost text, slips included. 0 if they wrote other text."""
    written, made_by = "", list[int]()  # for each character, the number of the edit that made it
    for number, edit in enumerate(edits[: len(ghost) + _SLIP_KEYS], 1):
        offset = edit.at - cursor
        if not edit.is_key or offset < 0 or offset + edit.deleted != len(written):
            break
        written = written[:offset] + edit.inserted
        made_by[offset:] = [number] * len(edit.inserted)
    is_cut_short = ghost[-1].isalnum() and WORD_GOES_ON.match(written[len(ghost) :])
    is_right = written.replace("’", "'").startswith(ghost.replace("’", "'")) and not is_cut_short
    return made_by[len(ghost) - 1] if is_right else 0


def _figures(totals: Counter[str]) -> Figures:
    words = totals["keys"] / KEYS_A_WORD
    return {
        "wpm": 60 * words / totals["seconds"],
        "time": 100 * (totals["spared seconds"] - totals["looking"]) / totals["seconds"],
        "saved": 100 * totals["spared keys"] / totals["keys"],
        "ghosts": 100 * (totals["right"] + totals["wrong"]) / words,
        "wrong": 100 * totals["wrong"] / words,
    }
