"""Helpers for truecasing: how much a capital says about a word, and which case to suggest a word in."""

import unicodedata
from enum import Enum

import regex

from nextword_lsp.text.tokens import capitalize, fold

# A word that is in lower case in at least this share of its uses stays so when it is typed in lower case.
_LEAST_LOWER_SHARE = 0.12
# The weights of a capitalized use, where 1 is full evidence. After another capitalized word it may be part of
# a title, and after punctuation it may start a sentence.
_AFTER_CAPITAL = 0.2
_AFTER_PUNCTUATION = 0.01
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek}\u0308?)\u0301")


class Capitals(Enum):
    """The case that a position calls for: FIRST at a sentence's start, or ALL among words in capitals."""

    AS_SPELLED = 0
    FIRST = 1
    ALL = 2


def capital_weight(previous: str) -> float:
    """Returns how strongly a capitalized use after this token shows that the word is always capitalized."""
    if previous == "," or (previous[0].isalpha() and previous.islower()):
        return 1.0
    return _AFTER_CAPITAL if previous[0].isalpha() else _AFTER_PUNCTUATION


def fit_case(spelling: str, lower_share: float, typed: str, capitals: Capitals, is_turkish: bool) -> str:
    """Returns a word in the case that fits both the typed letters and the position.

    `spelling` is the word's usual form with capitals, if it has one, and `lower_share` is the share of its
    uses that are in lower case.
    """
    lower = fold(spelling)
    is_also_lower = lower_share >= _LEAST_LOWER_SHARE
    word = lower if lower_share >= 0.5 else spelling
    if not typed:
        return apply_capitals(word, capitals, is_turkish)
    if typed == typed.lower():
        return lower if is_also_lower else spelling
    if len(typed) == 1:
        return apply_capitals(word, Capitals.ALL if capitals is Capitals.ALL else Capitals.FIRST, is_turkish)
    if typed[1:] == typed[1:].lower():
        return apply_capitals(lower if word.isupper() and is_also_lower else word, Capitals.FIRST, is_turkish)
    if spelling.startswith(typed):
        return spelling
    if typed.isupper():
        return apply_capitals(word, Capitals.ALL, is_turkish)
    return apply_capitals(word, Capitals.FIRST if typed[0].isupper() else Capitals.AS_SPELLED, is_turkish)


def with_case_of(example: str, word: str) -> str:
    """Returns a lower-case word in the case of `example`: lower case, capitalized or all capitals."""
    if example.isupper():
        return word.upper()
    return word if example.islower() else capitalize(word)


def apply_capitals(word: str, capitals: Capitals, is_turkish: bool) -> str:
    """Gives a word the capitals that its position calls for. In Turkish, the capital of i is İ."""
    if capitals is Capitals.ALL:
        return _all_capitals(word.replace("i", "İ") if is_turkish else word)
    # iPhone and macOS keep their first letter.
    if capitals is Capitals.AS_SPELLED or not word.islower():
        return word
    return "İ" + word[1:] if is_turkish and word[0] == "i" else capitalize(word)


def _all_capitals(word: str) -> str:
    """Greek drops its accents when it is written in capitals."""
    if word.isascii():
        return word.upper()
    return unicodedata.normalize("NFC", _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", word.upper())))
