"""Stage 4: the probability of each counted n-gram, by one of six methods.

A method only says how much of each count its n-gram keeps. What is left of the context's total
goes to the next lower order: added to every word if the method interpolates, and otherwise
shared among the unseen words when the backoff weights are set, after pruning.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from model_build.ngram.count import Level, sum_by
from model_build.options import Options
from nextword_lsp.model.format import Floats, Ints

STUPID_BACKOFF = 0.4
_KATZ_TRUSTED_ABOVE = 5
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
_OUTSIDE_SHARE = 0.35
_FLATTENING = 0.6  # unigrams serve where longer n-grams fail, which is mostly at rare words


class Counts(NamedTuple):
    order: int
    values: Ints
    context_counts: Ints  # for each n-gram
    singles: int

    def seen_exactly(self, up_to: int) -> list[int]:
        """How many n-grams were seen 0, 1, ... `up_to` times."""
        frequencies = np.bincount(np.minimum(self.values, up_to + 1), minlength=up_to + 2)
        frequencies[1] += self.singles
        return [int(frequency) for frequency in frequencies[: up_to + 1]]


class Method(NamedTuple):
    keep: Callable[[Counts], Floats | Ints]
    interpolates: bool


def estimate(
    levels: Sequence[Level], options: Options, fitted: Floats | None, frequencies: Floats
) -> list[Floats]:
    """`fitted` holds the weights for the `interpolated` method. `frequencies` are from outside the text."""
    method = _choose(options, fitted)
    size = len(levels[0])
    estimates: list[Floats] = []
    for at, level in enumerate(levels):
        context_counts = levels[at - 1].counts if at else level.counts.sum(keepdims=True)
        values = level.counts
        if options.smoothing == "kneser-ney" and at + 1 < len(levels):
            values = _count_left_neighbours(level, levels[at + 1])
        counts = Counts(at + 1, values, context_counts[level.parents], level.singles)
        weights, contexts = level.weights.astype(np.float32), len(context_counts)
        # What the children lack of a context's count are n-grams seen once, and left out.
        singles = (context_counts - sum_by(level.parents, level.counts, contexts)).astype(np.float32)
        totals = sum_by(level.parents, values.astype(np.float32) * weights, contexts)
        totals += singles * (levels[at - 1].weights if at else 1)
        kept = method.keep(counts).astype(np.float32) * weights
        if options.smoothing == "katz" and at:
            # Without this, a context whose counts are all trusted would leave nothing for other words.
            totals += sum_by(level.parents, kept, contexts) > totals * (1 - 1e-6)
        probabilities = kept / totals.astype(np.float32)[level.parents]
        if method.interpolates:
            rest = (1 - sum_by(level.parents, probabilities, contexts)).clip(0).astype(np.float32)
            probabilities += rest[level.parents] * (estimates[-1][level.suffixes] if at else 1 / size)
        estimates.append(probabilities if at else _mixture(probabilities, frequencies))
    return estimates


def _mixture(unigrams: Floats, frequencies: Floats) -> Floats:
    """The words that have a frequency share part of their probability by it."""
    known, blended = np.flatnonzero(frequencies), unigrams.copy()
    outside = frequencies[known] ** _FLATTENING
    blended[known] += _OUTSIDE_SHARE * (outside / outside.sum() * unigrams[known].sum() - unigrams[known])
    return blended


def weight_bucket(context_counts: Ints) -> Ints:
    """Contexts seen about equally often share an interpolation weight."""
    buckets: Ints = np.frexp(context_counts.astype(np.float32))[1]
    return buckets


def _choose(options: Options, fitted: Floats | None) -> Method:
    def above_unigrams(keep: Callable[[Counts], Floats]) -> Callable[[Counts], Floats | Ints]:
        return lambda counts: keep(counts) if counts.order > 1 else counts.values

    def keep_fitted_share(counts: Counts) -> Floats:
        assert fitted is not None
        shares: Floats = fitted[counts.order - 1, weight_bucket(counts.context_counts)]
        return counts.values * shares

    return {
        "stupid": Method(lambda counts: counts.values, interpolates=False),
        "fixed-backoff": Method(above_unigrams(lambda counts: counts.values * options.backoff_share), True),
        "interpolated": Method(above_unigrams(keep_fitted_share), interpolates=True),
        "absolute": Method(_subtract_one_discount, interpolates=True),
        "katz": Method(above_unigrams(_discount_by_good_turing), interpolates=False),
        "kneser-ney": Method(_subtract_three_discounts, interpolates=True),
    }[options.smoothing]


def _subtract_one_discount(counts: Counts) -> Floats:
    _, once, twice = counts.seen_exactly(2)
    discount = once / (once + 2 * twice) if once and twice else _FALLBACK_DISCOUNTS[0]
    return counts.values - discount


def _subtract_three_discounts(counts: Counts) -> Floats:
    seen = counts.seen_exactly(4)
    discounts: Sequence[float] = _FALLBACK_DISCOUNTS
    if all(seen[1:]):
        base = seen[1] / (seen[1] + 2 * seen[2])
        estimated = [count - (count + 1) * base * seen[count + 1] / seen[count] for count in (1, 2, 3)]
        discounts = estimated if min(estimated) > 0 else discounts
    by_count = np.array([0, *discounts], np.float32)
    kept: Floats = counts.values.astype(np.float32) - by_count[np.minimum(counts.values, 3)]
    return kept


def _discount_by_good_turing(counts: Counts) -> Floats:
    seen = counts.seen_exactly(_KATZ_TRUSTED_ABOVE + 1)
    # Scarce counts give impossible ratios, so the limit comes down until all of them are sound.
    for limit in range(_KATZ_TRUSTED_ABOVE, 1, -1):
        if not all(seen[1 : limit + 2]):
            continue
        trusted = (limit + 1) * seen[limit + 1] / seen[1]
        if trusted >= 1:
            continue
        turing = [(count + 1) * seen[count + 1] / (count * seen[count]) for count in range(1, limit + 1)]
        ratios = [(ratio - trusted) / (1 - trusted) for ratio in turing]
        if all(0 < ratio < 1 for ratio in ratios):
            kept: Floats = counts.values * np.array([1, *ratios, 1])[np.minimum(counts.values, limit + 1)]
            return kept
    return counts.values - _FALLBACK_DISCOUNTS[0]


def _count_left_neighbours(level: Level, longer: Level) -> Ints:
    """How many different words come before each n-gram. One that starts a block keeps its count."""
    repeats = sum_by(longer.suffixes, longer.counts - 1, len(level))
    return level.counts - repeats.astype(np.int32)
