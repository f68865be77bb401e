"""Describes candidates as numbers, for the ranker and for its training alike."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.evidence import SOURCES, Column, Testimony
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.writer.lexicon import Lexicon
from nextword_lsp.writer.shapes import LENGTH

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
        self._columns: list[tuple[int | slice, Column]] = []
        self._rows = _MODEL_ROWS
        shares = [(0, 1, 1 / float(_SCALE))]
        for source, columns, _ in testimonies:
            for column in columns:
                row = self._rows
                self._rows += 1 if column.values.ndim == 1 else column.values.shape[1]
                if len(column.values):
                    self._columns.append((row if column.values.ndim == 1 else slice(row, self._rows), column))
                    shares.append((SOURCES.index(source), row, mix.scale_of(column)))
        self._shares = np.zeros((len(SOURCES), self._rows), np.float32)
        for source_number, row, share in shares:
            self._shares[source_number, row] = share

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
        amounts = np.zeros((self._rows, len(words)), np.float32)
        amounts[0] = candidates.scores / self._mix.total
        amounts[1] = self._mix.model_scores.take(words, mode="clip") * (words < len(unigrams.words))
        amounts[2] = unigrams.probabilities.take(words, mode="clip")
        amounts[3] = unigrams.counts.take(words, mode="clip")
        amounts[:3] *= _SCALE
        amounts[2:_MODEL_ROWS] *= amounts[1] > 0
        for rows, (listed, values, _, _, shape) in self._columns:
            if listed is None:
                amounts[rows] = values.take(words if shape is None else shapes[shape], mode="clip")
            else:
                at = listed.searchsorted(words)
                amounts[rows] = values.take(at, axis=0, mode="clip").T * (
                    listed.take(at, mode="clip") == words
                )
        return amounts
