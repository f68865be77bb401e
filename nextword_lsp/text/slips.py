"""Finds what was meant by a word with one slip: a letter missing, extra, wrong or swapped."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence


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
