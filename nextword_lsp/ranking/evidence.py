"""What a source of evidence gives.

A source is a function of a cursor and the mix. It puts candidates forward by adding to the mix, which holds
what earlier sources added. To add one, list it in `complete/completer.py`, and train again.
"""

from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints

# What the list calls the origin of a word.
MODEL = "model"
DOCUMENT = "this document"
WORKSPACE = "workspace"
NETWORK = "network"

PROBABILITY_SCALE = 1e8


class Table(NamedTuple):
    """A value for every word. The last one stands for all that lie beyond the table."""

    values: Floats | Ints
    places: Ints | None = None  # where each word's value is, if not at its own number
    scale: float = 1  # brings the values to the size of counts


class Evidence(NamedTuple):
    """The names become the ranker's features, so a source gives the same ones whenever it is asked."""

    source: str
    origin: str
    amounts: dict[str, Tally | Table]  # for each word. Never negative
    facts: dict[str, float]  # about the context, and the same for every word
    worth: dict[str, float]  # what one unit of an amount has added to the mix
    cases: tuple[Floats, Floats] | None = None  # each word's chance in lower case, and with a capital


def by_shape(counts: Tally, shapes: Ints, kinds: int) -> Table:
    """Gives each word the counts of all the words with the same stem, or the same ending."""
    return Table(np.bincount(shapes.take(counts.words), counts.values, kinds), shapes)
