"""Spellings that differ between the two varieties of a language, such as "colour" and "Strasse".

This is the data. `spelling/variety.py` uses it to work out which variety a writer follows.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

PAIRS = Path(__file__).parent.parent / "data" / "varieties"
SHARED = "="  # in a file of pairs, before a spelling that is a word in both varieties
# A writer may follow one variety in some words and the other in the rest, as Oxford does with "colour" and
# "realize". Each such group of words is a habit, and no language needs more than two.
HABITS = 2


class Variety(Enum):
    AMERICAN = "american"
    BRITISH = "british"
    GERMAN = "german"
    SWISS = "swiss"
    BRAZILIAN = "brazilian"
    PORTUGUESE = "portuguese"
    WITHOUT_YO = "without ё"
    WITH_YO = "with ё"


class Sign(NamedTuple):
    """What one use of a spelling shows of its writer."""

    variety: Variety
    votes: tuple[
        float, float
    ]  # for each habit: below 0 for the language's first variety, and above for its second
    habit: int = 0  # the one that the spelling belongs to


class Variant(NamedTuple):
    """A spelling that only one variety has."""

    sign: Sign
    other: str  # empty if nothing can take its place, as "program" cannot take that of "programme"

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
