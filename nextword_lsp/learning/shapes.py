"""The look of a word: its length, stem and ending. They let evidence carry over to similar words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nextword_lsp.model.format import Ints

LENGTH, STEM, ENDING = range(3)
STEMS = 32749
ENDINGS = 1021
_STEM_LETTERS = 5


def shapes_of(keys: Sequence[str]) -> Ints:
    """A column for each search key."""
    letters = np.frombuffer("\n".join(["", *keys, ""]).encode("utf-32-le"), "<u4")
    breaks = (letters == ord("\n")).nonzero()[0].astype(np.int32)
    starts, ends = breaks[:-1] + 1, breaks[1:]
    first_letters = [letters[np.minimum(starts + at, ends)] for at in range(_STEM_LETTERS)]
    shapes = (ends - starts, *_hash(first_letters, letters[ends - 2], letters[ends - 1]))
    return np.array([row.astype(np.uint16) for row in shapes])


def shape_of(key: str) -> tuple[int, int, int]:
    letters = [ord(letter) for letter in f"\n{key}" + "\n" * _STEM_LETTERS]
    return len(key), *_hash(letters[1 : _STEM_LETTERS + 1], letters[len(key) - 1], letters[len(key)])


def _hash(first_letters: Sequence[Any], second_last: Any, last: Any) -> tuple[Any, Any]:
    """The stem and the ending, of numbers or of arrays of them."""
    stem = 0
    for letter in first_letters:
        stem = (stem * 1103 + letter) % STEMS
    return stem, (second_last * 31 + last) % ENDINGS
