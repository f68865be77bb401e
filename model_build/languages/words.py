"""Chooses a shipped language's words from its corpus and from wordfreq, with a spelling checker as judge."""

import subprocess
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from wordfreq import get_frequency_dict

from model_build.corpus.cleaning import Review, Uses, find_slips
from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.text.tokens import UNKNOWN, capitalize, search_key

_SHORTEST_LISTED = 3  # wordfreq's shorter words are often fragments, such as the "l" of "l'eau"
_CANDIDATES_FOR_A_WORD = 1.7
_CHANCE_USES = 0.8  # most of a first sighting is chance
_LEAST_OF_ENGLISH = 0.02  # "software" is as common abroad as in English, and "the" is only quoted
# A word that no dictionary has is a name or a term if the corpus or the world uses it this much.
_LEAST_SOURCES, _LEAST_USES, _LEAST_FREQUENCY = 2, 4, 2e-6
# A name this common, and so many times commoner than in the world, is the corpus's own, as Tom is.
_STOCK_SHARE, _STOCK_TIMES = 3e-4, 20


def review_language(code: str, dictionaries: Sequence[str], size: int, words: Mapping[str, Uses]) -> Review:
    listed, in_english = _read_list(code, int(_CANDIDATES_FOR_A_WORD * size)), get_frequency_dict(ENGLISH)
    total = sum(uses.times for uses in words.values())
    shares = {word: (uses.times - _CHANCE_USES) / total for word, uses in words.items()}
    worth = {word: shares.get(word, 0) + listed.get(word, 0) for word in {*words, *listed}}
    native = [word for word in worth if worth[word] > _LEAST_OF_ENGLISH * in_english.get(word, 0)]
    ranked = sorted(native, key=lambda word: (-worth[word], word))

    spellings = _spell(ranked, dictionaries)
    mended = _mend(words, spellings, ranked[:size])
    for word in words.keys() - spellings.keys() - mended.keys() - set(find_slips(words)):
        uses = words[word]
        is_widely_used = uses.sources >= _LEAST_SOURCES and uses.times >= _LEAST_USES
        if is_widely_used or listed.get(word, 0) >= _LEAST_FREQUENCY:
            spellings[word] = word if uses.lower_share >= 0.5 else uses.spelling

    kept = [word for word in ranked if word in spellings][:size]
    stock = [
        word
        for word, uses in words.items()
        if uses.is_name and shares[word] > max(_STOCK_SHARE, _STOCK_TIMES * listed.get(word, 1))
    ]
    replacements = dict.fromkeys([*(words.keys() - kept), *stock], UNKNOWN) | mended
    return Review(code, replacements, {spellings[word]: listed.get(word) or shares[word] for word in kept})


def _read_list(code: str, size: int) -> dict[str, float]:
    """wordfreq writes ß as ss, so the checker is shown each way to put it back."""
    frequencies = {}
    for key, frequency in list(get_frequency_dict(code).items())[:size]:
        if key.isalpha() and len(key) >= _SHORTEST_LISTED:
            for letters in product(("ss", "ß") if code == "de" else ("ss",), repeat=key.count("ss")):
                frequencies[key.replace("ss", "{}").format(*letters)] = frequency
    return frequencies


def _spell(words: Sequence[str], dictionaries: Sequence[str]) -> dict[str, str]:
    """The words that are right, with a capital where they need one."""
    spellings: dict[str, str] = {}
    for has_capital, dictionary in product((False, True), dictionaries):
        left = [word for word in words if word.isalpha() and word not in spellings]
        forms = {word: capitalize(word) if has_capital else word for word in left}
        command = ["enchant-2", "-l", "-d", dictionary]
        wrong = set(
            subprocess.check_output(command, input="\n".join(forms.values()), encoding="utf-8").split()
        )
        spellings |= {word: form for word, form in forms.items() if form not in wrong}
    return spellings


def _mend(words: Mapping[str, Uses], spellings: Mapping[str, str], ranked: Iterable[str]) -> dict[str, str]:
    """A wrong word counts as the commonest right one that differs only in accents or ß: "perchè", "daß"."""
    right: dict[str, str] = {}
    for word in filter(spellings.__contains__, ranked):
        right.setdefault(search_key(word).casefold(), word)
    mended = {}
    for word in words.keys() - spellings.keys():
        meant = right.get(search_key(word).casefold())
        if meant and not (words[word].is_name and spellings[meant].islower()):  # Peter is not "péter"
            mended[word] = meant
    return mended
