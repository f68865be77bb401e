"""Puts the model, the sources and the ranker together, and keeps the predictions that are in use."""

from collections.abc import Sequence

from nextword_lsp.complete.spot import Spot
from nextword_lsp.complete.words import Words
from nextword_lsp.languages.english import Variety, find_misspelling, find_variant
from nextword_lsp.languages.foreign import Language
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import Model
from nextword_lsp.neural.first_pieces import PiecePredictor
from nextword_lsp.neural.source import NetworkSource
from nextword_lsp.privacy.blocking import Blocklist
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.evidence import DOCUMENT, WORKSPACE, Source
from nextword_lsp.ranking.features import mark_kinds
from nextword_lsp.ranking.prediction import Prediction
from nextword_lsp.ranking.ranker import Ranker, shipped_ranker
from nextword_lsp.ranking.sources.counts import CountsSource, TopicSource
from nextword_lsp.ranking.sources.model import ModelSource
from nextword_lsp.ranking.sources.recent import RecentSource, RepeatsSource
from nextword_lsp.settings import Settings
from nextword_lsp.spelling.corrections import Corrector
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import fold, split_chunk

_KEPT_CONTEXTS = 3  # the current word's, and those that ghost text looked ahead to
_WORTH_READING_AHEAD = 0.3  # the confidence of a word. Each wrong guess costs a step of the network


class Completer:
    def __init__(self, model: Model, ranker: Ranker | None = None) -> None:
        self.model, self.lexicon = model, Lexicon(model.vocabulary)
        self.ranker = ranker or shipped_ranker()
        self.ngrams = ModelSource(model, self.lexicon)
        self.blocklist = Blocklist()
        self.corrector = Corrector(model, self.lexicon)
        self._language = Language(model, self.lexicon)
        self._variety: Variety | None = None
        self._mark_kinds = mark_kinds(self.lexicon)
        # From the least particular to the most.
        self._sources: list[Source] = [
            self.ngrams,
            CountsSource(WORKSPACE, self.lexicon),
            TopicSource(),
            CountsSource(DOCUMENT, self.lexicon),
            RecentSource(self.lexicon),
            RepeatsSource(self.lexicon),
        ]
        self.network: NetworkSource | None = None
        self._kept: dict[Context, Words] = {}

    def configure(self, settings: Settings) -> None:
        self.blocklist = Blocklist(settings.blocked_words)
        self._variety = None if settings.spelling == "auto" else Variety(settings.spelling)
        self._kept.clear()

    def use_network(self, network: PiecePredictor | None) -> None:
        self.network = NetworkSource(network, self.lexicon) if network else None

    def read_ahead(self, spot: Spot) -> None:
        """Lets the network start on the word after this one, if this one is easy to guess."""
        if not (self.network and spot.cursor and (words := self._kept.get(spot.context))):
            return
        if guess := words.likeliest(spot.cursor.typed, _WORTH_READING_AHEAD):
            self.network.read_ahead(spot.context, spot.restyle(guess.text))

    def words_after(self, context: Context) -> Words:
        sources = [
            source for source in (*self._sources, self.network) if source and source.is_present(context)
        ]
        words = self._kept.pop(context, None)
        if not words or words.prediction.sources != sources:
            self._make_room(context)
            prediction = Prediction(self.lexicon, context, sources, self._mark_kinds)
            speller = Speller(
                self.ngrams, self.lexicon, context, self._language, self._variety, prediction.capital_share
            )
            words = Words(prediction, self.lexicon, self.ranker, speller, self.corrector, self.blocklist)
        self._kept[context] = words
        return words

    def has_misspelling(self, spot: Spot, forms: Sequence[str]) -> bool:
        """Whether one of these words is misspelled, or the one before the spot that they would follow.

        If the writer has set a variety, the other's spellings count as misspelled.
        """
        variants = [find_variant(fold(form)) for form in forms] if self._variety else []
        if any(variant and variant.other and variant.variety is not self._variety for variant in variants):
            return True
        before = [form for chunk in spot.split.before.rsplit(None, 1)[-1:] for form in split_chunk(chunk)]
        listed = [folded for folded in map(fold, [*before[-1:], *forms]) if find_misspelling(folded)]
        if not listed or not (found := spot.at_next_word()):
            return False
        return any(map(self.words_after(found[1].context).is_misspelled, listed))

    def _make_room(self, context: Context) -> None:
        """Contexts that learned from other text go too, because they would keep its indexes in memory."""
        kept = [item for item in self._kept.items() if item[0].learned == context.learned]
        self._kept = dict(kept[1 - _KEPT_CONTEXTS :])
