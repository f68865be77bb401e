"""The first stage of ranking: a linear interpolation of all sources' scores, for every token.

It is cheap enough to cover the whole lexicon. Its best words become the candidates that the ranker reorders.
"""

from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.tally import Tally
from nextword_lsp.model.format import Floats, Ints

CANDIDATES = 24  # how many words the ranker scores at one keystroke
# With nothing typed, words below this share of the total are skipped if enough others remain. That only saves
# time, and does not change which candidates are chosen.
_NEGLIGIBLE_SHARE = 1 / 2000


class Candidates(NamedTuple):
    """The best words of the mix that fit the typed letters, with their scores."""

    words: Ints  # word ids, the best first
    scores: Floats
    total: float  # the summed score of all the tokens that fit, not only of these


class Mix:
    """An unnormalized score for each word id.

    The sources add to it in turn. After `close`, it can be asked for candidates.
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # The extra zero serves any later word id.
        self.scores: Floats = np.zeros(len(lexicon) + 1, np.float32)
        self._weight = 1.0  # the total weight so far, in which the n-gram models count as 1
        self.total = self.words_total = 0.0

    def add(self, values: Floats, worth: float = 1) -> float:
        """Adds `worth` times each word's value to its score, and returns `worth`."""
        self.scores[: len(values)] += values if worth == 1 else values * np.float32(worth)
        return worth

    def give_share(self, counts: Tally | Floats, total: float, share: float) -> float:
        """Interpolates `counts / total` into the mix with the weight `share`.

        Returns the score that one count adds.
        """
        if not share:
            return 0
        # Scaling all earlier scores by 1 - share would take a pass over the lexicon. Growing the total weight
        # gives the same proportions.
        added = self._weight * share / (1 - share)
        self._weight += added
        if not isinstance(counts, Tally):
            return self.add(counts, added / total)
        self.scores[counts.words] += counts.values * np.float32(added / total)
        return added / total

    def close(self, marks: Ints) -> None:
        """Records the totals, and then zeroes the score of every token that is not a word or in `marks`."""
        scores, symbols = self.scores, np.fromiter(self._lexicon.symbols, np.intp)
        self.total = float(scores.sum())
        self.words_total = self.total - float(scores.take(symbols, mode="clip").sum())
        mark_scores = scores[marks]
        scores.put(symbols, 0, mode="clip")
        scores[marks] = mark_scores

    def candidates(self, key: str, limit: int = CANDIDATES) -> Candidates:
        """Returns the best words that start with a search key. An empty key also admits punctuation marks."""
        if key:
            return self.best_of(self._lexicon.starting_with(key), limit)
        words = (self.scores > self.total * _NEGLIGIBLE_SHARE).nonzero()[0]
        if len(words) <= limit:
            words = self.scores.nonzero()[0]
        return self.best_of(words, limit)._replace(total=self.total)

    def best_of(self, words: Ints, limit: int = CANDIDATES) -> Candidates:
        """Returns at most `limit` of these words, the best first, without any that has no score."""
        scores = self.scores.take(words, mode="clip")
        total, least = float(np.add.reduce(scores)), 0
        if len(scores) > limit:
            ordered = scores.copy()
            ordered.partition(-limit)
            least = ordered[-limit]
        indices = (scores >= least if least else scores).nonzero()[0]
        # Word ids depend on the order in which words were first seen. Ties are broken alphabetically instead,
        # so that the result depends on the text alone.
        ids, negated = words.take(indices).tolist(), (-scores.take(indices)).tolist()
        ranked = sorted(zip(negated, map(self._lexicon.folded, ids), ids, strict=True))
        best = np.array([word for _, _, word in ranked[:limit]], np.intp)
        return Candidates(best, self.scores.take(best), total)
