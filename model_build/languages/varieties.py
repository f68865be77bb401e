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

Words = set[str]


class Rules(NamedTuple):
    """How the varieties of one language differ."""

    respellings: (
        str  # letters of the first variety, a colon, and the letters that the second may have for them
    )
    judge: Callable[[Words, Words], tuple[Words, Words]]  # see `find_pairs`


def find_pairs(words: Iterable[str], rules: Rules) -> Iterator[str]:
    """Lines of a spelling of the first variety and one of the second, of which at most one is shared.

    `rules.judge` is given the possible first and second spellings. It returns, from among both, the words
    of the first variety and those of the second.
    """
    respellings = [rule.split(":") for rule in rules.respellings.split()]
    pairs = set()
    for word in filter(str.isalpha, words):
        for first, second in respellings:
            pairs |= {(word, other) for other in _respell(word, first, second)}
            pairs |= {(other, word) for other in _respell(word, second, first)}
    in_first, in_second = rules.judge({first for first, _ in pairs}, {second for _, second in pairs})
    for first, second in sorted(pairs):
        is_first_shared, is_second_shared = first in in_second, second in in_first
        if first in in_first and second in in_second and not (is_first_shared and is_second_shared):
            yield f"{SHARED * is_first_shared}{first}\t{SHARED * is_second_shared}{second}"


def _respell(word: str, old: str, new: str) -> Words:
    """The word with the change made at one place, and at all of them."""
    if old not in word:
        return set()
    at_one_place = {word[: found.start()] + new + word[found.end() :] for found in re.finditer(old, word)}
    return at_one_place | {word.replace(old, new)}


def _accepted(dictionary: str, words: Words) -> Words:
    return set(Checker([dictionary]).spell(words, is_turkish=False))


def _judge_german(firsts: Words, seconds: Words) -> tuple[Words, Words]:
    return _accepted("de_DE", firsts | seconds), _accepted("de_CH", firsts | seconds)


def _judge_portuguese(firsts: Words, seconds: Words) -> tuple[Words, Words]:
    """Brazil's dictionary tolerates many of Portugal's spellings, so it is not asked about those."""
    return _accepted("pt_BR", firsts), _accepted("pt_PT", firsts | seconds)


def _judge_russian(firsts: Words, seconds: Words) -> tuple[Words, Words]:
    """Hunspell accepts е for every ё, and so cannot tell "все", which is a word, from "еще"."""
    from pymorphy3 import MorphAnalyzer  # type: ignore[import-not-found]

    analyzer = MorphAnalyzer()
    with_yo = {word for word in firsts | seconds if analyzer.word_is_known(word, strict=True)}
    return {word for word in firsts if "ё" not in word}, with_yo


RULES = {
    "de": Rules("ß:ss", _judge_german),
    "pt": Rules(
        """ôm:óm ôn:ón ême:éme êmi:émi êmo:émo êmu:ému ên:én recep:rece concepç:conceç percep:perce
        decep:dece intercep:interce aspect:aspet spectiv:spetiv detecta:deteta detecto:deteto fecç:feç
        tecç:teç contat:contact seç:secç registr:regist conosco:connosco dezess:dezass dezenove:dezanove
        anist:amnist indeniz:indemniz planej:plane""",
        _judge_portuguese,
    ),
    "ru": Rules("е:ё", _judge_russian),
}


def main() -> None:
    for code, rules in RULES.items():
        with closing(Model(shipped_model(code))) as model:
            lines = find_pairs(model.vocabulary.all_folded()[model.vocabulary.first_word :], rules)
        (PAIRS / f"{code}.tsv").write_text("".join(f"{line}\n" for line in lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
