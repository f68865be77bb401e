"""A rough score for every token, from all sources at once. It picks the candidates for the ranker."""

from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints

CANDIDATES = 24
_FAINT = 1 / 2000  # the share of the mix below which a word is seldom among the first candidates


class Candidates(NamedTuple):
    words: Ints  # the best first
    scores: Floats
    total: float  # of all the tokens that fit what was typed


class Mix:
    """Sources add to it, and then it is closed and asked."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.scores: Floats = np.zeros(len(lexicon) + 1, np.float32)  # the last place stays empty
        self._weight = 1.0
        self.total = self.words_total = 0.0

    def add(self, values: Floats, worth: float = 1) -> float:
        """Adds a value for each word. Returns `worth`."""
        self.scores[: len(values)] += values if worth == 1 else values * np.float32(worth)
        return worth

    def give_share(self, counts: Tally | Floats, total: float, share: float) -> float:
        """Adds counts so that they take this share of the mix. Returns what one of them is worth."""
        if not share:
            return 0
        # Taking a share of all that came before is the same as growing the total.
        added = self._weight * share / (1 - share)
        self._weight += added
        if not isinstance(counts, Tally):
            return self.add(counts, added / total)
        self.scores[counts.words] += counts.values * np.float32(added / total)
        return added / total

    def close(self, marks: Ints) -> None:
        """From now on, only words and `marks` have a score."""
        scores, symbols = self.scores, np.fromiter(self._lexicon.symbols, np.intp)
        self.total = float(scores.sum())
        self.words_total = self.total - float(scores.take(symbols, mode="clip").sum())
        mark_scores = scores[marks]
        scores.put(symbols, 0, mode="clip")
        scores[marks] = mark_scores

    def candidates(self, key: str, limit: int = CANDIDATES) -> Candidates:
        """The best words that start with a search key. With an empty key, marks are among them."""
        if key:
            return self.best_of(self._lexicon.starting_with(key), limit)
        words = (self.scores > self.total * _FAINT).nonzero()[0]
        if len(words) <= limit:
            words = self.scores.nonzero()[0]
        return self.best_of(words, limit)._replace(total=self.total)

    def best_of(self, words: Ints, limit: int = CANDIDATES) -> Candidates:
        scores = self.scores.take(words, mode="clip")
        total, least = float(np.add.reduce(scores)), 0
        if len(scores) > limit:
            ordered = scores.copy()
            ordered.partition(-limit)
            least = ordered[-limit]
        places = (scores >= least if least else scores).nonzero()[0]
        # Words are numbered as they are met, so ties go by the alphabet, which depends on the text alone.
        numbers, negated = words.take(places).tolist(), (-scores.take(places)).tolist()
        ranked = sorted(zip(negated, map(self._lexicon.folded, numbers), numbers, strict=True))
        best = np.array([word for _, _, word in ranked[:limit]], np.intp)
        return Candidates(best, self.scores.take(best), total)
