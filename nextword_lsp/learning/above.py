"""Selects the text above the cursor's row that `Document` keeps in a cursor's `Surroundings`."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from nextword_lsp.learning.segment import Excerpt

# The length of that text in bytes, which is about as much as fits in the network's context window.
_ABOVE = range(3500, 6000)


def text_above(nearest_first: Sequence[Excerpt]) -> str:
    """Returns the text of the rows above the cursor, given their excerpts from the nearest upwards.

    As in content-defined chunking, it starts at the candidate row with the lowest hash. The start therefore
    stays the same while much more is typed, and the network can reuse its KV cache.
    """
    _, count = min(_starts_in_reach(nearest_first))
    return b"".join([excerpt.verbatim for excerpt in reversed(nearest_first[:count])]).decode()


def apostrophe_in(text: str) -> str:
    """Returns the apostrophe that the text uses last, straight or curly.

    Without one, curly quotes imply a curly apostrophe. Returns "" if the text gives no hint.
    """
    last = max("’'", key=text.rfind)
    return last if last in text else "’" if "“" in text else ""


def _starts_in_reach(nearest_first: Sequence[Excerpt]) -> Iterator[tuple[int, int]]:
    """Yields, for each row that may start the text, its hash and the text's length in rows."""
    length = 0
    for count, excerpt in enumerate(nearest_first, 1):
        length += len(excerpt.verbatim)
        if length >= _ABOVE.start and excerpt.tokens:
            yield crc32(excerpt.verbatim), count
            if length >= _ABOVE.stop:
                return
    yield -1, len(nearest_first)  # All the rows fit, and -1 is lower than any hash.
