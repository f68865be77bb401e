"""What it costs to write one word for another, by rules such as "ph becomes f" that were counted in mistakes.

A cost is minus the logarithm of a chance. A rule has one for each kind of mistake: slips, and by ear.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nextword_lsp.model.format import Floats, Ints

START, END = "^", "$"
LONGEST_RUN = 3  # letters on either side of a rule
KINDS = 2
_BITS = 5
_ALPHABET = f"\0{START}{END}'abcdefghijklmnopqrstuvwxyz"
_FIRST_LETTER = _ALPHABET.index("a")
# The rules know Latin letters. Cyrillic ones borrow those of their sound, and all others any letter.
_LIKE_LATIN = dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", "abvgdejziyklmnoprstufhcqxw'y'euy", strict=True))
_UNSEEN = 11.0  # a letter that is wrong, missing or extra in a way that no rule knows
_IMPOSSIBLE = 1000.0


class _Codes(dict[int, int]):
    def __missing__(self, character: int) -> int:
        place = _ALPHABET.find(_LIKE_LATIN.get(chr(character), chr(character)))
        self[character] = place if place >= 0 else _FIRST_LETTER + character % 26
        return self[character]


_CODES = _Codes()


def number_of(run: str) -> int:
    return sum(_CODES[ord(letter)] << _BITS * at for at, letter in enumerate(reversed(run)))


class Rewrites(NamedTuple):
    """The rules, sorted by what is typed. Runs of letters are given by `number_of`."""

    typed: Ints
    meant: Ints
    costs: Floats  # by rule and kind

    def align(self, typed: str, words: Sequence[str]) -> tuple[Floats, Floats]:
        """The least costs of `typed`: by word and kind, and for each word's first 0, 1, 2... letters."""
        typed = START + typed + END
        runs = _runs_of([START + word + END for word in words])
        _, places, _ = runs.shape
        # For each start of `typed`, its cost as each start of each word. Places before the first are padding.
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
        table = np.full((1 << _BITS * LONGEST_RUN, KINDS), _IMPOSSIBLE, np.float32)
        number = number_of(typed)
        if len(typed) <= 1 and typed not in (START, END):
            table[0] = table[_ALPHABET.index("'") : len(_ALPHABET)] = _UNSEEN
        first, end = self.typed.searchsorted(np.array([number, number + 1], self.typed.dtype))
        table[self.meant[first:end]] = self.costs[first:end]
        table[number] = 0
        return table.take(runs, axis=0)


def _runs_of(words: Sequence[str]) -> Ints:
    """By length, place and word: the number of the run of letters that ends there."""
    width = max(map(len, words)) + 1
    text = "".join(f"\0{word}".ljust(width, "\0") for word in words).translate(_CODES)
    letters = np.frombuffer(text.encode(), np.uint8).reshape(-1, width).T
    runs = np.zeros((LONGEST_RUN + 1, *letters.shape), np.intp)
    for length in range(1, LONGEST_RUN + 1):
        runs[length, 1:] = runs[length - 1, :-1] << _BITS | letters[1:]
    return runs
