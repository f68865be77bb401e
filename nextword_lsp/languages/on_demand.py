"""Opens the shipped models of further languages when they are wanted, and drops those that are not.

A model is opened on a background thread at the first hint of its language. A request that needs the model
waits for it, so suggestions never depend on timing. Usually it is ready by then.
"""

import time
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple

from nextword_lsp.languages.linked import LinkedModel, open_linked
from nextword_lsp.learning.lexicon import Lexicon

_MOST_MODELS = 3  # Each takes 10 to 30 MB.
_UNUSED_SECONDS = 30 * 60
# The request that gave the hint is answered first. Otherwise it would compete with the thread for the GIL.
_DELAY_SECONDS = 0.01


class _Entry(NamedTuple):
    model: Future[LinkedModel]
    is_needed: Event
    last_use: float


class OnDemand:
    """A least-recently-used cache of models. A dropped one closes its file once nothing refers to it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._thread = ThreadPoolExecutor(1, "models")
        self._entries: dict[Path, _Entry] = {}  # the least recently used first

    def prepare(self, path: Path) -> None:
        """Starts to open a model, unless it is open."""
        if entry := self._entries.pop(path, None):
            model, is_needed, _ = entry
        else:
            is_needed = Event()
            model = self._thread.submit(_open_soon, path, self._lexicon, is_needed)
        self._entries[path] = _Entry(model, is_needed, time.monotonic())

    def get(self, path: Path) -> LinkedModel:
        """Waits until the model is open. May raise `ModelError`."""
        self.prepare(path)
        model = self._entries[path].model
        if not model.done():
            for entry in self._entries.values():  # Others may be ahead of it in the queue.
                entry.is_needed.set()
        return model.result()

    def drop(self, path: Path) -> None:
        if entry := self._entries.pop(path, None):
            entry.model.cancel()

    def keep_only(self, paths: Collection[Path]) -> None:
        for path in self._entries.keys() - paths:
            self.drop(path)

    def drop_unused(self, in_use: Collection[Path | None]) -> None:
        stale = time.monotonic() - _UNUSED_SECONDS
        for age, (path, entry) in enumerate(reversed(list(self._entries.items()))):
            if path not in in_use and (age >= _MOST_MODELS or entry.last_use < stale):
                self.drop(path)

    def open_models(self) -> list[LinkedModel]:
        futures = [entry.model for entry in self._entries.values()]
        return [future.result() for future in futures if future.done() and not future.exception()]


def _open_soon(path: Path, lexicon: Lexicon, is_needed: Event) -> LinkedModel:
    is_needed.wait(_DELAY_SECONDS)
    return open_linked(path, lexicon)
