"""Runs the network in this process, for training and the Python API, which need every answer."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.run.answers import AnswerCache
from nextword_lsp.neural.run.inference import Inference


class LocalNetwork:
    """A `SubwordPredictor` that computes each answer when it is asked, and ignores `wait_seconds`."""

    def __init__(self, folder: Path) -> None:
        """Raises `ModelError` if the folder holds no usable network."""
        self._inference = Inference(folder)
        self._answers = AnswerCache()
        self.first_subwords: Ints = np.zeros((0, 3), np.int32)

    def add_strings(self, strings: Iterable[str]) -> None:
        self.first_subwords = np.concatenate([self.first_subwords, self._inference.first_subwords(strings)])

    def next_subwords(self, text: str, wait_seconds: float) -> Floats | None:
        self.prepare([text])
        return self._answers.get(text)

    def prepare(self, texts: Sequence[str], wait_seconds: float = 0) -> None:
        unknown = self._answers.unknown(texts)
        self._answers.keep(unknown, self._inference.answer(unknown))
