"""Finds the nouns that speak of a secret, such as "password", "API_KEY" or "account"."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from nextword_lsp.privacy.word_list import read_list
from nextword_lsp.text.tokens import is_unspaced, search_key


class Hides(IntEnum):
    NOTHING = 0
    NUMBERS = 1
    STRANGE = 2  # words and numbers
    VALUES = 3  # all of what is no sentence, and what is strange in a sentence
    ALL = 4


class Noun(NamedTuple):
    start: int
    end: int
    hides: Hides  # below it, as a title. NOTHING for the first half of a noun, at a line's end


_FOREIGN = re.compile(r"[^\x00-\x7f\u2000-\u206f]")
_ASCII_LETTERS = bytes(ord(chr(byte).lower()) if chr(byte).isalpha() else 32 for byte in range(128)) * 2
_HUMP = re.compile(r"[A-Z](?<=[a-z][A-Z])(?:[a-z]++|[A-Z][a-zA-Z]*+)")  # "adminPw", "myAPIKey"
_WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]|(?<=[a-z])[A-Z]")
_LOGIN_OPTION = re.compile(r" -(?=p\S{6}|(?:u|-user)[ =]?[^\s:]{1,40}+(?::\S| -p))")  # of a command
_LONGEST_NOUN = 32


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


_LISTS = {"number-nouns": Hides.NUMBERS, "vague-nouns": Hides.VALUES, "clear-nouns": Hides.ALL}
_ENTRIES = [
    (_letters(form), hides)
    for name, hides in _LISTS.items()
    for entry in read_list(name)
    for form in {entry, unicodedata.normalize("NFD", entry)}
]
_NOUNS = {noun.replace(" ", ""): hides for noun, hides in _ENTRIES}
_LAST_WORDS = frozenset([*_NOUNS, *(noun.split()[-1] for noun, _ in _ENTRIES)])
_FIRST_WORDS = frozenset(word for noun, hides in _ENTRIES if hides is Hides.ALL for word in noun.split()[:-1])
# Those that may end a compound are searched for by their first letters.
_ENDINGS = tuple(noun[1:] for noun, _ in _ENTRIES if noun.startswith(" "))
_STEMS = {ending[:5] for ending in _ENDINGS}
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
    nouns = _locate(text, letters, last_words) if last_words else []
    if " -" in text:
        nouns = sorted(nouns + [Noun(*option.span(), Hides.ALL) for option in _LOGIN_OPTION.finditer(text)])
    if words and words[-1] in _FIRST_WORDS and text[-1].isalpha():
        nouns.append(Noun(len(text) - len(words[-1]), len(text), Hides.NOTHING))
    return tuple(nouns)


def _locate(text: str, letters: str, last_words: frozenset[str]) -> list[Noun]:
    nouns: list[Noun] = []
    for end in sorted({found.end() for word in last_words for found in _pattern(word).finditer(letters)}):
        if noun := _longest_noun(text, letters, end):
            if nouns and nouns[-1].start >= noun.start:
                nouns.pop()
            nouns.append(noun)
    return nouns


@lru_cache(maxsize=256)
def _pattern(word: str) -> re.Pattern[str]:
    return re.compile(word if is_unspaced(word) else word + "(?![a-zа-я])")


def _longest_noun(text: str, letters: str, end: int) -> Noun | None:
    for word in _WORD_START.finditer(text, max(0, end - _LONGEST_NOUN), end):
        if hides := _NOUNS.get(letters[word.start() : end].replace(" ", "")):
            return Noun(word.start(), end, Hides.ALL if text.startswith("PIN", word.start()) else hides)
    if letters.endswith(_ENDINGS, 0, end):
        return Noun(max(letters.rfind(" ", 0, end) + 1, end - _LONGEST_NOUN), end, Hides.ALL)
    return None
