"""Holds the open documents and the workspace, and does the slow reading in the background."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Protocol

from nextword_lsp.learning.document import Document
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.workspace import Workspace

_QUIET_SECONDS = 0.3  # work that ends sooner is not worth a progress bar
_PAUSE_SECONDS = 0.006
_SECONDS_BETWEEN_SCANS = 2
_REST_PER_SECOND_OF_SCAN = 50
_NO_WORKSPACE = TextIndex([])


class Observer(Protocol):
    def notice(self, message: str) -> None:
        """Something that the writer should know. The same message may come again."""

    def progress(self, share: float | None) -> None:
        """Called in the background while it works, and with None when it is done."""


class Learner:
    """Documents are named by their real path if they have one, as the workspace's files are."""

    def __init__(self, encode: Callable[[str], bytes], observer: Observer) -> None:
        self.encode = encode
        self.documents: dict[str, Document] = {}
        self._workspace, self._observer = Workspace(encode), observer
        self._roots: Sequence[Path] = ()
        self._scanned_roots: Sequence[Path] = ()
        self._current = ""
        self._changes = 0
        self._index: tuple[int, TextIndex] | None = None
        self._wants_scan = self._is_closed = self._is_typing = False
        self._next_scan = float("inf")
        self._wake = Event()
        # Held during a request. numpy often lets go of the GIL, and would have to win it back each time.
        self.right_of_way = Lock()
        Thread(target=self._run, name="learner", daemon=True).start()

    def wake(self) -> None:
        self._wake.set()

    def close(self) -> None:
        self._is_closed = True
        self.wake()

    def set_roots(self, roots: Sequence[Path]) -> None:
        if roots != self._roots:
            self._roots = roots
            self.rescan()

    def rescan(self) -> None:
        self._wants_scan = True
        self.wake()

    def rescan_if_due(self) -> None:
        """For editors that do not watch files. Requests call it, so an idle server stays idle."""
        if time.monotonic() > self._next_scan:
            self._next_scan = float("inf")
            self.rescan()

    def documents_changed(self) -> None:
        self._changes += 1
        self.wake()

    def turn_to(self, name: str) -> Document:
        """The document that the writer is in. Its text counts as the document's, and not the workspace's."""
        self._is_typing = True
        if name != self._current:
            self._current = name
            self.documents_changed()
        return self.documents[name]

    def workspace_index(self) -> TextIndex:
        if not self._roots:
            return _NO_WORKSPACE
        if not self._index or self._index[0] != self._changes:
            changes = self._changes
            self._index = changes, self._workspace.index_for(self._current, self._buffers())
        return self._index[1]

    def _buffers(self) -> dict[str, bytes]:
        others = [item for item in list(self.documents.items()) if item[0] != self._current]
        return {name: document.tokens() for name, document in others if name in self._workspace}

    def _run(self) -> None:
        while self._wake.wait() and not self._is_closed:
            self._wake.clear()
            started, is_shown = time.monotonic(), False
            try:
                for share, is_long in self._work():
                    with self.right_of_way:
                        if self._is_closed:
                            break
                    if is_shown := is_shown or is_long or time.monotonic() > started + _QUIET_SECONDS:
                        self._observer.progress(share)
            except Exception:
                logging.getLogger(__name__).exception("Learning failed")
            if is_shown:
                self._observer.progress(None)

    def _work(self) -> Iterator[tuple[float, bool]]:
        """Yields the share done between steps, and whether the work is known to be long."""
        yield from self._read_documents()
        if self._wants_scan:
            self._wants_scan = False
            yield from self._scan(self._roots)
        self._workspace.reindex(self._current, self._buffers())
        self._changes += 1

    def _scan(self, roots: Sequence[Path]) -> Iterator[tuple[float, bool]]:
        is_first, self._scanned_roots = roots != self._scanned_roots, roots
        yield 0, is_first and bool(roots)
        started = time.monotonic()
        for share in self._workspace.read_files(roots):
            if roots != self._roots:
                return
            yield share, False
            yield from self._read_documents()
        if roots:
            rest = 0 if is_first else _REST_PER_SECOND_OF_SCAN * (time.monotonic() - started)
            self._next_scan = time.monotonic() + _SECONDS_BETWEEN_SCANS + rest
        for message in self._workspace.limits_passed:
            self._observer.notice(message)

    def _read_documents(self) -> Iterator[tuple[float, bool]]:
        for name, document in list(self.documents.items()):
            while document.is_behind and self.documents.get(name) is document:
                yield document.read_on(), True
                if self._is_typing:  # requests need the same lock, and come first
                    self._is_typing = False
                    time.sleep(_PAUSE_SECONDS)
