"""A model's tokens, with their ids and their usual spellings.

Words are numbered in the order of their search keys (see `text.tokens.search_key`), so the words that start
with a typed prefix form a range of ids.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nextword_lsp.model.format import (
    Flags,
    Floats,
    Ints,
    pack_columns,
    pack_lines,
    unpack_columns,
    unpack_lines,
)
from nextword_lsp.text.tokens import capitalize, fold, search_key

BOUNDARY_ID = 0
UNKNOWN_ID = 1
# `lower_shares` is stored in whole multiples of one over this.
_SHARE_STEPS = 32
_CAPITALIZED = "^"


def abbreviate(spelling: str, key: str) -> str:
    """Returns the stored form of a spelling. Most follow from the key, and so take no extra memory."""
    return "" if spelling == key else _CAPITALIZED if spelling == capitalize(key) else spelling


def place_in(words: Ints, word: int) -> int | None:
    """Returns the index of a word id in a sorted array, or None if it is absent."""
    at = int(words.searchsorted(words.dtype.type(word)))
    return at if at < len(words) and words.item(at) == word else None


def prefix_range(keys: Sequence[str], prefix: str, start: int = 0) -> tuple[int, int]:
    """Returns the half-open range of the sorted keys that start with the prefix, searching from `start`."""
    first = bisect_left(keys, prefix, start)
    return first, bisect_left(keys, prefix + "\U0010ffff", first)


@dataclass(frozen=True)
class Vocabulary:
    """The tokens of one model, as parallel sequences that are indexed by token id."""

    keys: list[str]  # The search keys. Tokens that are not words, such as punctuation, come first.
    # The usual spelling with capitals or accents, in the form that `abbreviate` returns.
    spellings: list[str]
    first_word: int  # The id of the first token that is a word.
    lower_shares: Floats  # The share of each word's uses that are in lower case, away from sentence starts.
    hidden: Flags  # These tokens serve as context, but are never suggested.
    abbreviations: Flags  # A full stop after one of these does not end the sentence.

    def __len__(self) -> int:
        return len(self.keys)

    def spelling(self, word: int) -> str:
        spelling = self.spellings[word]
        return capitalize(self.keys[word]) if spelling == _CAPITALIZED else spelling or self.keys[word]

    def folded(self, word: int) -> str:
        spelling = self.spellings[word]
        return self.keys[word] if spelling in ("", _CAPITALIZED) else fold(spelling)

    def all_folded(self) -> list[str]:
        """Returns `folded` for every token. It reuses the existing strings where it can, to save memory."""
        return [
            key if spelling in ("", _CAPITALIZED) else spelling if spelling.islower() else fold(spelling)
            for key, spelling in zip(self.keys, self.spellings, strict=True)
        ]

    def usual_form(self, word: int) -> str:
        """Returns the word as it is most often written in the middle of a sentence."""
        return self.folded(word) if self.lower_shares[word] >= 0.5 else self.spelling(word)

    def find(self, folded: str) -> int | None:
        """Returns the id of a case-folded token. Words that differ only in their accents share a key."""
        key = search_key(folded)
        word = bisect_left(self.keys, key, self.first_word)
        while word < len(self.keys) and self.keys[word] == key:
            if self.folded(word) == folded:
                return word
            word += 1
        if not folded.isalpha() and folded in self.keys[: self.first_word]:
            return self.keys.index(folded)
        return None

    def pack(self) -> dict[str, bytes]:
        """Returns the rows of the model file's `arrays` table that hold the vocabulary."""
        shares = np.rint(self.lower_shares * _SHARE_STEPS).astype(int)
        traits = [
            np.array([self.first_word]),
            shares,
            self.hidden.astype(int),
            self.abbreviations.astype(int),
        ]
        return {
            "keys": pack_lines(self.keys),
            "spellings": pack_lines(self.spellings),
            "traits": pack_columns(traits),
        }

    @classmethod
    def unpack(cls, arrays: Mapping[str, bytes]) -> "Vocabulary":
        keys, spellings = unpack_lines(arrays["keys"]), unpack_lines(arrays["spellings"])
        [first_word], shares, hidden, abbreviations = unpack_columns(arrays["traits"])
        sizes = {len(keys), len(spellings), len(shares), len(hidden), len(abbreviations)}
        if len(sizes) > 1 or not UNKNOWN_ID < first_word < len(keys):
            raise ValueError("its vocabulary does not add up")
        lower_shares = (shares.clip(0, _SHARE_STEPS) / _SHARE_STEPS).astype(np.float32)
        return cls(keys, spellings, int(first_word), lower_shares, hidden > 0, abbreviations > 0)
