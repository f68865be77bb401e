"""Finds the uncommon words and the numbers in text that mentions a secret, since any of them could be it."""

import re
from functools import lru_cache

from nextword_lsp.text.tokens import normalize, search_key
from nextword_lsp.text.word_lists import read_data

Range = tuple[int, int]  # A start and an end offset in a line.

# These three lengths are in letters.
SHORTEST_UNCOMMON_WORD = 4
_LONGEST_NAME = 11
_LONGEST_ACRONYM = 5
_MOST_PARTS = 2  # A string of more parts may be a passphrase: "correct-horse-battery".

_UNSPACED = r"\u2e80-\ua4cf\uff00-\uffef"
_STRING = re.compile(rf"[^\W_{_UNSPACED}](?:[^\s|=—{_UNSPACED}]*[^\W_{_UNSPACED}])?[\u0300-\u036f]*+")
_LETTERS = re.compile(r"[^\W_]+")
_CONTRACTION = re.compile(r"n't$|'[a-z]{1,2}$")
_NUMBER = re.compile(r"\d(?:[ .,/-]?\d){2,}+[^\W_]*+")
# Maps two letters to the common words that start with them, in one string. A set takes ten times the memory.
_COMMON = {line[:2]: f" {line} " for line in read_data("common").splitlines()}


def find_numbers(text: str, start: int, end: int) -> list[Range]:
    """Finds the numbers of three digits or more."""
    return [found.span() for found in _NUMBER.finditer(text, start, end)]


def find_uncommon(text: str, start: int, end: int) -> list[Range]:
    """Finds every string that is not a common word, a short word, a name or an acronym."""
    return [found.span() for found in _STRING.finditer(text, start, end) if _is_uncommon(found[0])]


@lru_cache(maxsize=4096)
def _is_uncommon(string: str) -> bool:
    if string.isalpha():
        return not _is_common_or_name(string)
    words = _LETTERS.findall(_CONTRACTION.sub("", normalize(string)))
    return len(words) > _MOST_PARTS or not all(word.isalpha() and _is_common_or_name(word) for word in words)


def _is_common_or_name(word: str) -> bool:
    is_name = len(word) <= (_LONGEST_NAME if word.istitle() else _LONGEST_ACRONYM if word.isupper() else 0)
    if is_name or len(word) < SHORTEST_UNCOMMON_WORD:
        return True
    key = search_key(word)
    return f" {key} " in _COMMON.get(key[:2], "")
