"""Korean is typed a letter at a time, so the last syllable before a cursor may not be finished."""

import unicodedata
from functools import lru_cache

# Vowels that take two keys. Unicode's names join two consonants with a hyphen already.
_TWO_KEYS = {"WA": "O-A", "WAE": "O-AE", "OE": "O-I", "WEO": "U-EO", "WE": "U-E", "WI": "U-I", "YI": "EU-I"}


def is_hangul(character: str) -> bool:
    return not character.isascii() and unicodedata.name(character, "").startswith("HANGUL")


def passes_through(word: str, typed: str) -> bool:
    """Whether the screen shows `typed` on the way to `word`, as it shows 도석 and 도서과 before 도서관."""
    return _keys(word).startswith(_keys(typed))


@lru_cache(maxsize=4096)
def _keys(text: str) -> str:
    """A letter's name is the same at the start of a syllable, at its end and alone."""
    letters = unicodedata.normalize("NFD", text)
    names = [unicodedata.name(letter).split()[-1] if is_hangul(letter) else letter for letter in letters]
    return "".join(f"{_TWO_KEYS.get(name, name)}-" for name in names)
