"""Stage 5: chooses the n-grams worth their space, and sets the backoff weights of what is left."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.count import Level
from model_build.smoothing import STUPID_BACKOFF
from nextword_lsp.model.format import Flags, Floats, Ints, to_steps

_TINY = 1e-7


class Kept(NamedTuple):
    """The n-grams kept at one order, and their contexts at the order below."""

    fanouts: Ints
    backoffs: Ints
    words: Ints
    scores: Ints
    counts: Ints
    capitals: Flags


class Pruner:
    def __init__(
        self, levels: Sequence[Level], estimates: Sequence[Floats], min_counts: Sequence[int], is_stupid: bool
    ) -> None:
        self._levels, self._estimates, self._is_stupid = levels, estimates, is_stupid
        self._worth: list[Floats] = [np.full(len(levels[0]), np.inf, np.float32)]
        for at, level in enumerate(levels[1:], 1):
            gain = np.abs(np.log(estimates[at] / estimates[at - 1][level.suffixes])) + np.float32(_TINY)
            worth = (level.counts.astype(np.float32) - np.float32(0.8)) * level.weights * gain
            worth[level.counts < min_counts[at]] = 0
            self._worth.append(worth)
        # An n-gram is reached through its prefix and backs off to its suffix, so those outlive it.
        for at in range(len(levels) - 1, 1, -1):
            np.maximum.at(self._worth[at - 1], levels[at].parents, self._worth[at])
            np.maximum.at(self._worth[at - 1], levels[at].suffixes, self._worth[at])
        self.available = sum(int(np.count_nonzero(worth)) for worth in self._worth[1:])

    def keep(self, budget: int) -> Iterator[Kept]:
        """All unigrams, and at most `budget` longer n-grams."""
        threshold = self._threshold(budget)
        contexts: Ints = np.zeros(1, np.intp)
        for at, level in enumerate(self._levels):
            rows = np.flatnonzero(self._worth[at] > threshold)
            parents, probabilities = level.parents[rows].astype(np.intp), self._estimates[at][rows]
            size = len(self._levels[at - 1]) if at else 1
            fanouts = np.bincount(parents, minlength=size)[contexts]
            backoffs: Floats = np.full(len(contexts), STUPID_BACKOFF if at else 1)
            if at and not self._is_stupid:
                lower = self._estimates[at - 1][level.suffixes[rows]]
                left, left_below = (
                    1 - np.bincount(parents, sums, size)[contexts] for sums in (probabilities, lower)
                )
                backoffs = left.clip(_TINY) / left_below.clip(_TINY)
            backoffs[fanouts == 0] = 1
            scores = to_steps(probabilities.clip(1e-30, 1))
            counts = level.counts[rows].clip(max=2**31 - 1)
            yield Kept(
                fanouts.astype(np.int32),
                to_steps(backoffs),
                level.words[rows],
                scores,
                counts,
                level.capitals[rows],
            )
            contexts = rows

    def _threshold(self, budget: int) -> float:
        if budget >= self.available:
            return 0
        worth = np.concatenate(self._worth[1:])
        worth.partition(len(worth) - budget - 1)
        return float(worth[len(worth) - budget - 1])
