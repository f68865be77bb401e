"""Defines the mixture of n-gram models that predicts one word, and computes its weights.

The shipped models are weighted by the probabilities of their languages. The writer's own models may cover one
subject within a language, so their weights are fitted to the recent words instead, by expectation
maximization (EM). `models.py` makes the mixtures, and ranking and spelling read them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.estimate import LanguageEstimator
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.model.format import Floats
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID
from nextword_lsp.text.tokens import SENTENCE_ENDS

# All these constants serve only to weigh the writer's own models.
_RECENT_TOKENS = 100
# A word's weight in the fit decays with its age in words. A fast decay follows a change of subject, and a
# slow one steadies the result.
_AGES = np.arange(_RECENT_TOKENS)
_RECENCY_WEIGHTS = 0.75**_AGES + 0.02 * 0.98**_AGES
_EARLIER_SENTENCE_FACTOR = 0.4  # Multiplies the weights of the words before the current sentence.
# Each model is credited with this many words, so that one that has been wrong so far keeps a little weight.
_PSEUDOCOUNT = 0.1
_UNKNOWN_WORD_PROBABILITY = 1e-8
_EM_ITERATIONS = 3
# A model of little text has good unigrams for its subject but poor longer n-grams, so the fit overrates it.
# Its weight is discounted by its size, down to a floor at which even a few pages count where they fit.
_WORDS_FOR_HALF_WEIGHT = 400_000
_LEAST_SIZE_FACTOR = 0.02


class Mixture(NamedTuple):
    """The models that predict the word at a cursor, with their weights in a linear interpolation."""

    models: Sequence[LinkedModel]  # Sorted by weight, largest first.
    weights: Sequence[float]  # They add up to 1.
    is_unknown_language: bool = False  # Whether the last words are in a language that has no model.
    estimator: LanguageEstimator | None = None

    def may_correct(self, word: int, cursor: Cursor) -> bool:
        """Returns whether these models can judge the spelling of one of the writer's words.

        They cannot in a language that has no model, nor if the writer has only used the word in passages of
        another language than the leading model's.
        """
        if self.is_unknown_language:
            return False
        return not (self.estimator and self.estimator.is_used_in_other_language(word, cursor, self.lead))

    @property
    def lead(self) -> LinkedModel:
        """The leading model, which has the largest weight."""
        return self.models[0]

    def model_with(self, word: int) -> tuple[LinkedModel, int] | None:
        """Returns the first model that has a word, and the word's place in it."""
        for model in self.models:
            if (place := model.place(word)) is not None:
                return model, place
        return None

    def lower_share(self, word: int) -> float:
        """Returns the share of a word's mid-sentence uses that are in lower case, or 0 if no model has it."""
        found = self.model_with(word)
        return float(found[0].model.vocabulary.lower_shares.item(found[1])) if found else 0

    def probability(self, before: Sequence[int], word: int) -> float:
        """Returns the probability of a word after the words `before`, or 0 if no model has it."""
        pairs = zip(self.models, self.weights, strict=True)
        return sum(
            weight * model.look_up(before, word).probability
            for model, weight in pairs
            if model.place(word) is not None
        )


def weigh(
    shipped: Mapping[LinkedModel, float], own: Sequence[LinkedModel], cursor: Cursor
) -> tuple[list[LinkedModel], list[float]]:
    """Returns all the models and their weights, largest first.

    `shipped` has the probability of each shipped model's language. In the fit against the writer's own
    models, the likeliest shipped model stands for all of them.
    """
    total = sum(shipped.values())
    weights = {model: probability / total for model, probability in shipped.items()}
    if own:
        likeliest = sorted(shipped, key=shipped.__getitem__)[-1:]
        shares = _interpolation_weights([*likeliest, *own], cursor.tokens, cursor.lexicon)
        weights = {model: weight * shares[0] for model, weight in weights.items()}
        weights.update(zip(own, shares[len(likeliest) :], strict=True))
    models = sorted(weights, key=weights.__getitem__, reverse=True)
    return models, [weights[model] for model in models]


def _interpolation_weights(models: Sequence[LinkedModel], tokens: Tokens, lexicon: Lexicon) -> list[float]:
    """Fits a mixture of the models' unigram distributions to the recent words, by EM."""
    if len(models) == 1:
        return [1]
    words, recency = _recent_words(tokens, lexicon)
    likelihoods = np.stack([_unigram_probabilities(model, words) for model in models])
    weights = np.ones(len(models))
    for _ in range(_EM_ITERATIONS):
        weights = weights * (likelihoods @ (recency / (weights @ likelihoods))) + _PSEUDOCOUNT
    sizes = np.array([model.size for model in models])
    weights *= np.maximum(sizes / (sizes + _WORDS_FOR_HALF_WEIGHT), _LEAST_SIZE_FACTOR)
    shares: list[float] = (weights / weights.sum()).tolist()
    return shares


def _recent_words(tokens: Tokens, lexicon: Lexicon) -> tuple[list[int], Floats]:
    """Returns the last words, newest first, and the weight of each."""
    words, in_sentence = list[int](), _RECENT_TOKENS
    for word in tokens[-_RECENT_TOKENS:].words()[::-1].tolist():
        if word not in lexicon.symbols:
            words.append(word)
        elif word == BOUNDARY_ID or lexicon.folded(word) in SENTENCE_ENDS:
            in_sentence = min(in_sentence, len(words))
    recency = _RECENCY_WEIGHTS[: len(words)].copy()
    recency[in_sentence:] *= _EARLIER_SENTENCE_FACTOR
    return words, recency


def _unigram_probabilities(model: LinkedModel, words: Sequence[int]) -> Floats:
    places = model.places.take(np.array(words, np.intp), mode="clip")
    probabilities = model.model.unigrams.probabilities.take(places)
    return np.where(places == UNKNOWN_ID, _UNKNOWN_WORD_PROBABILITY, probabilities)
