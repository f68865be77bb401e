"""Provides a positional inverted index of tokens, which is one half of a `Segment`.

No n-grams are stored. They are counted on demand, by taking the positions of a context's last word and
keeping those at which the earlier words match too.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple, TypeVar

import numpy as np

from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally, run_edges, tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, place_in

T = TypeVar("T")
# The lengths of context, in tokens, after which the following words are counted.
CONTEXT_LENGTHS = (1, 2, 3, 4, 6)
REACH = 12  # No look-up reads more than this many tokens away from a word's position.
_NEARBY = np.array([*range(-REACH, 0), *range(1, REACH + 1)])
_NEARBY_USES = 10  # At most this many uses of a word are sampled to find the words of its topic.
_CACHED_WORDS = 50


class _Uses(NamedTuple):
    """A word's positions, the word before each of them, and the counts of the words after them."""

    positions: Ints
    previous: Ints
    followers: Tally


class TokenIndex:
    """Maps each word id to the sorted list of its positions (its posting list)."""

    def __init__(self, tokens: Tokens, padding: Ints) -> None:
        """`padding` lists positions that are not text. There must be REACH of them at either end."""
        self.tokens, self.size = tokens, len(tokens) - len(padding)
        # Each pair is read as one 64-bit integer, with the word in its high half and the position in its low
        # half. A single sort then groups the positions by word, in ascending order.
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
        self._cuts = EMPTY_TALLY.words  # The start and the end of each left-out range, in order.
        self._left_out = NO_TOKENS
        self._clear_caches()

    def without(self, cuts: Ints, left_out: Tokens) -> "TokenIndex":
        """Returns a view that leaves out some ranges.

        `cuts` has the start and the end of each range, and `left_out` has the tokens in them.
        """
        view = copy(self)
        view._cuts, view._left_out = cuts.astype(np.uint32), left_out
        view.size -= len(left_out)
        view._clear_caches()
        return view

    @property
    def word_limit(self) -> int:
        """One more than the highest word id in the index."""
        return int(self._distinct[-1]) + 1 if len(self._distinct) else 0

    def add_counts(self, uses: Floats, capitalized_uses: Floats) -> None:
        """Adds each word's uses, and its uses with a capital, to two arrays that are indexed by word id."""
        uses[self._distinct] += np.diff(self._edges)
        capitalized_uses[self._capitalized.words] += self._capitalized.values
        if self._left_out:
            words = self._left_out.words()
            np.subtract.at(uses, words, np.float32(1))
            np.subtract.at(capitalized_uses, words[self._left_out.have_capitals()], np.float32(1))

    def positions(self, word: int) -> Ints:
        """Returns a word's positions in ascending order, except those in left-out ranges."""
        if (at := place_in(self._distinct, word)) is None:
            return self._positions[:0]
        found = self._positions[self._edges.item(at) : self._edges.item(at + 1)]
        if not len(self._cuts):
            return found
        bounds = [0, *found.searchsorted(self._cuts).tolist(), len(found)]
        kept = [found[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
        return np.concatenate(kept)

    def followers(self, context: Sequence[int]) -> list[Tally]:
        """Counts the words after the last n tokens of the context, for each n in CONTEXT_LENGTHS.

        The list stops before the first longer context that does not occur.
        """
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
        """Counts the words that come two tokens after a word."""
        return _cached(self._skips, word, lambda: tally(self._words_at(self._uses_of(word).positions + 2)))

    def words_near(self, word: int) -> Ints:
        """Returns the words within REACH tokens of an evenly spaced sample of a word's uses."""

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
        """Returns the words at these positions. Left-out words read as boundaries, to hide deleted text."""
        words = self.tokens.at(positions).words()
        if len(self._cuts):
            words[self._cuts.searchsorted(positions, "right") % 2 == 1] = BOUNDARY_ID
        return words

    def _clear_caches(self) -> None:
        self._uses: dict[int, _Uses] = {}
        self._skips: dict[int, Tally] = {}
        self._nearby: dict[int, Ints] = {}


def _cached(cache: dict[int, T], word: int, find: Callable[[], T]) -> T:
    """Looks a word up in a least-recently-used cache, and calls `find` on a miss.

    `lru_cache` on a method would form a reference cycle, and keep a replaced index in memory.
    """
    cache[word] = found = cache.pop(word) if word in cache else find()
    if len(cache) > _CACHED_WORDS:
        del cache[next(iter(cache))]
    return found
