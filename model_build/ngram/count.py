"""Stage 3: counts the n-grams.

DuckDB sorts the window of tokens at every position, on disk if need be. Equal n-grams of every
order are then neighbours, so one pass over the result counts them all.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from model_build.ngram.sort import sort_pairs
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
_BATCH = 122_880  # one row group of DuckDB
_ENGINE_SHARE = 0.3  # of --memory; the rest is for the counts and the libraries


class Text(NamedTuple):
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
    texts: Callable[[], Iterable[Text]],
    size: int,
    keep_singles: Sequence[bool],
    memory: int,
    scratch: Path,
    advance: Callable[[float], None],
) -> list[Level]:
    """`size` is that of the vocabulary, and `keep_singles` has one value for each order."""
    unigrams, weights = _count_unigrams(texts(), size)
    levels, order, total = [unigrams], len(keep_singles), int(unigrams.counts.sum())
    if order == 1:
        return levels

    def windows() -> Iterator[tuple[Ints, Ints]]:
        for text in texts():
            yield _make_windows(text, order, weights.index(text.weight))
            advance(len(text.words) / total / 2)

    counter = _RunCounter(keep_singles, np.array(weights))
    for first, second in _whole_bigrams(sort_pairs(windows(), _BATCH, int(memory * _ENGINE_SHARE), scratch)):
        counter.add(first, second)
        advance(len(first) / total / 2)
    for level in counter.levels():
        lower = levels[-1]
        is_bigram = lower is unigrams
        level.suffixes = (
            level.words if is_bigram else _find(lower, lower.suffixes[level.parents], level.words)
        )
        levels.append(level)
    return levels


def _find(level: Level, parents: Ints, words: Ints) -> Ints:
    keys, found = level.keys(), np.empty(len(words), np.int32)
    for start in range(0, len(words), _BATCH):
        rows = slice(start, start + _BATCH)
        found[rows] = keys.searchsorted(make_keys(parents[rows], words[rows]))
    return found


def _count_unigrams(texts: Iterable[Text], size: int) -> tuple[Level, list[float]]:
    counts, weighted, weights = np.zeros(size, np.int64), np.zeros(size), set()
    for text in texts:
        seen = np.bincount(text.words[1:], minlength=size)
        counts += seen
        weighted += seen * text.weight
        weights.add(text.weight)
    # Every token needs some probability, the unknown one too.
    weighted[counts == 0], counts[counts == 0] = 1, 1
    root = np.zeros(size, np.int32)
    mean_weights = (weighted / counts).astype(np.float32)
    return Level(root, np.arange(size, dtype=np.int32), counts, mean_weights, root > 0, root), sorted(weights)


def _make_windows(text: Text, order: int, weight: int) -> tuple[Ints, Ints]:
    length = len(text.words) - 1
    words, capitals = np.pad(text.words.astype(np.uint64), (0, order)), np.pad(text.capitals, (0, order))
    keys = [words[:length] << _SHIFTS[0], np.full(length, weight << _WEIGHT_SHIFT, np.uint64)]
    ended = np.zeros(length, bool)
    for offset in range(1, order):
        column = words[offset : offset + length]
        keys[offset // 3] |= np.where(ended, _PADDING, column) << _SHIFTS[offset % 3]
        keys[1] |= capitals[offset : offset + length].view(np.uint8) << offset - 1
        ended |= column == BOUNDARY_ID
    return keys[0], keys[1]


def _whole_bigrams(batches: Iterable[tuple[Ints, Ints]]) -> Iterator[tuple[Ints, Ints]]:
    """Cuts the sorted windows again, so that no bigram is shared by two batches."""
    firsts, seconds = list[Ints](), list[Ints]()
    for first, second in batches:
        if cut := int(first.searchsorted(first[-1] >> _SHIFTS[1] << _SHIFTS[1])):
            yield np.concatenate([*firsts, first[:cut]]), np.concatenate([*seconds, second[:cut]])
            firsts, seconds = [], []
        firsts.append(first[cut:])
        seconds.append(second[cut:])
    if firsts:
        yield np.concatenate(firsts), np.concatenate(seconds)


class _RunCounter:
    def __init__(self, keep_singles: Sequence[bool], weights: Floats) -> None:
        self._keep_singles, self._weights = keep_singles[1:], weights
        # Byte arrays grow in place, where a list of pieces would need all the memory twice.
        self._columns = [[bytearray() for _ in _COLUMN_TYPES] for _ in self._keep_singles]
        self._lengths, self._singles = [0] * len(self._columns), [0] * len(self._columns)

    def add(self, first: Ints, second: Ints) -> None:
        extras = second.astype(np.uint16)
        sums = _running_sum(self._weights[extras >> _WEIGHT_SHIFT & MOST_WEIGHTS - 1])
        changes = [key[1:] ^ key[:-1] for key in (first, second)]
        is_start = np.ones(len(first) + 1, bool)
        is_start[1:-1] = False
        parent_starts, parent_base = np.empty(0, np.intp), 0
        for at, keep_singles in enumerate(self._keep_singles):
            half, shift = (at + 1) // 3, _SHIFTS[(at + 1) % 3]
            is_start[1:-1] |= changes[half] >= 1 << shift
            edges = np.flatnonzero(is_start)
            words = ((first, second)[half][edges[:-1]] >> shift).astype(np.int32) & _PADDING
            is_real = words != _PADDING
            kept = np.flatnonzero(is_real if keep_singles else is_real & (np.diff(edges) > 1))
            starts, ends = edges[kept], edges[kept + 1]
            counts = ends - starts
            parents = (
                parent_starts.searchsorted(starts, "right") + parent_base - 1
                if at
                else first[starts] >> _SHIFTS[0]
            )
            raised = _running_sum(extras >> at & 1)
            weights, capitals = (
                (sums[ends] - sums[starts]) / counts,
                2 * (raised[ends] - raised[starts]) > counts,
            )
            values = (parents, words[kept], counts, weights, capitals)
            for column, added, kind in zip(self._columns[at], values, _COLUMN_TYPES, strict=True):
                column += added.astype(kind).tobytes()
            self._singles[at] += int(np.count_nonzero(is_real)) - len(kept)
            parent_starts, parent_base = starts, self._lengths[at]
            self._lengths[at] += len(kept)

    def levels(self) -> Iterator[Level]:
        for columns, singles in zip(self._columns, self._singles, strict=True):
            arrays: list[Any] = list(map(np.frombuffer, columns, _COLUMN_TYPES))
            parents, words, counts, weights, capitals = arrays
            yield Level(parents, words, counts, weights, capitals, np.empty(0, np.int32), singles)


def _running_sum(values: Floats | Ints) -> Floats:
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums
