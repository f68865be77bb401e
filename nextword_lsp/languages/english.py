"""What the builder and the server know of English: its words, misspellings and two varieties."""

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
DOUBTFUL = "?"
NO_PAIR = "-"
POSSESSIVE = "'s"
# Without "one", which is mostly no number.
_NUMBERS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand"""
NUMBER_WORDS = frozenset(_NUMBERS.split())

# These make a quarter of English text, and next to nothing of other languages.
_FUNCTION_WORDS = """the and to that with you this it not are be have from they which would there their what
    she his but or at by can when were been your our its if"""
_LEAST_FUNCTION_SHARE = 0.08

# -ize against -ise is a habit of its own, because Oxford and Canada write both "colour" and "realize".
_AMERICAN = Sign(Variety.AMERICAN, (-1.0, -0.3))
_BRITISH = Sign(Variety.BRITISH, (1.0, 0.3))
_IZE = Sign(Variety.AMERICAN, (-0.3, -1.0), habit=1)
_ISE = Sign(Variety.BRITISH, (0.6, 1.0), habit=1)


class Misspelling(NamedTuple):
    meant: tuple[str, ...]  # one may be two words, such as "a lot"
    is_certain: bool  # unlike "collet", which is a rare word as well


def is_english(count: Callable[[str], float], all_words: float) -> bool:
    """Judges a text by how often it has each word."""
    return sum(map(count, _FUNCTION_WORDS.split())) > _LEAST_FUNCTION_SHARE * all_words


@cache
def variants() -> dict[str, Variant]:
    found = {}
    for line in VARIETIES.read_text("utf-8").splitlines():
        american, british = line.replace(NO_PAIR, "").split("\t")
        is_ize = american.replace("iz", "is") == british
        found[american] = Variant(_IZE if is_ize else _AMERICAN, british)
        found[british] = Variant(_ISE if is_ize else _BRITISH, american)
    del found[""]
    return found


def other_spellings() -> dict[str, str]:
    pairs = {form: variant.other for form, variant in variants().items() if variant.other}
    return pairs | {form + POSSESSIVE: other + POSSESSIVE for form, other in pairs.items()}


def find_variant(folded: str) -> Variant | None:
    if not folded.endswith(POSSESSIVE):
        return variants().get(folded)
    variant = variants().get(folded.removesuffix(POSSESSIVE))
    return variant._replace(other=variant.other + POSSESSIVE) if variant and variant.other else variant


def is_in_dictionary(folded: str) -> bool:
    return crc32(folded.removesuffix(POSSESSIVE).encode(errors="replace")) in _dictionary()


@cache
def _dictionary() -> NDArray[np.uint32]:
    """Only a checksum of each word. A set of them would take twenty times the memory."""
    with lzma.open(DICTIONARY) as file:
        return np.fromiter((crc32(line.rstrip()) for line in file), np.uint32)


def find_misspelling(folded: str) -> Misspelling | None:
    """For the builder. The server needs no list."""
    if not (meant := _misspellings().get(folded)):
        return None
    return Misspelling(tuple(meant.lstrip(DOUBTFUL).split(",")), not meant.startswith(DOUBTFUL))


@cache
def _misspellings() -> dict[str, str]:
    _header, *lines = MISSPELLINGS.read_text("utf-8").splitlines()
    return dict(line.split("\t") for line in lines)
