"""Tells by their commonest words which languages are being written, so that only those are opened."""

from functools import cache, lru_cache
from math import log

import numpy as np

from nextword_lsp.languages import location
from nextword_lsp.languages.names import NAMES
from nextword_lsp.model.format import Floats

TOKENS_ASKED = 120
_WINDOWS = np.array([4, 12, 40, TOKENS_ASKED])  # the last so many tokens are judged together
_RAREST = 20  # uses in a million words: what is assumed of a word that is not among a language's commonest
# Evidence is the logarithm of how much commoner than that a word is. One word is never enough.
_MOST_FROM_A_WORD = 4.5
_MOST_BY_LENGTH = {1: 0, 2: 2.4, 3: 2.4}  # in bytes. Names bring short words along: "J. L. von der Heide"
_NEEDED_LEAD = 5.0
_CODES = list(NAMES)


def languages_in(words: list[str]) -> set[str]:
    """The codes of those that stand out in the last few of these folded tokens, or in more of them."""
    evidence = np.frombuffer(b"".join(map(_evidence, reversed(words))), np.float32).reshape(-1, len(_CODES))
    sums: Floats = evidence.cumsum(axis=0).take(_WINDOWS - 1, axis=0, mode="clip")
    found = set()
    for by_language in sums.tolist():
        *_, second, best = sorted(by_language)
        if best - second >= _NEEDED_LEAD:
            found.add(_CODES[by_language.index(best)])
    return found


@lru_cache(maxsize=2048)
def _evidence(word: str) -> bytes:
    """For each language."""
    letters = word.encode(errors="replace")
    most = _MOST_BY_LENGTH.get(len(letters), _MOST_FROM_A_WORD)
    evidence = np.zeros(len(_CODES), np.float32)
    text, wanted = _signs(), b"\t" + letters + b"\t"
    at = text.find(wanted)
    while at >= 0:
        code, _, uses = text[text.rfind(b"\n", 0, at) + 1 : text.index(b"\n", at)].decode().split()
        evidence[_CODES.index(code)] = min(log(max(1, float(uses) / _RAREST)), most)
        at = text.find(wanted, at + 1)
    return evidence.tobytes()


@cache
def _signs() -> bytes:
    """Lines of a code, a word, and its uses in a million words. As a dictionary, it would be far larger."""
    return location.SIGNS.read_bytes()
