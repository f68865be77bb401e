"""Computes next-token distributions in this process, for `child.py` and `local.py`.

It keeps two context windows. The long one gives the best answers, but is slow to fill after the cursor jumps
to other text. Until it has caught up, in the pauses between requests, the short one answers.
"""

import time
import timeit
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.format import TOKENIZER, read_manifest
from nextword_lsp.neural.run.runtime import Interrupter, Runtime
from nextword_lsp.neural.run.subwords import SubwordTokenizer
from nextword_lsp.neural.run.window import ContextWindow

# Only the last one to two blocks of this many characters are tokenized. Cutting at a block boundary keeps the
# first tokens the same while the text grows.
_BLOCK_CHARACTERS = 4096
_LONGEST_RUN = 64  # The most answers that are computed together.


class Inference:
    """A loaded network with its tokenizer and its two context windows."""

    def __init__(self, folder: Path) -> None:
        """Raises `ModelError` if the folder holds no usable network."""
        manifest = read_manifest(folder)
        # The tokenizer is loaded first, so that the weights can reuse the memory that its loading frees.
        self._tokenizer = SubwordTokenizer(folder / TOKENIZER)
        runtime = Runtime(folder, manifest)
        size = manifest.window
        self._long = ContextWindow(runtime, least=size // 2, capacity=size)
        self._short = ContextWindow(runtime, least=size // 10, capacity=size // 4)
        # The number of tokens that the short window starts with, which take about 100 ms to read.
        self._quick_read_tokens = size // 8

    def answer(self, texts: Sequence[str]) -> list[Floats]:
        """Returns the next-token distribution after each text, always from the long window.

        Texts that each extend the one before share a forward pass.
        """
        return [answer for run in self._runs(texts) for answer in self._long.answer(run)]

    def answer_soon(self, texts: Sequence[str], is_patient: bool) -> list[Floats]:
        """Does the same as `answer`, but after a jump it uses the short window until `catch_up` is done."""
        runs = self._runs(texts)
        return [answer for run in runs for answer in self._quicker_window(run[0], is_patient).answer(run)]

    def catch_up(self, interrupter: Interrupter) -> None:
        """Fills the long window, and makes room in it for the next request. May raise `Interrupted`."""
        self._long.read(self._long.unread, interrupter)
        self._long.make_room()

    def measure_step(self) -> float:
        """Returns the CPU seconds of a forward pass for one token, which other programs hardly affect."""
        return min(timeit.repeat(lambda: self.answer(["a"]), timer=time.process_time, repeat=3, number=1))

    def first_subwords(self, strings: Iterable[str]) -> Ints:
        return self._tokenizer.first_subwords(strings)

    def _runs(self, texts: Sequence[str]) -> Iterator[list[list[int]]]:
        """Tokenizes the texts, and yields them in groups within which each extends the one before."""
        run: list[list[int]] = []
        for text in texts:
            subwords = self._tokenizer.split(
                text[max(0, len(text) // _BLOCK_CHARACTERS - 1) * _BLOCK_CHARACTERS :]
            )
            if run and (len(run) == _LONGEST_RUN or subwords[: len(run[-1])] != run[-1]):
                yield run
                run = []
            run.append(subwords)
        if run:
            yield run

    def _quicker_window(self, subwords: list[int], is_patient: bool) -> ContextWindow:
        """Returns the window that has fewer tokens left to read.

        A patient caller waits for each answer and may leave no pauses for `catch_up`, so each of its requests
        also fills a part of the long window.
        """
        self._long.set_text(subwords)
        self._short.set_text(subwords)
        if is_patient:
            if self._long.unread <= self._quick_read_tokens:
                return self._long
            self._long.read(self._quick_read_tokens - self._short.unread)
        return self._long if self._long.unread <= self._short.unread else self._short
