"""The evidence that one word gives for each language: the emission probabilities of `estimate.py`.

The languages that we lack are modelled as an unknown relative of each shipped language. Afrikaans, for
example, shares most of its words with Dutch, and spells the others much as Dutch would.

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

_NEW_WORDS = 0.28  # the share of a relative's running words that it does not have in common with the language
_FOREIGN_SPELLING = 0.003  # the share of words, in a language and its relative alike, with foreign spelling
_ANY_LETTER = 1e-3  # the probability of a letter in an alphabet that no shipped language uses
# A name or a technical term is as likely in one language as in another. This is the share of lower-case
# words that are such, and it limits how much the letters of an unlisted word can count.
_TERMS = 0.03
# Any word may be borrowed, so its likelihood in any language is at least this share of that in the best.
_BORROWED = 0.007
_BORROWED_SHORT_WORD = 0.04  # Abbreviations and variables look like short words of any language.
_BORROWED_NAME = 0.3
_SHORT_WORD = 3  # bytes, so that it is only one letter of an alphabet other than the Latin one
WORDS_OF_A_TEXT = 500  # its commonest, by which `detect_language` judges it


class Case(IntEnum):
    LOWER = 0
    FIRST_IN_SENTENCE = 1  # It has a capital, which its place may explain.
    NAME = 2  # It has a capital inside a sentence.
    AFTER_NAME = 3  # It is in lower case, and follows such a word.


def has_language(token: str) -> bool:
    """Punctuation, numbers and terms such as "IPv6" say nothing about the language of a text."""
    return is_word(token) and not is_term(token)


def emission(
    profiles: Profiles, folded: str, case: Case, own: Sequence[float] = (), may_go_on: bool = False
) -> Floats:
    """Returns a word's relative likelihood in each language, in each one's relative, and in each own model.

    `own` has the word's probability in the writer's own models. With `may_go_on`, the word is unfinished.
    """
    is_short = len(folded.encode(errors="replace")) <= _SHORT_WORD
    if case is Case.AFTER_NAME:
        case = Case.NAME if is_short else Case.LOWER  # It may be a particle, as in "Charles de Gaulle".
    known, spelled = profiles.probabilities(folded, may_go_on)
    # Names that travel between languages are mostly in plain Latin letters.
    may_be_name = case is Case.NAME or (case is Case.FIRST_IN_SENTENCE and folded.isascii())
    by_letters = spelled.item(spelled.argmax())
    likelihoods = np.concatenate([known, own]) + by_letters * (1 if may_be_name else _TERMS)
    in_other_alphabet = _ANY_LETTER ** (len(folded) + 1)
    best = max(likelihoods.item(likelihoods.argmax()), in_other_alphabet)
    borrowed = _BORROWED_NAME if case is Case.NAME else _BORROWED_SHORT_WORD if is_short else _BORROWED
    relative = likelihoods / best + borrowed
    shipped, in_own = relative[: len(known)], relative[len(known) :]
    # A word with a capital may be a name, so it does not tell a language from its relative.
    odds = _odds_of_relatives(known, spelled, by_letters) if case is Case.LOWER else 1
    return np.concatenate([shipped, shipped * odds + in_other_alphabet / best, in_own], dtype=np.float32)


def _odds_of_relatives(known: Floats, spelled: Floats, by_letters: float) -> Floats:
    """Returns how many times as likely a word is in each language's relative as in the language.

    `by_letters` is the probability of its letters in the language that they fit best.
    """
    odds: Floats = 1 + _NEW_WORDS * (spelled - known) / (known + by_letters * _FOREIGN_SPELLING)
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
    """Returns the code of each language and then that of each relative, which is empty.

    English has no close relative. What looks like one is English with many mistakes or much jargon.
    """
    return [*profiles.codes, *(code if code == ENGLISH else "" for code in profiles.codes)]
