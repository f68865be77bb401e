"""Holds the open documents, and assembles the workspace index for the one that is being written.

This is the engine's entry to the package. It hands slow work to `background.py`.
"""

import time
from contextlib import AbstractContextManager
from operator import is_

from nextword_lsp.learning.background import Background, Orders, ProgressObserver, ReadScope, Results
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Excerpt, Segment
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.learning.snapshot import FileSegment, Snapshot

_INDEXED_AT_ONCE = 30_000  # A request can index this many tokens without a noticeable delay.
# The lexicon is worth replacing once it has reached this share of its limit.
_NEAR_THE_LIMIT = 0.5
# Closed documents must also add up to this many characters. Less text could not hold many words, and without
# this condition a workspace that fills the lexicon by itself would be read again whenever a document is
# closed.
_MUCH_CLOSED_TEXT = 1_000_000
_NO_WORKSPACE = SegmentedIndex()


class Learner:
    """The open documents and the workspace, as the request thread sees them.

    Documents are named by their real path, as files are, so that an open document can stand in for its file.
    """

    def __init__(self, lexicon: Lexicon, observer: ProgressObserver) -> None:
        self.documents: dict[str, Document] = {}
        self._background = Background(lexicon, observer)
        self._orders = Orders()
        self._current = ""
        self._workspace: tuple[tuple[Snapshot, FileSegment], SegmentedIndex] | None = None
        self._last_timed_scan = 0.0
        self._lexicon, self._closed_characters = lexicon, 0

    @property
    def is_lexicon_clogged(self) -> bool:
        """Whether the lexicon is nearing its limit, and the words of closed documents may be the cause."""
        return self._lexicon.share_of_limit > _NEAR_THE_LIMIT and self._closed_characters > _MUCH_CLOSED_TEXT

    @property
    def answering(self) -> AbstractContextManager[object]:
        """The lock to hold during a request. It pauses the background thread."""
        return self._background.request_lock

    @property
    def is_reading(self) -> bool:
        """Whether the folders that were set last have yet to be read."""
        return self._background.results.scope != self._orders.scope

    def close(self) -> None:
        self._background.close()

    def set_scope(self, scope: ReadScope) -> None:
        """Sets which files are learned from, and starts to read them if that has changed."""
        if scope != self._orders.scope:
            self._give(self._orders._replace(scope=scope))

    def rescan(self) -> None:
        """Asks the background thread to look for changed files."""
        self._give(self._orders._replace(scans=self._orders.scans + 1))

    def rescan_if_due(self) -> None:
        """Polls the workspace, for editors that do not watch files.

        Requests call this rather than a timer, so that an idle server stays idle.
        """
        due = self._background.results.next_scan
        if self._orders.scope.roots and self._last_timed_scan < due < time.monotonic():
            self._last_timed_scan = due
            self.rescan()

    def add(self, name: str, document: Document) -> None:
        self.documents[name] = document
        self.turn_to(name)
        self._workspace = None
        self.wake()

    def remove(self, name: str) -> None:
        self._closed_characters += self.documents.pop(name).buffer.length
        self._workspace = None
        self.wake()

    def wake(self) -> None:
        """Makes the background thread check for documents that need parsing or indexing."""
        self._give(self._orders._replace(documents=list(self.documents.values())))

    def turn_to(self, name: str) -> Document:
        """Makes a document the current one, which the workspace index leaves out, and returns it."""
        if name != self._current:
            if left := self.documents.get(self._current):
                left.leave()
            self._current, self._workspace = name, None
        return self.documents[name]

    def workspace(self) -> SegmentedIndex:
        """Returns the index of all files but the current one. Open files count with their unsaved text."""
        results = self._background.results
        if results.scope != self._orders.scope:
            return _NO_WORKSPACE  # The old index may hold files that are now excluded.
        sources = results.snapshot, results.unsaved
        if not self._workspace or not all(map(is_, self._workspace[0], sources)):
            unsaved = self._unsaved(results)
            on_disk = results.snapshot.without({self._current, *unsaved})
            segments = [*on_disk, self._index_unsaved(unsaved, results.unsaved)]
            self._workspace = sources, SegmentedIndex(segments, results.snapshot.links)
        return self._workspace[1]

    def _unsaved(self, results: Results) -> dict[str, Excerpt]:
        """Returns the other open documents whose text differs from their indexed file."""
        snapshot, unsaved = results.snapshot, {}
        for name, document in self.documents.items():
            if name != self._current and snapshot.has(name):
                excerpt = document.whole()
                if excerpt and not snapshot.holds(name, excerpt):
                    unsaved[name] = excerpt
        return unsaved

    def _index_unsaved(self, unsaved: dict[str, Excerpt], indexed: FileSegment) -> Segment:
        """Returns a segment of the unsaved documents.

        Much text is handed to the background thread, and is left out until it appears in `indexed`.
        """
        is_short = sum(len(excerpt.tokens) for excerpt in unsaved.values()) <= _INDEXED_AT_ONCE
        wanted = () if is_short else sorted(unsaved.items())
        if wanted != self._orders.unsaved:
            self._give(self._orders._replace(unsaved=wanted))
        if is_short:
            return FileSegment.of(dict(unsaved)).segment
        current = {name for name, excerpt in unsaved.items() if indexed.holds(name, excerpt)}
        return indexed.without(indexed.entries.keys() - current)

    def _give(self, orders: Orders) -> None:
        self._orders = orders
        self._background.give(orders)
