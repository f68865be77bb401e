"""All that is known of the token at a cursor. It is made once, and serves each of its letters."""

from collections.abc import Callable, Sequence

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.evidence import MODEL, Evidence
from nextword_lsp.ranking.features import MARK_WORDS, Describer, Features
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.ranking.ranker import Ranker

Source = Callable[[Cursor, Mix], Evidence]


class Prediction:
    def __init__(self, cursor: Cursor, sources: Sequence[Source], expects_capital: bool) -> None:
        """`sources` run from the least particular to the most."""
        _ = cursor.tokens  # may add words to the lexicon, for which the mix needs room
        self.mix = Mix(cursor.lexicon)
        evidence = [source(cursor, self.mix) for source in sources]
        self.mix.close(MARK_WORDS)
        self._cases = [found.cases for found in evidence if found.cases]
        self._describer = None
        if cursor.learned:
            self._describer = Describer(cursor.lexicon, self.mix, evidence, expects_capital)

    def describe(self, candidates: Candidates, typed: str) -> Features:
        assert self._describer, "the ranker is only used with learning"
        return self._describer.describe(candidates, typed)

    def confidences(self, ranker: Ranker, candidates: Candidates, typed: str) -> Floats:
        """Each candidate's chance. With the models alone, that is its share of the scores."""
        if not (self._describer and len(candidates.words)):
            return candidates.scores / (candidates.total or 1)
        return ranker.confidences(self._describer.describe(candidates, typed))

    @property
    def word_share(self) -> float:
        """The chance that the next token is a word at all."""
        return self.mix.words_total / self.mix.total

    def capital_share(self, word: int) -> float | None:
        """The chance that a word has a capital here, if any source knows."""
        for cases in self._cases:
            lower, capitalized = (float(chances.take(word, mode="clip")) for chances in cases)
            if lower + capitalized:
                return capitalized / (lower + capitalized)
        return None

    def origins(self, words: Sequence[int]) -> list[str]:
        return self._describer.origins(words) if self._describer else [MODEL] * len(words)
