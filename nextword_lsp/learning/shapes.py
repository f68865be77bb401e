"""Computes a word's shape: its length, and hashes of its stem and of its ending.

The stem is simply the first five letters, and the ending is the last two. The lexicon stores the shape of
every word, so that the ranker's evidence can carry over to similar words.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nextword_lsp.model.format import Ints

# These are the rows of an array of shapes.
LENGTH, STEM, ENDING = range(3)
# The numbers of hash buckets. Both are primes that fit in 16 bits.
STEMS = 32749
ENDINGS = 1021
_STEM_LETTERS = 5


def shapes_of(keys: Sequence[str]) -> Ints:
    """Returns an array with the shape of each search key as a column. It is `shape_of`, vectorized."""
    letters = np.frombuffer("\n".join(["", *keys, ""]).encode("utf-32-le"), "<u4")
    breaks = (letters == ord("\n")).nonzero()[0].astype(np.int32)
    starts, ends = breaks[:-1] + 1, breaks[1:]
    first_letters = [letters[np.minimum(starts + at, ends)] for at in range(_STEM_LETTERS)]
    shapes = (ends - starts, *_hash(first_letters, letters[ends - 2], letters[ends - 1]))
    return np.array([row.astype(np.uint16) for row in shapes])


def shape_of(key: str) -> tuple[int, int, int]:
    """Returns the length, the stem hash and the ending hash of one search key."""
    letters = [ord(letter) for letter in f"\n{key}" + "\n" * _STEM_LETTERS]
    return len(key), *_hash(letters[1 : _STEM_LETTERS + 1], letters[len(key) - 1], letters[len(key)])


def _hash(first_letters: Sequence[Any], second_last: Any, last: Any) -> tuple[Any, Any]:
    """Returns the hashes of the stem and the ending. The letters are code points, or arrays of them."""
    stem = 0
    for letter in first_letters:
        stem = (stem * 1103 + letter) % STEMS
    return stem, (second_last * 31 + last) % ENDINGS
