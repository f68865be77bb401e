"""Runs a network in this process."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.neural.format import TOKENIZER, read_manifest
from nextword_lsp.neural.run.pieces import Splitter
from nextword_lsp.neural.run.runtime import Brake, Runtime
from nextword_lsp.neural.run.window import Window

_STRETCH = 4096  # of a long text, the last one to two stretches of this many characters are split
_BATCH = 64  # answers that are worked out together


class Reader:
    """Gives the probability of each piece to come next in a text. Raises `ModelError` for a bad folder."""

    def __init__(self, folder: Path) -> None:
        manifest = read_manifest(folder)
        self._splitter = Splitter(folder / TOKENIZER)  # first, so that the weights reuse what it frees
        runtime = Runtime(folder, manifest)
        size = manifest.window
        self._long = Window(runtime, least=size // 2, capacity=size)
        self._short = Window(runtime, least=size // 10, capacity=size // 4)
        self._quick_read = size // 8  # what the short window starts with: about 100 ms of work

    def next_pieces(self, text: str) -> Floats:
        return self._long.answer([self._split(text, len(text))])[0]

    def next_pieces_at(self, text: str, ends: Sequence[int]) -> Iterator[Floats]:
        """`next_pieces` of each `text[:end]`, in as few passes as ascending ends allow."""
        batch: list[list[int]] = []
        for end in ends:
            pieces = self._split(text, end)
            if batch and (len(batch) == _BATCH or pieces[: len(batch[-1])] != batch[-1]):
                yield from self._long.answer(batch)
                batch = []
            batch.append(pieces)
        if batch:
            yield from self._long.answer(batch)

    def next_pieces_soon(self, text: str, is_patient: bool) -> Floats:
        """Like `next_pieces`, but after a jump it answers from a short window, until `catch_up` is done.

        A patient caller may leave no time for that, so each of its calls does a share.
        """
        pieces = self._split(text, len(text))
        self._long.aim(pieces)
        self._short.aim(pieces)
        if is_patient:
            if self._long.unread <= self._quick_read:
                return self._long.answer([pieces])[0]
            self._long.read(self._quick_read - self._short.unread)
        window = self._long if self._long.unread <= self._short.unread else self._short
        return window.answer([pieces])[0]

    def catch_up(self, brake: Brake) -> None:
        """Does the work that can wait for a pause. Raises `Interrupted` if the brake is pulled."""
        self._long.read(self._long.unread, brake)
        self._long.make_room()

    def first_pieces(self, strings: Iterable[str]) -> Ints:
        return self._splitter.first_pieces(strings)

    def _split(self, text: str, end: int) -> list[int]:
        start = max(0, end // _STRETCH - 1) * _STRETCH
        return self._splitter.split(text[start:end])
