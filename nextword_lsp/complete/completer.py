"""Puts the models, the sources and the ranker together, and keeps the predictions that are in use."""

from collections.abc import Iterator
from functools import partial
from itertools import tee
from typing import Any, TypeVar

from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.complete.filter import Gate
from nextword_lsp.complete.words import Words
from nextword_lsp.languages.blend import Blend
from nextword_lsp.languages.models import Models
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.neural.source import NetworkAdviser
from nextword_lsp.ranking.evidence import DOCUMENT, WORKSPACE
from nextword_lsp.ranking.prediction import Prediction, Source
from nextword_lsp.ranking.ranker import Ranker, shipped_ranker
from nextword_lsp.ranking.sources.counts import ngrams_of, topic
from nextword_lsp.ranking.sources.model import leading_model, other_models
from nextword_lsp.ranking.sources.recent import recent_repeats, recent_words
from nextword_lsp.settings import Settings
from nextword_lsp.spelling.speller import Speller

T = TypeVar("T")
# From the least particular to the most.
_WRITERS_SOURCES: list[Source] = [
    partial(ngrams_of, WORKSPACE),
    topic,
    partial(ngrams_of, DOCUMENT),
    recent_words,
    recent_repeats,
]
_KEPT_WORDS = 3  # the current one, and those that ghost text looked ahead to. With the network, twice as many
_WORTH_READING_AHEAD = 0.3  # the confidence of a word. Each wrong guess costs a step of the network


class Completer:
    def __init__(self, models: Models, ranker: Ranker | None = None) -> None:
        self.ranker, self._models = ranker or shipped_ranker(), models
        self.network: NetworkAdviser | None = None
        self.last_blend: Blend | None = None
        self._kept: dict[object, Words] = {}
        self._draft: tuple[object, Iterator[Any]] | None = None
        self.configure(Settings())

    def configure(self, settings: Settings) -> None:
        """Also for when the models have changed."""
        self.blocklist, self._spelling = Blocklist(settings.blocked_words), settings.spelling
        self._kept.clear()
        self.last_blend = self._draft = None

    def rules_at(self, cursor: Cursor) -> tuple[Speller, Gate]:
        """What any text must satisfy there. It is quicker than a prediction."""
        if words := self._kept.get(cursor.context):
            return words.speller, words.gate
        self.last_blend = blend = self._models.blend(cursor.tokens)
        return Speller(cursor, blend, self._spelling), Gate(cursor, blend, self.blocklist)

    def blend_at(self, cursor: Cursor) -> Blend:
        return self.rules_at(cursor)[0].blend

    def words_at(self, cursor: Cursor) -> Words:
        """The cursor must take a word."""
        speller, gate = self.rules_at(cursor)
        words = self._kept.pop(cursor.context, None)
        network = None if words and words.has_advice else self._network_for(cursor, speller)
        advice = network.source_for(cursor, speller.blend.lead) if network else None
        if advice or not words:
            self._make_room(cursor)
            speller = Speller(cursor, speller.blend, self._spelling) if words else speller
            prediction = Prediction(cursor, _sources(cursor, speller.blend, advice), speller.expects_capital)
            words = Words(cursor, prediction, self.ranker, speller, gate, has_advice=advice is not None)
        self._kept[cursor.context] = words
        return words

    def kept_draft(self, cursor: Cursor, draft: Iterator[T]) -> Iterator[T]:
        """What follows a word is the same at each of its letters, so it is drafted once."""
        key = cursor.context, cursor.before, cursor.after
        if self._draft and self._draft[0] == key:
            draft = self._draft[1]
        kept, wanted = tee(draft)
        self._draft = key, kept
        return wanted

    def read_ahead(self, cursor: Cursor) -> None:
        """After an answer. The network starts on the next word, if this one is easy to guess."""
        if self.network and self.network.is_pending:
            self._draft = None  # the answer may change it
        if not (self.network and (words := self._kept.get(cursor.context)) and words.has_advice):
            return
        if guess := words.likeliest(cursor.typed, _WORTH_READING_AHEAD):
            self.network.read_ahead(cursor, cursor.restyle(guess.text))

    def network_for(self, cursor: Cursor) -> NetworkAdviser | None:
        return self._network_for(cursor, self.rules_at(cursor)[0]) if self.network else None

    def _network_for(self, cursor: Cursor, speller: Speller) -> NetworkAdviser | None:
        """It has no say in a language in which it would make things worse."""
        if not (self.network and cursor.learned):
            return None
        return self.network if speller.blend.lead.language.suits_network and not speller.is_foreign else None

    def _make_room(self, cursor: Cursor) -> None:
        """Words that learned from other text go too, because they would keep its indexes in memory."""
        kept = [item for item in self._kept.items() if item[1].cursor.learned == cursor.learned]
        self._kept = dict(kept[1 - _KEPT_WORDS * (2 if self.network else 1) :])


def _sources(cursor: Cursor, blend: Blend, advice: Source | None) -> list[Source]:
    sources: list[Source] = [partial(leading_model, blend)]
    if len(blend.models) > 1:
        sources.append(partial(other_models, blend))
    if cursor.learned:
        sources += _WRITERS_SOURCES
    return [*sources, advice] if advice else sources
