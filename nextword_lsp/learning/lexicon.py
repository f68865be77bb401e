"""Gives an id to each word of the writer's text and of the models, so that other code can work on arrays.

An id never changes, whichever models are opened or closed. A lexicon therefore only grows, and words that are
no longer needed are freed by starting a new one.

Words are stored "folded", which is in lower case. A word's "search key" also has no accents, and is what a
typed prefix is compared with.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import repeat
from threading import Lock
from typing import NamedTuple
from weakref import proxy

import numpy as np

from nextword_lsp.learning.packed import CAPITALIZED, LOWER_CASE, SPELLINGS, Tokens, pack
from nextword_lsp.learning.shapes import shape_of, shapes_of
from nextword_lsp.model.format import Ints
from nextword_lsp.model.vocabulary import UNKNOWN_ID, prefix_range
from nextword_lsp.text.tokens import (
    BOUNDARY,
    CLOSING_QUOTE,
    UNKNOWN,
    Encoder,
    capitalize,
    fold,
    is_word,
    search_key,
)

# The tokens that can come straight after a word, by kind. They get the lowest ids.
MARKS = {
    "comma": [","],
    "stop": [".", "?", "!"],
    "end of block": [BOUNDARY],
    "hyphen": ["-"],
    "other mark": [":", ";", ")", CLOSING_QUOTE],
}
FIRST_FORMS = list(dict.fromkeys([BOUNDARY, UNKNOWN, *(form for forms in MARKS.values() for form in forms)]))
# Text can add this many distinct tokens to those of the models. Further ones are read as unknown.
_MOST_MET_WORDS = 500_000
_SPARE_ROOM = 8192  # The arrays grow by this many words at a time.
_HEAD_BYTES = 8
# The number of entries in each look-up cache.
_KEPT_SEARCHES = 2048


class _ModelWords(NamedTuple):
    """The batch of words that one model added. Their ids are consecutive, in search key order."""

    first: int
    keys: list[str]


class Lexicon:
    """A two-way mapping between tokens and ids, with search by prefix.

    Background threads may add words while requests read. Writers take a lock, and readers take none.
    """

    def __init__(self) -> None:
        self._folded: list[str] = []
        self.symbols: set[int] = set()  # The ids of the tokens that are not words.
        self.shapes: Ints = np.zeros((3, _SPARE_ROOM), np.uint16)
        self._batches: tuple[_ModelWords, ...] = ()
        # Each batch's sorted hashes, by its first id. They are computed when a later batch is added.
        self._hashes: dict[int, tuple[Ints, Ints]] = {}
        # The tokens that came from text are not sorted. A prefix search scans their "heads" instead: the
        # first bytes of each search key, as one integer. Both arrays are in the dictionary's insertion order.
        self._numbers: dict[str, int] = {}
        self._text_words: Ints = np.zeros(_SPARE_ROOM, np.int32)
        self._text_heads = np.zeros(_SPARE_ROOM, np.uint64)
        # Each word's spellings other than lower case and capitalized, such as "iPhone".
        self._odd_spellings: dict[int, list[str]] = {}
        self._lock = Lock()
        # Caches of bound methods would form reference cycles, and keep a replaced lexicon in memory.
        self._token = lru_cache(_KEPT_SEARCHES)(partial(Lexicon._find_token, proxy(self)))
        self._find_sorted = lru_cache(_KEPT_SEARCHES)(partial(Lexicon._search, proxy(self)))
        self._encoder = Encoder(self._token)
        self.folded = self._folded.__getitem__
        self.encode_forms(FIRST_FORMS)

    def __len__(self) -> int:
        return len(self._folded)

    def encode(self, prose: str) -> Tokens:
        """Tokenizes prose, and adds its new words to the lexicon."""
        return Tokens(self._encoder.encode(prose))

    def encode_forms(self, forms: Sequence[str]) -> Tokens:
        """Encodes text that is already split into tokens, and adds its new words to the lexicon."""
        return Tokens.of(map(self._token, forms))

    def free_memory(self) -> None:
        """Drops the tokenizer's cache, which only pays while much text is being encoded."""
        self._encoder = Encoder(self._token)

    def add_all(self, words: Sequence[str], keys: Sequence[str]) -> Ints:
        """Adds a model's distinct folded words, given their search keys, and returns their ids.

        It is quickest if the keys are nearly in order. Words that are already here keep their ids.
        """
        with self._lock:
            first, numbers = len(self), self._numbers_of(words)
            new, all_keys = (numbers < 0).nonzero()[0], np.array(keys, object)
            if not len(new):
                return numbers
            new = new[all_keys[new].argsort(kind="stable")]
            numbers[new] = np.arange(first, first + len(new))
            new_keys = all_keys[new].tolist()
            self.shapes = np.hstack([self.shapes[:, :first], shapes_of(new_keys), self.shapes[:, first:]])
            self._folded += np.array(words, object)[new].tolist()
            self._batches += (_ModelWords(first, new_keys),)
        return numbers

    def _numbers_of(self, words: Sequence[str]) -> Ints:
        """Returns the id of each word, or -1 for a word that is not in the lexicon."""
        numbers = np.fromiter(map(self._numbers.get, words, repeat(-1)), np.int32, len(words))
        if not self._batches:
            return numbers
        # A sort-merge join on 64-bit hashes. A dictionary of the lexicon would take several times as long.
        wanted, places = _sorted_hashes(words)
        for first, keys in self._batches:
            if first not in self._hashes:
                self._hashes[first] = _sorted_hashes(self._folded[first : first + len(keys)])
            hashes, order = self._hashes[first]
            at = hashes.searchsorted(wanted).clip(max=len(hashes) - 1)
            is_here = hashes[at] == wanted
            numbers[places[is_here]] = first + order[at[is_here]]
        return numbers

    def find(self, folded: str) -> int | None:
        """Returns the id of a folded token, or None if it is not in the lexicon."""
        if (word := self._numbers.get(folded)) is not None:
            return word
        return self._find_sorted(folded, len(self._batches))

    def _search(self, folded: str, batches: int) -> int | None:
        """Finds a word by binary search in the first `batches` of the batches.

        That count is an argument so that a cached miss does not outlive the addition of a batch.
        """
        key = search_key(folded)
        for first, keys in self._batches[:batches]:
            at = bisect_left(keys, key)
            while at < len(keys) and keys[at] == key:
                if self._folded[first + at] == folded:
                    return first + at
                at += 1
        return None

    def search_keys(self, start: int = 0) -> list[str]:
        """Returns the search key of each token from the id `start` on. A model's keys are not copied."""
        found: list[str] = []
        for first, keys in self._batches:
            found += map(search_key, self._folded[start + len(found) : first])
            found += keys[start + len(found) - first :]
        return found + list(map(search_key, self._folded[start + len(found) :]))

    @property
    def words_from_models(self) -> int:
        return sum(len(batch.keys) for batch in self._batches)

    @property
    def share_of_limit(self) -> float:
        """The share of the room for words from text that is used. At 1, new words are not learned."""
        return len(self._numbers) / _MOST_MET_WORDS

    def is_word(self, word: int) -> bool:
        return word not in self.symbols

    def form(self, word: int, spelling: int) -> str:
        """Returns a word as it was written, given its id and the number of its spelling."""
        if spelling > CAPITALIZED:
            return self._odd_spellings[word][spelling - CAPITALIZED - 1]
        return capitalize(self._folded[word]) if spelling else self._folded[word]

    def starting_with(self, key: str) -> Ints:
        """Returns the ids of the words whose search key starts with `key`."""
        runs = [self._text_words_starting_with(key)]
        for first, keys in self._batches:
            start, end = prefix_range(keys, key)
            runs.append(np.arange(first + start, first + end))
        return np.concatenate(runs)

    def _text_words_starting_with(self, key: str) -> Ints:
        count, start = len(self._numbers), key.encode()
        lowest, spare = _head(start), max(0, _HEAD_BYTES - len(start))
        # The subtraction is unsigned, so a head below the lowest wraps round, and one comparison checks both
        # ends of the range.
        words: Ints = self._text_words[:count][self._text_heads[:count] - np.uint64(lowest) < 256**spare]
        if len(start) > _HEAD_BYTES and len(words):
            words = words[[search_key(self.folded(word)).startswith(key) for word in words.tolist()]]
        return words

    def _find_token(self, form: str) -> int:
        """Returns the packed token for a written form, and adds its word if that is new."""
        folded = fold(form)
        with self._lock:
            word = self.find(folded)
            if word is None:
                if len(self._numbers) >= _MOST_MET_WORDS:
                    return pack(UNKNOWN_ID)
                word = self._add(folded)
            return pack(word, self._spelling(word, folded, form))

    def _add(self, folded: str) -> int:
        word, at, key = len(self), len(self._numbers), search_key(folded)
        if word == self.shapes.shape[1]:
            self.shapes = np.pad(self.shapes, [(0, 0), (0, _SPARE_ROOM)])
            self._text_words = np.pad(self._text_words, (0, _SPARE_ROOM))
            self._text_heads = np.pad(self._text_heads, (0, _SPARE_ROOM))
        self.shapes[:, word], self._text_words[at] = shape_of(key), word
        if is_word(folded):
            self._text_heads[at] = _head(key.encode())
        else:
            # This makes a new set, because a request may be iterating over the old one.
            self.symbols = self.symbols | {word}
        # The word is published only after its array entries are filled, because readers take no lock.
        self._folded.append(folded)
        self._numbers[folded] = word
        return word

    def _spelling(self, word: int, folded: str, form: str) -> int:
        """Returns the number of a word's spelling, and registers an unusual spelling if there is room."""
        if form == folded:
            return LOWER_CASE
        if form == capitalize(folded):
            return CAPITALIZED
        spellings = self._odd_spellings.setdefault(word, [])
        if form not in spellings:
            if CAPITALIZED + 1 + len(spellings) == SPELLINGS:
                return CAPITALIZED
            spellings.append(form)
        return CAPITALIZED + 1 + spellings.index(form)


def _sorted_hashes(words: Sequence[str]) -> tuple[Ints, Ints]:
    """Returns the words' hashes in sorted order, and for each hash the index of its word."""
    hashes = np.fromiter(map(hash, words), np.int64, len(words))
    order = hashes.argsort().astype(np.int32)
    return hashes[order], order


def _head(key: bytes) -> int:
    return int.from_bytes(key[:_HEAD_BYTES].ljust(_HEAD_BYTES, b"\0"))
