"""Several shelves, counted as one text. A large shelf stays as it is, and a small one holds what changed."""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.shelf import Shelf
from nextword_lsp.learning.tally import NOTHING, Tally, add_up, tally
from nextword_lsp.learning.token_index import CONTEXT_LENGTHS
from nextword_lsp.model.format import Floats, Ints


class WordCounts(NamedTuple):
    """By word number. Each ends in a zero, which stands for all higher numbers."""

    uses: Floats
    raised_uses: Floats  # with a capital


class Library:
    def __init__(self, shelves: Sequence[Shelf] = ()) -> None:
        self.shelves = shelves
        self._indexes = [shelf.tokens for shelf in shelves if shelf.tokens.size]
        self.size = sum(index.size for index in self._indexes)  # in tokens

    @cached_property
    def counts(self) -> WordCounts:
        limit = max((index.word_limit for index in self._indexes), default=0)
        counts = WordCounts(*np.zeros((2, limit + 1), np.float32))
        for index in self._indexes:
            index.add_counts(*counts)
        return counts

    def count(self, word: int) -> tuple[int, int]:
        """Its uses, and those with a capital."""
        uses, raised_uses = self.counts
        return (int(uses.item(word)), int(raised_uses.item(word))) if word < len(uses) else (0, 0)

    def followers(self, context: Sequence[int]) -> list[Tally]:
        """The words seen after the end of the context, for each of CONTEXT_LENGTHS."""
        by_index = [index.followers(context) for index in self._indexes]
        found = [add_up(tallies) for tallies in zip_longest(*by_index, fillvalue=NOTHING)]
        return found + [NOTHING] * (len(CONTEXT_LENGTHS) - len(found))

    def second_followers(self, word: int) -> Tally:
        return add_up([index.second_followers(word) for index in self._indexes])

    def words_near(self, words: Sequence[int]) -> Tally:
        found: list[Ints] = [index.words_near(word) for index in self._indexes for word in words]
        return tally(np.concatenate(found)) if found else NOTHING

    @cached_property
    def signs(self) -> Ints:
        """How many of its tokens have each sign of a variety."""
        return sum((index.signs for index in self._indexes), NO_TOKENS.count_signs())

    def latest_uses(self, word: int, limit: int, offsets: Sequence[int] = (0,)) -> list[Tokens]:
        """For each offset, the tokens that far from the word's last uses."""
        found = [NO_TOKENS] * len(offsets)
        for index in self._indexes:
            positions = index.positions(word)[-limit:].astype(np.intp)
            found = [
                run + index.tokens.at(positions + offset) for run, offset in zip(found, offsets, strict=True)
            ]
        return [run[-limit:] for run in found]


class Learned(NamedTuple):
    document: Library
    workspace: Library
