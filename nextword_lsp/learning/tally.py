"""Values for some words, as sorted arrays."""

from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints


class Tally(NamedTuple):
    words: Ints  # sorted
    values: Floats | Ints  # one for each word, or a row for each

    def of(self, words: Ints) -> Floats:
        """The values of these words along the last axis, with zeros for those it lacks. It must have some."""
        at = self.words.searchsorted(words)
        values: Floats = self.values.take(at, axis=0, mode="clip").T * (
            self.words.take(at, mode="clip") == words
        )
        return values


NOTHING = Tally(np.empty(0, np.int64), np.empty(0, np.float32))


def tally(words: Ints) -> Tally:
    """As `np.unique` with counts, without its overhead, which would dominate for a few words."""
    if len(words) < 2:
        return Tally(words.astype(np.int64), np.ones(len(words), np.float32))
    ordered = np.sort(words)
    edges = run_edges(ordered)
    return Tally(ordered[edges[:-1]].astype(np.int64), (edges[1:] - edges[:-1]).astype(np.float32))


def run_edges(ordered: Ints) -> Ints:
    """Where each run of equal values starts, and where the last one ends."""
    is_edge = np.empty(len(ordered) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]
