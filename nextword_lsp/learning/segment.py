"""Indexes a fixed set of texts, both as tokens and as they were written."""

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

_PADDING = Tokens.of([pack(BOUNDARY_ID)] * REACH)
_MARGIN = b"\n" * LONGEST_MATCH


class Excerpt(NamedTuple):
    """What is learned from a row, a run of rows or a file."""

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
    """The form in which written text is stored and compared."""
    return unicodedata.normalize("NFC", verbatim).encode("utf-8", "replace")


class Segment:
    """Its content never changes, so it can pass between threads."""

    def __init__(self, excerpts: Sequence[Excerpt], are_apart: bool = True) -> None:
        """Excerpts that are apart are files. Others are rows, and each goes on from the one before."""
        between = _PADDING if are_apart else NO_TOKENS
        self._tokens = NO_TOKENS.join(
            [_PADDING, between.join(excerpt.tokens for excerpt in excerpts), _PADDING]
        )
        self._text = b"".join([_MARGIN, *(excerpt.verbatim for excerpt in excerpts), _MARGIN])
        self._token_spans = _spans([len(excerpt.tokens) for excerpt in excerpts], REACH, len(between))
        self._text_spans = _spans([len(excerpt.verbatim) for excerpt in excerpts], len(_MARGIN), 0)
        inner_ends = self._token_spans[:-1, 1].tolist() if are_apart else []
        self._padding_starts = np.array([0, *inner_ends, len(self._tokens) - REACH])
        self._token_cuts: list[int] = []  # the start and the end of each run that a view leaves out

    def __len__(self) -> int:
        return len(self._token_spans)

    @cached_property
    def tokens(self) -> TokenIndex:
        """Made late, so that the excerpts' memory can be freed first."""
        return TokenIndex(self._tokens, (self._padding_starts[:, None] + np.arange(REACH)).ravel())

    @cached_property
    def lines(self) -> LineIndex:
        """Made late, because only ghost text needs it."""
        return LineIndex(self._text)

    def prepared(self) -> "Segment":
        """With nothing left for a request to do."""
        _ = self.tokens, self.lines
        return self

    def excerpt(self, first: int, last: int) -> Excerpt:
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
        """A view that leaves out some runs of excerpts. A run of files has one file."""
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
    """A row for each excerpt: its start and its end."""
    sizes = np.array(lengths, np.int64)
    ends = (sizes + between).cumsum() + first_start - between
    return np.stack([ends - sizes, ends], axis=1)


def _cuts(spans: Ints, runs: Sequence[tuple[int, int]]) -> Ints:
    return np.array([cut for first, last in runs for cut in (spans[first, 0], spans[last, 1])])
