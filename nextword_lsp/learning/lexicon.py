"""Numbers the writer's words. The model's words keep their numbers, and new ones follow them.

A token is a word's number with its spelling in the low byte, where 0 means lower case.
"""

from bisect import bisect_right
from collections.abc import Sequence
from threading import Lock

import numpy as np

from nextword_lsp.learning.shapes import ENDING, ENDINGS, shape_of, shapes_of
from nextword_lsp.model.format import Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary, prefix_range
from nextword_lsp.text.tokens import BOUNDARY_MARK, Encoder, capitalize, fold, is_word, search_key

SPELLING_BITS = 8
SPELLING_MASK = (1 << SPELLING_BITS) - 1
_CAPITALIZED = 1
_MOST_NEW_WORDS = 500_000


class Lexicon:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._known = len(vocabulary)
        self._numbers: dict[str, int] = {}
        self._new_words: list[str] = []
        self._new_keys: list[str] = []  # sorted, and parallel to _new_by_key
        self._new_by_key: list[int] = []
        self._odd_spellings: dict[int, list[str]] = {}
        self._lock = Lock()  # the indexer adds words while requests are answered
        self._new_symbols: list[int] = []
        self.hidden: Ints = vocabulary.hidden.nonzero()[0]
        self.shapes: Ints = np.zeros((3, self._known + _MOST_NEW_WORDS), np.uint16)
        self.shapes[:, : self._known] = shapes_of(vocabulary.keys)
        self.ending_shares = np.bincount(self.shapes[ENDING, : self._known], minlength=ENDINGS) / self._known
        self.encode = Encoder(self.number).encode

    def __len__(self) -> int:
        return self._known + len(self._new_words)

    def find(self, folded: str) -> int | None:
        return self._numbers.get(folded) or self.vocabulary.find(folded)

    def is_word(self, word: int) -> bool:
        return word >= self.vocabulary.first_word and (word < self._known or is_word(self.folded(word)))

    def folded(self, word: int) -> str:
        return self.vocabulary.folded(word) if word < self._known else self._new_words[word - self._known]

    def form(self, token: int) -> str:
        word, spelling = token >> SPELLING_BITS, token & SPELLING_MASK
        if spelling > _CAPITALIZED:
            return self._odd_spellings[word][spelling - _CAPITALIZED - 1]
        return capitalize(self.folded(word)) if spelling else self.folded(word)

    def starting_with(self, key: str) -> tuple[range, list[int]]:
        """The model's words and the new ones whose search key starts with `key`."""
        known = range(*prefix_range(self.vocabulary.keys, key, self.vocabulary.first_word))
        with self._lock:
            return known, self._new_by_key[slice(*prefix_range(self._new_keys, key))]

    def sorted_keys(self) -> tuple[tuple[list[str], int], tuple[list[str], int]]:
        """The two sorted lists of search keys, each with the place where its words start."""
        return (self.vocabulary.keys, self.vocabulary.first_word), (self._new_keys, 0)

    def new_symbols(self, below: int) -> Ints:
        return np.array([word for word in self._new_symbols if word < below], np.intp)

    def for_model(self, words: Sequence[int]) -> list[int]:
        return [word if word < self._known else UNKNOWN_ID for word in words]

    def model_words(self, prose: str) -> Ints:
        """The prose as the builder counts it: the model's numbers, with one boundary around each block."""
        words = (
            np.frombuffer(self.encode(f"{BOUNDARY_MARK} {prose} {BOUNDARY_MARK}"), np.uint32) >> SPELLING_BITS
        )
        words = words[np.append(True, (words[1:] != BOUNDARY_ID) | (words[:-1] != BOUNDARY_ID))]
        return np.where(words < self._known, words, UNKNOWN_ID)

    def number(self, form: str) -> int:
        folded = fold(form)
        with self._lock:
            word = self.find(folded)
            if word is None:
                if len(self._new_words) >= _MOST_NEW_WORDS:
                    return UNKNOWN_ID << SPELLING_BITS
                word = self._add(folded)
            return word << SPELLING_BITS | self._spelling(word, folded, form)

    def _add(self, folded: str) -> int:
        word = self._numbers[folded] = len(self)
        key = search_key(folded)
        self.shapes[:, word] = shape_of(key)
        self._new_words.append(folded)
        if is_word(folded):
            at = bisect_right(self._new_keys, key)
            self._new_keys.insert(at, folded if key == folded else key)
            self._new_by_key.insert(at, word)
        else:
            self._new_symbols.append(word)
        return word

    def _spelling(self, word: int, folded: str, form: str) -> int:
        if form == folded:
            return 0
        if form == capitalize(folded):
            return _CAPITALIZED
        spellings = self._odd_spellings.setdefault(word, [])
        if form not in spellings:
            if len(spellings) + _CAPITALIZED == SPELLING_MASK:
                return _CAPITALIZED
            spellings.append(form)
        return spellings.index(form) + _CAPITALIZED + 1
