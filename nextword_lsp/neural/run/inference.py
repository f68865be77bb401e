"""Runs a network in this process."""

import time
import timeit
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.format import TOKENIZER, read_manifest
from nextword_lsp.neural.run.runtime import Interrupter, Runtime
from nextword_lsp.neural.run.subwords import Splitter
from nextword_lsp.neural.run.window import Window

_STRETCH = 4096  # of a long text, the last one to two stretches of this many characters are split
_LONGEST_RUN = 64  # answers that are worked out together


class Inference:
    """Gives the probability of each piece to come next in a text. Raises `ModelError` for a bad folder."""

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._splitter = Splitter(folder / TOKENIZER)  # first, so that the weights reuse what it frees
        runtime = Runtime(folder, manifest)
        size = manifest.window
        self._long = Window(runtime, least=size // 2, capacity=size)
        self._short = Window(runtime, least=size // 10, capacity=size // 4)
        self._quick_read = size // 8  # what the short window starts with: about 100 ms of work

    def answer(self, texts: Sequence[str]) -> list[Floats]:
        """The next piece's probabilities after each. Those that go on from the one before share a pass."""
        return [answer for run in self._runs(texts) for answer in self._long.answer(run)]

    def answer_soon(self, texts: Sequence[str], is_patient: bool) -> list[Floats]:
        """Like `answer`, but after a jump it uses a short window, until `catch_up` is done."""
        runs = self._runs(texts)
        return [answer for run in runs for answer in self._quicker_window(run[0], is_patient).answer(run)]

    def catch_up(self, interrupter: Interrupter) -> None:
        """Does the work that can wait for a pause. Raises `Interrupted` if told to."""
        self._long.read(self._long.unread, interrupter)
        self._long.make_room()

    def measure_step(self) -> float:
        """The least CPU time that one more piece takes, which other programs hardly change."""
        return min(timeit.repeat(lambda: self.answer(["a"]), timer=time.process_time, repeat=3, number=1))

    def first_subwords(self, strings: Iterable[str]) -> Ints:
        return self._splitter.first_subwords(strings)

    def _runs(self, texts: Sequence[str]) -> Iterator[list[list[int]]]:
        """The pieces of each text, in groups within which each begins with the one before."""
        run: list[list[int]] = []
        for text in texts:
            subwords = self._splitter.split(text[max(0, len(text) // _STRETCH - 1) * _STRETCH :])
            if run and (len(run) == _LONGEST_RUN or subwords[: len(run[-1])] != run[-1]):
                yield run
                run = []
            run.append(subwords)
        if run:
            yield run

    def _quicker_window(self, subwords: list[int], is_patient: bool) -> Window:
        """A patient caller may leave no time for `catch_up`, so each of its calls does a share."""
        self._long.aim(subwords)
        self._short.aim(subwords)
        if is_patient:
            if self._long.unread <= self._quick_read:
                return self._long
            self._long.read(self._quick_read - self._short.unread)
        return self._long if self._long.unread <= self._short.unread else self._short
