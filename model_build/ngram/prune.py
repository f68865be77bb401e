"""Stage 5: chooses the n-grams worth their space, and sets the backoff weights of what is left."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.ngram.count import Level, sum_by
from model_build.ngram.smoothing import STUPID_BACKOFF
from nextword_lsp.model.format import Flags, Floats, Ints, to_steps

_TINY = 1e-7
_CHANCE_COUNT = np.float32(0.8)  # most of a first sighting is chance, and will not recur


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
            worth = (level.counts.astype(np.float32) - _CHANCE_COUNT) * level.weights * gain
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
        is_context = np.ones(1, bool)
        for at, level in enumerate(self._levels):
            is_kept = self._worth[at] > threshold
            contexts = int(np.count_nonzero(is_context))
            parents = is_context.cumsum(dtype=np.int32)[level.parents[is_kept]] - 1
            probabilities = self._estimates[at][is_kept]
            fanouts = np.bincount(parents, minlength=contexts).astype(np.int32)
            backoffs: Floats = np.full(contexts, STUPID_BACKOFF if at else 1, np.float32)
            if at and not self._is_stupid:
                lower = self._estimates[at - 1][level.suffixes[is_kept]]
                backoffs = (1 - sum_by(parents, probabilities, contexts)).clip(_TINY)
                backoffs /= (1 - sum_by(parents, lower, contexts)).clip(_TINY)
            backoffs[fanouts == 0] = 1
            scores = to_steps(probabilities.clip(1e-30, 1))
            counts = level.counts[is_kept].clip(max=np.iinfo(np.int32).max)
            yield Kept(
                fanouts, to_steps(backoffs), level.words[is_kept], scores, counts, level.capitals[is_kept]
            )
            is_context = is_kept

    def _threshold(self, budget: int) -> float:
        if budget >= self.available:
            return 0
        worth = np.concatenate(self._worth[1:])
        worth.partition(len(worth) - budget - 1)
        return float(worth[len(worth) - budget - 1])
