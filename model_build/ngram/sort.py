"""An external sample sort of pairs of 64-bit keys, for the windows of `count.py`, which may exceed memory.

Runs of pairs are sorted by the first key and written to a file. Splitters, drawn from a sample of the keys,
then divide the key range into batches. Each batch is gathered from all the runs and sorted by both keys.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from nextword_lsp.model.format import Ints

Pairs = tuple[Ints, Ints]  # the first keys and the second keys

_PAIR_BYTES = 16
_BATCHES_PER_RUN = 4
_SAMPLES_PER_BATCH = 256


def sort_pairs(batches: Iterable[Pairs], size: int, shift: int, path: Path) -> Generator[Pairs, None, None]:
    """Yields all the pairs in order, in batches of about `size`, with `path` as a temporary file.

    Pairs whose first keys differ only in their lowest `shift` bits always come in the same batch.
    """
    with path.open("w+b") as file:
        run_starts, samples = [0], []
        for first, second in _join_into_runs(batches, _BATCHES_PER_RUN * size):
            order = first.argsort()
            file.write(np.column_stack([first[order], second[order]]).data)
            run_starts.append(run_starts[-1] + len(order))
            samples.append(first[order[:: size // _SAMPLES_PER_BATCH + 1]] >> shift << shift)
        splitters = np.unique(np.sort(np.concatenate(samples))[::_SAMPLES_PER_BATCH])
        # For each run, the position in the file at which each batch starts, and then the run's end.
        cuts = [
            np.append(start + _read(file, [(start, end)])[0].searchsorted(splitters), end)
            for start, end in pairwise(run_starts)
        ]
        for begins, ends in pairwise(np.transpose(cuts)):
            yield _sort(*_read(file, zip(begins.tolist(), ends.tolist(), strict=True)))
    path.unlink()


def _read(file: BinaryIO, ranges: Iterable[tuple[int, int]]) -> Pairs:
    """Reads ranges of pairs from the file, and concatenates them."""
    data = bytearray()
    for start, end in ranges:
        file.seek(start * _PAIR_BYTES)
        data += file.read((end - start) * _PAIR_BYTES)
    keys = np.frombuffer(data, np.uint64)
    return keys[::2], keys[1::2]


def _sort(first: Ints, second: Ints) -> Pairs:
    """Sorts pairs by the first key and then by the second.

    The ranks of both keys fit in one integer, and sorting those is three times as fast as `np.lexsort`.
    """
    by_second = second.argsort()
    first = first[by_second]
    by_first = first.argsort()
    first = first[by_first]
    ranks = np.append(0, (first[1:] != first[:-1]).cumsum()) << 32 | by_first
    ranks.sort()
    return first, second[by_second[ranks & 0xFFFFFFFF]]


def _join_into_runs(batches: Iterable[Pairs], size: int) -> Iterator[Ints]:
    """Concatenates batches until each run has at least `size` pairs. The last may have fewer."""
    pending, length = [], 0
    for batch in batches:
        pending.append(batch)
        length += len(batch[0])
        if length >= size:
            yield np.concatenate(pending, axis=1)
            pending, length = [], 0
    if pending:
        yield np.concatenate(pending, axis=1)
