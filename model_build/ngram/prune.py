"""Stage 5 of a build: prunes the n-grams to a budget, and computes the backoff weights of those that remain.

This is weighted difference pruning (Seymore and Rosenfeld): an n-gram's importance is its discounted count
times the change in log probability if it backed off instead. `write.py` tries budgets until the file fits.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.ngram.count import Level, sum_by
from model_build.ngram.smoothing import STUPID_BACKOFF
from nextword_lsp.model.format import Flags, Floats, Ints, to_steps

_EPSILON = 1e-7
# This is subtracted from each count, because most n-grams that were seen once will not recur.
_COUNT_DISCOUNT = np.float32(0.8)


class PrunedLevel(NamedTuple):
    """The n-grams kept at one order, and their contexts, which are those kept at the order below.

    The columns are those of a page in docs/format.md. Backoffs and scores are quantized log probabilities.
    """

    fanouts: Ints
    backoffs: Ints
    words: Ints
    scores: Ints
    counts: Ints
    capitals: Flags


class Pruner:
    """Ranks the n-grams by importance once, and then prunes to any budget.

    `available` is the number of n-grams above unigrams that an unlimited budget would keep.
    """

    def __init__(
        self,
        levels: Sequence[Level],
        estimates: Sequence[Floats],
        min_counts: Sequence[int],
        is_stupid_backoff: bool,
    ) -> None:
        self._levels, self._estimates, self._is_stupid_backoff = levels, estimates, is_stupid_backoff
        self._importance: list[Floats] = [np.full(len(levels[0]), np.inf, np.float32)]
        for at, level in enumerate(levels[1:], 1):
            log_ratio = np.abs(np.log(estimates[at] / estimates[at - 1][level.suffixes])) + np.float32(
                _EPSILON
            )
            importance = (level.counts.astype(np.float32) - _COUNT_DISCOUNT) * level.weights * log_ratio
            importance[level.counts < min_counts[at]] = 0
            self._importance.append(importance)
        # An n-gram is reached through its prefix and backs off to its suffix, so both must be kept with it.
        for at in range(len(levels) - 1, 1, -1):
            np.maximum.at(self._importance[at - 1], levels[at].parents, self._importance[at])
            np.maximum.at(self._importance[at - 1], levels[at].suffixes, self._importance[at])
        self.available = sum(int(np.count_nonzero(importance)) for importance in self._importance[1:])

    def keep(self, budget: int) -> Iterator[PrunedLevel]:
        """Yields the levels with all unigrams, and at most `budget` longer n-grams."""
        threshold = self._threshold(budget)
        is_context = np.ones(1, bool)
        for at, level in enumerate(self._levels):
            is_kept = self._importance[at] > threshold
            contexts = int(np.count_nonzero(is_context))
            parents = is_context.cumsum(dtype=np.int32)[level.parents[is_kept]] - 1
            probabilities = self._estimates[at][is_kept]
            fanouts = np.bincount(parents, minlength=contexts).astype(np.int32)
            backoffs: Floats = np.full(contexts, STUPID_BACKOFF if at else 1, np.float32)
            if at and not self._is_stupid_backoff:
                # The backoff weight is the mass that the kept n-grams leave, divided by the mass that the
                # same words leave at the lower order. Each context's probabilities then sum to one.
                lower = self._estimates[at - 1][level.suffixes[is_kept]]
                backoffs = (1 - sum_by(parents, probabilities, contexts)).clip(_EPSILON)
                backoffs /= (1 - sum_by(parents, lower, contexts)).clip(_EPSILON)
            backoffs[fanouts == 0] = 1
            scores = to_steps(probabilities.clip(1e-30, 1))
            counts = level.counts[is_kept].clip(max=np.iinfo(np.int32).max)
            yield PrunedLevel(
                fanouts, to_steps(backoffs), level.words[is_kept], scores, counts, level.capitals[is_kept]
            )
            is_context = is_kept

    def _threshold(self, budget: int) -> float:
        """Returns the importance that an n-gram must exceed to be kept."""
        if budget >= self.available:
            return 0
        importance = np.concatenate(self._importance[1:])
        importance.partition(len(importance) - budget - 1)
        return float(importance[len(importance) - budget - 1])
