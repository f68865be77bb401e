"""Finds what was meant by a word with slips: a letter missing, extra, wrong or swapped."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray


def one_slip_from(typed: str, keys: Sequence[str], start: int = 0) -> Iterator[tuple[str, int]]:
    """Each correction of `typed` that starts one of the sorted `keys`, with the place of the first."""
    end = len(keys)
    for at in range(len(typed) + 1):
        head, rest = typed[:at], typed[at:]
        start, end = bisect_left(keys, head, start, end), bisect_left(keys, head + "\U0010ffff", start, end)
        corrections = {rest[1:], rest[1:2] + rest[:1] + rest[2:]}
        # Only letters that some key has here are tried.
        place = bisect_left(keys, head + "\0", start, end)
        while place < end:
            letter = keys[place][at : at + 1]
            corrections |= {letter + rest, letter + rest[1:]}
            place = bisect_left(keys, head + letter + "\U0010ffff", place + 1, end)
        for correction in corrections - {rest}:
            place = bisect_left(keys, head + correction, start, end)
            if place < end and keys[place].startswith(head + correction):
                yield head + correction, place


def is_within(slips: int, typed: str, word: str) -> bool:
    """Whether at most that many slips make the whole of `word` into `typed`."""
    if typed == word:
        return True
    if not slips or abs(len(typed) - len(word)) > slips:
        return False
    while typed[:1] == word[:1]:
        typed, word = typed[1:], word[1:]
    mended = [(typed, word[1:]), (typed[1:], word), (typed[1:], word[1:])]
    if typed[:2] == word[1::-1]:
        mended.append((typed[2:], word[2:]))
    return any(is_within(slips - 1, *rests) for rests in mended)


def letter_sets(keys: Sequence[str]) -> NDArray[np.uint32]:
    """For each key, a bit for each of its letters. Words that are few slips apart differ in few bits."""
    codes = np.frombuffer("".join(f"\n{key}" for key in keys).encode("utf-32-le"), np.uint32)
    is_start = codes == ord("\n")
    bits = np.where(is_start, np.uint32(0), np.uint32(1) << codes % 32)
    return np.bitwise_or.reduceat(bits, is_start.nonzero()[0])
