"""Chooses a shipped language's vocabulary from its corpus and wordfreq, filtered by a spelling checker.

`review_language` is the `Reviewer` (see `corpus/cleaning.py`) of these builds. It needs the `enchant-2`
program and each language's dictionary.
"""

import subprocess
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

import regex
from wordfreq import get_frequency_dict

from model_build.corpus.cleaning import Review, WordStats, find_typos
from model_build.options import BuildError
from nextword_lsp.languages.names import ENGLISH, TURKISH
from nextword_lsp.text.casing import Capitals, apply_capitals
from nextword_lsp.text.tokens import UNKNOWN, normalize, search_key, split_chunk

WORDFREQ_CODES = {"hr": "sh"}  # wordfreq has one list for Bosnian, Croatian and Serbian
# In letters. wordfreq's shorter words are often fragments, such as the "l" of "l'eau".
_SHORTEST_LISTED = 3
# The checker rejects many of wordfreq's words, so this many are read for each place in the vocabulary.
_CANDIDATES_PER_WORD = 1.7
# This is subtracted from each corpus count, because most words that were seen once will not recur.
_COUNT_DISCOUNT = 0.8
# A word that is far commoner in English is only quoted, like "the". A loan such as "software" is not.
_MIN_RATIO_TO_ENGLISH = 0.02
# A word that the checker rejects is kept if it is a name with this frequency in wordfreq, or if its count
# times the number of files that have it reaches the second figure.
_MIN_NAME_FREQUENCY = 2e-6
_MIN_EVIDENCE = 20
# A rejected word that is this many times as common as its correction is no misspelling: "email", "émail".
_MAX_MISSPELLING_RATIO = 3

# Many of Tatoeba's sentences are about Tom and Mary, who would otherwise be among the likeliest words.
_STOCK_NAMES = "Tom Toms Tomi Mary Том Тома Тому Томом Мэри"
_MORE_STOCK_NAMES = {
    "uk": "Мері Томе Томові Томі",
    "bg": "Мери",
    "cs": "Toma Tome Tomem Tomovi Tomův Tomova Tomovo Tomovu",
    "sl": "Toma",
    "da": "Marys",
    "sv": "Marys",
    "hu": "Tomnak Tomot Tommal Tominak Tomit Tomival Tamás Mária Mari Marinak Marit",
    "tr": "Tom'un Tom'a Tom'u Tom'la Tom'dan Tom'da Mary'nin Mary'ye Mary'yi Mary'den Mary'yle",
    "el": "Τομ Μαίρη",
    "lt": "Tomas Tomo Tomui Tomą Tomu Tomai Marija Merė",
    "lv": "Tomam",
}


class Checker(NamedTuple):
    """A language's spelling checker, and the words that it can judge."""

    dictionaries: Sequence[str]  # as Enchant names them
    # The pattern of one character of a word. Some dictionaries accept every word in another script.
    letter: str = r"\p{L}"

    def can_judge(self, word: str) -> bool:
        """Returns whether a word has only the language's letters and is one token, unlike "d'un"."""
        if not regex.fullmatch(f"{self.letter}+", word):
            return False
        return word.isalpha() or (word[-1].isalpha() and split_chunk(word) == [word])

    def spell(self, words: Iterable[str], is_turkish: bool) -> dict[str, str]:
        """Maps each accepted word to its spelling, which is capitalized if only that form is accepted."""
        spellings: dict[str, str] = {}
        words = list(filter(self.can_judge, words))
        for capitals, dictionary in product((Capitals.AS_SPELLED, Capitals.FIRST), self.dictionaries):
            forms = {
                word: apply_capitals(word, capitals, is_turkish) for word in words if word not in spellings
            }
            wrong = _rejected_by(dictionary, forms.values())
            spellings |= {word: form for word, form in forms.items() if form not in wrong}
        return spellings


def _rejected_by(dictionary: str, words: Iterable[str]) -> set[str]:
    command = ["enchant-2", "-l", "-d", dictionary]
    try:
        return set(subprocess.check_output(command, input="\n".join(words), encoding="utf-8").split())
    except (FileNotFoundError, subprocess.CalledProcessError) as error:
        raise BuildError(f"this needs the program enchant-2 and its dictionary {dictionary}") from error


def review_language(code: str, checker: Checker, size: int, words: Mapping[str, WordStats]) -> Review:
    """Keeps the `size` commonest words that pass the checker, or that are widely used names and terms.

    A word's score is its relative frequency in the corpus plus that in wordfreq. All other words count as
    unknown, unless they only have the wrong accents.
    """
    listed = _read_wordfreq(code, checker, int(_CANDIDATES_PER_WORD * size))
    in_english = get_frequency_dict(ENGLISH)
    total = sum(stats.times for stats in words.values())
    shares = {word: (stats.times - _COUNT_DISCOUNT) / total for word, stats in words.items()}
    scores = {word: shares.get(word, 0) + listed.get(word, 0) for word in {*words, *listed}}
    native = [word for word in scores if scores[word] > _MIN_RATIO_TO_ENGLISH * in_english.get(word, 0)]
    ranked = sorted(native, key=lambda word: (-scores[word], word))

    spellings = checker.spell(ranked, is_turkish=code == TURKISH)
    wrong = (words.keys() & native) - spellings.keys()
    corrections = _correct_accents(wrong, [word for word in ranked[:size] if word in spellings], listed)
    for word in wrong - corrections.keys() - set(find_typos(words)):
        if _is_name_or_term(words[word], listed.get(word, 0)) and f"{word}'" not in words:
            spellings[word] = word if words[word].lower_share >= 0.5 else words[word].spelling

    kept = [word for word in ranked if word in spellings][:size]
    stock_names = [*_STOCK_NAMES.split(), *_MORE_STOCK_NAMES.get(code, "").split()]
    replacements = dict.fromkeys([*(words.keys() - kept), *stock_names], UNKNOWN) | corrections
    return Review(code, replacements, {spellings[word]: listed.get(word) or shares[word] for word in kept})


def _is_name_or_term(stats: WordStats, frequency: float) -> bool:
    """Returns whether a word that the checker rejects is common enough to be kept all the same."""
    is_widely_used = (stats.sources > 1 or frequency > 0) and stats.times * stats.sources >= _MIN_EVIDENCE
    return is_widely_used or (stats.is_name and frequency >= _MIN_NAME_FREQUENCY)


def _read_wordfreq(code: str, checker: Checker, size: int) -> dict[str, float]:
    """Returns the frequencies of wordfreq's commonest words, under every spelling that each may stand for."""
    commonest = islice(get_frequency_dict(WORDFREQ_CODES.get(code, code)).items(), size)
    return {
        word: frequency
        for key, frequency in commonest
        if len(key) >= _SHORTEST_LISTED and checker.can_judge(normalize(key))
        for word in _undo_case_folding(normalize(key), code)
    }


def _undo_case_folding(key: str, code: str) -> list[str]:
    """Returns the spellings that one of wordfreq's keys may stand for.

    Unicode case folding writes ß as ss, and a final ς as σ. The checker later decides where ß belongs.
    """
    if code == "de":
        choices = product(("ss", "ß"), repeat=key.count("ss"))
        return [key.replace("ss", "{}").format(*letters) for letters in choices]
    return [key[:-1] + "ς" if key.endswith("σ") else key]


def _correct_accents(
    wrong: Iterable[str], right: Sequence[str], listed: Mapping[str, float]
) -> dict[str, str]:
    """Maps a rejected word such as "daß" to the first accepted one that differs only in accents or ß."""
    by_letters = {search_key(word).casefold(): word for word in reversed(right)}
    pairs = ((word, by_letters.get(search_key(word).casefold(), "")) for word in wrong)
    return {
        word: meant
        for word, meant in pairs
        if listed.get(word, 0) < _MAX_MISSPELLING_RATIO * listed.get(meant, 0)
    }
