"""A rough score for every word, from all sources at once. It picks the candidates for the ranker."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.evidence import Column, Testimony, unigram_weight

CANDIDATES = 24


class Candidates(NamedTuple):
    words: Ints
    scores: Floats
    total: float  # of all the words that fit what was typed


class Mix:
    def __init__(
        self,
        lexicon: Lexicon,
        model_scores: Floats,
        indexes: tuple[TextIndex, ...],
        testimonies: Sequence[Testimony],
        blocked: Ints,
    ) -> None:
        self._lexicon, self.model_scores = lexicon, model_scores
        known, first_word = len(model_scores), lexicon.vocabulary.first_word
        model_scores[lexicon.hidden[first_word:]] = 0
        unigrams = _writers_unigrams(indexes, known)
        self._scores = scores = np.empty(len(lexicon), np.float32)
        np.add(model_scores, unigrams[:known], out=scores[:known])
        scores[known : len(unigrams)], scores[len(unigrams) :] = unigrams[known:], 0
        self.shares = self._add([column for testimony in testimonies for column in testimony.columns])
        self._stops = float(scores[:first_word].sum())
        scores[:first_word] = scores[blocked] = scores[lexicon.new_symbols(len(scores))] = 0
        self.total = float(scores[:known].sum()) + float(scores[known:].sum(dtype=np.float64))

    @property
    def word_share(self) -> float:
        """The chance that a word comes next at all, and not punctuation, a number or the block's end."""
        return self.total / (self.total + self._stops)

    def candidates(self, key: str, limit: int = CANDIDATES) -> Candidates:
        """The best words that start with a search key, in an order that depends on the text alone."""
        if not key:
            words = (self._scores > self.total / 2000).nonzero()[0]
            return self._best(words if len(words) > limit else self._scores.nonzero()[0], limit, self.total)
        known, new = self._lexicon.starting_with(key)
        words = np.arange(known.start, known.stop)
        if new:
            new_words = np.array(new)
            words = np.concatenate([words, new_words[new_words < len(self._scores)]])
        return self._best(words, limit)

    def candidates_among(self, keys: Sequence[str], limit: int) -> Candidates:
        found = {word for key in keys for word in self.candidates(key, limit).words.tolist()}
        return self._best(np.array(sorted(found), np.intp), limit)

    def draw(self, chance: "np.random.Generator") -> int:
        weights = self._scores.astype(np.float64)
        return int(chance.choice(len(weights), p=weights / weights.sum()))

    def _add(self, columns: Sequence[Column]) -> list[float]:
        """Returns what one unit of each column is worth in the mix."""
        shares, weight = [], 1.0
        for column in columns:
            shares.append(column.weight)
            if column.trust:
                # Taking a share of all that came before is the same as growing the total.
                added = weight * column.trust / (1 - column.trust)
                shares[-1], weight = added / column.total, weight + added
                values = column.values if column.values.ndim == 1 else column.values[:, 0]
                self._scores[column.words] += values * np.float32(shares[-1])
        return shares

    def _best(self, words: Ints, limit: int, total: float = 0) -> Candidates:
        scores = self._scores[words]
        total = total or float(scores.sum(dtype=np.float64))
        least = np.partition(scores, -limit)[-limit] if len(scores) > limit else 0
        words = words[scores >= least if least else scores > 0]
        if len(words) > limit or (len(words) > 1 and words[-2] >= len(self.model_scores)):
            # New words are numbered as they are met, so their numbers must not settle ties.
            numbers = words.tolist()
            ranked = sorted(
                zip((-self._scores[words]).tolist(), map(self._lexicon.folded, numbers), numbers, strict=True)
            )
            words = np.array([word for _, _, word in ranked[:limit]])
        return Candidates(words, self._scores[words], total)


@lru_cache(maxsize=1)
def _writers_unigrams(indexes: tuple[TextIndex, ...], known: int) -> Floats:
    ends = [int(index.unigrams.words[-1]) + 1 for index in indexes if index.size]
    unigrams = np.zeros(max([known, *ends]), np.float32)
    for index in indexes:
        if index.size:
            unigrams[index.unigrams.words] += index.unigrams.values[:, 0] * np.float32(unigram_weight(index))
    return unigrams
