"""Finds every use of a word in the writer's text, and so counts any n-gram when it is asked for."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID
from nextword_lsp.writer.lexicon import SPELLING_BITS, SPELLING_MASK

T = TypeVar("T")
LONGEST_CONTEXT = 4
_COMPANY = np.array([*range(-12, 0), *range(1, 13)])
_GAP = int(_COMPANY.max())  # boundaries around each text, so that no look-up reaches into the next
_TOPICAL_WORDS = 12
_TOPICAL_USES = 10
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
        self.tokens: Ints = np.frombuffer(
            bytes(4 * _GAP).join([b"", *texts, b""] if texts else [b"", b""]), np.uint32
        )
        self.size = len(self.tokens) - _GAP * (len(texts) + 1)
        ends = accumulate(len(text) // 4 + _GAP for text in texts)
        self._spans = [(end - len(text) // 4, end) for text, end in zip(texts, ends, strict=True)]
        # Each use is one number, its word above its position, so a word's uses are a sorted run.
        pairs = np.empty((len(self.tokens), 2), "<u4")
        pairs[:, 0] = np.arange(len(pairs), dtype=np.uint32)
        np.right_shift(self.tokens, SPELLING_BITS, out=pairs[:, 1])
        gaps = np.array([0, *(end for _, end in self._spans)])[:, None] + np.arange(_GAP)
        pairs[gaps.ravel()] = 0
        keys = pairs.view("<i8").ravel()
        keys.sort()
        self._keys, self._positions = keys[gaps.size :], pairs[gaps.size :, 0]
        self._left_out = NOTHING.words  # starts and ends, in order
        self._forget()
        # Both end with a zero, which stands for all the words numbered later.
        self.counts, self.capitals = np.zeros((2, int(pairs[-1, 1]) + 2), np.float32)
        self._count(self.tokens, 1)
        self.counts[BOUNDARY_ID] -= gaps.size

    def without(self, texts: Sequence[int]) -> "TextIndex":
        """A view that leaves out the texts at these places."""
        view = copy(self)
        view.counts, view.capitals = self.counts.copy(), self.capitals.copy()
        spans = sorted(self._spans[at] for at in texts)
        view._left_out = np.array(spans, np.intp).ravel()
        view._forget()
        for start, end in spans:
            view._count(self.tokens[start:end], -1)
            view.size -= end - start
        return view

    def count(self, word: int) -> int:
        return int(self.counts.item(word)) if word < len(self.counts) else 0

    def count_raised(self, word: int) -> int:
        return int(self.capitals.item(word)) if word < len(self.capitals) else 0

    def positions(self, word: int) -> Ints:
        first, last = self._keys.searchsorted((word << 32, word + 1 << 32)).tolist()
        found = self._positions[first:last].astype(np.intp)
        return found[self._left_out.searchsorted(found, "right") & 1 == 0] if len(self._left_out) else found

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
        return _cached(self._skips, word, lambda: tally(self._words(self._uses_of(word).positions + 2)))

    def company(self, words: Ints) -> Tally:
        """The words found near the last few rare ones among `words`: what the writer says on that topic."""
        counts = self.counts.take(words, mode="clip")
        rare = words[(counts > 0) & (counts < 5 + self.size / 4000)].tolist()[-_TOPICAL_WORDS:]
        found = [_cached(self._company, word, partial(self._company_of, word)) for word in set(rare)]
        return tally(np.concatenate(found)) if found else NOTHING

    def _company_of(self, word: int) -> Ints:
        positions = self.positions(word)
        return self._words((positions[:: len(positions) // _TOPICAL_USES + 1, None] + _COMPANY).ravel())

    def _uses_of(self, word: int) -> _Uses:
        def find() -> _Uses:
            if not self.count(word):
                return _Uses(NOTHING.words, NOTHING.words, NOTHING)
            positions = self.positions(word)
            return _Uses(positions, self._words(positions - 1), tally(self._words(positions + 1)))

        return _cached(self._uses, word, find)

    def _forget(self) -> None:
        self._uses: dict[int, _Uses] = {}
        self._skips: dict[int, Tally] = {}
        self._company: dict[int, Ints] = {}

    def _words(self, positions: Ints) -> Ints:
        words: Ints = self.tokens[positions] >> SPELLING_BITS
        return words

    def _count(self, tokens: Ints, sign: int) -> None:
        for counts, counted in ((self.counts, tokens), (self.capitals, tokens[tokens & SPELLING_MASK > 0])):
            words, values = tally(counted >> SPELLING_BITS)
            counts[words] += sign * values


def _cached(cache: dict[int, T], word: int, find: Callable[[], T]) -> T:
    """Keeps the latest used. `lru_cache` on a method would tie an index's memory up in a cycle."""
    cache[word] = found = cache.pop(word) if word in cache else find()
    if len(cache) > _CACHED_WORDS:
        del cache[next(iter(cache))]
    return found
