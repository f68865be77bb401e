"""The one argument that the list, ghost text and corrections take: a cursor with its analysis."""

from collections.abc import Callable
from typing import NamedTuple

from nextword_lsp.complete.analysis import Analysis
from nextword_lsp.complete.filter import Filter
from nextword_lsp.complete.suggester import WordSuggester
from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.neural.source import NetworkSource
from nextword_lsp.ranking.ranker import Ranker

# The confidence that a word needs before the network reads past it. A wrong guess wastes a forward pass.
_WORTH_READING_AHEAD = 0.3


class Context(NamedTuple):
    """A cursor and its analysis. It is immutable: looking ahead to another position gives another context."""

    cursor: Cursor
    analysis: Analysis  # shared with the other cursors in the same word
    context_at: Callable[[Cursor], "Context"]

    @property
    def mixture(self) -> Mixture:
        return self.analysis.mixture

    @property
    def filter(self) -> Filter:
        return self.analysis.filter

    @property
    def words(self) -> WordSuggester:
        return self.analysis.words_at(self.cursor)

    @property
    def network(self) -> NetworkSource | None:
        return self.analysis.network

    @property
    def ranker(self) -> Ranker:
        return self.analysis.resources.ranker

    def at(self, before: str, after: str) -> "Context | None":
        """Returns the context in another version of the cursor's row, or None if nothing is offered there."""
        return self._moved_to(self.cursor.at(before, after))

    def after_typing(self, text: str) -> "Context | None":
        return self._moved_to(self.cursor.after_typing(text))

    def at_next_word(self) -> "Context | None":
        return self._moved_to(self.cursor.at_next_word)

    def read_ahead(self) -> None:
        """Lets the network start on the next word, if the current one is easy to guess."""
        if not (self.analysis.has_network_answer and self.network and self.cursor.takes_word):
            return
        if self.network.is_pending:  # a new request would displace the one that is awaited
            return
        if guess := self.words.likeliest(self.cursor.typed, _WORTH_READING_AHEAD):
            self.network.read_ahead(self.cursor, self.cursor.restyle(guess.text))

    def _moved_to(self, cursor: Cursor | None) -> "Context | None":
        return self.context_at(cursor) if cursor else None
