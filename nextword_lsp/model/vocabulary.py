"""A model's tokens. Words are numbered in search order, so a prefix is a range of numbers."""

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
_SHARE_STEPS = 32
_CAPITALIZED = "^"


def abbreviate(spelling: str, key: str) -> str:
    """Most spellings follow from the key, and then take no memory."""
    return "" if spelling == key else _CAPITALIZED if spelling == capitalize(key) else spelling


def place_in(words: Ints, word: int) -> int | None:
    """Where a word is in a sorted array, if it is there."""
    at = int(words.searchsorted(words.dtype.type(word)))
    return at if at < len(words) and words.item(at) == word else None


def prefix_range(keys: Sequence[str], prefix: str, start: int = 0) -> tuple[int, int]:
    first = bisect_left(keys, prefix, start)
    return first, bisect_left(keys, prefix + "\U0010ffff", first)


@dataclass(frozen=True)
class Vocabulary:
    keys: list[str]  # search keys; the tokens that are not words come first
    spellings: list[str]  # the usual form with capitals or accents, as `abbreviate` writes it
    first_word: int
    lower_shares: Floats  # how often each word is in lower case, away from sentence starts
    hidden: Flags  # context only, never offered
    abbreviations: Flags  # a full stop after these does not end the sentence

    def __len__(self) -> int:
        return len(self.keys)

    def spelling(self, word: int) -> str:
        spelling = self.spellings[word]
        return capitalize(self.keys[word]) if spelling == _CAPITALIZED else spelling or self.keys[word]

    def folded(self, word: int) -> str:
        spelling = self.spellings[word]
        return self.keys[word] if spelling in ("", _CAPITALIZED) else fold(spelling)

    def all_folded(self) -> list[str]:
        """A key or a spelling that is in lower case already is shared, to save time and memory."""
        return [
            key if spelling in ("", _CAPITALIZED) else spelling if spelling.islower() else fold(spelling)
            for key, spelling in zip(self.keys, self.spellings, strict=True)
        ]

    def usual_form(self, word: int) -> str:
        return self.folded(word) if self.lower_shares[word] >= 0.5 else self.spelling(word)

    def find(self, folded: str) -> int | None:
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
