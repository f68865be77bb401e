"""Defines the spellings that differ between two varieties of a language, such as "colour" and "Strasse".

`spelling/variety.py` uses this data to work out which variety a writer follows.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

PAIRS = Path(__file__).parent.parent / "data" / "varieties"
SHARED = "="  # In a file of pairs, it comes before a spelling that is a word in both varieties.
# A writer may follow one variety in some words and the other in the rest, as Oxford does with "colour" and
# "realize". Each such group of words is a habit, and no language needs more than two.
HABITS = 2


class Variety(Enum):
    """One of a language's two spelling standards."""

    AMERICAN = "american"
    BRITISH = "british"
    GERMAN = "german"
    SWISS = "swiss"
    BRAZILIAN = "brazilian"
    PORTUGUESE = "portuguese"
    WITHOUT_YO = "without ё"
    WITH_YO = "with ё"


class Sign(NamedTuple):
    """The evidence that one use of a spelling gives about its writer's variety."""

    variety: Variety
    # One vote for each habit. It is negative for the language's first variety, and positive for its second.
    votes: tuple[float, float]
    habit: int = 0  # The habit that the spelling itself belongs to.


class Variant(NamedTuple):
    """A spelling that only one variety has."""

    sign: Sign
    # The other variety's spelling. It is empty if there is no safe replacement, as for "programme".
    other: str

    @property
    def variety(self) -> Variety:
        return self.sign.variety


@cache
def read_variants(code: str, first: Variety, second: Variety) -> Mapping[str, Variant]:
    """Reads a language's file, in which each line has a word as the first and the second variety spell it."""
    signs = Sign(first, (-1, 0)), Sign(second, (1, 0))
    variants = {}
    for line in (PAIRS / f"{code}.tsv").read_text("utf-8").splitlines():
        pair = line.split("\t")
        for sign, own, other in zip(signs, pair, reversed(pair), strict=True):
            if not own.startswith(SHARED):
                variants[own] = Variant(sign, other.removeprefix(SHARED))
    return variants
