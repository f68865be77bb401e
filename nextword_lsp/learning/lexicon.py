"""Numbers the writer's words. A number never changes, whichever models come and go."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from threading import Lock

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

# The tokens that can come straight after a word, by kind. They are numbered first.
MARKS = {
    "comma": [","],
    "stop": [".", "?", "!"],
    "end of block": [BOUNDARY],
    "hyphen": ["-"],
    "other mark": [":", ";", ")", CLOSING_QUOTE],
}
FIRST_FORMS = list(dict.fromkeys([BOUNDARY, UNKNOWN, *(form for forms in MARKS.values() for form in forms)]))
_MOST_MET_WORDS = 500_000
_SPARE_ROOM = 8192  # words. The arrays grow by this much at a time
_HEAD_BYTES = 8
_KEPT_SEARCHES = 2048


class Lexicon:
    """It only grows. The background thread may add words while requests read."""

    def __init__(self) -> None:
        self._folded: list[str] = []
        self.symbols: set[int] = set()  # the tokens that are not words
        self.shapes: Ints = np.zeros((3, _SPARE_ROOM), np.uint16)
        # All the words up to the last `add_all`, in the order of their search keys.
        self.sorted_keys: list[str] = []
        self.sorted_words: Ints = np.zeros(0, np.int32)
        # Those met since then are not sorted: it is quicker to scan the start of each key, as a number.
        self._first_met = 0
        self._heads = np.zeros(_SPARE_ROOM, np.uint64)
        self._numbers: dict[str, int] = {}  # of those words, and of all symbols
        self._odd_spellings: dict[int, list[str]] = {}
        self._lock = Lock()
        self._token = lru_cache(maxsize=_KEPT_SEARCHES)(self._find_token)
        self._encoder = Encoder(self._token)
        self.folded = self._folded.__getitem__
        self._find_sorted = lru_cache(maxsize=_KEPT_SEARCHES)(self._search)
        self.encode_forms(FIRST_FORMS)

    def __len__(self) -> int:
        return len(self._folded)

    def encode(self, prose: str) -> Tokens:
        return Tokens(self._encoder.encode(prose))

    def encode_forms(self, forms: Sequence[str]) -> Tokens:
        """For text that is split into tokens already."""
        return Tokens.of(map(self._token, forms))

    def free_memory(self) -> None:
        """Forgets what only makes it quicker to encode much text."""
        self._encoder = Encoder(self._token)

    def add_all(self, words: Sequence[str], keys: Sequence[str]) -> Ints:
        """Numbers many different folded words at once, given their search keys."""
        with self._lock:
            met = [word for word in range(self._first_met, len(self)) if word not in self.symbols]
            known = dict(zip(self._folded, range(len(self)), strict=True))
            numbers = np.fromiter(map(known.get, words, repeat(-1)), np.int32, len(words))
            is_new = numbers < 0
            new_keys, first = np.array(keys, object)[is_new].tolist(), len(self)
            numbers[is_new] = np.arange(first, first + len(new_keys))
            self.shapes = np.hstack([self.shapes[:, :first], shapes_of(new_keys), self.shapes[:, first:]])
            self._folded += np.array(words, object)[is_new].tolist()

            met_keys = [search_key(self.folded(word)) for word in met]
            all_keys = np.array([*self.sorted_keys, *met_keys, *new_keys], object)
            all_words = np.concatenate([self.sorted_words, np.array(met, np.int32), numbers[is_new]])
            order = all_keys.argsort(kind="stable")
            self.sorted_keys, self.sorted_words = all_keys[order].tolist(), all_words[order]
            self._first_met, self._numbers = len(self), {self.folded(word): word for word in self.symbols}
            self._find_sorted.cache_clear()
        return numbers

    def find(self, folded: str) -> int | None:
        if (word := self._numbers.get(folded)) is not None:
            return word
        return self._find_sorted(folded)

    def _search(self, folded: str) -> int | None:
        key, keys = search_key(folded), self.sorted_keys
        at = bisect_left(keys, key)
        while at < len(keys) and keys[at] == key:
            if self._folded[word := int(self.sorted_words.item(at))] == folded:
                return word
            at += 1
        return None

    def is_word(self, word: int) -> bool:
        return word not in self.symbols

    def form(self, word: int, spelling: int) -> str:
        if spelling > CAPITALIZED:
            return self._odd_spellings[word][spelling - CAPITALIZED - 1]
        return capitalize(self._folded[word]) if spelling else self._folded[word]

    def starting_with(self, key: str) -> Ints:
        """The words whose search key starts with `key`."""
        first, end = prefix_range(self.sorted_keys, key)
        return np.concatenate([self.sorted_words[first:end], self._unsorted_starting_with(key)])

    def _unsorted_starting_with(self, key: str) -> Ints:
        """The same, of the words that `sorted_words` lacks."""
        count, start = len(self._folded) - self._first_met, key.encode()
        lowest, spare = _head(start), max(0, _HEAD_BYTES - len(start))
        # A head below the lowest wraps round to a very large number.
        words: Ints = (self._heads[:count] - np.uint64(lowest) < 256**spare).nonzero()[0] + self._first_met
        if len(start) > _HEAD_BYTES and len(words):
            words = words[[search_key(self.folded(word)).startswith(key) for word in words.tolist()]]
        return words

    def _find_token(self, form: str) -> int:
        folded = fold(form)
        with self._lock:
            word = self.find(folded)
            if word is None:
                if len(self._numbers) >= _MOST_MET_WORDS:
                    return pack(UNKNOWN_ID)
                word = self._add(folded)
            return pack(word, self._spelling(word, folded, form))

    def _add(self, folded: str) -> int:
        word, key = len(self), search_key(folded)
        if word == self.shapes.shape[1]:
            self.shapes = np.pad(self.shapes, [(0, 0), (0, _SPARE_ROOM)])
            self._heads = np.pad(self._heads, (0, _SPARE_ROOM))
        self.shapes[:, word] = shape_of(key)
        if is_word(folded):
            self._heads[word - self._first_met] = _head(key.encode())
        else:
            self._heads[word - self._first_met] = 0
            self.symbols = self.symbols | {word}  # a new set, as a request may be going through the old one
        self._folded.append(folded)  # after its traits, because readers take no lock
        self._numbers[folded] = word
        return word

    def _spelling(self, word: int, folded: str, form: str) -> int:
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


def _head(key: bytes) -> int:
    return int.from_bytes(key[:_HEAD_BYTES].ljust(_HEAD_BYTES, b"\0"))
