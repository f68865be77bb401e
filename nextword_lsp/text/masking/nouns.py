"""Finds the nouns that mention a secret, such as "password", "API_KEY" or "account".

This is the first step of masking by context. The nouns come from four lists in `data/privacy`, and each list
has its own `Mask`: the more surely a noun means a secret, the more is masked around it.
"""

import re
import unicodedata
from collections.abc import Iterator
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


_FOREIGN = re.compile(r"[^\x00-\x7f\u2000-\u206f]")
_ASCII_LETTERS = bytes(byte | 32 if bytes([byte]).isalpha() else 32 for byte in range(256))
_HUMP = re.compile(r"[A-Z](?<=[a-zA-Z].)(?:[a-z]++|(?<=[a-z].)[A-Z]+(?![a-z]))")  # in "DBPass" or "bankPIN"
_LOGIN_OPTION = re.compile(r" -(?=p\S{6}|(?:u|-user)[ =]?[^\s:]{1,40}+(?::\S| -p))")  # of a command
_LISTS = {
    "password-nouns": Mask.ALL,
    "clear-nouns": Mask.ALL,
    "vague-nouns": Mask.VALUES,
    "number-nouns": Mask.NUMBERS,
}
_STEM = 5  # letters


def _letters(text: str) -> str:
    """At the same length: in lower case, without accents, and with a space for all that is no letter."""
    if text.isascii() or not _FOREIGN.search(text):
        return text.encode("ascii", "replace").translate(_ASCII_LETTERS).decode()
    return "".join(map(_letter, text))


@lru_cache(maxsize=4096)
def _letter(character: str) -> str:
    return (
        character
        if unicodedata.combining(character)
        else search_key(character)[0]
        if character.isalpha()
        else " "
    )


def _read_nouns() -> dict[str, str]:
    """Maps each noun to the name of its list.

    Nouns are keyed as `_letters` writes them, composed or not, with their spaces or without. The "*" that
    lets a noun end a compound thus becomes a leading space.
    """
    return {
        _letters(form): name
        for name in _LISTS
        for entry in read_list(name)
        for form in {entry, entry.replace(" ", ""), unicodedata.normalize("NFD", entry)}
    }


_NOUNS = _read_nouns()
_BY_LAST_WORD: dict[str, tuple[str, ...]] = {}
for _noun in sorted(_NOUNS, key=len, reverse=True):
    _BY_LAST_WORD[_noun.split()[-1]] = (*_BY_LAST_WORD.get(_noun.split()[-1], ()), _noun.lstrip())
_LAST_WORDS = frozenset(_BY_LAST_WORD)
_FIRST_WORDS = frozenset(
    word for noun, name in _NOUNS.items() if _LISTS[name] is Mask.ALL for word in noun.split()[:-1]
)
# Those that may end a compound are searched for by their first letters.
_ENDINGS = frozenset(noun.lstrip() for noun in _NOUNS if noun.startswith(" "))
_STEMS = {ending[:_STEM] for ending in _ENDINGS}
_ASCII_STEMS = {stem for stem in _STEMS if stem.isascii()}


@lru_cache(maxsize=4)
def find_nouns(text: str) -> tuple[Noun, ...]:
    """In order. Every line passes through here, so one without any takes only a few calls."""
    letters = _letters(text)
    words = letters.split()
    last_words = _LAST_WORDS.intersection(words)
    for stem in _ASCII_STEMS if letters.isascii() else _STEMS:
        if stem in letters:
            last_words |= {ending for ending in _ENDINGS if ending.startswith(stem)}
    if humps := _HUMP.findall(text):
        last_words |= _LAST_WORDS.intersection(map(str.lower, humps))
    nouns: list[Noun] = []
    for word in last_words:
        nouns += _nouns_ending_in(word, text, letters)
    if " -" in text:
        nouns += [Noun(*option.span(), Mask.ALL) for option in _LOGIN_OPTION.finditer(text)]
    if words and words[-1] in _FIRST_WORDS and text.rstrip()[-1].isalpha():
        nouns.append(Noun(letters.rindex(words[-1]), len(text), Mask.NOTHING))
    return tuple(sorted(nouns)) if nouns else ()


def _nouns_ending_in(word: str, text: str, letters: str) -> Iterator[Noun]:
    nouns, end = _BY_LAST_WORD[word], 0
    while (found := letters.find(word, end)) >= 0:
        end = found + len(word)
        goes_on = letters[end : end + 1].islower() and word.islower()
        if goes_on or not letters.endswith(nouns, 0, end):
            continue
        for noun in nouns:
            start = end - len(noun)
            if letters.endswith(noun, 0, end) and (noun in _ENDINGS or _starts_word(text, start)):
                name = _NOUNS[f" {noun}" if noun in _ENDINGS else noun]
                is_clear = text.startswith("PIN", start) or text.endswith("--", 0, start)
                yield Noun(start, end, Mask.ALL if is_clear else _LISTS[name], name == "password-nouns")
                break


def _starts_word(text: str, at: int) -> bool:
    before = text[at - 1 : at]
    return before.lower() == before.upper() or _HUMP.match(text, at) is not None
