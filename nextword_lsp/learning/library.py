"""Several shelves, counted as one text. A large shelf stays as it is, and a small one holds what changed."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.shelf import Shelf, to_bytes
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally, add_up, tally
from nextword_lsp.learning.token_index import CONTEXT_LENGTHS
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import prefix_range


class WordCounts(NamedTuple):
    """By word number. Each ends in a zero, which stands for all higher numbers."""

    uses: Floats
    raised_uses: Floats  # with a capital


class Library:
    def __init__(self, shelves: Sequence[Shelf] = (), links: Sequence[str] = ()) -> None:
        """`links` has a wiki link to each of the workspace's notes, in sorted order."""
        self.shelves, self._links = shelves, links
        self._indexes = [shelf.tokens for shelf in shelves if shelf.tokens.size]
        self.size = sum(index.size for index in self._indexes)  # in tokens
        self._row_uses: dict[int, tuple[Ints, Floats]] = {}
        self._last_followers: tuple[Sequence[int], list[Tally]] = (), []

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
        if context != self._last_followers[0]:
            by_index = [index.followers(context) for index in self._indexes]
            found = [add_up(tallies) for tallies in zip_longest(*by_index, fillvalue=EMPTY_TALLY)]
            self._last_followers = context, found + [EMPTY_TALLY] * (len(CONTEXT_LENGTHS) - len(found))
        return self._last_followers[1]

    def second_followers(self, word: int) -> Tally:
        return add_up([index.second_followers(word) for index in self._indexes])

    def words_near(self, words: Sequence[int]) -> Tally:
        found: list[Ints] = [index.words_near(word) for index in self._indexes for word in words]
        return tally(np.concatenate(found)) if found else EMPTY_TALLY

    def uses_of_rows(self, words: Ints) -> Floats:
        """For each row of a table that stays the same, the uses of all its words."""
        if (kept := self._row_uses.get(id(words))) is None:
            kept = self._row_uses[id(words)] = words, self.counts.uses.take(words, mode="clip").sum(axis=1)
        return kept[1]

    def places_of(self, written: bytes) -> int:
        """How many places have this text, which ends at the end of a word. The count stops at a few dozen."""
        indexes = [shelf.lines for shelf in self.shelves if len(shelf)]
        return sum(
            lines.text.endswith(written, 0, end)
            for lines in indexes
            for end in lines.matches(written).ends.tolist()
        )

    def passages_with(self, word: str, reach: int) -> Iterator[str]:
        """Some of the places that have a word, each with `reach` bytes of text on either side."""
        written = to_bytes(word)
        for lines in [shelf.lines for shelf in self.shelves if len(shelf)]:
            ends, lengths = lines.matches(written)
            for end in ends[lengths >= len(written)].tolist():
                yield lines.text[max(0, end - len(written) - reach) : end + reach].decode(errors="ignore")

    def passages(self, most: int, length: int) -> list[Tokens]:
        """Returns about `most` evenly spaced runs of `length` tokens, or fewer.

        Their spacing is a power of two times their length, so they stay the same while the text grows.
        """
        spacing = length << (self.size // (most * length)).bit_length()
        shelves = [shelf for shelf in self.shelves if 2 * shelf.tokens.size >= spacing]
        return [passage for shelf in shelves for passage in shelf.passages(spacing, length)]

    def links_starting_with(self, start: str) -> Sequence[str]:
        first, end = prefix_range(self._links, start)
        return self._links[first:end]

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
