"""Measures the writer's typing speed, and counts the suggestions that they accept.

The engine reports each edit here. Only running figures are kept, in memory: there is no history of keys.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

KEYS_A_WORD = 5  # as typing speeds are counted
USUAL_SPEED = 45  # words a minute: what is assumed until the writer has typed a little
# Words a minute. A higher measured speed is clamped to this.
_FASTEST = 150
_PRIOR_KEYS = 5  # the assumed speed counts as this many keys, so that one quick word cannot mislead
_REMEMBERED_KEYS = 150  # the span of the moving average: about two lines
_SHORTEST_GAP = 0.015  # seconds. Keys that come quicker were sent by a program
# A gap between keys is a pause if it exceeds both this many seconds and `_PAUSE_IN_GAPS` usual gaps.
_LONG_PAUSE = 1.0
_PAUSE_IN_GAPS = 4
# The summary is renewed only after this many keys, because each new one is a message to the editor.
_KEYS_A_SUMMARY = 30


class ObservedEdit(NamedTuple):
    """One change to a document, without its place."""

    inserted: str
    removed: int  # characters

    @property
    def is_key(self) -> bool:
        """Whether one key makes such a change. Pastes and accepted suggestions are longer."""
        return len(self.inserted) + self.removed == 1


class TypingSpeed:
    """An exponential moving average of the time between keys."""

    def __init__(self) -> None:
        self.keys = 0  # how many the average is based on
        self._gap = 60 / (USUAL_SPEED * KEYS_A_WORD)  # seconds
        # The last key with its time, or None if another kind of edit has followed it.
        self._last: tuple[float, ObservedEdit] | None = None
        self._has_just_paused = False

    @property
    def words_a_minute(self) -> float:
        return min(60 / (self._gap * KEYS_A_WORD), _FASTEST)

    def note(self, edits: Sequence[ObservedEdit], now: float) -> None:
        """Counts the edits of one message. Several come from several cursors, or from batched keys."""
        last, self._last = self._last, None
        if not (edits and all(edit.is_key for edit in edits)):
            return
        self._last = now, edits[-1]
        # A repeat of the same key counts once, because it is held down or is typed at several cursors.
        if last and (keys := len(list(groupby([last[1], *edits]))) - 1):
            self._add((now - last[0]) / keys, keys)

    def _add(self, gap: float, keys: int) -> None:
        longest = max(_LONG_PAUSE, _PAUSE_IN_GAPS * self._gap)
        # A single long gap is a pause for thought. Several in a row are a slow typist's ordinary keys.
        is_pause = gap > longest and not self._has_just_paused
        self._has_just_paused = gap > longest
        if is_pause or gap < _SHORTEST_GAP:
            return
        self.keys += keys
        weight = min(1, keys / min(self.keys + _PRIOR_KEYS, _REMEMBERED_KEYS))
        self._gap += weight * (min(gap, longest) - self._gap)


class Activity:
    """The typing speed and the savings since the server started."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.speed, self._clock = TypingSpeed(), clock
        self.accepted = self.keys_saved = 0
        self._ghost = ""
        self._listed: list[str] = []
        self._keys_at_summary = 0
        self.summary = self.summarize()  # lags by a few keys

    def offer_ghost(self, text: str) -> None:
        self._ghost = text

    def offer_list(self, texts: Iterable[str]) -> None:
        self._listed = list(texts)

    def note(self, edits: Sequence[ObservedEdit]) -> bool:
        """Counts the edits of one message, and returns whether there is a new `summary`."""
        self.speed.note(edits, self._clock())
        if is_accepted := bool(edits) and self._is_accept(edits[0]):
            self.accepted += 1
            self.keys_saved += len(edits[0].inserted) - edits[0].removed - 1
            self._ghost, self._listed = "", []
        if not (is_accepted or self.speed.keys >= self._keys_at_summary + _KEYS_A_SUMMARY):
            return False
        self.summary, self._keys_at_summary = self.summarize(), self.speed.keys
        return True

    def summarize(self) -> str:
        is_measured = self.speed.keys >= _KEYS_A_SUMMARY
        speed = f"{self.speed.words_a_minute:.0f} words a minute" if is_measured else "not measured yet"
        savings = f"Suggestions accepted: {self.accepted:,}. Keys saved: {self.keys_saved:,}."
        return f"Typing speed: {speed}. {savings}"

    def _is_accept(self, edit: ObservedEdit) -> bool:
        """Editors do not report an accept, so it is recognised as an edit that adds what was on offer.

        They may leave out the letters that were there already, or take only the first word of a ghost.
        """
        if edit.is_key or len(edit.inserted) <= edit.removed or not (text := edit.inserted.strip()):
            return False
        offers = [self._ghost, *self._listed]
        return self._ghost.startswith(edit.inserted) or any(offer.rstrip().endswith(text) for offer in offers)
