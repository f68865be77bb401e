"""Describes candidates as numbers, for the ranker and for its training alike."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.shapes import LENGTH
from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.evidence import SOURCES, Testimony
from nextword_lsp.ranking.mix import Candidates, Mix

_SCALE = np.float32(1e8)  # brings probabilities to the size of counts
_MODEL_ROWS = 4
_TRAITS = 5


class Description(NamedTuple):
    features: Floats  # a row for each feature, a column for each candidate. The ranker adds to row 0
    support: Floats  # a row for each of SOURCES: what it gave the candidate in the mix


class Describer:
    def __init__(self, model: Model, lexicon: Lexicon, mix: Mix, testimonies: Sequence[Testimony]) -> None:
        self._model, self._lexicon, self._mix = model, lexicon, mix
        self._facts = [fact for testimony in testimonies for fact in testimony.facts]
        self._by_word: list[tuple[int | slice, Tally]] = []
        self._by_shape: list[tuple[int, Floats | Ints, int]] = []
        sources = [SOURCES.index(source) for source, columns, _ in testimonies for _ in columns]
        first_rows, row = [], _MODEL_ROWS
        for words, values, _, _, shape, _ in (column for _, columns, _ in testimonies for column in columns):
            first_rows.append(row)
            row += 1 if values.ndim == 1 else values.shape[1]
            if words is None:
                self._by_shape.append((first_rows[-1], values, shape))
            elif len(words):
                rows = first_rows[-1] if values.ndim == 1 else slice(first_rows[-1], row)
                self._by_word.append((rows, Tally(words, values)))
        self._shares = np.zeros((len(SOURCES), row), np.float32)
        self._shares[[0, *sources], [1, *first_rows]] = [1 / float(_SCALE), *mix.shares]

    def describe(self, candidates: Candidates, typed: str, expects_capital: bool) -> Description:
        words, model = candidates.words, self._model
        shapes = self._lexicon.shapes.take(words, axis=1)
        amounts = self._amounts(candidates, shapes)
        is_raised = typed != typed.lower()
        facts = [
            *self._facts,
            not typed,
            min(len(typed), 6),
            is_raised and not expects_capital,
            bool(typed) and not is_raised,
            len(typed) > 1 and typed.isupper(),
            expects_capital,
            log(len(words)),
            log(candidates.total / self._mix.total),
        ]
        features = np.empty((_TRAITS + 2 * len(amounts) + len(facts), len(words)), np.float32)
        lengths = shapes[LENGTH].astype(np.float32)
        np.log(candidates.scores / candidates.total, out=features[0])
        np.log(lengths, out=features[1])
        np.minimum(lengths - len(typed), 8, out=features[2])
        features[3] = features[2] == 0
        features[4] = model.vocabulary.lower_shares.take(words, mode="clip") * (amounts[1] > 0)
        middle = _TRAITS + len(amounts)
        np.log1p(amounts, out=features[_TRAITS:middle])
        np.divide(amounts, amounts.sum(1, keepdims=True) + 0.5, out=features[middle : -len(facts)])
        features[-len(facts) :] = np.array(facts, np.float32)[:, None]
        return Description(features, self._shares @ amounts)

    def _amounts(self, candidates: Candidates, shapes: Ints) -> Floats:
        words, unigrams = candidates.words, self._model.unigrams
        amounts = np.zeros((self._shares.shape[1], len(words)), np.float32)
        amounts[0] = candidates.scores / self._mix.total
        amounts[1] = self._mix.model_scores.take(words, mode="clip") * (words < len(unigrams.words))
        amounts[2] = unigrams.probabilities.take(words, mode="clip")
        amounts[3] = unigrams.counts.take(words, mode="clip")
        amounts[:3] *= _SCALE
        amounts[2:_MODEL_ROWS] *= amounts[1] > 0
        for rows, listed in self._by_word:
            amounts[rows] = listed.of(words)
        for row, values, shape in self._by_shape:
            amounts[row] = values.take(shapes[shape])
        return amounts
