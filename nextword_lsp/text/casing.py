"""Capitals: what a use of a word says of its spelling, and which form fits the cursor."""

import unicodedata
from enum import Enum

import regex

from nextword_lsp.text.tokens import capitalize, fold

# Above this share of lower-case uses, a word that is typed in lower case stays so.
_ALSO_LOWER = 0.12
# What a capital counts for after another, where it may be a title's, and where it may be a sentence's.
_AFTER_CAPITAL = 0.2
_AFTER_PUNCTUATION = 0.01
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek}\u0308?)\u0301")


class Capitals(Enum):
    AS_SPELLED = 0
    FIRST = 1
    ALL = 2


def capital_weight(previous: str) -> float:
    """How much a capital after this token shows that the word always has one."""
    if previous == "," or (previous[0].isalpha() and previous.islower()):
        return 1.0
    return _AFTER_CAPITAL if previous[0].isalpha() else _AFTER_PUNCTUATION


def fit_case(spelling: str, lower_share: float, typed: str, capitals: Capitals, is_turkish: bool) -> str:
    """`spelling` is the word's usual form with capitals, if it has one."""
    lower = fold(spelling)
    is_also_lower = lower_share >= _ALSO_LOWER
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


def with_case_of(model: str, word: str) -> str:
    """A word in lower case, given the capitals of another spelling of it."""
    if model.isupper():
        return word.upper()
    return word if model.islower() else capitalize(word)


def apply_capitals(word: str, capitals: Capitals, is_turkish: bool) -> str:
    """Gives a word the capitals that its place calls for. In Turkish, the capital of i is İ."""
    if capitals is Capitals.ALL:
        return _shout(word.replace("i", "İ") if is_turkish else word)
    # iPhone and macOS keep their first letter.
    if capitals is Capitals.AS_SPELLED or not word.islower():
        return word
    return "İ" + word[1:] if is_turkish and word[0] == "i" else capitalize(word)


def _shout(word: str) -> str:
    """Greek in capitals has no accents."""
    if word.isascii():
        return word.upper()
    return unicodedata.normalize("NFC", _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", word.upper())))
