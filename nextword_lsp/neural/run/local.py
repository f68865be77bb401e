"""The network in this process, for programs that would rather wait than go without it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.run.answerer import Answerer
from nextword_lsp.neural.run.answers import Answers


class LocalNetwork:
    """It has the methods of `Network`, and takes as long as they need, whatever `wait_seconds` is."""

    def __init__(self, folder: Path) -> None:
        """Raises `ModelError` for a bad folder."""
        self._answerer = Answerer(folder)
        self._answers = Answers()
        self.first_pieces: Ints = np.zeros((0, 3), np.int32)

    def add_strings(self, strings: Iterable[str]) -> None:
        self.first_pieces = np.concatenate([self.first_pieces, self._answerer.first_pieces(strings)])

    def next_pieces(self, text: str, wait_seconds: float) -> Floats | None:
        self.prepare([text])
        return self._answers.get(text)

    def prepare(self, texts: Sequence[str], wait_seconds: float = 0) -> None:
        unknown = self._answers.unknown(texts)
        self._answers.keep(unknown, self._answerer.answer(unknown))
