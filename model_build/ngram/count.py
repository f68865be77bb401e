"""Stage 3 of a build: counts the n-grams by sorting.

Each position of the text gives a *window*: the `order` tokens that start there, packed into two integers.
Once the windows are sorted (`sort.py`), those that start with the same n-gram are adjacent, so one pass
counts every order. The result is a trie with one `Level` for each order, which `smoothing.py` reads.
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

# A window is two 64-bit keys, each with three 18-bit slots for word ids. The ten spare low bits of the second
# key hold the index of the file's weight (five bits), and a capital flag for each token but the first.
_WORD_BITS = 18
_PADDING = (1 << _WORD_BITS) - 1
_SLOT_SHIFTS = (46, 28, 10)
_WEIGHT_SHIFT = 5
# The NumPy types of a level's parents, words, counts, weights and capitals.
_COLUMN_TYPES = ("i4", "i4", "i4", "f2", "?")
_BATCH = 120_000  # rows that are processed at once, which bounds the size of temporary arrays


class Blocks(NamedTuple):
    """A part of the training text as word ids. It holds whole blocks, with a boundary at each end."""

    words: Ints
    capitals: Flags
    weight: float  # the `--weight` of its input file


@dataclass
class Level:
    """The n-grams of one order, as columns, sorted by parent and then by word.

    `parents` and `suffixes` are row numbers in the level of the next lower order.
    """

    parents: Ints  # the n-gram without its last word
    words: Ints  # its last word
    counts: Ints
    weights: Floats  # the mean `--weight` of its occurrences
    capitals: Flags  # whether its last word was capitalized in most of them
    suffixes: Ints  # the n-gram without its first word
    singletons: int = 0  # the number of n-grams that were left out because they occur only once

    def __len__(self) -> int:
        return len(self.words)

    def keys(self) -> Ints:
        """Returns a sorted key for each n-gram, for binary search."""
        return make_keys(self.parents, self.words)


def make_keys(parents: Ints, words: Ints) -> Ints:
    """Packs each parent's row and word id into one integer."""
    keys: Ints = parents.astype(np.int64) << _WORD_BITS
    keys |= words
    return keys


def sum_by(groups: Ints, values: Floats | Ints, size: int) -> Floats:
    """Sums `values` by group, like `np.bincount` but without its two 64-bit copies of the input."""
    sums = np.zeros(size)
    for start in range(0, len(groups), _BATCH):
        np.add.at(sums, groups[start : start + _BATCH], values[start : start + _BATCH].astype(np.float64))
    return sums.astype(np.float32) if values.dtype.kind == "f" else sums


def count_ngrams(
    texts: Callable[[], Iterable[Blocks]],
    vocabulary_size: int,
    keep_singletons: Sequence[bool],
    memory: Memory,
    scratch: Path,
    advance: Callable[[float], None],
) -> list[Level]:
    """Returns a level for each order, from unigrams up.

    `texts` is called for each pass over the text. `keep_singletons` says for each order whether n-grams that
    occur once are stored; leaving them out saves most of the memory.
    """
    unigrams, weights = _count_unigrams(texts(), vocabulary_size)
    levels, order, total = [unigrams], len(keep_singletons), int(unigrams.counts.sum())
    if order == 1:
        return levels

    def windows() -> Iterator[Pairs]:
        for text in texts():
            for start in range(0, len(text.words) - 1, _BATCH):
                yield _make_windows(text, start, order, weights.index(text.weight))
            advance(len(text.words) / total / 2)

    counter = _RunCounter(keep_singletons, np.array(weights), memory)
    # Windows that start with the same bigram come in the same batch, so no run spans two batches.
    with closing(sort_pairs(windows(), _BATCH, _SLOT_SHIFTS[1], scratch / "windows")) as batches:
        for first, second in batches:
            counter.add(first, second)
            advance(len(first) / total / 2)
    for level in counter.levels():
        lower = levels[-1]
        if lower is unigrams:
            level.suffixes = level.words
        else:
            level.suffixes = _find_rows(lower, lower.suffixes[level.parents], level.words)
        levels.append(level)
    return levels


def _find_rows(level: Level, parents: Ints, words: Ints) -> Ints:
    """Returns the rows of n-grams that the level is known to have."""
    keys, found = level.keys(), np.empty(len(words), np.int32)
    for start in range(0, len(words), _BATCH):
        rows = slice(start, start + _BATCH)
        found[rows] = keys.searchsorted(make_keys(parents[rows], words[rows]))
    return found


def _count_unigrams(texts: Iterable[Blocks], vocabulary_size: int) -> tuple[Level, list[float]]:
    """Returns the unigram level, and the distinct weights of the input files in rising order."""
    counts, weighted, weights = np.zeros(vocabulary_size, np.int64), np.zeros(vocabulary_size), set()
    for text in texts:
        part_counts = np.bincount(text.words[1:], minlength=vocabulary_size)
        counts += part_counts
        weighted += part_counts * text.weight
        weights.add(text.weight)
    # Every token needs some probability, even one that the text lacks, such as the unknown token.
    weighted[counts == 0], counts[counts == 0] = 1, 1
    root = np.zeros(vocabulary_size, np.int32)
    unigrams = Level(
        parents=root,
        words=np.arange(vocabulary_size, dtype=np.int32),
        counts=counts,
        weights=(weighted / counts).astype(np.float32),
        capitals=np.zeros(vocabulary_size, bool),
        suffixes=root,
    )
    return unigrams, sorted(weights)


def _slot_of(offset: int) -> tuple[int, int]:
    """Returns which key of a window holds the token at this offset, and how far it is shifted."""
    key, slot = divmod(offset, len(_SLOT_SHIFTS))
    return key, _SLOT_SHIFTS[slot]


def _make_windows(text: Blocks, start: int, order: int, weight_index: int) -> Pairs:
    """Packs one batch of windows. N-grams do not cross blocks, so a window is padded after a boundary."""
    length = min(_BATCH, len(text.words) - 1 - start)
    covered = slice(start, start + length + order)
    words = np.pad(text.words[covered].astype(np.uint64), (0, order))
    capitals = np.pad(text.capitals[covered], (0, order)).view(np.uint8)
    keys = [words[:length] << _SLOT_SHIFTS[0], np.full(length, weight_index << _WEIGHT_SHIFT, np.uint64)]
    ended = np.zeros(length, bool)
    for offset in range(1, order):
        key, shift = _slot_of(offset)
        column = words[offset : offset + length]
        keys[key] |= np.where(ended, _PADDING, column) << shift
        keys[1] |= capitals[offset : offset + length] << (offset - 1)
        ended |= column == BOUNDARY_ID
    return keys[0], keys[1]


class _RunCounter:
    """Counts n-grams in batches of sorted windows, where each n-gram is a run of adjacent windows.

    Its lists have an item for each order from 2 on.
    """

    def __init__(self, keep_singletons: Sequence[bool], weights: Floats, memory: Memory) -> None:
        self._keep_singletons, self._weights, self._memory = keep_singletons[1:], weights, memory
        # A bytearray grows in place. Concatenating a list of arrays would need twice the memory.
        self._columns = [[bytearray() for _ in _COLUMN_TYPES] for _ in self._keep_singletons]
        self._lengths, self._singletons = [0] * len(self._columns), [0] * len(self._columns)

    def add(self, *keys: Ints) -> None:
        """Counts one batch, given as the windows' first and second keys."""
        low_bits = keys[1].astype(np.uint16)
        weight_sums = _running_sum(self._weights[(low_bits >> _WEIGHT_SHIFT) % MOST_WEIGHTS])
        # The highest set bit of the XOR shows the first token in which two adjacent windows differ.
        changes = [key[1:] ^ key[:-1] for key in keys]
        is_run_start = np.zeros(len(low_bits) + 1, bool)
        is_run_start[[0, -1]] = True
        parent_starts, first_parent = np.empty(0, np.intp), 0
        for at, keep_singletons in enumerate(self._keep_singletons):
            key, shift = _slot_of(at + 1)
            # A run starts wherever a run of the lower order does, or this order's last token changes.
            is_run_start[1:-1] |= changes[key] >= (1 << shift)
            run_starts = np.flatnonzero(is_run_start)
            words = (keys[key][run_starts[:-1]] >> shift).astype(np.int32) & _PADDING
            is_real = words != _PADDING
            kept = np.flatnonzero(is_real if keep_singletons else is_real & (np.diff(run_starts) > 1))

            starts, ends = run_starts[kept], run_starts[kept + 1]
            counts = ends - starts
            weights = (weight_sums[ends] - weight_sums[starts]) / counts
            capital_sums = _running_sum((low_bits >> at) & 1)
            capitals = 2 * (capital_sums[ends] - capital_sums[starts]) > counts
            if at:
                # The parent is the run of the lower order that contains this one.
                parents = first_parent + parent_starts.searchsorted(starts, "right") - 1
            else:
                parents = keys[0][starts] >> _SLOT_SHIFTS[0]

            parent_starts, first_parent = starts, self._lengths[at]
            self._singletons[at] += int(np.count_nonzero(is_real)) - len(kept)
            self._lengths[at] += len(kept)
            # Past the memory limit, n-grams are counted but not stored, so the error can say what is needed.
            if self._memory.holds(sum(self._lengths)):
                values = (parents, words[kept], counts, weights, capitals)
                for column, added, dtype in zip(self._columns[at], values, _COLUMN_TYPES, strict=True):
                    column += added.astype(dtype).tobytes()

    def levels(self) -> Iterator[Level]:
        """Yields the levels from bigrams up, with their `suffixes` still empty."""
        self._memory.check_ngrams(sum(self._lengths))
        for columns, singletons in zip(self._columns, self._singletons, strict=True):
            arrays: list[Any] = list(map(np.frombuffer, columns, _COLUMN_TYPES))
            parents, words, counts, weights, capitals = arrays
            yield Level(parents, words, counts, weights, capitals, np.empty(0, np.int32), singletons)


def _running_sum(values: Floats | Ints) -> Floats:
    """Returns prefix sums, so that `sums[end] - sums[start]` is the sum of a slice."""
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums
