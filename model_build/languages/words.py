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
_COMMON_NAME = 2e-6
_LEAST_EVIDENCE = 20  # for a word that no dictionary has: its uses, times the sources that have it
_MENDED_ARE_AT_MOST = 3  # times as common as the word that is meant: "email" is not "émail"
_STOCK_NAMES = "Tom Toms Tomi Mary Том Тома Тому Томом Мэри"  # much of Tatoeba is about these two


def review_language(code: str, dictionaries: Sequence[str], size: int, words: Mapping[str, Uses]) -> Review:
    listed, in_english = _read_list(code, int(_CANDIDATES_FOR_A_WORD * size)), get_frequency_dict(ENGLISH)
    total = sum(uses.times for uses in words.values())
    shares = {word: (uses.times - _CHANCE_USES) / total for word, uses in words.items()}
    worth = {word: shares.get(word, 0) + listed.get(word, 0) for word in {*words, *listed}}
    native = [word for word in worth if worth[word] > _LEAST_OF_ENGLISH * in_english.get(word, 0)]
    ranked = sorted(native, key=lambda word: (-worth[word], word))

    spellings = _spell(ranked, dictionaries)
    wrong = (words.keys() & native) - spellings.keys()
    mended = _mend(wrong, [word for word in ranked[:size] if word in spellings], listed)
    for word in wrong - mended.keys() - set(find_slips(words)):
        if _is_name_or_term(words[word], listed.get(word, 0)) and f"{word}'" not in words:
            spellings[word] = word if words[word].lower_share >= 0.5 else words[word].spelling

    kept = [word for word in ranked if word in spellings][:size]
    replacements = dict.fromkeys([*(words.keys() - kept), *_STOCK_NAMES.split()], UNKNOWN) | mended
    return Review(code, replacements, {spellings[word]: listed.get(word) or shares[word] for word in kept})


def _is_name_or_term(uses: Uses, frequency: float) -> bool:
    is_widely_used = (uses.sources > 1 or frequency > 0) and uses.times * uses.sources >= _LEAST_EVIDENCE
    return is_widely_used or (uses.is_name and frequency >= _COMMON_NAME)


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


def _mend(wrong: Iterable[str], right: Sequence[str], listed: Mapping[str, float]) -> dict[str, str]:
    """A wrong word counts as the first right one that differs only in accents or ß: "perchè", "daß"."""
    by_letters = {search_key(word).casefold(): word for word in reversed(right)}
    pairs = ((word, by_letters.get(search_key(word).casefold(), "")) for word in wrong)
    return {
        word: meant
        for word, meant in pairs
        if listed.get(word, 0) < _MENDED_ARE_AT_MOST * listed.get(meant, 0)
    }
