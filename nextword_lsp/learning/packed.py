"""A run of tokens. This is the only code that knows how they are packed."""

from array import array
from collections.abc import Iterable

import numpy as np

from nextword_lsp.languages.english import Sign
from nextword_lsp.model.format import Flags, Ints

LOWER_CASE = 0
CAPITALIZED = 1
SPELLINGS = 32  # of one word. Those after the first two are numbered as they are met
_SPELLING_BITS = 5
_SIGN_BITS = 3
_WORD_SHIFT = _SPELLING_BITS + _SIGN_BITS
_TOKEN_BYTES = 4


def pack(word: int, spelling: int = LOWER_CASE, sign: Sign = Sign.NONE) -> int:
    return word << _WORD_SHIFT | sign << _SPELLING_BITS | spelling


class Tokens:
    """Each token is a word's number, the number of its spelling, and its sign of a variety. Immutable."""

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
        raised: Flags = self.spellings() > LOWER_CASE
        return raised

    def count_signs(self) -> Ints:
        """How many tokens have each sign."""
        array = self._array()
        mask = (1 << _WORD_SHIFT) - SPELLINGS
        signs = (array[array & mask > 0] & mask) >> _SPELLING_BITS
        return np.bincount(signs, minlength=len(Sign))

    def pairs(self) -> list[tuple[int, int]]:
        """Each token's word and spelling."""
        return [(token >> _WORD_SHIFT, token % SPELLINGS) for token in memoryview(self._bytes).cast("I")]

    def _array(self) -> Ints:
        return np.frombuffer(self._bytes, np.uint32)


NO_TOKENS = Tokens()
