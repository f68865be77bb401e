"""Tells by their commonest words which languages are being written, so that only those are opened."""

from functools import cache, lru_cache
from math import log

import numpy as np

from nextword_lsp.languages.names import NAMES
from nextword_lsp.model import location
from nextword_lsp.model.format import Floats

TOKENS_ASKED = 120
_WINDOWS = np.array([4, 12, 40, TOKENS_ASKED])  # the last so many tokens are judged together
_RAREST = 20  # uses in a million words: what is assumed of a word that is not among a language's commonest
# Evidence is the logarithm of how much commoner than that a word is. One word is never enough.
_MOST_FROM_A_WORD = 4.5
_NEEDED_LEAD = 5.0
_CODES = list(NAMES)
_NO_EVIDENCE = bytes(4 * len(_CODES))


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


@lru_cache(maxsize=4096)
def _evidence(word: str) -> bytes:
    """For each language."""
    if word not in _signs():
        return _NO_EVIDENCE
    uses = dict(entry.split() for entry in _signs()[word].splitlines())
    evidence = [log(max(1, float(uses.get(code, 0)) / _RAREST)) for code in _CODES]
    return np.minimum(evidence, _MOST_FROM_A_WORD).astype(np.float32).tobytes()


@cache
def _signs() -> dict[str, str]:
    """For each word, a line for each language that has it: the code, and the uses in a million words."""
    signs: dict[str, str] = {}
    with location.SIGNS.open(encoding="utf-8") as lines:
        for code, word, uses in map(str.split, lines):
            signs[word] = f"{signs.get(word, '')}{code} {uses}\n"
    return signs
