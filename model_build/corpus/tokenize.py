"""Stage 1 of a build: tokenizes the training documents into a stream of ids on disk.

A *form* is a token exactly as it was written, so "The" and "the" are two forms. A *block* is a paragraph, a
heading or the like, and lies between two boundary tokens. `selection.py` supplies the documents, and
`vocabulary.py` later maps the forms to the model's words.
"""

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

# In tokens. Shorter blocks, such as "Thank you.", recur naturally and are counted every time.
_SHORTEST_DEDUPLICATED_BLOCK = 8
# A smaller input is tokenized in less time than worker processes take to start.
_PARALLEL_ABOVE_CHARACTERS = 3_000_000
_BLOCK_HASH_SLOTS = 1 << 22
# The encoder caches the tokens of this many whitespace-separated strings.
_CACHED_CHUNKS = 300_000


class Part(NamedTuple):
    """A batch of documents from one input file, which one worker tokenizes."""

    source: int  # the index of the input file
    documents: list[Passage]


class _EncodedPart(NamedTuple):
    """A tokenized part, in the form ids of the process that tokenized it."""

    source: int
    worker: int  # its process id
    new_forms: list[str]  # in the order of their ids
    tokens: bytes  # 32-bit ids


@dataclass
class Stream:
    """The training text as a file of form ids, which later stages read one part at a time.

    Form 0 is the boundary, and every part starts and ends with one.
    """

    path: Path
    forms: dict[str, int] = field(default_factory=lambda: {BOUNDARY: 0})
    parts: list[tuple[int, int]] = field(default_factory=list)  # each one's input file and length

    def __iter__(self) -> Iterator[tuple[int, Ints]]:
        """Yields each part as the index of its input file and its form ids."""
        offset = 0
        for source, length in self.parts:
            # No file stays open, as Windows could not then remove it after an error.
            tokens = np.fromfile(self.path, np.uint32, length, offset=offset)
            offset += tokens.nbytes
            yield source, tokens

    def __len__(self) -> int:
        """Returns the number of tokens, without the boundary that opens each part."""
        return sum(length - 1 for _, length in self.parts)

    def word_forms(self) -> Flags:
        """Returns, for each form, whether it is a word and not punctuation or a special token."""
        return np.array([is_word(form) for form in self.forms])


def tokenize(parts: Iterable[Part], path: Path, memory: Memory) -> Stream:
    """Writes the parts to `path` as form ids, without duplicate blocks."""
    stream, seen_hashes = Stream(path), np.zeros(_BLOCK_HASH_SLOTS, np.uint64)
    id_maps: dict[int, array[int]] = {}  # for each worker, from its form ids to the stream's
    with path.open("wb") as file, closing(_encode_all(iter(parts), memory.workers)) as encoded:
        for part in encoded:
            new_ids = [stream.forms.setdefault(form, len(stream.forms)) for form in part.new_forms]
            memory.check_forms(len(stream.forms))
            id_map = id_maps.setdefault(part.worker, array("I", [0]))
            id_map.extend(new_ids)
            tokens = np.asarray(id_map)[np.frombuffer(part.tokens, np.uint32)]
            tokens = _drop_duplicate_blocks(tokens, seen_hashes)
            file.write(tokens.tobytes())
            stream.parts.append((part.source, len(tokens)))
    return stream


def _drop_duplicate_blocks(tokens: Ints, seen_hashes: Ints) -> Ints:
    """Drops empty blocks, and long blocks that were seen before, such as a footer on every page.

    `seen_hashes` is a direct-mapped table of the hashes of earlier long blocks, and is updated here. Its size
    is fixed, so a collision evicts a hash and may let a duplicate through.
    """
    starts = np.flatnonzero(tokens == 0)
    lengths = np.diff(starts, append=len(tokens))
    hashes = _hash_blocks(tokens, starts)
    slots = (hashes >> 32) % len(seen_hashes)
    is_new = np.zeros(len(starts), bool)
    is_new[np.unique(hashes, return_index=True)[1]] = True
    is_new &= seen_hashes[slots] != hashes
    is_long = lengths > _SHORTEST_DEDUPLICATED_BLOCK  # The length includes the boundary.
    seen_hashes[slots[is_long]] = hashes[is_long]
    keep = (lengths > 1) & (is_new | ~is_long)
    return np.append(tokens[np.repeat(keep, lengths)], np.uint32(0))


def _hash_blocks(tokens: Ints, starts: Ints) -> Ints:
    """Hashes each block as the sum of its bigrams' hashes, which use SplitMix64's constants."""
    pairs = (tokens.astype(np.uint64) << 32) | np.roll(tokens, -1)
    mixed = pairs * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> 29)) * np.uint64(0xBF58476D1CE4E5B9)
    hashes: Ints = np.add.reduceat(mixed, starts)
    return hashes


class _PartEncoder:
    """Tokenizes parts in one process.

    Processes share no state, so each gives forms its own ids. A part carries only the forms that are new to
    this process, from which `tokenize` extends its map to the stream's ids.
    """

    def __init__(self) -> None:
        self._forms = {BOUNDARY: 0, ITEM: 0}
        self._new_forms: list[str] = []
        self._encoder = Encoder(self._form_id, room=_CACHED_CHUNKS)

    def _form_id(self, form: str) -> int:
        if form not in self._forms:
            self._forms[form] = len(self._forms) - 1  # BOUNDARY and ITEM share the id 0.
            self._new_forms.append(form)
        return self._forms[form]

    def encode(self, part: Part) -> _EncodedPart:
        self._new_forms = []
        boundary = np.uint32(0).tobytes()
        tokens = [boundary + self._encoder.encode(extract_prose(*document)) for document in part.documents]
        return _EncodedPart(part.source, os.getpid(), self._new_forms, b"".join(tokens))


# Each worker process imports this module, and so has its own encoder, which lasts from part to part.
_CHILD_ENCODER = _PartEncoder()


def _encode_in_child(part: Part) -> _EncodedPart:
    return _CHILD_ENCODER.encode(part)


def _encode_all(parts: Iterator[Part], workers: int) -> Generator[_EncodedPart, None, None]:
    """Tokenizes the parts in order: at first in this process, and in workers if the input is large."""
    encoder, characters = _PartEncoder(), 0
    for part in parts:
        yield encoder.encode(part)
        characters += sum(len(document.text) for document in part.documents)
        if characters > _PARALLEL_ABOVE_CHARACTERS and workers > 1:
            yield from _encode_in_parallel(parts, workers)


def _encode_in_parallel(parts: Iterator[Part], workers: int) -> Iterator[_EncodedPart]:
    if not (first := list(islice(parts, 1))):
        return
    with worker_pool(workers) as pool:
        yield from pool.map(_encode_in_child, chain(first, parts))
