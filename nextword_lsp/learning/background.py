"""The thread that does the slow reading, so that requests never do."""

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

_QUIET_SECONDS = 0.3  # work that ends sooner is not worth a progress bar
_PAUSE_SECONDS = 0.006  # after a step that a request had to wait for
_SECONDS_BETWEEN_SCANS = 2
_REST_PER_SECOND_OF_SCAN = 50


class ProgressObserver(Protocol):
    def notice(self, message: str) -> None:
        """Something that the writer should know. The same message may come again."""

    def progress(self, share: float | None) -> None:
        """Called in the background while it works, and with None when it is done."""


class ReadScope(NamedTuple):
    """Which files are read."""

    roots: Sequence[Path] = ()
    exclude: Sequence[str] = ()


class Orders(NamedTuple):
    """All that the thread is to know. Each set of orders replaces the one before."""

    scope: ReadScope = ReadScope()
    scans: int = 0  # how many have been asked for
    documents: Sequence[Document] = ()
    unsaved: Sequence[tuple[str, Excerpt]] = ()  # open files that are too long for a request to index


class Results(NamedTuple):
    """All that the thread hands back."""

    scope: ReadScope = ReadScope()
    snapshot: Snapshot = Snapshot()
    unsaved: FileSegment = NO_FILES
    next_scan: float = float("inf")  # when another one would not be a burden


class _Progress(NamedTuple):
    share: float
    is_long: bool  # known to be worth a progress bar


class Background:
    def __init__(self, lexicon: Lexicon, observer: ProgressObserver) -> None:
        self.results = Results()  # written by the thread alone
        # Held during a request. numpy often lets go of the GIL, and would have to win it back each time.
        self.request_lock = Lock()
        self._workspace, self._observer = Workspace(lexicon), observer
        self._orders = self._done = Orders()
        self._signals = SimpleQueue[None]()
        self._closed = Event()
        self._thread = Thread(target=self._run, name="learner", daemon=True)
        self._thread.start()

    def give(self, orders: Orders) -> None:
        self._orders = orders
        self._signals.put(None)

    def close(self) -> None:
        self._closed.set()
        self._signals.put(None)

    def _run(self) -> None:
        while not self._closed.is_set():
            self._signals.get()
            try:
                self._report(self._work(self._orders))
            except Exception:
                logging.getLogger(__name__).exception("Learning failed")

    def _report(self, steps: Iterator[_Progress]) -> None:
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
        done, self._done = self._done, orders
        yield from self._read_documents()
        if (orders.scope, orders.scans) != (done.scope, done.scans):
            yield from self._scan(orders.scope)
        if orders.unsaved != done.unsaved:
            self.results = self.results._replace(unsaved=FileSegment.of(dict(orders.unsaved)))

    def _scan(self, scope: ReadScope) -> Iterator[_Progress]:
        is_first = scope != self.results.scope
        yield _Progress(0, is_first and bool(scope.roots))
        started = time.monotonic()
        for share in self._workspace.read_files(*scope):
            if scope != self._orders.scope:
                self._done = Orders(scans=-1)  # whatever comes next is scanned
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
