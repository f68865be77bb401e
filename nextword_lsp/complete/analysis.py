"""Computes what is known at the start of a word: its language, spelling rules, filter and prediction.

This is where the sources of evidence are listed. `Completer` caches one `Analysis` for each word start.
"""

from functools import cached_property, partial
from typing import NamedTuple

from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.complete.filter import Filter
from nextword_lsp.complete.suggester import WordSuggester
from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.languages.models import Models
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.neural.source import Answer, NetworkSource, Stem
from nextword_lsp.ranking.evidence import DOCUMENT, WORKSPACE
from nextword_lsp.ranking.prediction import Prediction, Source
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.ranking.sources.counts import ngrams_of, topic
from nextword_lsp.ranking.sources.model import leading_model, other_models
from nextword_lsp.ranking.sources.recent import recent_repeats, recent_words
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import search_key

# The sources that learn from the writer's text. They run from the most general to the most specific, because
# each takes its share of the mix from those before it.
_WRITERS_SOURCES: list[Source] = [
    partial(ngrams_of, WORKSPACE),
    topic,
    partial(ngrams_of, DOCUMENT),
    recent_words,
    recent_repeats,
]


class Resources(NamedTuple):
    """What suggestions depend on, besides the text."""

    models: Models
    ranker: Ranker
    network: NetworkSource | None
    blocklist: Blocklist
    spelling: str  # the setting


class Analysis:
    """The work that all letters of one word share. Each part is computed on first use, and never changes."""

    def __init__(self, cursor: Cursor, resources: Resources, network_answer: Answer | None = None) -> None:
        self.cursor, self.resources, self._network_answer = cursor, resources, network_answer
        self._words: WordSuggester | None = None
        self._words_by_stem: dict[Stem, WordSuggester] = {}

    @cached_property
    def mixture(self) -> Mixture:
        return self.resources.models.mixture(self.cursor)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.cursor, self.mixture, self.resources.spelling)

    @cached_property
    def filter(self) -> Filter:
        return Filter(self.cursor, self.speller, self.resources.blocklist)

    @cached_property
    def network(self) -> NetworkSource | None:
        """The network, or None if it is absent, learning is off, or it does badly in this language."""
        network = self.resources.network
        return network if network and self.cursor.learned and self._is_english else None

    @property
    def _is_english(self) -> bool:
        return self.mixture.lead.language.suits_network and not self.mixture.is_unknown_language

    @property
    def words(self) -> WordSuggester:
        """The suggester for this word start. It may only be used if `cursor.takes_word`."""
        if not self._words:
            self._network_answer = self._network_answer or self._ask_network()
            self._words = self._predict(self._network_answer)
        return self._words

    def words_at(self, cursor: Cursor) -> WordSuggester:
        """Returns `words`, refined by the network where the typed letters point to one first subword token.

        Words that share their first subword token have the same score until the network predicts the second.
        """
        words, network, answer = self.words, self.network, self._network_answer
        if not (network and answer and cursor.typed):
            return words
        candidates = words.prediction.mix.candidates(search_key(cursor.typed))
        if not (stem := network.stem_among(candidates, cursor, self.mixture.lead)):
            return words
        if stem not in self._words_by_stem and (continued := network.continued(answer, stem, cursor)):
            self._words_by_stem[stem] = self._predict(continued)
        return self._words_by_stem.get(stem, words)

    @property
    def is_predicted(self) -> bool:
        return self._words is not None

    @property
    def has_network_answer(self) -> bool:
        return self._network_answer is not None

    def with_late_answer(self) -> "Analysis":
        """Returns a new analysis if this one predicted before the network answered, or else this one."""
        if self._words and not self._network_answer and (answer := self._ask_network()):
            return Analysis(self.cursor, self.resources, answer)
        return self

    def _ask_network(self) -> Answer | None:
        return self.network.answer_for(self.cursor, self.mixture.lead) if self.network else None

    def _predict(self, answer: Answer | None) -> WordSuggester:
        prediction = Prediction(self.cursor, self._sources(answer), self.speller.expects_capital)
        return WordSuggester(self.cursor, prediction, self.resources.ranker, self.speller, self.filter)

    def _sources(self, answer: Answer | None) -> list[Source]:
        sources: list[Source] = [partial(leading_model, self.mixture)]
        if len(self.mixture.models) > 1:
            sources.append(partial(other_models, self.mixture))
        if not self.cursor.learned:
            return sources
        sources += _WRITERS_SOURCES
        if self.network and answer:
            sources.append(partial(self.network.evidence, answer))
        return sources
