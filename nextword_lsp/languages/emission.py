"""Computes the emission probabilities of the hidden Markov model in `estimate.py`.

An emission is the likelihood of one word in each language, which is the evidence that the word gives.

A language without a shipped model is represented as an unknown "relative" of a shipped language. Afrikaans,
for example, shares most of its words with Dutch, and spells the others much as Dutch would.

The constants were tuned on text of the languages' corpora and on English Markdown workspaces.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from heapq import nlargest

import numpy as np

from nextword_lsp.languages.names import ENGLISH
from nextword_lsp.languages.profiles import Profiles, shipped_profiles
from nextword_lsp.model.format import Floats
from nextword_lsp.text.tokens import is_term, is_word

# The share of a relative's running words that it does not have in common with the shipped language.
_NEW_WORD_SHARE = 0.28
# The share of words that have a foreign spelling, in a language and its relative alike.
_FOREIGN_SPELLING_SHARE = 0.003
# The probability of a letter in an alphabet that no shipped language uses.
_UNKNOWN_LETTER_PROBABILITY = 1e-3
# The share of lower-case words that are names or technical terms. These are as likely in one language as in
# another, so this limits how much the letters of an unlisted word can count.
_TERM_SHARE = 0.03
# Any word may be a loanword, so its likelihood in each language is at least this share of its likelihood in
# the language that it fits best.
_FLOOR = 0.007
_SHORT_WORD_FLOOR = 0.04  # Abbreviations and variables look like short words of any language.
_NAME_FLOOR = 0.3
# The longest short word, in UTF-8 bytes, so that only one letter of a non-Latin alphabet counts as short.
_SHORT_WORD_BYTES = 3
WORDS_OF_A_TEXT = 500  # How many of a text's commonest words `detect_language` reads.


class Case(IntEnum):
    """A word's capitalization in its context, which says how likely the word is to be a name."""

    LOWER = 0
    FIRST_IN_SENTENCE = 1  # It is capitalized, perhaps only because it starts a sentence.
    NAME = 2  # It is capitalized inside a sentence.
    AFTER_NAME = 3  # It is in lower case, and follows a word that is capitalized inside a sentence.


def has_language(token: str) -> bool:
    """Returns whether a token is evidence of a language, unlike punctuation, numbers and terms like IPv6."""
    return is_word(token) and not is_term(token)


def emission(
    profiles: Profiles, folded: str, case: Case, own: Sequence[float] = (), may_go_on: bool = False
) -> Floats:
    """Returns a word's likelihood in each state, up to a constant factor.

    The states are the shipped languages, then their relatives, and then the writer's own models. `own` has
    the word's probability in each of those models. With `may_go_on`, the word is unfinished.
    """
    is_short = len(folded.encode(errors="replace")) <= _SHORT_WORD_BYTES
    if case is Case.AFTER_NAME:
        case = Case.NAME if is_short else Case.LOWER  # It may be a particle, as in "Charles de Gaulle".
    by_word, by_letters = profiles.probabilities(folded, may_go_on)
    # Names that travel between languages are mostly in plain Latin letters.
    may_be_name = case is Case.NAME or (case is Case.FIRST_IN_SENTENCE and folded.isascii())
    best_by_letters = by_letters.item(by_letters.argmax())
    likelihoods = np.concatenate([by_word, own]) + best_by_letters * (1 if may_be_name else _TERM_SHARE)
    in_other_alphabet = _UNKNOWN_LETTER_PROBABILITY ** (len(folded) + 1)
    best = max(likelihoods.item(likelihoods.argmax()), in_other_alphabet)
    floor = _NAME_FLOOR if case is Case.NAME else _SHORT_WORD_FLOOR if is_short else _FLOOR
    scaled = likelihoods / best + floor
    shipped, in_own = scaled[: len(by_word)], scaled[len(by_word) :]
    # A word with a capital may be a name, so it does not tell a language from its relative.
    odds = _odds_of_relatives(by_word, by_letters, best_by_letters) if case is Case.LOWER else 1
    return np.concatenate([shipped, shipped * odds + in_other_alphabet / best, in_own], dtype=np.float32)


def _odds_of_relatives(by_word: Floats, by_letters: Floats, best_by_letters: float) -> Floats:
    """Returns how many times as likely a word is in each language's relative as in the language.

    A relative mostly uses the language's words, and makes up the rest with the language's letter model.
    `best_by_letters` is the probability of the word's letters in the language that they fit best.
    """
    in_language = by_word + best_by_letters * _FOREIGN_SPELLING_SHARE
    odds: Floats = 1 + _NEW_WORD_SHARE * (by_letters - by_word) / in_language
    return odds


def detect_language(counts: Mapping[str, float]) -> str | None:
    """Identifies the language of a whole text by naive Bayes, from the count of each folded word.

    Returns None for a language that we lack, and for a text without words.
    """
    profiles = shipped_profiles()
    words = list(filter(has_language, nlargest(WORDS_OF_A_TEXT, counts, key=counts.__getitem__)))
    if not words:
        return None
    scores = sum(counts[word] * np.log(emission(profiles, word, Case.LOWER)) for word in words)
    return state_codes(profiles)[int(np.argmax(scores))] or None


def state_codes(profiles: Profiles) -> list[str]:
    """Returns the language code of each state: the shipped languages, and then their relatives.

    A relative's code is empty, except for that of English. English has no close relative, so what looks like
    one is English with many mistakes or much jargon.
    """
    return [*profiles.codes, *(code if code == ENGLISH else "" for code in profiles.codes)]
