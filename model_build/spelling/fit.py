"""Fits the error model of the noisy channel: its rewrite rules, and the weights of its features.

The weights are fitted by cross-validation, on mistakes that the rules were not counted on. Otherwise they
would trust the rules too much.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from model_build.spelling.mistakes import Mistake, synthesize_phonetic, synthesize_typos
from model_build.spelling.rules import count_rewrites
from nextword_lsp.model.format import Floats
from nextword_lsp.spelling.channel import Channel, describe
from nextword_lsp.spelling.neighbours import Neighbours
from nextword_lsp.spelling.rewrites import Rewrites

_FOLDS = 3
# When rules are counted, a real mistake counts as this many listed ones.
_REAL_WEIGHT = 12
# The number of synthetic mistakes for each real one, when counting rules and when fitting weights.
_TYPOS_FOR_RULES, _TYPOS_FOR_WEIGHTS = 4, 0.05
_PHONETIC_FOR_RULES, _PHONETIC_FOR_WEIGHTS = 25, 0.25
# This flattens the word frequencies, as rare words have more than their share of misspellings.
_SAMPLING_EXPONENT = 0.7
_L2_PENALTY = 10.0
_MAX_ITERATIONS, _MAX_STEP, _TOLERANCE = 100, 0.1, 1e-4


class Fitter:
    """Fits a `Channel` for one vocabulary, given as its words' search keys and unigram probabilities."""

    def __init__(self, keys: Sequence[str], priors: Floats, pronunciations: dict[str, list[str]]) -> None:
        self._neighbours, self._priors, self._pronunciations = Neighbours(keys), priors, pronunciations
        self._sampling_weights = {
            key: share
            for key, share in zip(keys, (priors**_SAMPLING_EXPONENT).tolist(), strict=True)
            if key in pronunciations and len(key) > 2 and key.replace("'", "").isalpha()
        }
        self._rng = Random(0)

    def fit(self, real: Sequence[Mistake], listed: Sequence[Mistake]) -> Channel:
        """`real` mistakes come from people's writing, and `listed` ones from a list of known misspellings."""
        typos, phonetic = self._synthesize(len(real) * _TYPOS_FOR_RULES, len(real) * _PHONETIC_FOR_RULES)

        def count_without(held_out: set[Mistake]) -> Rewrites:
            known = [*real] * _REAL_WEIGHT + [*listed, *typos]
            return count_rewrites([[mistake for mistake in known if mistake not in held_out], phonetic])

        examples = []
        for fold in range(_FOLDS):
            held_out = real[fold::_FOLDS]
            rewrites = count_without(set(held_out))
            fold_typos, fold_phonetic = self._synthesize(
                len(held_out) * _TYPOS_FOR_WEIGHTS, len(held_out) * _PHONETIC_FOR_WEIGHTS
            )
            examples += [
                self._features(mistake, rewrites) for mistake in (*held_out, *fold_typos, *fold_phonetic)
            ]
        weights = fit_softmax([example for example in examples if len(example)], _L2_PENALTY)
        # The weights are scaled so that the log prior has weight 1. The rest is then a log likelihood.
        return Channel(count_without(set()), weights[1:] / weights[0])

    def _synthesize(self, typo_count: float, phonetic_count: float) -> tuple[list[Mistake], list[Mistake]]:
        """Returns about this many synthetic typos and phonetic spellings, of randomly drawn words."""
        typo_words, phonetic_words = (
            self._rng.choices(
                list(self._sampling_weights), list(self._sampling_weights.values()), k=round(count)
            )
            for count in (typo_count, phonetic_count)
        )
        return list(synthesize_typos(typo_words, self._rng)), list(
            synthesize_phonetic(phonetic_words, self._pronunciations, self._rng)
        )

    def _features(self, mistake: Mistake, rewrites: Rewrites) -> Floats:
        """Returns a row of features for each candidate, with the intended word first.

        It is empty if the intended word is not among the candidates, or if the typed text is itself a word.
        """
        words = self._neighbours.find(mistake.typed, self._priors, may_go_on=False).tolist()
        words.sort(key=lambda word: self._neighbours.keys[word] != mistake.meant)
        texts = [self._neighbours.keys[word] for word in words]
        if mistake.meant not in texts or mistake.typed in texts:
            return np.empty(0)
        features = describe(mistake.typed, texts, rewrites.align(mistake.typed, texts)[0])
        return np.column_stack([np.log(self._priors[words]), features])


def fit_softmax(examples: Sequence[Floats], penalty: float) -> Floats:
    """Fits a conditional logit model by Newton's method, with an L2 penalty.

    Each example has a row of features for each choice, and its first row is the right choice.
    """
    size = examples[0].shape[1]
    weights: Floats = np.zeros(size)
    for _ in range(_MAX_ITERATIONS):
        gradient, hessian = -penalty * weights, penalty * np.eye(size)
        for rows in examples:
            scores = rows @ weights
            probabilities = np.exp(scores - np.logaddexp.reduce(scores))
            centred = rows - probabilities @ rows
            gradient += centred[0]
            hessian += centred.T * probabilities @ centred
        step = np.linalg.solve(hessian, gradient)
        weights += step / max(1, np.abs(step).max() / _MAX_STEP)
        if np.abs(step).max() < _TOLERANCE:
            break
    return weights
