"""Lists the words of German, Portuguese and Russian that their two varieties spell differently.

Rules respell each word of the shipped model, and dictionaries of the two varieties say which results are
real. The data card gives the command.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from model_build.languages.words import Checker
from nextword_lsp.languages.location import shipped_model
from nextword_lsp.languages.varieties import PAIRS, SHARED
from nextword_lsp.model.reader import Model

WordSet = set[str]


class VarietyRules(NamedTuple):
    """How the two varieties of one language differ in spelling."""

    # Rules such as "ß:ss": letters of the first variety, and those that the second may have in their place.
    respellings: str
    # Takes the possible first and second spellings, and returns those of either kind that are words of the
    # first variety, and those that are words of the second.
    classify: Callable[[WordSet, WordSet], tuple[WordSet, WordSet]]


def find_pairs(words: Iterable[str], rules: VarietyRules) -> Iterator[str]:
    """Yields a line for each word that the varieties spell differently, with both spellings.

    A spelling that is also a word of the other variety is marked as shared. If both are, the pair is left
    out.
    """
    respellings = [rule.split(":") for rule in rules.respellings.split()]
    pairs = set()
    for word in filter(str.isalpha, words):
        for first, second in respellings:
            pairs |= {(word, other) for other in _respell(word, first, second)}
            pairs |= {(other, word) for other in _respell(word, second, first)}
    in_first, in_second = rules.classify({first for first, _ in pairs}, {second for _, second in pairs})
    for first, second in sorted(pairs):
        is_first_shared, is_second_shared = first in in_second, second in in_first
        if first in in_first and second in in_second and not (is_first_shared and is_second_shared):
            yield f"{SHARED * is_first_shared}{first}\t{SHARED * is_second_shared}{second}"


def _respell(word: str, old: str, new: str) -> WordSet:
    """Returns the word with `old` replaced at each single place, and at all places at once."""
    if old not in word:
        return set()
    at_one_place = {word[: found.start()] + new + word[found.end() :] for found in re.finditer(old, word)}
    return at_one_place | {word.replace(old, new)}


def _accepted(dictionary: str, words: WordSet) -> WordSet:
    return set(Checker([dictionary]).spell(words, is_turkish=False))


def _classify_german(firsts: WordSet, seconds: WordSet) -> tuple[WordSet, WordSet]:
    return _accepted("de_DE", firsts | seconds), _accepted("de_CH", firsts | seconds)


def _classify_portuguese(firsts: WordSet, seconds: WordSet) -> tuple[WordSet, WordSet]:
    """Brazil's dictionary tolerates many of Portugal's spellings, so it is not asked about those."""
    return _accepted("pt_BR", firsts), _accepted("pt_PT", firsts | seconds)


def _classify_russian(firsts: WordSet, seconds: WordSet) -> tuple[WordSet, WordSet]:
    """Hunspell accepts е for every ё, and so cannot tell "все", which is a word, from "еще"."""
    from pymorphy3 import MorphAnalyzer  # type: ignore[import-not-found]

    analyzer = MorphAnalyzer()
    with_yo = {word for word in firsts | seconds if analyzer.word_is_known(word, strict=True)}
    return {word for word in firsts if "ё" not in word}, with_yo


VARIETY_RULES = {
    "de": VarietyRules("ß:ss", _classify_german),
    "pt": VarietyRules(
        """ôm:óm ôn:ón ême:éme êmi:émi êmo:émo êmu:ému ên:én recep:rece concepç:conceç percep:perce
        decep:dece intercep:interce aspect:aspet spectiv:spetiv detecta:deteta detecto:deteto fecç:feç
        tecç:teç contat:contact seç:secç registr:regist conosco:connosco dezess:dezass dezenove:dezanove
        anist:amnist indeniz:indemniz planej:plane""",
        _classify_portuguese,
    ),
    "ru": VarietyRules("е:ё", _classify_russian),
}


def main() -> None:
    for code, rules in VARIETY_RULES.items():
        with closing(Model(shipped_model(code))) as model:
            lines = find_pairs(model.vocabulary.all_folded()[model.vocabulary.first_word :], rules)
        (PAIRS / f"{code}.tsv").write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
