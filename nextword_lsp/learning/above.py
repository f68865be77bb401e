"""The text above a row: as much as is worth keeping at hand, and its style of apostrophe."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from nextword_lsp.learning.segment import Excerpt

_ABOVE = range(3500, 6000)  # bytes: about as much as the network can read


def text_above(nearest_first: Sequence[Excerpt]) -> str:
    """Its first row is chosen by content, so it stays first while much more is typed."""
    _, count = min(_starts_in_reach(nearest_first))
    return b"".join([excerpt.verbatim for excerpt in reversed(nearest_first[:count])]).decode()


def apostrophe_in(text: str) -> str:
    """The style of the last one, or "" if the text gives no hint."""
    last = max("’'", key=text.rfind)
    return last if last in text else "’" if "“" in text else ""


def _starts_in_reach(nearest_first: Sequence[Excerpt]) -> Iterator[tuple[int, int]]:
    """A hash of each row that may come first, and how many rows that makes."""
    length = 0
    for count, excerpt in enumerate(nearest_first, 1):
        length += len(excerpt.verbatim)
        if length >= _ABOVE.start and excerpt.tokens:
            yield crc32(excerpt.verbatim), count
            if length >= _ABOVE.stop:
                return
    yield -1, len(nearest_first)  # the whole text fits
