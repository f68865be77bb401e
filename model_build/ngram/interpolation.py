"""Fits Jelinek-Mercer weights to validation text by expectation maximisation."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from model_build.ngram.count import Level, make_keys
from model_build.ngram.smoothing import weight_bucket
from nextword_lsp.model.format import Floats, Ints

_BUCKETS = 64
_ROUNDS = 40


def fit_weights(levels: Sequence[Level], words: Ints) -> Floats:
    """The share that each order takes, by `weight_bucket`. `words` starts with a boundary."""
    unigram = levels[0].counts[words[1:]] / levels[0].counts.sum()
    frequencies, buckets = _look_up(levels, words)
    weights = np.full((len(levels), _BUCKETS), 0.5)
    weights[:, 0] = 0  # bucket 0 is a context that was never seen
    for _ in range(_ROUNDS):
        shares = [weights[at + 1, bucket] for at, bucket in enumerate(buckets)]
        mixes = [unigram]
        for share, frequency in zip(shares, frequencies, strict=True):
            mixes.append(share * frequency + (1 - share) * mixes[-1])
        reached = np.ones(len(unigram))
        for at in reversed(range(len(buckets))):
            taken = reached * shares[at] * frequencies[at] / mixes[at + 1]
            # One imaginary token, split evenly, keeps weights with little evidence away from 0 and 1.
            sums = [np.bincount(buckets[at], values, _BUCKETS)[1:] for values in (taken, reached)]
            weights[at + 1, 1:] = (sums[0] + 0.5) / (sums[1] + 1)
            reached -= taken
    return weights


def _look_up(levels: Sequence[Level], words: Ints) -> tuple[list[Floats], list[Ints]]:
    """For each order above the first: each token's relative frequency, and its context's bucket."""
    frequencies, buckets = [], []
    nodes: Ints = words.astype(np.int64)
    for lower, level in pairwise(levels):
        if not len(level):
            break
        contexts, keys = nodes[:-1], level.keys()
        has_children = np.bincount(level.parents, minlength=len(lower)) > 0
        context_counts = lower.counts[contexts] * ((contexts >= 0) & has_children[contexts])
        wanted = make_keys(contexts, words[1:])
        found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        is_found = keys[found] == wanted
        frequencies.append(level.counts[found] * is_found / np.maximum(context_counts, 1))
        buckets.append(weight_bucket(context_counts))
        nodes = np.concatenate([[-1], np.where(is_found, found, -1)])
    return frequencies, buckets
