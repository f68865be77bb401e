"""Fits the weights of Jelinek-Mercer smoothing to held-out text by expectation maximisation.

Only `--smoothing interpolated` uses them. `pipeline.py` passes the result to `smoothing.py`.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from model_build.ngram.count import Level, make_keys
from model_build.ngram.smoothing import weight_bucket
from nextword_lsp.model.format import Floats, Ints

_BUCKETS = 64  # one for each bit length of a context's count
_EM_ITERATIONS = 40


def fit_weights(levels: Sequence[Level], words: Ints) -> Floats:
    """Returns the weight of each order against the orders below it, indexed by order - 1 and bucket.

    `words` is the held-out text as word ids, and starts with a boundary. See `weight_bucket` for the buckets.
    """
    unigram = levels[0].counts[words[1:]] / levels[0].counts.sum()
    frequencies, buckets = _look_up(levels, words)
    weights = np.full((len(levels), _BUCKETS), 0.5)
    weights[:, 0] = 0  # Bucket 0 is for contexts that were never seen.
    for _ in range(_EM_ITERATIONS):
        lambdas = [weights[at + 1, bucket] for at, bucket in enumerate(buckets)]
        mixtures = [unigram]
        for weight, frequency in zip(lambdas, frequencies, strict=True):
            mixtures.append(weight * frequency + (1 - weight) * mixtures[-1])
        # From the highest order down, `posterior` is the probability that this order produced each token (the
        # E step), and `posterior_remaining` that this order or a lower one did.
        posterior_remaining = np.ones(len(unigram))
        for at in reversed(range(len(buckets))):
            posterior = posterior_remaining * lambdas[at] * frequencies[at] / mixtures[at + 1]
            # The M step. One pseudo-count, split evenly, keeps weights with little evidence away from 0 and
            # 1.
            sums = [
                np.bincount(buckets[at], values, _BUCKETS)[1:] for values in (posterior, posterior_remaining)
            ]
            weights[at + 1, 1:] = (sums[0] + 0.5) / (sums[1] + 1)
            posterior_remaining -= posterior
    return weights


def _look_up(levels: Sequence[Level], words: Ints) -> tuple[list[Floats], list[Ints]]:
    """Returns, for each order from 2 on, each token's relative frequency and its context's bucket."""
    frequencies, buckets = [], []
    # The row of the n-gram that ends at each token, in the level last searched, or -1 if it has none.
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
