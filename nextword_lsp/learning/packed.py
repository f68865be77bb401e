"""Stores sequences of tokens compactly, at 32 bits each. No other module knows the bit layout."""

from array import array
from collections.abc import Iterable

import numpy as np

from nextword_lsp.model.format import Flags, Ints

# A token's low bits number its spelling. These two spellings have the same number for every word.
LOWER_CASE = 0
CAPITALIZED = 1
SPELLINGS = 32  # The most spellings of one word. The lexicon numbers the others as it meets them.
_WORD_SHIFT = 5
_TOKEN_BYTES = 4


def pack(word: int, spelling: int = LOWER_CASE) -> int:
    """Returns the token for a word id and the number of a spelling."""
    return word << _WORD_SHIFT | spelling


class Tokens:
    """An immutable sequence of tokens, each of which is a word id and the number of its spelling."""

    __slots__ = ("_bytes",)

    def __init__(self, packed: bytes = b"") -> None:
        """`packed` holds results of `pack`, as native 32-bit numbers."""
        self._bytes = packed

    @classmethod
    def of(cls, packed: Iterable[int]) -> "Tokens":
        return cls(array("I", packed).tobytes())

    def join(self, runs: Iterable["Tokens"]) -> "Tokens":
        """Concatenates the runs with these tokens between them, as `str.join` does."""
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
        """Returns each token's word id."""
        words: Ints = self._array() >> _WORD_SHIFT
        return words

    def spellings(self) -> Ints:
        spellings: Ints = self._array() & (SPELLINGS - 1)
        return spellings

    def have_capitals(self) -> Flags:
        capitalized: Flags = self.spellings() > LOWER_CASE
        return capitalized

    def pairs(self) -> list[tuple[int, int]]:
        """Returns each token's word id and spelling number."""
        return [(token >> _WORD_SHIFT, token % SPELLINGS) for token in memoryview(self._bytes).cast("I")]

    def _array(self) -> Ints:
        return np.frombuffer(self._bytes, np.uint32)


NO_TOKENS = Tokens()
