"""Matches Korean words against a typed prefix whose last syllable may be unfinished.

Korean is typed one letter (jamo) at a time, and the input method composes the letters into syllables as it
goes. What is on the screen is therefore often not a prefix of the intended word, except in keystrokes.
"""

import unicodedata
from functools import lru_cache

# These vowels take two keys. Unicode's names for pairs of consonants already have such a hyphen.
_TWO_KEYS = {"WA": "O-A", "WAE": "O-AE", "OE": "O-I", "WEO": "U-EO", "WE": "U-E", "WI": "U-I", "YI": "EU-I"}


def is_hangul(character: str) -> bool:
    return not character.isascii() and unicodedata.name(character, "").startswith("HANGUL")


def passes_through(word: str, typed: str) -> bool:
    """Whether the screen shows `typed` on the way to `word`, as it shows 도석 and 도서과 before 도서관."""
    return _keystrokes(word).startswith(_keystrokes(typed))


@lru_cache(maxsize=4096)
def _keystrokes(text: str) -> str:
    """Spells the text as its letters' Unicode names, which are the same anywhere in a syllable."""
    letters = unicodedata.normalize("NFD", text)
    names = [unicodedata.name(letter).split()[-1] if is_hangul(letter) else letter for letter in letters]
    return "".join(f"{_TWO_KEYS.get(name, name)}-" for name in names)
