"""Runs the sources at a cursor, and gives the completer candidates and their probabilities."""

from collections.abc import Callable, Sequence

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.evidence import MODEL, Evidence
from nextword_lsp.ranking.features import MARK_WORDS, Describer, Features
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.ranking.ranker import Ranker

Source = Callable[[Cursor, Mix], Evidence]


class Prediction:
    """The prediction of the token at one position.

    It is computed once at the start of a word, and reused for each letter that is typed.
    """

    def __init__(self, cursor: Cursor, sources: Sequence[Source], expects_capital: bool) -> None:
        """Runs `sources`, which go from the most general to the most specific, because the order matters."""
        # Tokenizing may add words to the lexicon, so it must happen before the mix is given its size.
        _ = cursor.tokens
        self.mix = Mix(cursor.lexicon)
        evidence = [source(cursor, self.mix) for source in sources]
        self.mix.close(MARK_WORDS)
        self._cases = [found.cases for found in evidence if found.cases]
        self._describer = None
        if cursor.learned:
            self._describer = Describer(cursor.lexicon, self.mix, evidence, expects_capital)

    def describe(self, candidates: Candidates, typed: str) -> Features:
        """Returns the ranker's features for the candidates. Learning must be switched on."""
        assert self._describer, "the ranker is only used with learning"
        return self._describer.describe(candidates, typed)

    def confidences(self, ranker: Ranker, candidates: Candidates, typed: str) -> Floats:
        """Returns the probability that each candidate is the next token.

        When learning is off, the ranker is not used, and this is the candidate's share of the scores.
        """
        if not (self._describer and len(candidates.words)):
            return candidates.scores / (candidates.total or 1)
        return ranker.confidences(self._describer.describe(candidates, typed))

    @property
    def word_share(self) -> float:
        """The probability that the next token is a word, rather than punctuation or another symbol."""
        return self.mix.words_total / self.mix.total

    def capital_share(self, word: int) -> float | None:
        """Returns the probability that a word is capitalized here, or None if no source can tell."""
        for cases in self._cases:
            lower, capitalized = (float(chances.take(word, mode="clip")) for chances in cases)
            if lower + capitalized:
                return capitalized / (lower + capitalized)
        return None

    def origins(self, words: Sequence[int]) -> list[str]:
        """Returns, for each word, the label of the origin that added most to its score."""
        return self._describer.origins(words) if self._describer else [MODEL] * len(words)
