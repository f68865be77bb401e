"""Runs the thread that reads the workspace and long documents, so that no request has to.

`Learner` sends it immutable `Orders` and picks up immutable `Results`. The thread works in short steps, and
gives way to requests between them.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import NamedTuple, Protocol

from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Excerpt
from nextword_lsp.learning.snapshot import NO_FILES, FileSegment, Snapshot
from nextword_lsp.learning.workspace import Workspace

_QUIET_SECONDS = 0.3  # Work that ends sooner gets no progress bar.
_PAUSE_SECONDS = 0.006  # The thread sleeps this long after giving way, as another request may follow.
# If the editor does not watch files, the workspace is polled. The interval grows with the time that a scan
# takes, so that polling uses at most about 2% of a core.
_SECONDS_BETWEEN_SCANS = 2
_REST_PER_SECOND_OF_SCAN = 50


class ProgressObserver(Protocol):
    """The receiver of the background thread's messages and progress reports."""

    def notice(self, message: str) -> None:
        """Tells the writer of a problem. The same message may be sent more than once."""

    def progress(self, share: float | None) -> None:
        """Reports the share of the work that is done, or None at its end, from the background thread."""


class ReadScope(NamedTuple):
    """The folders whose files are read, and the globs of the `exclude` setting."""

    roots: Sequence[Path] = ()
    exclude: Sequence[str] = ()


class Orders(NamedTuple):
    """The state that the thread should bring the indexes to. Each instance supersedes the one before."""

    scope: ReadScope = ReadScope()
    scans: int = 0  # The number of scans requested so far. Raising it starts a new one.
    documents: Sequence[Document] = ()
    # Open files with unsaved changes, by name, when they are too long to index during a request.
    unsaved: Sequence[tuple[str, Excerpt]] = ()


class Results(NamedTuple):
    """The thread's latest indexes, with the scope that they were built for."""

    scope: ReadScope = ReadScope()
    snapshot: Snapshot = Snapshot()
    unsaved: FileSegment = NO_FILES
    next_scan: float = float("inf")  # The earliest `time.monotonic` at which to poll the workspace again.


class _Progress(NamedTuple):
    """The share of the work that is done after one step."""

    share: float
    is_long: bool  # If true, the progress bar is shown at once.


class Background:
    """The handle through which the request thread controls the background thread."""

    def __init__(self, lexicon: Lexicon, observer: ProgressObserver) -> None:
        self.results = Results()  # Only the background thread assigns this.
        # This lock is held during a request, and pauses the thread. Otherwise the request would have to
        # compete for the GIL again each time that numpy releases it.
        self.request_lock = Lock()
        self._workspace, self._observer = Workspace(lexicon), observer
        self._orders = self._done = Orders()
        self._signals = SimpleQueue[None]()
        self._closed = Event()
        self._thread = Thread(target=self._run, name="learner", daemon=True)
        self._thread.start()

    def give(self, orders: Orders) -> None:
        """Replaces the thread's orders and wakes it."""
        self._orders = orders
        self._signals.put(None)

    def close(self) -> None:
        self._closed.set()
        self._signals.put(None)

    def _run(self) -> None:
        while not self._closed.is_set():
            self._signals.get()
            orders = self._orders
            try:
                self._report(self._work(orders))
            except Exception:
                logging.getLogger(__name__).exception("Learning failed")
                if self.results.scope != orders.scope:
                    self.results = Results(orders.scope)  # An empty index, so that nobody waits for ever.

    def _report(self, steps: Iterator[_Progress]) -> None:
        """Runs the steps, pausing for requests and reporting progress between them."""
        started, is_shown = time.monotonic(), False
        try:
            for share, is_long in steps:
                if self.request_lock.locked():
                    with self.request_lock:
                        pass
                    time.sleep(_PAUSE_SECONDS)
                if self._closed.is_set():
                    return
                is_shown = is_shown or is_long or time.monotonic() > started + _QUIET_SECONDS
                if is_shown:
                    self._observer.progress(share)
        finally:
            if is_shown:
                self._observer.progress(None)

    def _work(self, orders: Orders) -> Iterator[_Progress]:
        """Carries out whatever differs from the previous orders, and yields after each short step."""
        done, self._done = self._done, orders
        yield from self._read_documents()
        if (orders.scope, orders.scans) != (done.scope, done.scans):
            yield from self._scan(orders.scope)
        if orders.unsaved != done.unsaved:
            self.results = self.results._replace(unsaved=FileSegment.of(dict(orders.unsaved)))

    def _scan(self, scope: ReadScope) -> Iterator[_Progress]:
        """Reads the workspace and publishes the result, unless the scope changes meanwhile."""
        is_first = scope != self.results.scope
        yield _Progress(0, is_first and bool(scope.roots))
        started = time.monotonic()
        for share in self._workspace.read_files(*scope):
            if scope != self._orders.scope:
                self._done = Orders(scans=-1)  # No orders match these, so the next ones cause a scan.
                return
            yield _Progress(share, False)
            yield from self._read_documents()
        rest = 0 if is_first else _REST_PER_SECOND_OF_SCAN * (time.monotonic() - started)
        next_scan = time.monotonic() + _SECONDS_BETWEEN_SCANS + rest
        self.results = Results(scope, self._workspace.snapshot, self.results.unsaved, next_scan)
        for message in self._workspace.problems:
            self._observer.notice(message)

    def _read_documents(self) -> Iterator[_Progress]:
        for document in self._orders.documents:
            while document.is_behind and document in self._orders.documents:
                share = document.work_on()
                yield _Progress(share, is_long=share < 1)
