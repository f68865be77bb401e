"""A weighted edit distance with substring rules such as "ph becomes f", after Brill and Moore.

The rules were counted in real mistakes by `model_build/spelling`. A cost is the negative logarithm of a
probability, and each rule has two: one as a typo and one as a phonetic spelling. `channel.py` uses the
alignment costs as features.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nextword_lsp.model.format import Floats, Ints

START, END = "^", "$"
LONGEST_RUN = 3  # letters on either side of a rule
KINDS = 2  # typos and phonetic spellings
_BITS = 5  # for each letter of a packed run
_ALPHABET = f"\0{START}{END}'abcdefghijklmnopqrstuvwxyz"
_FIRST_LETTER = _ALPHABET.index("a")
# The rules cover Latin letters. A Cyrillic letter uses the rules of the Latin one that sounds like it, and
# any other letter is mapped to an arbitrary one.
_LIKE_LATIN = dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", "abvgdejziyklmnoprstufhcqxw'y'euy", strict=True))
_UNSEEN = 11.0  # the cost of a wrong, missing or extra letter that no rule covers
_IMPOSSIBLE = 1000.0


class _Codes(dict[int, int]):
    """A table for `str.translate` from code points to indexes in the alphabet, filled on demand."""

    def __missing__(self, character: int) -> int:
        place = _ALPHABET.find(_LIKE_LATIN.get(chr(character), chr(character)))
        self[character] = place if place >= 0 else _FIRST_LETTER + character % 26
        return self[character]


_CODES = _Codes()


def number_of(run: str) -> int:
    """Packs a run of up to three letters into one integer."""
    return sum(_CODES[ord(letter)] << _BITS * at for at, letter in enumerate(reversed(run)))


class Rewrites(NamedTuple):
    """The rules as parallel arrays, sorted by the typed side. Both sides are packed by `number_of`."""

    typed: Ints
    meant: Ints
    costs: Floats  # by rule and kind

    def align(self, typed: str, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Aligns `typed` with all the words at once, by dynamic programming.

        Returns the least costs for the whole words, indexed by word and kind, and those for their prefixes,
        indexed by prefix length, word and kind.
        """
        typed = START + typed + END
        runs = _runs_of([START + word + END for word in words])
        _, places, _ = runs.shape
        # The table holds the cost of each prefix of `typed` as each prefix of each word. It is padded in
        # front, so that a rule can look back from the first letters.
        padded = np.full((len(typed) + 1, LONGEST_RUN + places, len(words), KINDS), _IMPOSSIBLE, np.float32)
        rows = padded[:, LONGEST_RUN:]
        before_runs = np.moveaxis(sliding_window_view(padded, places, axis=1)[:, ::-1], -1, 2)
        rows[0, 0] = 0
        left_out = self._costs_of("", runs)
        for at in range(1, len(typed) + 1):
            row = rows[at]
            for start in range(max(0, at - LONGEST_RUN), at):
                np.minimum(row, (before_runs[start] + self._costs_of(typed[start:at], runs)).min(0), out=row)
            np.minimum(row, (before_runs[at] + left_out).min(0), out=row)
        ends = [len(START + word + END) for word in words]
        return rows[-1, ends, np.arange(len(words))], rows[-1 - len(END), len(START) : -len(END)]

    def _costs_of(self, typed: str, runs: Ints) -> Floats:
        """Returns the cost of typing the run `typed` for each of the runs, by kind."""
        table = np.full((1 << _BITS * LONGEST_RUN, KINDS), _IMPOSSIBLE, np.float32)
        number = number_of(typed)
        if len(typed) <= 1 and typed not in (START, END):
            table[0] = table[_ALPHABET.index("'") : len(_ALPHABET)] = _UNSEEN
        first, end = self.typed.searchsorted(np.array([number, number + 1], self.typed.dtype))
        table[self.meant[first:end]] = self.costs[first:end]
        table[number] = 0
        return table.take(runs, axis=0)


def _runs_of(words: Sequence[str]) -> Ints:
    """Returns the packed run of letters that ends at each offset, indexed by length, offset and word."""
    width = max(map(len, words)) + 1
    text = "".join(f"\0{word}".ljust(width, "\0") for word in words).translate(_CODES)
    letters = np.frombuffer(text.encode(), np.uint8).reshape(-1, width).T
    runs = np.zeros((LONGEST_RUN + 1, *letters.shape), np.intp)
    for length in range(1, LONGEST_RUN + 1):
        runs[length, 1:] = runs[length - 1, :-1] << _BITS | letters[1:]
    return runs
