"""Fits the channel: counts its rules on some mistakes, and weighs its features on others."""

from collections.abc import Sequence
from random import Random

import numpy as np

from model_build.spelling.mistakes import Mistake, by_ear, slips
from model_build.spelling.rules import count_rewrites
from nextword_lsp.model.format import Floats
from nextword_lsp.spelling.channel import Channel, describe
from nextword_lsp.spelling.neighbours import Neighbours
from nextword_lsp.spelling.rewrites import Rewrites

_FOLDS = 3
_REAL_WEIGHT = 12  # a mistake from an essay counts as this many from a list
# Made-up mistakes for each real one: for the rules, and for the weights.
_SLIPS, _SLIPS_WEIGHED = 4, 0.05
_BY_EAR, _BY_EAR_WEIGHED = 25, 0.25
_FLATNESS = 0.7  # rare words are misspelled more often than they are used
_PENALTY = 10.0
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 100, 0.1, 1e-4


class Fitter:
    def __init__(self, keys: Sequence[str], chances: Floats, pronunciations: dict[str, list[str]]) -> None:
        self._neighbours, self._chances, self._pronunciations = Neighbours(keys), chances, pronunciations
        self._spoken = {
            key: share
            for key, share in zip(keys, (chances**_FLATNESS).tolist(), strict=True)
            if key in pronunciations and len(key) > 2 and key.replace("'", "").isalpha()
        }
        self._chance = Random(0)

    def fit(self, real: Sequence[Mistake], listed: Sequence[Mistake]) -> Channel:
        made_slips, made_by_ear = self._make_up(len(real) * _SLIPS, len(real) * _BY_EAR)

        def count_without(held_out: set[Mistake]) -> Rewrites:
            known = [*real] * _REAL_WEIGHT + [*listed, *made_slips]
            return count_rewrites([[mistake for mistake in known if mistake not in held_out], made_by_ear])

        examples = []
        for fold in range(_FOLDS):
            held_out = real[fold::_FOLDS]
            rewrites = count_without(set(held_out))
            more, most = self._make_up(len(held_out) * _SLIPS_WEIGHED, len(held_out) * _BY_EAR_WEIGHED)
            examples += [self._describe(mistake, rewrites) for mistake in (*held_out, *more, *most)]
        weights = fit_softmax([example for example in examples if len(example)], _PENALTY)
        # A word's chance gets the weight 1, so that a likelihood can be multiplied by it.
        return Channel(count_without(set()), weights[1:] / weights[0])

    def _make_up(self, slip_count: float, ear_count: float) -> tuple[list[Mistake], list[Mistake]]:
        slipped, heard = (
            self._chance.choices(list(self._spoken), list(self._spoken.values()), k=round(count))
            for count in (slip_count, ear_count)
        )
        return list(slips(slipped, self._chance)), list(by_ear(heard, self._pronunciations, self._chance))

    def _describe(self, mistake: Mistake, rewrites: Rewrites) -> Floats:
        """A row for the meant word and one for each rival. Empty if it is not found, or the typed one is."""
        words = self._neighbours.find(mistake.typed, self._chances, may_go_on=False).tolist()
        words.sort(key=lambda word: self._neighbours.keys[word] != mistake.meant)
        texts = [self._neighbours.keys[word] for word in words]
        if mistake.meant not in texts or mistake.typed in texts:
            return np.empty(0)
        features = describe(mistake.typed, texts, rewrites.align(mistake.typed, texts)[0])
        return np.column_stack([np.log(self._chances[words]), features])


def fit_softmax(examples: Sequence[Floats], penalty: float) -> Floats:
    """Newton's method, with an L2 penalty, for the softmax that gives most to each example's first row."""
    size = examples[0].shape[1]
    weights: Floats = np.zeros(size)
    for _ in range(_MOST_STEPS):
        slope, curvature = -penalty * weights, penalty * np.eye(size)
        for rows in examples:
            scores = rows @ weights
            shares = np.exp(scores - np.logaddexp.reduce(scores))
            centred = rows - shares @ rows
            slope += centred[0]
            curvature += centred.T * shares @ centred
        step = np.linalg.solve(curvature, slope)
        weights += step / max(1, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < _CONVERGED:
            break
    return weights
