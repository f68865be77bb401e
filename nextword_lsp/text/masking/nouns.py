"""Finds the nouns that mention a secret, such as "password", "API_KEY" or "account".

This is the first step of masking by context. The nouns come from four lists in `data/privacy`, and each list
has its own `Mask`: the more surely a noun means a secret, the more is masked around it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.text.tokens import search_key
from nextword_lsp.text.word_lists import read_list


class Mask(IntEnum):
    """How much of a range of text is masked, from least to most."""

    NOTHING = 0
    NUMBERS = 1  # Numbers of three digits or more.
    UNCOMMON = 2  # Uncommon words, and numbers.
    VALUES = 3  # As UNCOMMON if the text reads as a sentence, and otherwise as ALL.
    ALL = 4


class Noun(NamedTuple):
    """One occurrence of a noun in a line."""

    start: int
    end: int
    # What the noun masks below it when it is a title: ALL for "password", VALUES for an everyday word such as
    # "key", and NUMBERS for "account". NOTHING marks a line's last word that may be the first half of a noun.
    mask: Mask
    # Whether it can only mean a password. "API key" cannot, since it is also a subject that people write
    # about.
    is_password: bool = False


# Curly quotes, dashes and other general punctuation do not count, since they are not letters.
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f\u2000-\u206f]")
# A table for `bytes.translate` that puts letters in lower case and turns every other byte into a space.
_ASCII_LETTERS = bytes(byte | 32 if bytes([byte]).isalpha() else 32 for byte in range(256))
# Matches a word inside an identifier, such as "Pass" in "DBPass" or "PIN" in "bankPIN".
_CAMEL_CASE_WORD = re.compile(r"[A-Z](?<=[a-zA-Z].)(?:[a-z]++|(?<=[a-z].)[A-Z]+(?![a-z]))")
# Matches a command's option that passes a password, as in "mysql -p..." or "curl -u user:...".
_LOGIN_OPTION = re.compile(r" -(?=p\S{6}|(?:u|-user)[ =]?[^\s:]{1,40}+(?::\S| -p))")
_MASK_OF_LIST = {
    "password-nouns": Mask.ALL,
    "clear-nouns": Mask.ALL,
    "vague-nouns": Mask.VALUES,
    "number-nouns": Mask.NUMBERS,
}
_STEM_LETTERS = 5


def _letters(text: str) -> str:
    """Keeps only the letters, in lower case and without accents, and puts a space for everything else.

    The length stays the same, so an offset in the result is also an offset in the text.
    """
    if text.isascii() or not _BEYOND_ASCII.search(text):
        return text.encode("ascii", "replace").translate(_ASCII_LETTERS).decode()
    return "".join(map(_letter, text))


@lru_cache(maxsize=4096)
def _letter(character: str) -> str:
    if unicodedata.combining(character):
        return character
    return search_key(character)[0] if character.isalpha() else " "


def _read_nouns() -> dict[str, str]:
    """Maps each noun, as `_letters` writes it, to the name of its list.

    A noun is also entered without its spaces, and with its accents decomposed. The "*" that lets a noun end a
    compound word becomes a leading space.
    """
    return {
        _letters(form): name
        for name in _MASK_OF_LIST
        for entry in read_list(name)
        for form in {entry, entry.replace(" ", ""), unicodedata.normalize("NFD", entry)}
    }


def _group_by_last_word(nouns: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Each group is sorted longest first, so that "api key" is found in preference to "key"."""
    groups: dict[str, tuple[str, ...]] = {}
    for noun in sorted(nouns, key=len, reverse=True):
        last_word = noun.split()[-1]
        groups[last_word] = (*groups.get(last_word, ()), noun.lstrip())
    return groups


_NOUNS = _read_nouns()
_BY_LAST_WORD = _group_by_last_word(_NOUNS)
_LAST_WORDS = frozenset(_BY_LAST_WORD)
# The words after which a line break could split a noun, such as "seed" in "seed phrase".
_FIRST_WORDS = frozenset(
    word for noun, name in _NOUNS.items() if _MASK_OF_LIST[name] is Mask.ALL for word in noun.split()[:-1]
)
# These nouns may end a compound, as in "Routerpasswort", so they need a substring search. That looks for
# their first letters, which many of them share, and skips any stem that another stem already covers.
_COMPOUND_ENDINGS = frozenset(noun.lstrip() for noun in _NOUNS if noun.startswith(" "))
_ALL_STEMS = {ending[:_STEM_LETTERS] for ending in _COMPOUND_ENDINGS}
_STEMS = {stem for stem in _ALL_STEMS if not stem.startswith(tuple(_ALL_STEMS - {stem}))}
_ASCII_STEMS = {stem for stem in _STEMS if stem.isascii()}


@lru_cache(maxsize=4)
def find_nouns(text: str) -> tuple[Noun, ...]:
    """Returns the nouns in a line, in order.

    Every line passes through here, and few have a noun. So it first collects the words that could end one,
    with set and string operations that need no Python loop over the text, and then examines only those.
    """
    letters = _letters(text)
    words = letters.split()
    last_words = _LAST_WORDS.intersection(words)
    for stem in _ASCII_STEMS if letters.isascii() else _STEMS:
        if stem in letters:
            last_words |= {ending for ending in _COMPOUND_ENDINGS if ending.startswith(stem)}
    if camel_case_words := _CAMEL_CASE_WORD.findall(text):
        last_words |= _LAST_WORDS.intersection(map(str.lower, camel_case_words))
    nouns: list[Noun] = []
    for word in last_words:
        nouns += _nouns_ending_in(word, text, letters)
    if " -" in text:
        nouns += [Noun(*option.span(), Mask.ALL) for option in _LOGIN_OPTION.finditer(text)]
    if words and words[-1] in _FIRST_WORDS and text.rstrip()[-1].isalpha():
        nouns.append(Noun(letters.rindex(words[-1]), len(text), Mask.NOTHING))
    return tuple(sorted(nouns)) if nouns else ()


def _nouns_ending_in(word: str, text: str, letters: str) -> Iterator[Noun]:
    """Yields the longest noun, if any, that ends at each occurrence of the word."""
    nouns, end = _BY_LAST_WORD[word], 0
    while (found := letters.find(word, end)) >= 0:
        end = found + len(word)
        is_inside_word = letters[end : end + 1].islower() and word.islower()
        if is_inside_word or not letters.endswith(nouns, 0, end):
            continue
        for noun in nouns:
            start = end - len(noun)
            if letters.endswith(noun, 0, end) and (noun in _COMPOUND_ENDINGS or _starts_word(text, start)):
                name = _NOUNS[f" {noun}" if noun in _COMPOUND_ENDINGS else noun]
                # "pin" and "key" are everyday words, but "PIN" and the option "--key" are not.
                is_certain = text.startswith("PIN", start) or text.endswith("--", 0, start)
                yield Noun(
                    start, end, Mask.ALL if is_certain else _MASK_OF_LIST[name], name == "password-nouns"
                )
                break


def _starts_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    return before.lower() == before.upper() or _CAMEL_CASE_WORD.match(text, at) is not None
