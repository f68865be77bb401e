"""The models that are open to a text. Each has a say by how well it has predicted the last words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import Tokens
from nextword_lsp.model.format import Floats
from nextword_lsp.model.vocabulary import BOUNDARY_ID, UNKNOWN_ID
from nextword_lsp.text.tokens import SENTENCE_ENDS

_TOKENS_ASKED = 100
# What a word counts for, by its age. The last few decide the language, and the rest steady the weights.
_AGES = np.arange(_TOKENS_ASKED)
_HEED = 0.75**_AGES + 0.02 * 0.98**_AGES
_ACROSS_A_SENTENCE_END = 0.4
_HEAD_START = 0.1  # in words, for each model: one that has been wrong so far is still heard faintly
_UNKNOWN_WORD = 1e-8
_ROUNDS = 3
# A model of few words knows its subject's words well, and how they go together badly.
_WORDS_FOR_HALF_A_SAY = 400_000
_LEAST_TRUST = 0.02  # so that even a few pages are heard where they fit


class Blend(NamedTuple):
    models: Sequence[LinkedModel]  # the one with most say first
    says: Sequence[float]
    is_unknown_language: bool = False  # the last words are in a language that has no model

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
        pairs = zip(self.models, self.says, strict=True)
        return sum(
            say * model.look_up(before, word).probability
            for model, say in pairs
            if model.place(word) is not None
        )


def blend_for(models: Sequence[LinkedModel], tokens: Tokens, lexicon: Lexicon) -> Blend:
    if len(models) == 1:
        return Blend(models, [1])
    words, heed = _heeded_words(tokens, lexicon)
    chances = np.stack([_chances(model, words) for model in models])
    says = np.ones(len(models))
    for _ in range(_ROUNDS):  # of expectation and maximization
        says = says * (chances @ (heed / (says @ chances))) + _HEAD_START
    says *= [max(model.size / (model.size + _WORDS_FOR_HALF_A_SAY), _LEAST_TRUST) for model in models]
    order = (-says).argsort(kind="stable").tolist()
    return Blend([models[at] for at in order], (says[order] / says.sum()).tolist())


def _heeded_words(tokens: Tokens, lexicon: Lexicon) -> tuple[list[int], Floats]:
    """Newest first."""
    words, in_sentence = list[int](), _TOKENS_ASKED
    for word in tokens[-_TOKENS_ASKED:].words()[::-1].tolist():
        if word not in lexicon.symbols:
            words.append(word)
        elif word == BOUNDARY_ID or lexicon.folded(word) in SENTENCE_ENDS:
            in_sentence = min(in_sentence, len(words))
    heed = _HEED[: len(words)].copy()
    heed[in_sentence:] *= _ACROSS_A_SENTENCE_END
    return words, heed


def _chances(model: LinkedModel, words: Sequence[int]) -> Floats:
    places = model.places.take(np.array(words, np.intp), mode="clip")
    return np.where(places == UNKNOWN_ID, _UNKNOWN_WORD, model.model.unigrams.probabilities.take(places))
