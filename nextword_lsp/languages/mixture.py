"""The mixture of models that predicts one word, with the weight of each.

The shipped models are weighted by the probability of their languages. The writer's own models, which may
cover one subject within a language, take their share by linear interpolation on the recent words.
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

# These serve only to weigh the writer's own models.
_RECENT_TOKENS = 100
# The weight of a word, by its age. The last few count most, and the rest steady the result.
_AGES = np.arange(_RECENT_TOKENS)
_RECENCY = 0.75**_AGES + 0.02 * 0.98**_AGES
_ACROSS_A_SENTENCE_END = 0.4
_PSEUDOCOUNT = 0.1  # words for each model, so that one that has been wrong so far keeps a little weight
_UNKNOWN_WORD = 1e-8
_ROUNDS = 3
# A model of little text knows its subject's words well, and how they go together badly.
_WORDS_FOR_HALF_WEIGHT = 400_000
_LEAST_TRUST = 0.02  # so that even a few pages count where they fit


class Mixture(NamedTuple):
    models: Sequence[LinkedModel]  # the one with the most weight first
    weights: Sequence[float]  # their weights, which add up to 1
    is_unknown_language: bool = False  # the last words are in a language that has no model
    estimator: LanguageEstimator | None = None

    def may_correct(self, word: int, cursor: Cursor) -> bool:
        """Whether these models can judge the spelling of one of the writer's words.

        They cannot in a language that has no model, nor if the writer has only used the word in passages of
        another language than the leading model's.
        """
        if self.is_unknown_language:
            return False
        return not (self.estimator and self.estimator.is_used_abroad(word, cursor, self.lead))

    @property
    def lead(self) -> LinkedModel:
        return self.models[0]

    def model_with(self, word: int) -> tuple[LinkedModel, int] | None:
        """The first model that has a word, and the word's place in it."""
        for model in self.models:
            if (place := model.place(word)) is not None:
                return model, place
        return None

    def lower_share(self, word: int) -> float:
        """How often a word is in lower case, away from sentence starts. Zero if no model has it."""
        found = self.model_with(word)
        return float(found[0].model.vocabulary.lower_shares.item(found[1])) if found else 0

    def probability(self, before: Sequence[int], word: int) -> float:
        """Of a word after others. Zero if no model has it."""
        pairs = zip(self.models, self.weights, strict=True)
        return sum(
            weight * model.look_up(before, word).probability
            for model, weight in pairs
            if model.place(word) is not None
        )


def weigh(
    shipped: Mapping[LinkedModel, float], own: Sequence[LinkedModel], cursor: Cursor
) -> tuple[list[LinkedModel], list[float]]:
    """Returns all the models and their weights, heaviest first, given the shipped ones' probabilities."""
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
    """Fits a mixture of the models' unigrams to the recent words, by expectation-maximization."""
    if len(models) == 1:
        return [1]
    words, recency = _recent_words(tokens, lexicon)
    chances = np.stack([_chances(model, words) for model in models])
    weights = np.ones(len(models))
    for _ in range(_ROUNDS):
        weights = weights * (chances @ (recency / (weights @ chances))) + _PSEUDOCOUNT
    weights *= [max(model.size / (model.size + _WORDS_FOR_HALF_WEIGHT), _LEAST_TRUST) for model in models]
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
    recency = _RECENCY[: len(words)].copy()
    recency[in_sentence:] *= _ACROSS_A_SENTENCE_END
    return words, recency


def _chances(model: LinkedModel, words: Sequence[int]) -> Floats:
    places = model.places.take(np.array(words, np.intp), mode="clip")
    return np.where(places == UNKNOWN_ID, _UNKNOWN_WORD, model.model.unigrams.probabilities.take(places))
