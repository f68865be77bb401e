"""The layout and the encodings of the model file, shared by the builder and the reader.

A model is an SQLite file that holds an n-gram trie in compressed pages. docs/format.md describes it.
"""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

APPLICATION_ID = int.from_bytes(b"NXTW")
VERSION = 1
HIGHEST_ORDER = 6
LARGEST_VOCABULARY = 250_000
# Probabilities are quantized: p is stored as the whole number of "steps" nearest to -ln(p) * STEPS_PER_NAT.
STEPS_PER_NAT = 1024
# The most bytes that one row may decompress to, so that a damaged file cannot exhaust memory.
_LARGEST_BLOB = 64 << 20

SCHEMA: dict[str, dict[str, type]] = {
    "info": {"key": str, "value": str},
    "arrays": {"key": str, "value": bytes},
    "pages": {"key": int, "value": bytes},
}


class Page(NamedTuple):
    """Consecutive contexts of the trie and the n-grams that extend them, stored as columns of integers."""

    # A single value: the trie node of the page's first n-gram.
    first_node: Ints
    # These have a value for each context: the number of n-grams that extend it, and its backoff weight in
    # steps.
    fanouts: Ints
    backoffs: Ints
    # The rest have a value for each n-gram. Word ids are delta-encoded within each context, scores are
    # probabilities in steps, and `capitals` is 1 if the last word was mostly capitalized.
    word_gaps: Ints
    scores: Ints
    counts: Ints
    capitals: Ints


def to_steps(probabilities: Floats) -> Ints:
    """Quantizes probabilities for storage. `from_steps` is the inverse."""
    steps: Ints = np.rint(np.log(probabilities) * -STEPS_PER_NAT).astype(np.int32)
    return steps


def from_steps(steps: Ints) -> Floats:
    probabilities: Floats = np.exp(steps.astype(np.float32) * np.float32(-1 / STEPS_PER_NAT))
    return probabilities


def pack_columns(columns: Sequence[Ints]) -> bytes:
    """Compresses integer columns into one blob, after a header with their number and their lengths."""
    header = [len(columns), *map(len, columns)]
    values = np.concatenate([header, *columns]).astype("<i4")
    # This is a byte shuffle: all the low bytes come first, then all the second bytes, and so on. The high
    # bytes are mostly zero, so they compress well together.
    return zlib.compress(values.view(np.uint8).reshape(-1, 4).T.tobytes(), 4)


def unpack_columns(blob: bytes) -> list[Ints]:
    planes = np.frombuffer(_inflate(blob), np.uint8).reshape(4, -1)
    merged = np.empty((planes.shape[1], 4), np.uint8)
    for byte in range(4):
        merged[:, byte] = planes[byte]
    values = merged.view("<i4").ravel()
    columns, start = [], int(values[0]) + 1
    for length in values[1 : min(start, 16)].tolist():
        columns.append(values[start : start + length])
        start += length
    if start != len(values):
        raise ValueError("its columns do not add up")
    return columns


def pack_lines(lines: Sequence[str]) -> bytes:
    return zlib.compress("\n".join(lines).encode())


def unpack_lines(blob: bytes) -> list[str]:
    return _inflate(blob).decode().split("\n")


def _inflate(blob: bytes) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(blob, _LARGEST_BLOB)
    if not stream.eof:
        raise ValueError("a row is cut short")
    return data
