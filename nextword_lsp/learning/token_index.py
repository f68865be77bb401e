"""Finds every use of a word in some tokens, and so counts any n-gram when it is asked for."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np

from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally, run_edges, tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, place_in

T = TypeVar("T")
CONTEXT_LENGTHS = (1, 2, 3, 4, 6)
REACH = 12  # no look-up goes further from a word's use
_NEARBY = np.array([*range(-REACH, 0), *range(1, REACH + 1)])
_NEARBY_USES = 10  # enough to show a word's topic
_CACHED_WORDS = 50


class _Uses(NamedTuple):
    positions: Ints
    previous: Ints
    followers: Tally


class TokenIndex:
    def __init__(self, tokens: Tokens, padding: Ints) -> None:
        """`padding` lists positions that are not text. There must be REACH of them at either end."""
        self.tokens, self.size = tokens, len(tokens) - len(padding)
        # A word above a position makes one number, so that one sort groups each word's uses in order.
        pairs = np.empty((len(tokens), 2), "<u4")
        pairs[:, 0] = np.arange(len(tokens), dtype=np.uint32)
        pairs[:, 1] = tokens.words()
        self._capitalized = tally(pairs[tokens.have_capitals(), 1])
        pairs[padding] = 0
        pairs.view("<u8").ravel().sort()
        positions, words = pairs[len(padding) :].T
        self._positions: Ints = positions.copy()
        self._edges = run_edges(words)
        self._distinct = words[self._edges[:-1]].astype(np.int64)
        self._cuts = EMPTY_TALLY.words  # where the left-out stretches start and end, in order
        self._left_out = NO_TOKENS
        self._clear_caches()

    def without(self, cuts: Ints, left_out: Tokens) -> "TokenIndex":
        """A view that leaves out the stretches between pairs of `cuts`, which hold those tokens."""
        view = copy(self)
        view._cuts, view._left_out = cuts.astype(np.uint32), left_out
        view.size -= len(left_out)
        view._clear_caches()
        return view

    @property
    def word_limit(self) -> int:
        """Every word here has a lower number."""
        return int(self._distinct[-1]) + 1 if len(self._distinct) else 0

    def add_counts(self, uses: Floats, capitalized_uses: Floats) -> None:
        """Adds each word's uses, and those with a capital, at the word's number."""
        uses[self._distinct] += np.diff(self._edges)
        capitalized_uses[self._capitalized.words] += self._capitalized.values
        if self._left_out:
            words = self._left_out.words()
            np.subtract.at(uses, words, np.float32(1))
            np.subtract.at(capitalized_uses, words[self._left_out.have_capitals()], np.float32(1))

    def positions(self, word: int) -> Ints:
        if (at := place_in(self._distinct, word)) is None:
            return self._positions[:0]
        found = self._positions[self._edges.item(at) : self._edges.item(at + 1)]
        if not len(self._cuts):
            return found
        bounds = [0, *found.searchsorted(self._cuts).tolist(), len(found)]
        kept = [found[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        return np.concatenate(kept)

    def followers(self, context: Sequence[int]) -> list[Tally]:
        """The words seen after the end of the context, for each of CONTEXT_LENGTHS that has any."""
        positions, previous, followers = self._uses_of(context[-1])
        found = [followers]
        for length in range(2, min(len(context), CONTEXT_LENGTHS[-1]) + 1):
            earlier = previous if length == 2 else self.tokens.at(positions - (length - 1)).words()
            matching = positions[earlier == context[-length]]
            if not len(matching):
                break
            if len(matching) < len(positions):
                positions, followers = matching, tally(self._words_at(matching + 1))
            if length in CONTEXT_LENGTHS:
                found.append(followers)
        return found

    def second_followers(self, word: int) -> Tally:
        return _cached(self._skips, word, lambda: tally(self._words_at(self._uses_of(word).positions + 2)))

    def words_near(self, word: int) -> Ints:
        def find() -> Ints:
            positions = self.positions(word)
            some = positions[:: len(positions) // _NEARBY_USES + 1]
            return self._words_at((some[:, None] + _NEARBY).ravel())

        return _cached(self._nearby, word, find)

    def _uses_of(self, word: int) -> _Uses:
        def find() -> _Uses:
            if not len(positions := self.positions(word)):
                return _Uses(positions, positions, EMPTY_TALLY)
            previous = self.tokens.at(positions - 1).words()
            return _Uses(positions, previous, tally(self._words_at(positions + 1)))

        return _cached(self._uses, word, find)

    def _words_at(self, positions: Ints) -> Ints:
        """A left-out word reads as a boundary, so that deleted text never comes back."""
        words = self.tokens.at(positions).words()
        if len(self._cuts):
            words[self._cuts.searchsorted(positions, "right") % 2 == 1] = BOUNDARY_ID
        return words

    def _clear_caches(self) -> None:
        self._uses: dict[int, _Uses] = {}
        self._skips: dict[int, Tally] = {}
        self._nearby: dict[int, Ints] = {}


def _cached(cache: dict[int, T], word: int, find: Callable[[], T]) -> T:
    """Keeps the latest used. `lru_cache` on a method would tie an index's memory up in a cycle."""
    cache[word] = found = cache.pop(word) if word in cache else find()
    if len(cache) > _CACHED_WORDS:
        del cache[next(iter(cache))]
    return found
