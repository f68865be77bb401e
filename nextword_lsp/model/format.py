"""The model file, for the builder and the reader alike. docs/format.md describes it."""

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
STEPS_PER_NAT = 1024
_LARGEST_BLOB = 64 << 20

SCHEMA: dict[str, dict[str, type]] = {
    "info": {"key": str, "value": str},
    "arrays": {"key": str, "value": bytes},
    "pages": {"key": int, "value": bytes},
}


class Page(NamedTuple):
    """A run of contexts and the n-grams that extend them, as columns."""

    first_node: Ints  # one value: the node of the page's first n-gram
    fanouts: Ints  # per context
    backoffs: Ints
    word_gaps: Ints  # per n-gram; a context's first word is whole
    scores: Ints
    counts: Ints
    capitals: Ints


def to_steps(probabilities: Floats) -> Ints:
    steps: Ints = np.rint(np.log(probabilities) * -STEPS_PER_NAT).astype(np.int32)
    return steps


def from_steps(steps: Ints) -> Floats:
    probabilities: Floats = np.exp(steps.astype(np.float32) * np.float32(-1 / STEPS_PER_NAT))
    return probabilities


def pack_columns(columns: Sequence[Ints]) -> bytes:
    header = [len(columns), *map(len, columns)]
    values = np.concatenate([header, *columns]).astype("<i4")
    # All the low bytes, then all the second bytes, and so on: most of those are zero.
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
