"""What a source of evidence is.

To add one, write a class with these members, list it in `complete/completer.py`, and train again.
"""

from typing import NamedTuple, Protocol

import numpy as np

from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.mix import Mix

# What the list calls the origin of a word.
MODEL = "model"
DOCUMENT = "this document"
WORKSPACE = "workspace"
NETWORK = "network"


class Table(NamedTuple):
    """A value for every word. The last one stands for all that lie beyond the table."""

    values: Floats | Ints
    places: Ints | None = None  # where each word's value is, if not at its own number
    scale: float = 1  # brings the values to the size of counts

    def of(self, words: Ints) -> Floats | Ints:
        places = words if self.places is None else self.places.take(words, mode="clip")
        return self.values.take(places, mode="clip")


PROBABILITY_SCALE = 1e8


def by_shape(counts: Tally, shapes: Ints, kinds: int) -> Table:
    """Gives each word the counts of all the words with the same stem, or the same ending."""
    return Table(np.bincount(shapes.take(counts.words), counts.values, kinds), shapes)


class Evidence(NamedTuple):
    """The names become the ranker's features, so a source gives the same ones for every context."""

    amounts: dict[str, Tally | Table]  # for each word. Never negative
    facts: dict[str, float]  # about the context, and the same for every word
    worth: dict[str, float]  # what one unit of an amount has added to the mix
    cases: tuple[Table, Table] | None = None  # each word's chance in lower case, and with a capital


class Source(Protocol):
    name: str
    origin: str

    def is_present(self, context: Context) -> bool:
        """It may wait a little to find out."""

    def consult(self, context: Context, mix: Mix) -> Evidence:
        """It puts candidates forward by adding to `mix`, which holds what earlier sources added."""
