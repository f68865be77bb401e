"""Tells which of the shipped languages a text is in."""

from collections import Counter
from collections.abc import Mapping

from nextword_lsp.languages.location import SIGNS

# Of the share that a language's commonest words have in its own text. Most neighbours stay below this.
_LEAST_OF_USUAL = 0.6


def detect_language(counts: Mapping[str, float]) -> str | None:
    """`counts` tells how often the text has each folded word."""
    found, usual = dict[str, float](), Counter[str]()
    for line in SIGNS.read_text("utf-8").splitlines():
        code, word, in_a_million = line.split("\t")
        found[code] = found.get(code, 0) + counts.get(word, 0)
        usual[code] += int(in_a_million)
    best = max(found, key=found.__getitem__)
    return best if found[best] > _LEAST_OF_USUAL * usual[best] / 1e6 * sum(counts.values()) else None
