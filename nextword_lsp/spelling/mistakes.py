"""Tells a mistake from a real word and from a writer's own term, whatever the context.

The speller asks, so that mistakes are not offered back, and so does the corrector, before it offers to
replace a word that the writer has not asked about.
"""

from math import inf, log, log10
from typing import NamedTuple
from weakref import WeakKeyDictionary

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.spelling.letters import letter_model
from nextword_lsp.spelling.search import search, sounds_like
from nextword_lsp.text.tokens import fold, is_term, search_key

# Suspicions above which a word is taken for a mistake. These and the next three are in powers of ten.
PERHAPS, LIKELY, CLEARLY = -5.0, -3.9, -1.0
LETTER_WEIGHT = 0.5  # Each letter makes it so much less likely that two words are alike by chance.
_SAME_SOUND = 2.0
# Tuned on the words of the Finnish, German, Polish and Portuguese corpora that their models lack, so that
# about one in thirty of them is PERHAPS a mistake.
_NEW_WORD_MARGIN = 8.0
_SHORTEST = 3  # letters. Fewer are like too many words
# Shares of all words.
_RARE = 1e-5
_TOO_RARE_TO_BE_MEANT = 5e-7
_UNLIKELY_START = 3e-4
_ALSO_LOWER = 0.1  # the share of a word's uses


class Explanation(NamedTuple):
    """The common word that best explains the letters of one that is not real."""

    suspicion: float = -inf  # the log10 of how well it does
    meant: str = ""  # its search key
    is_name: bool = False  # whether it is mostly written with a capital
    is_typical: bool = False  # whether the two sound alike or have the same letters, as terms seldom do


_explanations = WeakKeyDictionary[LinkedModel, dict[str, Explanation]]()


def is_rare(word: int, mixture: Mixture) -> bool:
    """A quick test that every mistake passes."""
    return all(model.unigram_probabilities.take(word, mode="clip") < _RARE for model in mixture.models)


def is_real(folded: str, mixture: Mixture, lexicon: Lexicon) -> bool:
    """Whether anything speaks for it: a model, the dictionary or its shape."""
    folded = folded.removesuffix("'")  # a closing quotation mark, or the apostrophe of "parents'"
    word, is_in_dictionary = lexicon.find(folded), mixture.lead.language.is_in_dictionary
    if (word and mixture.model_with(word)) or is_term(folded) or len(folded) < _SHORTEST:
        return True
    # The dictionary has few borrowed words, and their accents are no slips.
    return bool(is_in_dictionary and (not folded.isascii() or is_in_dictionary(folded)))


def is_vouched_for(word: int, typed: str, mixture: Mixture) -> bool:
    """Stricter. A model's rare word may be a mistake that its text had, or a name that was not meant."""
    if not mixture.model_with(word):
        return False
    if not (typed.islower() and is_rare(word, mixture)):
        return True
    is_in_dictionary = mixture.lead.language.is_in_dictionary
    return not is_in_dictionary or (mixture.lower_share(word) > _ALSO_LOWER and is_in_dictionary(typed))


def is_misspelled_across(head: str, tail: str, mixture: Mixture, lexicon: Lexicon) -> bool:
    """Whether two parts are one mistake, as "reci" and "eve" are, and not a word's start and another word."""
    key = search_key(head)
    if (
        not key
        or mixture.lead.unigram_probabilities.take(lexicon.starting_with(key), mode="clip").sum()
        > _UNLIKELY_START
    ):
        return False
    explanation = explain(fold(head + tail), mixture, lexicon)
    return explanation.suspicion > CLEARLY and not explanation.meant.startswith(key)


def explain(folded: str, mixture: Mixture, lexicon: Lexicon) -> Explanation:
    """Asks the largest model of the text's language, and keeps its answer."""
    model = max(mixture.models, key=lambda some: (some.language == mixture.lead.language, some.size))
    known = _explanations.setdefault(model, {})
    if folded not in known:
        known[folded] = _find_explanation(folded, model, lexicon)
    return known[folded]


def _find_explanation(folded: str, model: LinkedModel, lexicon: Lexicon) -> Explanation:
    key, chances = (
        search_key(folded),
        model.unigram_probabilities * (model.unigram_probabilities > _TOO_RARE_TO_BE_MEANT),
    )
    found = search(key, lexicon, chances, may_go_on=False)
    if not (found and found[0][1]):
        return Explanation()
    word, likelihood = found[0]
    meant, chance = search_key(lexicon.folded(word)), chances.item(word)
    as_mistake = log10(likelihood * chance)
    is_by_ear = chance > _RARE / 2 and sounds_like(key, meant)
    suspicion = as_mistake + LETTER_WEIGHT * len(key) + _SAME_SOUND * is_by_ear
    lacks_accents = meant == key and chance > _RARE
    if not (model.language.is_in_dictionary or lacks_accents):
        # Without a dictionary, most words that a model lacks are right, as their stems and endings show.
        as_new_word = letter_model(model).log_probability(folded) / log(10)
        suspicion = min(suspicion, as_mistake - as_new_word - _NEW_WORD_MARGIN)
    is_name = model.model.vocabulary.lower_shares.item(model.places.item(word)) < 0.5
    return Explanation(suspicion, meant, is_name, is_by_ear or sorted(key) == sorted(meant))
