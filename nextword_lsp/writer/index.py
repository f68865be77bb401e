"""Finds every use of a word in the writer's text, and so counts any n-gram when it is asked for."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.writer.lexicon import SPELLING_BITS, SPELLING_MASK

LONGEST_CONTEXT = 4
_PADDING = bytes(4 * LONGEST_CONTEXT)
_CACHED_WORDS = 512


class Tally(NamedTuple):
    words: Ints  # sorted
    values: Floats


class _Uses(NamedTuple):
    positions: Ints
    previous: Ints
    followers: Tally


NOTHING = Tally(np.empty(0, np.int64), np.empty(0, np.float32))


def tally(words: Ints) -> Tally:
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


class TextIndex:
    def __init__(self, texts: Sequence[bytes]) -> None:
        self.tokens: Ints = np.frombuffer(b"".join([_PADDING, *texts, _PADDING]), np.uint32)
        self.size = len(self.tokens) - 2 * LONGEST_CONTEXT
        # Each use is one number, its word above its position, so a word's uses are a sorted run.
        pairs = np.empty((self.size, 2), "<u4")
        pairs[:, 0] = np.arange(LONGEST_CONTEXT, LONGEST_CONTEXT + self.size, dtype=np.uint32)
        np.right_shift(self.tokens[LONGEST_CONTEXT:-LONGEST_CONTEXT], SPELLING_BITS, out=pairs[:, 1])
        self._keys = pairs.view("<i8").ravel()
        self._keys.sort()
        self._positions = pairs[:, 0]
        self._left_out: Sequence[tuple[int, int]] = ()
        self._uses: dict[int, _Uses] = {}
        self._skips: dict[int, Tally] = {}
        # Both end with a zero, which stands for all the words numbered later.
        self.counts, self.capitals = np.zeros((2, int(pairs[-1, 1]) + 2 if self.size else 1), np.float32)
        self._count(0, self.size, 1)

    def without(self, spans: Sequence[tuple[int, int]]) -> "TextIndex":
        """A view that leaves out these ranges of tokens."""
        view = copy(self)
        view.counts, view.capitals, view._uses, view._skips = self.counts.copy(), self.capitals.copy(), {}, {}
        view._left_out = [(start + LONGEST_CONTEXT, end + LONGEST_CONTEXT) for start, end in spans]
        for start, end in spans:
            view._count(start, end, -1)
            view.size -= end - start
        return view

    def positions(self, word: int) -> Ints:
        first, last = self._keys.searchsorted((word << 32, word + 1 << 32)).tolist()
        found = self._positions[first:last].astype(np.intp)
        for start, end in self._left_out if first < last else ():
            found = found[(found < start) | (found >= end)]
        return found

    def followers(self, context: Sequence[int]) -> list[Tally]:
        """The words after the last word of the context, after its last two, and so on."""
        positions, previous, followers = self._uses_of(context[-1])
        found = [followers]
        for back in range(1, min(len(context), LONGEST_CONTEXT)):
            if len(positions):
                earlier = previous if back == 1 else self._words(positions - back)
                matching = positions[earlier == context[-1 - back]]
                if len(matching) < len(positions):
                    followers = tally(self._words(matching + 1)) if len(matching) else NOTHING
                positions = matching
            found.append(followers)
        return found + [NOTHING] * (LONGEST_CONTEXT - len(found))

    def second_followers(self, word: int) -> Tally:
        if word not in self._skips:
            if len(self._skips) >= _CACHED_WORDS:
                del self._skips[next(iter(self._skips))]
            self._skips[word] = tally(self._words(self._uses_of(word).positions + 2))
        return self._skips[word]

    def _uses_of(self, word: int) -> _Uses:
        if not (uses := self._uses.pop(word, None)):
            if len(positions := self.positions(word)):
                uses = _Uses(positions, self._words(positions - 1), tally(self._words(positions + 1)))
            else:
                uses = _Uses(positions, positions, NOTHING)
            if len(self._uses) >= _CACHED_WORDS:
                del self._uses[next(iter(self._uses))]
        self._uses[word] = uses
        return uses

    def _words(self, positions: Ints) -> Ints:
        words: Ints = self.tokens[positions] >> SPELLING_BITS
        return words

    def _count(self, start: int, end: int, sign: int) -> None:
        tokens = self.tokens[start + LONGEST_CONTEXT : end + LONGEST_CONTEXT]
        for counts, counted in ((self.counts, tokens), (self.capitals, tokens[tokens & SPELLING_MASK > 0])):
            words, values = tally(counted >> SPELLING_BITS)
            counts[words] += sign * values
