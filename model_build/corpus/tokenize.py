"""Stage 1: documents become a stream of numbered tokens, kept on disk."""

import os
from array import array
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from model_build.corpus.read import Passage
from model_build.memory import Memory
from model_build.workers import worker_pool
from nextword_lsp.model.format import Flags, Ints
from nextword_lsp.text.prose import extract_prose
from nextword_lsp.text.tokens import BOUNDARY, ITEM, Encoder, is_word

_BOILERPLATE_TOKENS = 8
_WORTH_CHILDREN = 3_000_000  # characters
_REMEMBERED_BLOCKS = 1 << 22
_REMEMBERED_CHUNKS = 300_000


class Part(NamedTuple):
    """Documents of one source that are tokenized together."""

    source: int
    documents: list[Passage]


class _Encoded(NamedTuple):
    source: int
    worker: int
    new_forms: list[str]
    tokens: bytes


@dataclass
class Stream:
    """Tokens as they were spelled. Form 0 is the boundary; every part starts and ends with one."""

    path: Path
    forms: dict[str, int] = field(default_factory=lambda: {BOUNDARY: 0})
    parts: list[tuple[int, int]] = field(default_factory=list)  # source, tokens

    def __iter__(self) -> Iterator[tuple[int, Ints]]:
        offset = 0
        for source, length in self.parts:
            # No file stays open, as Windows could not then remove it after an error.
            tokens = np.fromfile(self.path, np.uint32, length, offset=offset)
            offset += tokens.nbytes
            yield source, tokens

    def __len__(self) -> int:
        return sum(length - 1 for _, length in self.parts)

    def word_forms(self) -> Flags:
        return np.array([is_word(form) for form in self.forms])


def tokenize(parts: Iterable[Part], path: Path, memory: Memory) -> Stream:
    stream, seen = Stream(path), np.zeros(_REMEMBERED_BLOCKS, np.uint64)
    renumberings: dict[int, array[int]] = {}  # from each worker's numbers to the stream's
    with path.open("wb") as file, closing(_encode_all(iter(parts), memory.workers)) as encoded:
        for part in encoded:
            new = [stream.forms.setdefault(form, len(stream.forms)) for form in part.new_forms]
            memory.check_forms(len(stream.forms))
            renumbering = renumberings.setdefault(part.worker, array("I", [0]))
            renumbering.extend(new)
            tokens = np.asarray(renumbering)[np.frombuffer(part.tokens, np.uint32)]
            tokens = _drop_repeats(tokens, seen)
            file.write(tokens.tobytes())
            stream.parts.append((part.source, len(tokens)))
    return stream


def _drop_repeats(tokens: Ints, seen: Ints) -> Ints:
    """Drops empty blocks, and boilerplate: a long block counts only the first time."""
    starts = np.flatnonzero(tokens == 0)
    lengths = np.diff(starts, append=len(tokens))
    hashes = _hash_blocks(tokens, starts)
    slots = (hashes >> 32) % len(seen)
    is_new = np.zeros(len(starts), bool)
    is_new[np.unique(hashes, return_index=True)[1]] = True
    is_new &= seen[slots] != hashes
    is_long = lengths > _BOILERPLATE_TOKENS
    seen[slots[is_long]] = hashes[is_long]
    keep = (lengths > 1) & (is_new | ~is_long)
    return np.append(tokens[np.repeat(keep, lengths)], np.uint32(0))


def _hash_blocks(tokens: Ints, starts: Ints) -> Ints:
    """The sum of each block's pairs of tokens, each scrambled by two large odd multipliers."""
    pairs = (tokens.astype(np.uint64) << 32) | np.roll(tokens, -1)
    scrambled = pairs * np.uint64(0x9E3779B97F4A7C15)
    scrambled = (scrambled ^ (scrambled >> 29)) * np.uint64(0xBF58476D1CE4E5B9)
    hashes: Ints = np.add.reduceat(scrambled, starts)
    return hashes


class _Worker:
    """Numbers forms in its own order, and reports each form once."""

    def __init__(self) -> None:
        self._forms = {BOUNDARY: 0, ITEM: 0}
        self._new: list[str] = []
        self._encoder = Encoder(self._number, room=_REMEMBERED_CHUNKS)

    def _number(self, form: str) -> int:
        if form not in self._forms:
            self._forms[form] = len(self._forms) - 1  # the first two share a number
            self._new.append(form)
        return self._forms[form]

    def encode(self, part: Part) -> _Encoded:
        self._new = []
        boundary = np.uint32(0).tobytes()
        tokens = [boundary + self._encoder.encode(extract_prose(*document)) for document in part.documents]
        return _Encoded(part.source, os.getpid(), self._new, b"".join(tokens))


_WORKER = _Worker()


def _encode_in_child(part: Part) -> _Encoded:
    return _WORKER.encode(part)


def _encode_all(parts: Iterator[Part], workers: int) -> Generator[_Encoded, None, None]:
    # Small inputs are done before a child process would have started.
    worker, characters = _Worker(), 0
    for part in parts:
        yield worker.encode(part)
        characters += sum(len(document.text) for document in part.documents)
        if characters > _WORTH_CHILDREN and workers > 1:
            yield from _encode_in_parallel(parts, workers)


def _encode_in_parallel(parts: Iterator[Part], workers: int) -> Iterator[_Encoded]:
    if not (first := list(islice(parts, 1))):
        return
    with worker_pool(workers) as pool:
        yield from pool.map(_encode_in_child, chain(first, parts))
