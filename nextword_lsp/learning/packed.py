"""A run of tokens. This is the only code that knows how they are packed."""

from array import array
from collections.abc import Iterable

import numpy as np

from nextword_lsp.model.format import Flags, Ints

LOWER_CASE = 0
CAPITALIZED = 1
SPELLINGS = 32  # of one word. Those after the first two are numbered as they are met
_WORD_SHIFT = 5
_TOKEN_BYTES = 4


def pack(word: int, spelling: int = LOWER_CASE) -> int:
    return word << _WORD_SHIFT | spelling


class Tokens:
    """Each token is a word's number and the number of its spelling. Immutable."""

    __slots__ = ("_bytes",)

    def __init__(self, packed: bytes = b"") -> None:
        """`packed` holds results of `pack`, as native 32-bit numbers."""
        self._bytes = packed

    @classmethod
    def of(cls, packed: Iterable[int]) -> "Tokens":
        return cls(array("I", packed).tobytes())

    def join(self, runs: Iterable["Tokens"]) -> "Tokens":
        return Tokens(self._bytes.join([run._bytes for run in runs]))

    def __len__(self) -> int:
        return len(self._bytes) // _TOKEN_BYTES

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(self._bytes + other._bytes)

    def __getitem__(self, span: slice) -> "Tokens":
        start, end, _ = span.indices(len(self))
        return Tokens(self._bytes[start * _TOKEN_BYTES : end * _TOKEN_BYTES])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tokens) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)

    def at(self, positions: Ints) -> "Tokens":
        return Tokens(self._array().take(positions).tobytes())

    def words(self) -> Ints:
        words: Ints = self._array() >> _WORD_SHIFT
        return words

    def spellings(self) -> Ints:
        spellings: Ints = self._array() & (SPELLINGS - 1)
        return spellings

    def have_capitals(self) -> Flags:
        capitalized: Flags = self.spellings() > LOWER_CASE
        return capitalized

    def pairs(self) -> list[tuple[int, int]]:
        """Each token's word and spelling."""
        return [(token >> _WORD_SHIFT, token % SPELLINGS) for token in memoryview(self._bytes).cast("I")]

    def _array(self) -> Ints:
        return np.frombuffer(self._bytes, np.uint32)


NO_TOKENS = Tokens()
