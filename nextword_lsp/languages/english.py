"""Reads the word lists for English: a dictionary, common misspellings, and American and British spellings.

`model_build/corpus/word_lists.py` writes the files. The server reaches them only through `data.py`.
"""

import lzma
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nextword_lsp.languages.varieties import Sign, Variant, Variety

_FOLDER = Path(__file__).parent.parent / "data" / "english"
MISSPELLINGS = _FOLDER / "misspellings.tsv"
VARIETIES = _FOLDER / "varieties.tsv"
DICTIONARY = _FOLDER / "dictionary.xz"
DOUBTFUL = "?"  # Marks a misspelling that is also a rare word.
NO_PAIR = "-"  # Marks a spelling that has no safe replacement in the other variety.
POSSESSIVE = "'s"
# "One" is left out, because it is usually a pronoun.
_NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand"""
NUMBER_WORDS = frozenset(_NUMBERS.split())

# These words make up a quarter of English text, and almost none of the text of other languages.
_FUNCTION_WORDS = """the and to that with you this it not are be have from they which would there their what
    she his but or at by can when were been your our its if"""
_LEAST_FUNCTION_SHARE = 0.08

# The votes are for two habits: spelling in general, and -ize against -ise. The second is separate because
# Oxford and Canadian spelling have both "colour" and "realize".
_AMERICAN = Sign(Variety.AMERICAN, (-1.0, -0.3))
_BRITISH = Sign(Variety.BRITISH, (1.0, 0.3))
_IZE = Sign(Variety.AMERICAN, (-0.3, -1.0), habit=1)
_ISE = Sign(Variety.BRITISH, (0.6, 1.0), habit=1)


class Misspelling(NamedTuple):
    """An entry in the list of common misspellings."""

    meant: tuple[str, ...]  # The possible corrections. One may be two words, such as "a lot".
    is_certain: bool  # False if it is also a rare word, as "collet" is.


def is_english(count: Callable[[str], float], all_words: float) -> bool:
    """Returns whether a text is English, given each word's count in it and its length in words."""
    return sum(map(count, _FUNCTION_WORDS.split())) > _LEAST_FUNCTION_SHARE * all_words


@cache
def variants() -> dict[str, Variant]:
    """Returns every folded spelling that is only American or only British."""
    found = {}
    for line in VARIETIES.read_text("utf-8").splitlines():
        american, british = line.replace(NO_PAIR, "").split("\t")
        is_ize = american.replace("iz", "is") == british
        found[american] = Variant(_IZE if is_ize else _AMERICAN, british)
        found[british] = Variant(_ISE if is_ize else _BRITISH, american)
    del found[""]  # The key of every spelling that was marked `NO_PAIR`.
    return found


def other_spellings() -> dict[str, str]:
    """Maps each spelling, and its possessive, to that of the other variety."""
    pairs = {form: variant.other for form, variant in variants().items() if variant.other}
    return pairs | {form + POSSESSIVE: other + POSSESSIVE for form, other in pairs.items()}


def find_variant(folded: str) -> Variant | None:
    """Looks up a word or its possessive among the spellings that only one variety has."""
    if not folded.endswith(POSSESSIVE):
        return variants().get(folded)
    variant = variants().get(folded.removesuffix(POSSESSIVE))
    return variant._replace(other=variant.other + POSSESSIVE) if variant and variant.other else variant


def is_in_dictionary(folded: str) -> bool:
    return crc32(folded.removesuffix(POSSESSIVE).encode(errors="replace")) in _dictionary()


@cache
def _dictionary() -> NDArray[np.uint32]:
    """Returns a checksum of each word. A set of the words would take twenty times the memory."""
    with lzma.open(DICTIONARY) as file:
        return np.fromiter((crc32(line.rstrip()) for line in file), np.uint32)


def find_misspelling(folded: str) -> Misspelling | None:
    """Looks up a word in the list of common misspellings, which only the builder uses."""
    if not (meant := _misspellings().get(folded)):
        return None
    return Misspelling(tuple(meant.lstrip(DOUBTFUL).split(",")), not meant.startswith(DOUBTFUL))


@cache
def _misspellings() -> dict[str, str]:
    _header, *lines = MISSPELLINGS.read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
