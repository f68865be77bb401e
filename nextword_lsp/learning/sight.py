"""What a document shows of itself at a cursor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from nextword_lsp.learning.library import Library
from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.shelf import Excerpt
from nextword_lsp.text.prose import Split, State
from nextword_lsp.text.tokens import CODE_MARK

RECENT_TOKENS = 2000
_ABOVE = range(3500, 6000)  # bytes: about as much as the network can read
_SENTENCE_ENDS = (". ", "? ", "! ")


class Surroundings(NamedTuple):
    """What stays the same while a sentence is typed."""

    library: Library  # all of the document but that sentence
    recent: Tokens  # up to the cursor's row
    above: str  # the same, verbatim
    apostrophe: str  # the document's style, if it shows one

    @classmethod
    def of(cls, library: Library, nearest_first: Sequence[Excerpt], below: str) -> "Surroundings":
        recent = NO_TOKENS.join(excerpt.tokens for excerpt in reversed(nearest_first))
        above = _from_a_steady_start(nearest_first)
        return cls(library, recent[-RECENT_TOKENS:], above, _apostrophe(above) or _apostrophe(below))


class Sight(NamedTuple):
    """A cursor in its row."""

    text: str
    offset: int
    state: State  # before the row
    split: Split
    next_prose: str  # of the row below
    surroundings: Surroundings


def without_the_sentence(split: Split) -> tuple[str, str]:
    """The row without the sentence that is being typed: as prose, and verbatim."""
    if split.is_hidden:
        return "", ""
    return (
        f"{_finished_sentences(split.before)} {CODE_MARK} {split.after}",
        f"{_finished_sentences(split.verbatim_before)}{CODE_MARK}{split.verbatim_after}",
    )


def _finished_sentences(text: str) -> str:
    return text[: max(text.rfind(end) for end in _SENTENCE_ENDS) + 1]


def _from_a_steady_start(nearest_first: Sequence[Excerpt]) -> str:
    """The text above. Its first row is chosen by content, so it stays first while much more is typed."""
    _, count = min(_starts_in_reach(nearest_first))
    return b"".join([excerpt.verbatim for excerpt in reversed(nearest_first[:count])]).decode()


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


def _apostrophe(text: str) -> str:
    """The style of the last one, or "" if the text gives no hint."""
    last = max("’'", key=text.rfind)
    return last if last in text else "’" if "“" in text else ""
