"""Builds an index segment: an immutable index of a fixed set of texts.

It has two parts: an inverted index of the tokens (`token_index.py`) and a suffix array of the verbatim text
(`line_index.py`). `SegmentedIndex` queries several segments as one.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.line_index import LONGEST_MATCH, LineIndex
from nextword_lsp.learning.packed import NO_TOKENS, Tokens, pack
from nextword_lsp.learning.token_index import REACH, TokenIndex
from nextword_lsp.model.format import Ints
from nextword_lsp.model.vocabulary import BOUNDARY_ID

# Padding at both ends lets a look-up read around any position without a bounds check.
_PADDING = Tokens.of([pack(BOUNDARY_ID)] * REACH)
_MARGIN = b"\n" * LONGEST_MATCH


class Excerpt(NamedTuple):
    """The text of a row, a run of rows or a file, both as tokens and as verbatim UTF-8."""

    tokens: Tokens
    verbatim: bytes

    @classmethod
    def of(cls, tokens: Tokens, verbatim: str) -> "Excerpt":
        return cls(tokens, to_bytes(verbatim))

    @classmethod
    def joined(cls, excerpts: Sequence["Excerpt"]) -> "Excerpt":
        tokens = NO_TOKENS.join([excerpt.tokens for excerpt in excerpts])
        return cls(tokens, b"".join([excerpt.verbatim for excerpt in excerpts]))


def to_bytes(verbatim: str) -> bytes:
    """Returns verbatim text in the form in which it is stored and compared: UTF-8, with composed accents."""
    return unicodedata.normalize("NFC", verbatim).encode("utf-8", "replace")


class Segment:
    """An index of a list of excerpts. Its content never changes, so it can pass between threads."""

    def __init__(self, excerpts: Sequence[Excerpt], are_apart: bool = True) -> None:
        """With `are_apart`, the excerpts are files, and padding keeps n-grams from spanning two of them.

        Otherwise they are the consecutive rows of one text.
        """
        between = _PADDING if are_apart else NO_TOKENS
        self._tokens = NO_TOKENS.join(
            [_PADDING, between.join(excerpt.tokens for excerpt in excerpts), _PADDING]
        )
        self._text = b"".join([_MARGIN, *(excerpt.verbatim for excerpt in excerpts), _MARGIN])
        self._token_spans = _spans([len(excerpt.tokens) for excerpt in excerpts], REACH, len(between))
        self._text_spans = _spans([len(excerpt.verbatim) for excerpt in excerpts], len(_MARGIN), 0)
        inner_ends = self._token_spans[:-1, 1].tolist() if are_apart else []
        self._padding_starts = np.array([0, *inner_ends, len(self._tokens) - REACH])
        self._token_cuts: list[int] = []  # The start and the end of each range that a view leaves out.

    def __len__(self) -> int:
        return len(self._token_spans)

    @cached_property
    def tokens(self) -> TokenIndex:
        """The inverted index. It is built lazily, so that the excerpts' memory can be freed first."""
        return TokenIndex(self._tokens, (self._padding_starts[:, None] + np.arange(REACH)).ravel())

    @cached_property
    def lines(self) -> LineIndex:
        """The index of the verbatim text. It is built lazily, because many requests do not need it."""
        return LineIndex(self._text)

    def prepared(self) -> "Segment":
        """Builds both indexes now, so that no request has to, and returns the segment."""
        _ = self.tokens, self.lines
        return self

    def excerpt(self, first: int, last: int) -> Excerpt:
        """Returns the excerpts from `first` to `last`, inclusive, as one."""
        start, end = self._token_spans[first, 0], self._token_spans[last, 1]
        text_start, text_end = self._text_spans[first, 0], self._text_spans[last, 1]
        return Excerpt(self._tokens[start:end], self._text[text_start:text_end])

    def passages(self, spacing: int, length: int) -> list[Tokens]:
        """Returns a run of `length` tokens at every `spacing` tokens."""
        starts = range(REACH, len(self._tokens) - REACH, spacing)
        return [
            self._tokens[at : at + length] for at in starts if bisect_right(self._token_cuts, at) % 2 == 0
        ]

    def without(self, left_out: Iterable[range]) -> "Segment":
        """Returns a view that leaves out some ranges of excerpts, without indexing anything again.

        If the excerpts are files, each range must hold only one, or the padding between them would be
        counted.
        """
        runs = sorted((run[0], run[-1]) for run in left_out if run)
        if not runs:
            return self
        view = copy(self)
        tokens = NO_TOKENS.join(self.excerpt(*run).tokens for run in runs)
        cuts = _cuts(self._token_spans, runs)
        view.tokens, view._token_cuts = self.tokens.without(cuts, tokens), cuts.tolist()
        view.lines = self.lines.without(_cuts(self._text_spans, runs))
        return view


def _spans(lengths: Sequence[int], first_start: int, between: int) -> Ints:
    """Returns an array with the start and the end offset of each excerpt."""
    sizes = np.array(lengths, np.int64)
    ends = (sizes + between).cumsum() + first_start - between
    return np.stack([ends - sizes, ends], axis=1)


def _cuts(spans: Ints, runs: Sequence[tuple[int, int]]) -> Ints:
    """Returns the start and the end offset of each run of excerpts, in one flat array."""
    return np.array([cut for first, last in runs for cut in (spans[first, 0], spans[last, 1])])
