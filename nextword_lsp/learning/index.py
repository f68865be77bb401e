"""Finds every use of a word in the writer's text, and so counts any n-gram when it is asked for."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from nextword_lsp.learning.lexicon import SPELLING_BITS, SPELLING_MASK
from nextword_lsp.learning.tally import NOTHING, Tally, run_edges, tally
from nextword_lsp.model.format import Ints
from nextword_lsp.model.vocabulary import place_in

T = TypeVar("T")
LONGEST_CONTEXT = 4
_COMPANY = np.array([*range(-12, 0), *range(1, 13)])
_GAP = int(_COMPANY.max())  # boundaries around each text, so that no look-up reaches into the next
_TOPICAL_WORDS = 12
_TOPICAL_USES = 10
_CACHED_WORDS = 200


class _Uses(NamedTuple):
    positions: Ints
    previous: Ints
    followers: Tally


class TextIndex:
    def __init__(self, texts: Sequence[bytes]) -> None:
        self.tokens: Ints = np.frombuffer(bytes(4 * _GAP).join([b"", *texts, b""]), np.uint32)
        self.size = len(self.tokens) - _GAP * (len(texts) + 1)
        ends = list(accumulate((len(text) // 4 + _GAP for text in texts), initial=0))
        self._spans = [(end - len(text) // 4, end) for text, end in zip(texts, ends[1:], strict=True)]
        # A word above a position makes one number, so that one sort groups each word's uses in order.
        pairs = np.empty((len(self.tokens), 2), "<u4")
        pairs[:, 0] = np.arange(len(pairs), dtype=np.uint32)
        np.right_shift(self.tokens, SPELLING_BITS, out=pairs[:, 1])
        gaps = (np.array(ends)[:, None] + np.arange(_GAP)).ravel()
        pairs[gaps] = 0
        pairs.view("<u8").ravel().sort()
        self._positions, words = pairs[len(gaps) :, 0].copy(), pairs[len(gaps) :, 1]
        self._edges = run_edges(words)
        # For each word: how often it is used, and how often with a capital.
        self.unigrams = Tally(
            words[self._edges[:-1]].astype(np.int64), np.zeros((len(self._edges) - 1, 2), "f4")
        )
        del pairs, words
        self.unigrams.values[:, 0] = np.diff(self._edges)
        self._add(self.tokens[self.tokens & SPELLING_MASK > 0], 1, 1)
        self._left_out = NOTHING.words  # starts and ends, in order
        self._forget()

    def without(self, texts: Sequence[int]) -> "TextIndex":
        """A view that leaves out the texts at these places."""
        view, spans = copy(self), sorted(self._spans[at] for at in texts)
        view.unigrams = Tally(self.unigrams.words, self.unigrams.values.copy())
        view._left_out = np.array(spans, np.intp).ravel()
        view._forget()
        tokens = np.concatenate([self.tokens[:0], *(self.tokens[start:end] for start, end in spans)])
        view._add(tokens, 0, -1)
        view._add(tokens[tokens & SPELLING_MASK > 0], 1, -1)
        view.size -= len(tokens)
        return view

    def count(self, word: int) -> tuple[int, int]:
        """Its uses, and those with a capital."""
        if (at := place_in(self.unigrams.words, word)) is None:
            return 0, 0
        return int(self.unigrams.values.item(at, 0)), int(self.unigrams.values.item(at, 1))

    def positions(self, word: int) -> Ints:
        if (at := place_in(self.unigrams.words, word)) is None:
            return self._positions[:0]
        found = self._positions[self._edges.item(at) : self._edges.item(at + 1)]
        if len(self._left_out):
            cuts = [0, *found.searchsorted(self._left_out.astype(np.uint32)).tolist(), len(found)]
            if cuts[1:-1:2] != cuts[2::2]:
                return np.concatenate(
                    [found[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
                )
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
        return _cached(self._skips, word, lambda: tally(self._words(self._uses_of(word).positions + 2)))

    def company(self, words: Ints) -> Tally:
        """The words found near the last few rare ones among `words`: what the writer says on that topic."""
        if not self.size:
            return NOTHING
        counts = self.unigrams.of(words)[0]
        rare = words[(counts > 0) & (counts < 5 + self.size / 4000)].tolist()[-_TOPICAL_WORDS:]
        found = [_cached(self._company, word, partial(self._company_of, word)) for word in set(rare)]
        return tally(np.concatenate(found)) if found else NOTHING

    def _company_of(self, word: int) -> Ints:
        positions = self.positions(word)
        return self._words((positions[:: len(positions) // _TOPICAL_USES + 1, None] + _COMPANY).ravel())

    def _uses_of(self, word: int) -> _Uses:
        def find() -> _Uses:
            if not len(positions := self.positions(word)):
                return _Uses(positions, positions, NOTHING)
            return _Uses(positions, self._words(positions - 1), tally(self._words(positions + 1)))

        return _cached(self._uses, word, find)

    def _forget(self) -> None:
        self._uses: dict[int, _Uses] = {}
        self._skips: dict[int, Tally] = {}
        self._company: dict[int, Ints] = {}

    def _words(self, positions: Ints) -> Ints:
        words: Ints = self.tokens.take(positions) >> SPELLING_BITS
        return words

    def _add(self, tokens: Ints, column: int, sign: int) -> None:
        words, counts = tally(tokens >> SPELLING_BITS)
        self.unigrams.values[self.unigrams.words.searchsorted(words), column] += sign * counts


def _cached(cache: dict[int, T], word: int, find: Callable[[], T]) -> T:
    """Keeps the latest used. `lru_cache` on a method would tie an index's memory up in a cycle."""
    cache[word] = found = cache.pop(word) if word in cache else find()
    if len(cache) > _CACHED_WORDS:
        del cache[next(iter(cache))]
    return found
