"""All that is known of the token after one context. It is made once, and serves each of its letters."""

from collections.abc import Sequence

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.evidence import MODEL, Source, Table
from nextword_lsp.ranking.features import Describer, Features
from nextword_lsp.ranking.mix import Candidates, Mix
from nextword_lsp.ranking.ranker import Ranker


class Prediction:
    def __init__(
        self, lexicon: Lexicon, context: Context, sources: Sequence[Source], mark_kinds: Table
    ) -> None:
        """`sources` are present, and run from the least particular to the most."""
        self.context, self.sources, self.mix = context, sources, Mix(lexicon)
        evidence = {source: source.consult(context, self.mix) for source in sources}
        self.mix.close(mark_kinds.values.nonzero()[0])
        self._cases = [found.cases for found in evidence.values() if found.cases]
        self._describer = Describer(lexicon, self.mix, evidence, mark_kinds) if context.learned else None

    def describe(self, candidates: Candidates, typed: str, expects_capital: bool) -> Features:
        assert self._describer, "the ranker is only used with learning"
        return self._describer.describe(candidates, typed, expects_capital)

    def confidences(
        self, ranker: Ranker, candidates: Candidates, typed: str, expects_capital: bool
    ) -> Floats:
        """Each candidate's chance. With the model alone, that is its share of the scores."""
        if not self._describer:
            return candidates.scores / candidates.total
        return ranker.confidences(self.describe(candidates, typed, expects_capital))

    @property
    def word_share(self) -> float:
        """The chance that the next token is a word at all."""
        return self.mix.words_total / self.mix.total

    def capital_share(self, word: int) -> float | None:
        """The chance that a word has a capital here, if any source knows."""
        for cases in self._cases:
            lower, raised = (table.values.item(min(word, len(table.values) - 1)) for table in cases)
            if lower + raised:
                return float(raised / (lower + raised))
        return None

    def origins(self, words: Sequence[int]) -> list[str]:
        return self._describer.origins(words) if self._describer else [MODEL] * len(words)
