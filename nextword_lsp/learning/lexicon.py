"""Numbers the writer's words. The model's words keep their numbers, and new ones follow them.

Where the model has only one of "color" and "colour", both are that word. A token's sign tells them apart.
"""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

import numpy as np

from nextword_lsp.languages.english import Sign, find_variant, sorted_variants, variants
from nextword_lsp.learning.packed import CAPITALIZED, LOWER_CASE, SPELLINGS, Tokens, pack
from nextword_lsp.learning.shapes import ENDING, ENDINGS, shape_of, shapes_of
from nextword_lsp.model.format import Flags, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID, Vocabulary, prefix_range
from nextword_lsp.text.casing import with_case_of
from nextword_lsp.text.tokens import BOUNDARY_MARK, Encoder, capitalize, fold, is_word, search_key

_MOST_NEW_WORDS = 500_000
_HEAD_BYTES = 8


class Lexicon:
    """It only grows. One thread may add words while another reads."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.known = len(vocabulary)  # the first number of a new word
        self._numbers: dict[str, int] = {}
        self._new_words: list[str] = []
        # The start of each new word's search key, as a number. Scanning these is quicker than keeping
        # a sorted list. A token that is not a word has 0.
        self._new_heads = np.zeros(_MOST_NEW_WORDS, np.uint64)
        self._odd_spellings: dict[int, list[str]] = {}
        self._lock = Lock()
        self._respelled_with = lru_cache(maxsize=1024)(self._find_respelled)
        self._encoder = Encoder(self._token)
        self.shapes: Ints = np.zeros((3, self.known + _MOST_NEW_WORDS), np.uint16)
        self.shapes[:, : self.known] = shapes_of(vocabulary.keys)
        self.ending_shares = np.bincount(self.shapes[ENDING, : self.known], minlength=ENDINGS) / self.known

    def __len__(self) -> int:
        return self.known + len(self._new_words)

    def encode(self, prose: str) -> Tokens:
        return Tokens(self._encoder.encode(prose))

    def encode_forms(self, forms: Sequence[str]) -> Tokens:
        """For text that is split into tokens already."""
        return Tokens.of(map(self._token, forms))

    def find(self, folded: str) -> int | None:
        word = self._numbers.get(folded) or self.vocabulary.find(folded)
        if word is None and (variant := find_variant(folded)) and variant.other:
            return self.vocabulary.find(variant.other)
        return word

    def is_word(self, word: int) -> bool:
        if word < self.known:
            return word >= self.vocabulary.first_word
        return bool(self._new_heads[word - self.known])

    def are_new_words(self, end: int) -> Flags:
        """For each number from `known` up to `end`, whether it is a word."""
        return np.array(self._new_heads[: end - self.known], bool)

    def folded(self, word: int) -> str:
        return self.vocabulary.folded(word) if word < self.known else self._new_words[word - self.known]

    def form(self, word: int, spelling: int) -> str:
        if spelling > CAPITALIZED:
            return self._odd_spellings[word][spelling - CAPITALIZED - 1]
        return capitalize(self.folded(word)) if spelling else self.folded(word)

    def starting_with(self, key: str) -> Ints:
        """The words whose search key starts with `key`, in the order of their numbers."""
        known: Ints = np.arange(*prefix_range(self.vocabulary.keys, key, self.vocabulary.first_word))
        if respelled := self._respelled_with(key):
            known = np.sort(np.append(known, respelled))
        new = self.new_starting_with(key)
        return np.concatenate([known, new]) if len(new) else known

    def new_starting_with(self, key: str) -> Ints:
        heads = self._new_heads[: len(self._new_words)]
        is_in_range = (heads >= max(1, _head(key, b"\0"))) & (heads <= _head(key, b"\xff"))
        words: Ints = is_in_range.nonzero()[0] + self.known
        if len(words) and len(key.encode()) > _HEAD_BYTES:
            words = words[[search_key(self.folded(word)).startswith(key) for word in words.tolist()]]
        return words

    def for_model(self, words: Sequence[int]) -> list[int]:
        return [word if word < self.known else UNKNOWN_ID for word in words]

    def model_words(self, prose: str) -> Ints:
        """The prose as the builder counts it: the model's numbers, with one boundary around each block."""
        words = self.encode(f"{BOUNDARY_MARK} {prose} {BOUNDARY_MARK}").words()
        is_boundary = words == BOUNDARY_ID
        is_repeated_boundary = np.append(False, is_boundary[1:] & is_boundary[:-1])
        words = words[~is_repeated_boundary]
        return np.where(words < self.known, words, UNKNOWN_ID)

    def _find_respelled(self, key: str) -> list[int]:
        """The model's words that start with `key` only in the other variety."""
        first, end = prefix_range(sorted_variants(), key)
        others = [variants()[form].other for form in sorted_variants()[first:end]]
        words = [self.vocabulary.find(other) for other in others if other and not other.startswith(key)]
        return [word for word in words if word]

    def _token(self, form: str) -> int:
        folded = fold(form)
        with self._lock:
            word = self.find(folded)
            if word is None:
                if len(self._new_words) >= _MOST_NEW_WORDS:
                    return pack(UNKNOWN_ID)
                word = self._add(folded)
            variant = find_variant(folded)
            if variant and self.folded(word) != folded:
                folded, form = variant.other, with_case_of(form, variant.other)
            return pack(word, self._spelling(word, folded, form), variant.sign if variant else Sign.NONE)

    def _add(self, folded: str) -> int:
        word, key = len(self), search_key(folded)
        self.shapes[:, word] = shape_of(key)
        if is_word(folded):
            self._new_heads[word - self.known] = _head(key, b"\0")
        self._new_words.append(folded)  # after its traits, because readers take no lock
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


def _head(key: str, padding: bytes) -> int:
    return int.from_bytes(key.encode()[:_HEAD_BYTES].ljust(_HEAD_BYTES, padding))
