"""Opens the shipped models of further languages when `models.py` needs them, and drops unused ones.

A model is opened on a background thread at the first evidence of its language. A request that needs the model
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
# The thread waits this long, so that it does not compete for the GIL with the request that started it.
_DELAY_SECONDS = 0.01


class _Entry(NamedTuple):
    """A model that is open or is being opened."""

    model: Future[LinkedModel]
    is_needed: Event  # Setting it ends the delay before the model is opened.
    last_use: float


class OnDemandModels:
    """A least-recently-used cache of models. A dropped model closes its file once nothing refers to it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._thread = ThreadPoolExecutor(1, "models")
        self._entries: dict[Path, _Entry] = {}  # The least recently used comes first.

    def prepare(self, path: Path) -> None:
        """Starts to open a model, unless it is open."""
        if entry := self._entries.pop(path, None):
            model, is_needed, _ = entry
        else:
            is_needed = Event()
            model = self._thread.submit(_open_soon, path, self._lexicon, is_needed)
        self._entries[path] = _Entry(model, is_needed, time.monotonic())

    def get(self, path: Path) -> LinkedModel:
        """Returns a model, and waits for it to open if necessary. May raise `ModelError`."""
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
        """Drops the models that are stale or beyond the cache's size, except for those in `in_use`."""
        stale = time.monotonic() - _UNUSED_SECONDS
        for rank, (path, entry) in enumerate(reversed(list(self._entries.items()))):
            if path not in in_use and (rank >= _MOST_MODELS or entry.last_use < stale):
                self.drop(path)

    def open_models(self) -> list[LinkedModel]:
        futures = [entry.model for entry in self._entries.values()]
        return [future.result() for future in futures if future.done() and not future.exception()]


def _open_soon(path: Path, lexicon: Lexicon, is_needed: Event) -> LinkedModel:
    is_needed.wait(_DELAY_SECONDS)
    return open_linked(path, lexicon)
