"""Provides sparse vectors over word ids, in which the indexes and the models return their counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import place_in


class Tally(NamedTuple):
    """A sparse vector: word ids in ascending order, and a value for each. Other words have the value 0."""

    words: Ints  # sorted
    values: Floats | Ints

    def value_of(self, word: int) -> float:
        at = place_in(self.words, word)
        return 0 if at is None else float(self.values[at])


EMPTY_TALLY = Tally(np.empty(0, np.int64), np.empty(0, np.float32))


def tally(words: Ints) -> Tally:
    """Counts each word id, like `np.unique`, whose overhead would dominate for a few words."""
    if len(words) < 2:
        return Tally(words.astype(np.int64), np.ones(len(words), np.float32))
    ordered = np.sort(words)
    edges = run_edges(ordered)
    counts = edges[1:] - edges[:-1]
    return Tally(ordered[edges[:-1]].astype(np.int64), counts.astype(np.float32))


def add_up(tallies: Sequence[Tally]) -> Tally:
    """Returns the sum of the tallies."""
    tallies = [some for some in tallies if len(some.words)]
    if len(tallies) < 2:
        return tallies[0] if tallies else EMPTY_TALLY
    words = np.concatenate([some.words for some in tallies])
    values = np.concatenate([some.values for some in tallies])
    order = words.argsort(kind="stable")  # A stable sort merges the sorted runs in about linear time.
    words = words[order]
    starts = run_edges(words)[:-1]
    return Tally(words[starts], np.add.reduceat(values[order], starts))


def run_edges(ordered: Ints) -> Ints:
    """Returns the index at which each run of equal values starts, followed by the length of the array."""
    is_edge = np.empty(len(ordered) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    return is_edge.nonzero()[0]
