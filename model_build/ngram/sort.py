"""Sorts more pairs of 64-bit keys than memory holds.

Runs of them are sorted by the first key and written to a file. A sample of the keys then divides their
range into batches, and each batch is gathered from all the runs and sorted by both keys.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from nextword_lsp.model.format import Ints

Pairs = tuple[Ints, Ints]

_PAIR_BYTES = 16
_BATCHES_IN_A_RUN = 4
_SAMPLES_IN_A_BATCH = 256


def sort_pairs(batches: Iterable[Pairs], size: int, shift: int, path: Path) -> Generator[Pairs, None, None]:
    """Batches of about `size`. First keys that differ only in their last `shift` bits share a batch."""
    with path.open("w+b") as file:
        starts, samples = [0], []
        for first, second in _join_small(batches, _BATCHES_IN_A_RUN * size):
            order = first.argsort()
            file.write(np.column_stack([first[order], second[order]]).data)
            starts.append(starts[-1] + len(order))
            samples.append(first[order[:: size // _SAMPLES_IN_A_BATCH + 1]] >> shift << shift)
        least_keys = np.unique(np.sort(np.concatenate(samples))[::_SAMPLES_IN_A_BATCH])
        cuts = [
            np.append(start + _read(file, [(start, end)])[0].searchsorted(least_keys), end)
            for start, end in pairwise(starts)
        ]
        for begins, ends in pairwise(np.transpose(cuts)):
            yield _sort(*_read(file, zip(begins.tolist(), ends.tolist(), strict=True)))
    path.unlink()


def _read(file: BinaryIO, stretches: Iterable[tuple[int, int]]) -> Pairs:
    data = bytearray()
    for start, end in stretches:
        file.seek(start * _PAIR_BYTES)
        data += file.read((end - start) * _PAIR_BYTES)
    keys = np.frombuffer(data, np.uint64)
    return keys[::2], keys[1::2]


def _sort(first: Ints, second: Ints) -> Pairs:
    """The ranks of both keys fit in one number, which sorts three times as fast as `np.lexsort`."""
    by_second = second.argsort()
    first = first[by_second]
    by_first = first.argsort()
    first = first[by_first]
    ranks = np.append(0, (first[1:] != first[:-1]).cumsum()) << 32 | by_first
    ranks.sort()
    return first, second[by_second[ranks & 0xFFFFFFFF]]


def _join_small(batches: Iterable[Pairs], size: int) -> Iterator[Ints]:
    waiting, length = [], 0
    for batch in batches:
        waiting.append(batch)
        length += len(batch[0])
        if length >= size:
            yield np.concatenate(waiting, axis=1)
            waiting, length = [], 0
    if waiting:
        yield np.concatenate(waiting, axis=1)
