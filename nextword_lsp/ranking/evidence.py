"""The types in which a source reports what it knows, for `features.py` to turn into features.

A source is a function that takes a cursor and the mix, and returns `Evidence`. It proposes candidates by
adding scores to the mix, which already holds those of the earlier sources. To add a source, list it in
`complete/completer.py` and train the ranker again.
"""

from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints

# The labels with which the completion list says where a word came from.
MODEL = "model"
DOCUMENT = "this document"
WORKSPACE = "workspace"
NETWORK = "network"

# Probabilities are multiplied by this to bring them to the size of counts, so that log(1 + x) suits both.
PROBABILITY_SCALE = 1e8


class Table(NamedTuple):
    """A dense array with a value for every word, where a `Tally` is a sparse one.

    Word ids beyond the end of the array get its last value.
    """

    values: Floats | Ints
    places: Ints | None = None  # maps a word id to its index in `values`. None if the two are the same
    scale: float = 1  # the factor that brings the values to the size of counts


class Evidence(NamedTuple):
    """What one source knows about the next token.

    The keys of `amounts` and `facts` become the names of the ranker's features.
    """

    source: str  # the prefix of its features' names
    origin: str  # its label in the completion list
    amounts: dict[str, Tally | Table]  # features with a value for each word, which is never negative
    facts: dict[str, float]  # features of the context, which are the same for every word
    worth: dict[str, float]  # the score that one unit of an amount added to the mix
    cases: tuple[Floats, Floats] | None = None  # each word's probability in lower case, and capitalized


def by_shape(counts: Tally, shapes: Ints, kinds: int) -> Table:
    """Returns a table that gives each word the summed counts of its class, as in a class-based model.

    `shapes` maps each word id to one of `kinds` classes, such as its stem or its ending.
    """
    return Table(np.bincount(shapes.take(counts.words), counts.values, kinds), shapes)
