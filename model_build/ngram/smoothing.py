"""Stage 4 of a build: estimates the probability of each counted n-gram, by one of six smoothing methods.

A method only defines the discounted count of each n-gram. The probability mass that discounting frees goes to
the next lower order. An interpolating method adds it to every word here. A backoff method leaves it to
`prune.py`, whose backoff weights share it among the unseen words. docs/models.md defines the methods.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from model_build.ngram.count import Level, sum_by
from model_build.options import Options
from nextword_lsp.model.format import Floats, Ints

STUPID_BACKOFF = 0.4  # the factor for each step down, from Brants et al. (2007)
_KATZ_MAX_DISCOUNTED_COUNT = 5
# For counts of 1, 2, and 3 or more, when the text is too small to estimate discounts from.
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
# The mixture weight of an outside word list in the unigram distribution.
_WORD_LIST_WEIGHT = 0.35
# This flattens the list's frequencies. Unigrams matter where longer n-grams fail, which is mostly at rare
# words.
_WORD_LIST_EXPONENT = 0.6


class Counts(NamedTuple):
    """The counts of one order, from which a method computes its discounts."""

    order: int
    values: Ints  # each n-gram's count, or its continuation count in Kneser-Ney
    context_counts: Ints  # the count of each n-gram's context
    singletons: int  # n-grams that occur once and were not stored

    def counts_of_counts(self, up_to: int) -> list[int]:
        """Returns how many n-grams occur exactly 0, 1, ... `up_to` times."""
        frequencies = np.bincount(np.minimum(self.values, up_to + 1), minlength=up_to + 2)
        frequencies[1] += self.singletons
        return [int(frequency) for frequency in frequencies[: up_to + 1]]


class Method(NamedTuple):
    """A smoothing method: its discounted counts, and whether it interpolates or backs off."""

    discounted: Callable[[Counts], Floats | Ints]
    interpolates: bool


def estimate(
    levels: Sequence[Level], options: Options, interpolation_weights: Floats | None, frequencies: Floats
) -> list[Floats]:
    """Returns, for each level, the probability of each n-gram's last word given the words before it.

    `interpolation_weights` are needed only by the `interpolated` method. `frequencies` come from a word list
    outside the text, and are zero for the words that it lacks.
    """
    method = _choose_method(options, interpolation_weights)
    size = len(levels[0])
    estimates: list[Floats] = []
    for at, level in enumerate(levels):
        context_counts = levels[at - 1].counts if at else level.counts.sum(keepdims=True)
        values = level.counts
        if options.smoothing == "kneser-ney" and at + 1 < len(levels):
            values = _continuation_counts(level, levels[at + 1])
        counts = Counts(at + 1, values, context_counts[level.parents], level.singletons)
        weights, contexts = level.weights.astype(np.float32), len(context_counts)
        # A context's count exceeds the sum of its stored n-grams by the singletons that were left out.
        singletons = (context_counts - sum_by(level.parents, level.counts, contexts)).astype(np.float32)
        totals = sum_by(level.parents, values.astype(np.float32) * weights, contexts)
        totals += singletons * (levels[at - 1].weights if at else 1)
        kept = method.discounted(counts).astype(np.float32) * weights
        if options.smoothing == "katz" and at:
            # A context with no discounted count would leave nothing for unseen words, so its total gets 1
            # more.
            totals += sum_by(level.parents, kept, contexts) > totals * (1 - 1e-6)
        probabilities = kept / totals.astype(np.float32)[level.parents]
        if method.interpolates:
            leftover = (1 - sum_by(level.parents, probabilities, contexts)).clip(0).astype(np.float32)
            probabilities += leftover[level.parents] * (estimates[-1][level.suffixes] if at else 1 / size)
        estimates.append(probabilities if at else _mix_with_word_list(probabilities, frequencies))
    return estimates


def _mix_with_word_list(unigrams: Floats, frequencies: Floats) -> Floats:
    """Interpolates the unigram probabilities with a word list's frequencies.

    Only the listed words change, and their total probability stays the same.
    """
    known, mixed = np.flatnonzero(frequencies), unigrams.copy()
    outside = frequencies[known] ** _WORD_LIST_EXPONENT
    mixed[known] += _WORD_LIST_WEIGHT * (outside / outside.sum() * unigrams[known].sum() - unigrams[known])
    return mixed


def weight_bucket(context_counts: Ints) -> Ints:
    """Returns each count's bit length. Contexts in one bucket share an interpolation weight."""
    buckets: Ints = np.frexp(context_counts.astype(np.float32))[1]
    return buckets


def _choose_method(options: Options, interpolation_weights: Floats | None) -> Method:
    def above_unigrams(discounted: Callable[[Counts], Floats]) -> Callable[[Counts], Floats | Ints]:
        return lambda counts: discounted(counts) if counts.order > 1 else counts.values

    def apply_interpolation_weights(counts: Counts) -> Floats:
        assert interpolation_weights is not None
        shares: Floats = interpolation_weights[counts.order - 1, weight_bucket(counts.context_counts)]
        return counts.values * shares

    return {
        "stupid": Method(lambda counts: counts.values, interpolates=False),
        "fixed-backoff": Method(above_unigrams(lambda counts: counts.values * options.backoff_share), True),
        "interpolated": Method(above_unigrams(apply_interpolation_weights), interpolates=True),
        "absolute": Method(_subtract_one_discount, interpolates=True),
        "katz": Method(above_unigrams(_discount_by_good_turing), interpolates=False),
        "kneser-ney": Method(_subtract_three_discounts, interpolates=True),
    }[options.smoothing]


def _subtract_one_discount(counts: Counts) -> Floats:
    """Absolute discounting, with the usual estimate D = n1 / (n1 + 2 n2)."""
    _, once, twice = counts.counts_of_counts(2)
    discount = once / (once + 2 * twice) if once and twice else _FALLBACK_DISCOUNTS[0]
    return counts.values - discount


def _subtract_three_discounts(counts: Counts) -> Floats:
    """Modified Kneser-Ney (Chen and Goodman), with discounts for counts of 1, of 2, and of 3 or more."""
    counts_of = counts.counts_of_counts(4)
    discounts: Sequence[float] = _FALLBACK_DISCOUNTS
    if all(counts_of[1:]):
        base = counts_of[1] / (counts_of[1] + 2 * counts_of[2])
        estimated = [
            count - (count + 1) * base * counts_of[count + 1] / counts_of[count] for count in (1, 2, 3)
        ]
        discounts = estimated if min(estimated) > 0 else discounts
    by_count = np.array([0, *discounts], np.float32)
    kept: Floats = counts.values.astype(np.float32) - by_count[np.minimum(counts.values, 3)]
    return kept


def _discount_by_good_turing(counts: Counts) -> Floats:
    """Katz's discounting: low counts get Good-Turing estimates, and higher ones stay as they are."""
    counts_of = counts.counts_of_counts(_KATZ_MAX_DISCOUNTED_COUNT + 1)
    # Sparse counts can give ratios outside (0, 1), so the limit is lowered until all are valid.
    for limit in range(_KATZ_MAX_DISCOUNTED_COUNT, 1, -1):
        if not all(counts_of[1 : limit + 2]):
            continue
        correction = (limit + 1) * counts_of[limit + 1] / counts_of[1]
        if correction >= 1:
            continue
        turing = [
            (count + 1) * counts_of[count + 1] / (count * counts_of[count]) for count in range(1, limit + 1)
        ]
        ratios = [(ratio - correction) / (1 - correction) for ratio in turing]
        if all(0 < ratio < 1 for ratio in ratios):
            kept: Floats = counts.values * np.array([1, *ratios, 1])[np.minimum(counts.values, limit + 1)]
            return kept
    return counts.values - _FALLBACK_DISCOUNTS[0]


def _continuation_counts(level: Level, longer: Level) -> Ints:
    """Returns Kneser-Ney's continuation counts: how many different words precede each n-gram.

    Each longer n-gram should count once, so its repeats are subtracted from the plain count. This is right
    even if singletons were not stored, and an n-gram that starts a block keeps its plain count.
    """
    repeats = sum_by(longer.suffixes, longer.counts - 1, len(level))
    return level.counts - repeats.astype(np.int32)
