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

# Thresholds of suspicion, above which a word is taken for a mistake. These and the next three constants are
# in powers of ten.
PERHAPS, LIKELY, CLEARLY = -5.0, -3.9, -1.0
LETTER_WEIGHT = 0.5  # added for each letter, because long words are seldom alike by chance
_SAME_SOUND = 2.0  # added if the two words sound alike
# Tuned on the words of the Finnish, German, Polish and Portuguese corpora that their models lack, so that
# about one in thirty of them is PERHAPS a mistake.
_NEW_WORD_MARGIN = 8.0
_SHORTEST = 3  # letters. A shorter string resembles too many words to be judged.
# These three are unigram probabilities. The last is summed over the words that share a prefix.
_RARE = 1e-5
_TOO_RARE_TO_BE_MEANT = 5e-7
_UNLIKELY_START = 3e-4
_ALSO_LOWER = 0.1  # a word with a greater share of lower-case uses is not only a name


class Explanation(NamedTuple):
    """The common word that an unknown word is most likely a mistake for."""

    suspicion: float = -inf  # how strongly the letters suggest that mistake, in powers of ten
    meant: str = ""  # its search key
    is_name: bool = False  # whether it is mostly written with a capital
    is_typical: bool = False  # whether the two sound alike or have the same letters, as terms seldom do


_explanations = WeakKeyDictionary[LinkedModel, dict[str, Explanation]]()


def is_rare(word: int, mixture: Mixture) -> bool:
    """Returns whether the word is rare in every model, as a mistake would be."""
    return all(model.unigram_probabilities.take(word, mode="clip") < _RARE for model in mixture.models)


def is_real(folded: str, mixture: Mixture, lexicon: Lexicon) -> bool:
    """Returns whether a model or the dictionary has the word, or its shape rules out a misspelling."""
    folded = folded.removesuffix("'")  # a closing quotation mark, or the apostrophe of "parents'"
    word, is_in_dictionary = lexicon.find(folded), mixture.lead.language.is_in_dictionary
    if (word and mixture.model_with(word)) or is_term(folded) or len(folded) < _SHORTEST:
        return True
    # The dictionary has few borrowed words, and nobody types an accent by accident.
    return bool(is_in_dictionary and (not folded.isascii() or is_in_dictionary(folded)))


def is_vouched_for(word: int, typed: str, mixture: Mixture) -> bool:
    """Returns whether a model has the word and it can be trusted. This is stricter than `is_real`.

    A model's rare word may be a misspelling from its corpus, or a name that the writer did not mean, so the
    dictionary has to confirm it.
    """
    if not mixture.model_with(word):
        return False
    if not (typed.islower() and is_rare(word, mixture)):
        return True
    is_in_dictionary = mixture.lead.language.is_in_dictionary
    return not is_in_dictionary or (mixture.lower_share(word) > _ALSO_LOWER and is_in_dictionary(typed))


def is_misspelled_across(head: str, tail: str, mixture: Mixture, lexicon: Lexicon) -> bool:
    """Returns whether the letters on both sides of the cursor form one misspelled word.

    "reci" and "eve" do. The alternative is that a new word is being typed in front of another.
    """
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
    """Returns the best explanation of an unknown word, by the largest model of the text's language.

    It does not depend on the context, so it is cached.
    """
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
