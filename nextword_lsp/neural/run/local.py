"""The network in this process, for programs that would rather wait than go without it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.run.reader import Reader

_KEPT_ANSWERS = 16


class LocalNetwork:
    def __init__(self, folder: Path) -> None:
        """Raises `ModelError` for a bad folder."""
        self._reader = Reader(folder)
        self._ask = lru_cache(maxsize=_KEPT_ANSWERS)(self._reader.next_pieces)
        self._prepared: dict[str, Floats] = {}
        self.first_pieces: Ints = np.zeros(0, np.int32)

    def add_strings(self, strings: Iterable[str]) -> None:
        self.first_pieces = np.concatenate([self.first_pieces, self._reader.first_pieces(strings)])

    def next_pieces(self, text: str, wait_seconds: float) -> Floats:
        return self._prepared[text] if text in self._prepared else self._ask(text)

    def prepare(self, texts: Sequence[str]) -> None:
        """Answers these in advance. Where each goes on from the one before, that takes one pass."""
        runs: list[list[str]] = []
        for text in texts:
            if runs and text.startswith(runs[-1][-1]):
                runs[-1].append(text)
            else:
                runs.append([text])
        self._prepared = {}
        for run in runs:
            answers = self._reader.next_pieces_at(run[-1], list(map(len, run)))
            self._prepared.update(zip(run, answers, strict=True))
