"""Works out the context of a cursor, and caches the part of it that all the letters of a word share."""

from nextword_lsp.complete.analysis import Analysis, Resources
from nextword_lsp.complete.blocklist import Blocklist
from nextword_lsp.complete.context import Context
from nextword_lsp.languages.models import Models
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.neural.source import NetworkSource
from nextword_lsp.ranking.ranker import Ranker, shipped_ranker
from nextword_lsp.settings import Settings

# A prediction holds several arrays of the lexicon's size, so the cache keeps only those of the current word
# and of the words that ghost text looked ahead to. The network's first draft doubles their number.
_KEPT_PREDICTIONS = 3
_KEPT_OTHERS = 2  # the latest analyses, whether or not they hold a prediction


class Completer:
    """The entry to this package: the list and ghost text both start from `context_at`."""

    def __init__(
        self, models: Models, ranker: Ranker | None = None, network: NetworkSource | None = None
    ) -> None:
        self.resources = Resources(
            models, ranker or shipped_ranker(), network, Blocklist(), Settings.spelling
        )
        self._analyses: dict[object, Analysis] = {}

    def configure(self, settings: Settings, network: NetworkSource | None) -> None:
        """Applies the settings and empties the cache. Call it also when the models have changed."""
        self.resources = self.resources._replace(
            network=network, blocklist=Blocklist(settings.blocked_words), spelling=settings.spelling
        )
        self._analyses.clear()

    def context_at(self, cursor: Cursor) -> Context:
        """Returns the context of a cursor, with the cached analysis of its word if there is one."""
        cursor = self.resources.models.with_language(cursor)
        key = cursor.word_start
        if analysis := self._analyses.pop(key, None):
            analysis = analysis.with_late_answer()
        else:
            self._make_room(cursor)
            analysis = Analysis(cursor, self.resources)
        self._analyses[key] = analysis
        return Context(cursor, analysis, self.context_at)

    def _make_room(self, cursor: Cursor) -> None:
        """Evicts the least recently used analyses.

        Those made for other surroundings are evicted too, because they would keep old indexes in memory.
        """
        usable = [
            item for item in self._analyses.items() if item[1].cursor.surroundings is cursor.surroundings
        ]
        predicted = [item for item in usable if item[1].is_predicted]
        limit = _KEPT_PREDICTIONS * (2 if self.resources.network else 1)
        self._analyses = dict(predicted[1 - limit :] + usable[-_KEPT_OTHERS:])
