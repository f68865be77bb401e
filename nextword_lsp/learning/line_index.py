"""Finds verbatim matches: the positions where the writer's text ends like the text before the cursor.

The index is a sparse suffix array of the reversed text. Its entries are the "gaps", the positions at word
boundaries, sorted by the bytes before them, read backwards. One binary search finds the cursor's place in
that order, and the longest matches are its neighbours, however much text there is.

Each `Segment` has one. Ghost text uses it to repeat what followed a match.
"""

from bisect import bisect_left
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nextword_lsp.model.format import Ints

LONGEST_MATCH = 48  # bytes
_LETTERS = 32  # A sort key keeps five bits of each byte, which also drops the case of ASCII letters.
# A sort key covers this many bytes, so that it fits in 64 bits.
_KEY_LETTERS = 12
# How many entries on each side of the cursor's place are compared with its text in full.
_NEIGHBOURS = 24
# How many occurrences of a term are compared, counting from the end of the text.
_LATEST_TERMS = 200
_STEP = 1 << 15  # This many bytes or gaps are handled at once, to bound the memory.
_FIVE_BITS = bytes(byte % _LETTERS for byte in range(256))
# The first UTF-8 byte of the no-break space and guillemets, and that of curly quotes and dashes.
_PUNCTUATION = (0xC2, 0xE2)
_IS_WORD_BYTE = np.array(
    [byte not in _PUNCTUATION if byte > 127 else chr(byte).isalnum() for byte in range(256)]
)
# The characters that open a term: inline code, a wiki link, an @name or a #tag.
_IS_OPENER = np.isin(np.arange(256), list(b"`[@#"))


class Matches(NamedTuple):
    """Candidate matches, as parallel arrays."""

    ends: Ints  # The byte offset in the text at which each match ends.
    lengths: Ints


class LineIndex:
    """The suffix array of one segment's verbatim text."""

    def __init__(self, text: bytes) -> None:
        """`text` is UTF-8, with LONGEST_MATCH bytes of padding at either end."""
        self.text = text
        self._bytes = np.frombuffer(text, np.uint8)
        self._windows = sliding_window_view(self._bytes, LONGEST_MATCH)
        end = len(text) - LONGEST_MATCH
        steps = [(start, min(start + _STEP, end) + 1) for start in range(LONGEST_MATCH, end + 1, _STEP + 1)]
        self._gaps_in_order = self._in_order(np.concatenate([self._gaps(*step) for step in steps]))
        self._openers = np.concatenate([self._openers_in(*step) for step in steps])
        self._cuts: Ints = np.empty(0, np.int64)

    def without(self, cuts: Ints) -> "LineIndex":
        """Returns a view that leaves out some ranges of the text. `cuts` has the start and end of each."""
        view = copy(self)
        view._cuts = cuts
        return view

    def matches(self, before: bytes) -> Matches:
        """Returns the positions whose preceding text is most like the end of `before`.

        Trailing spaces are ignored in the search, and then count as part of each match.
        """
        found = before.rstrip(b" ")
        at = bisect_left(self._gaps_in_order.data, _key(found), key=self._key_at)
        gaps = self._gaps_in_order[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        return self._measure(gaps + min(len(before) - len(found), LONGEST_MATCH), before)

    def term_matches(self, before: bytes, term: bytes) -> Matches:
        """Returns the last occurrences of `term`, the unfinished term at the end of `before`."""
        starts = self._openers
        for offset, byte in enumerate(term):
            starts = starts[self._bytes.take(starts + offset, mode="clip") == byte]
        return self._measure(starts[-_LATEST_TERMS:] + len(term), before)

    def _measure(self, ends: Ints, before: bytes) -> Matches:
        """Counts how many bytes before each end match `before`, and drops the ends in left-out ranges."""
        if len(self._cuts):
            ends = ends[self._cuts.searchsorted(ends, "right") % 2 == 0]
        # The padding byte never occurs in UTF-8, so every comparison finds a difference.
        wanted = np.frombuffer(before[1 - LONGEST_MATCH :].rjust(LONGEST_MATCH, b"\xff"), np.uint8)
        differs = self._windows[ends - LONGEST_MATCH] != wanted
        return Matches(ends, differs[:, ::-1].argmax(axis=1))

    def _gaps(self, start: int, end: int) -> Ints:
        """Returns the positions in a range that are neither inside a word nor after a space."""
        some = self._bytes[start - 1 : end]
        is_word = _IS_WORD_BYTE.take(some)
        is_gap = (some[:-1] != ord(" ")) & ~(is_word[:-1] & is_word[1:])
        gaps: Ints = is_gap.nonzero()[0].astype(np.int32) + start
        return gaps

    def _openers_in(self, start: int, end: int) -> Ints:
        places: Ints = _IS_OPENER.take(self._bytes[start:end]).nonzero()[0] + start
        starts_a_word = ~_IS_WORD_BYTE.take(self._bytes[places - 1])
        return np.array(places[starts_a_word], np.int32)

    def _in_order(self, gaps: Ints) -> Ints:
        """Sorts the gaps by their keys. To bound the memory, many gaps are first bucketed by one letter."""
        parts = min(len(gaps) // _STEP + 1, _LETTERS)
        part_of = (self._bytes[gaps - 1] % _LETTERS).astype(np.uint16) * parts // _LETTERS
        ordered, start = np.empty_like(gaps), 0
        for part in range(parts):
            some = gaps[part_of == part]
            keys = np.zeros(len(some), np.uint64)  # This is `_key`, vectorized and as integers.
            for back in range(1, _KEY_LETTERS + 1):
                keys *= _LETTERS
                keys += self._bytes.take(some - back) & (_LETTERS - 1)
            ordered[start : start + len(some)] = some[keys.argsort()]
            start += len(some)
        return ordered

    def _key_at(self, gap: int) -> bytes:
        return _key(self.text[gap - _KEY_LETTERS : gap])


def _key(before: bytes) -> bytes:
    """Returns the sort key of a position: the bytes before it, in reverse order, at five bits each."""
    return before[: -_KEY_LETTERS - 1 : -1].translate(_FIVE_BITS)
