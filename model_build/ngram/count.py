"""Stage 3: counts the n-grams.

The windows of tokens at all positions are sorted. Equal n-grams of every order are then neighbours,
so one pass over the result counts them all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from model_build.memory import Memory
from model_build.ngram.sort import Pairs, sort_pairs
from model_build.options import MOST_WEIGHTS
from nextword_lsp.model.format import Flags, Floats, Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID

# A window is two 64-bit keys of three tokens each. The spare low bits of the second hold
# the source's weight and which tokens had capitals.
_BITS = 18
_PADDING = (1 << _BITS) - 1
_SHIFTS = (46, 28, 10)
_WEIGHT_SHIFT = 5
_COLUMN_TYPES = ("i4", "i4", "i4", "f2", "?")
_BATCH = 120_000


class Blocks(NamedTuple):
    """Whole blocks, with a boundary at each end."""

    words: Ints
    capitals: Flags
    weight: float


@dataclass
class Level:
    """The n-grams of one order, sorted. `parents` and `suffixes` point into the order below."""

    parents: Ints  # the n-gram without its last word
    words: Ints
    counts: Ints
    weights: Floats  # the mean weight of the sources that it was seen in
    capitals: Flags
    suffixes: Ints  # the n-gram without its first word
    singles: int = 0  # n-grams seen once, and left out for that

    def __len__(self) -> int:
        return len(self.words)

    def keys(self) -> Ints:
        return make_keys(self.parents, self.words)


def make_keys(parents: Ints, words: Ints) -> Ints:
    keys: Ints = parents.astype(np.int64) << _BITS
    keys |= words
    return keys


def sum_by(groups: Ints, values: Floats | Ints, size: int) -> Floats:
    """Like `np.bincount`, without its two 64-bit copies of the input."""
    sums = np.zeros(size)
    for start in range(0, len(groups), _BATCH):
        np.add.at(sums, groups[start : start + _BATCH], values[start : start + _BATCH].astype(np.float64))
    return sums.astype(np.float32) if values.dtype.kind == "f" else sums


def count_ngrams(
    texts: Callable[[], Iterable[Blocks]],
    size: int,
    keep_singles: Sequence[bool],
    memory: Memory,
    scratch: Path,
    advance: Callable[[float], None],
) -> list[Level]:
    """`size` is that of the vocabulary, and `keep_singles` has one value for each order."""
    unigrams, weights = _count_unigrams(texts(), size)
    levels, order, total = [unigrams], len(keep_singles), int(unigrams.counts.sum())
    if order == 1:
        return levels

    def windows() -> Iterator[Pairs]:
        for text in texts():
            for start in range(0, len(text.words) - 1, _BATCH):
                yield _make_windows(text, start, order, weights.index(text.weight))
            advance(len(text.words) / total / 2)

    counter = _RunCounter(keep_singles, np.array(weights), memory)
    # No bigram is shared by two batches.
    with closing(sort_pairs(windows(), _BATCH, _SHIFTS[1], scratch / "windows")) as batches:
        for first, second in batches:
            counter.add(first, second)
            advance(len(first) / total / 2)
    for level in counter.levels():
        lower = levels[-1]
        if lower is unigrams:
            level.suffixes = level.words
        else:
            level.suffixes = _find(lower, lower.suffixes[level.parents], level.words)
        levels.append(level)
    return levels


def _find(level: Level, parents: Ints, words: Ints) -> Ints:
    keys, found = level.keys(), np.empty(len(words), np.int32)
    for start in range(0, len(words), _BATCH):
        rows = slice(start, start + _BATCH)
        found[rows] = keys.searchsorted(make_keys(parents[rows], words[rows]))
    return found


def _count_unigrams(texts: Iterable[Blocks], size: int) -> tuple[Level, list[float]]:
    counts, weighted, weights = np.zeros(size, np.int64), np.zeros(size), set()
    for text in texts:
        seen = np.bincount(text.words[1:], minlength=size)
        counts += seen
        weighted += seen * text.weight
        weights.add(text.weight)
    # Every token needs some probability, the unknown one too.
    weighted[counts == 0], counts[counts == 0] = 1, 1
    root = np.zeros(size, np.int32)
    unigrams = Level(
        parents=root,
        words=np.arange(size, dtype=np.int32),
        counts=counts,
        weights=(weighted / counts).astype(np.float32),
        capitals=np.zeros(size, bool),
        suffixes=root,
    )
    return unigrams, sorted(weights)


def _place(offset: int) -> tuple[int, int]:
    """Which key of a window holds the token at this offset, and how far it is shifted."""
    key, slot = divmod(offset, len(_SHIFTS))
    return key, _SHIFTS[slot]


def _make_windows(text: Blocks, start: int, order: int, weight: int) -> Pairs:
    """One batch of them. A window ends with its block, and is padded from there."""
    length = min(_BATCH, len(text.words) - 1 - start)
    reached = slice(start, start + length + order)
    words = np.pad(text.words[reached].astype(np.uint64), (0, order))
    capitals = np.pad(text.capitals[reached], (0, order)).view(np.uint8)
    keys = [words[:length] << _SHIFTS[0], np.full(length, weight << _WEIGHT_SHIFT, np.uint64)]
    ended = np.zeros(length, bool)
    for offset in range(1, order):
        key, shift = _place(offset)
        column = words[offset : offset + length]
        keys[key] |= np.where(ended, _PADDING, column) << shift
        keys[1] |= capitals[offset : offset + length] << (offset - 1)
        ended |= column == BOUNDARY_ID
    return keys[0], keys[1]


class _RunCounter:
    """In sorted windows, each n-gram is a run. Its lists have an item for each order from 2 on."""

    def __init__(self, keep_singles: Sequence[bool], weights: Floats, memory: Memory) -> None:
        self._keep_singles, self._weights, self._memory = keep_singles[1:], weights, memory
        # Byte arrays grow in place, where a list of pieces would need all the memory twice.
        self._columns = [[bytearray() for _ in _COLUMN_TYPES] for _ in self._keep_singles]
        self._lengths, self._singles = [0] * len(self._columns), [0] * len(self._columns)

    def add(self, *keys: Ints) -> None:
        extras = keys[1].astype(np.uint16)
        weight_sums = _running_sum(self._weights[(extras >> _WEIGHT_SHIFT) % MOST_WEIGHTS])
        changes = [key[1:] ^ key[:-1] for key in keys]
        is_edge = np.zeros(len(extras) + 1, bool)
        is_edge[[0, -1]] = True
        parent_starts, first_parent = np.empty(0, np.intp), 0
        for at, keep_singles in enumerate(self._keep_singles):
            key, shift = _place(at + 1)
            is_edge[1:-1] |= changes[key] >= (1 << shift)
            edges = np.flatnonzero(is_edge)
            words = (keys[key][edges[:-1]] >> shift).astype(np.int32) & _PADDING
            is_real = words != _PADDING
            kept = np.flatnonzero(is_real if keep_singles else is_real & (np.diff(edges) > 1))

            starts, ends = edges[kept], edges[kept + 1]
            counts = ends - starts
            weights = (weight_sums[ends] - weight_sums[starts]) / counts
            capital_sums = _running_sum((extras >> at) & 1)
            capitals = 2 * (capital_sums[ends] - capital_sums[starts]) > counts
            if at:
                parents = first_parent + parent_starts.searchsorted(starts, "right") - 1
            else:
                parents = keys[0][starts] >> _SHIFTS[0]

            parent_starts, first_parent = starts, self._lengths[at]
            self._singles[at] += int(np.count_nonzero(is_real)) - len(kept)
            self._lengths[at] += len(kept)
            # Past the limit the counting goes on, to tell how much memory is needed.
            if self._memory.holds(sum(self._lengths)):
                values = (parents, words[kept], counts, weights, capitals)
                for column, added, kind in zip(self._columns[at], values, _COLUMN_TYPES, strict=True):
                    column += added.astype(kind).tobytes()

    def levels(self) -> Iterator[Level]:
        self._memory.check_ngrams(sum(self._lengths))
        for columns, singles in zip(self._columns, self._singles, strict=True):
            arrays: list[Any] = list(map(np.frombuffer, columns, _COLUMN_TYPES))
            parents, words, counts, weights, capitals = arrays
            yield Level(parents, words, counts, weights, capitals, np.empty(0, np.int32), singles)


def _running_sum(values: Floats | Ints) -> Floats:
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums
