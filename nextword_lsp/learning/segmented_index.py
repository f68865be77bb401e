"""Queries several index segments as one text. This is how the ranker's sources see the writer's text.

As in a search engine, a large segment is never updated. Its outdated parts are masked out, and a small
segment holds their new text.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.packed import NO_TOKENS, Tokens
from nextword_lsp.learning.segment import Segment, to_bytes
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally, add_up, tally
from nextword_lsp.learning.token_index import CONTEXT_LENGTHS
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import prefix_range


class WordCounts(NamedTuple):
    """Unigram counts, indexed by word id. Each array ends in a zero, which stands for all higher ids."""

    uses: Floats
    capitalized_uses: Floats  # The uses that have a capital letter.


class SegmentedIndex:
    """The index of one document or of the workspace. Its content never changes, so it can cache results."""

    def __init__(self, segments: Sequence[Segment] = (), links: Sequence[str] = ()) -> None:
        """`links` has a wiki link to each of the workspace's notes, in sorted order."""
        self.segments, self._links = segments, links
        self._token_indexes = [segment.tokens for segment in segments if segment.tokens.size]
        self.size = sum(token_index.size for token_index in self._token_indexes)  # in tokens
        self._row_uses: dict[int, tuple[Ints, Floats]] = {}
        self._last_followers: tuple[Sequence[int], list[Tally]] = (), []

    @cached_property
    def counts(self) -> WordCounts:
        limit = max((token_index.word_limit for token_index in self._token_indexes), default=0)
        counts = WordCounts(*np.zeros((2, limit + 1), np.float32))
        for token_index in self._token_indexes:
            token_index.add_counts(*counts)
        return counts

    def count(self, word: int) -> tuple[int, int]:
        """Returns how often a word is used, and how many of those uses have a capital."""
        uses, capitalized_uses = self.counts
        return (int(uses.item(word)), int(capitalized_uses.item(word))) if word < len(uses) else (0, 0)

    def followers(self, context: Sequence[int]) -> list[Tally]:
        """Counts the words that follow the last n tokens of the context, for each n in CONTEXT_LENGTHS."""
        if context != self._last_followers[0]:
            by_index = [token_index.followers(context) for token_index in self._token_indexes]
            found = [add_up(tallies) for tallies in zip_longest(*by_index, fillvalue=EMPTY_TALLY)]
            self._last_followers = context, found + [EMPTY_TALLY] * (len(CONTEXT_LENGTHS) - len(found))
        return self._last_followers[1]

    def second_followers(self, word: int) -> Tally:
        """Counts the words that come two tokens after a word (its skip-bigrams)."""
        return add_up([token_index.second_followers(word) for token_index in self._token_indexes])

    def words_near(self, words: Sequence[int]) -> Tally:
        """Counts the words that occur near a sample of the uses of these words."""
        found: list[Ints] = [
            token_index.words_near(word) for token_index in self._token_indexes for word in words
        ]
        return tally(np.concatenate(found)) if found else EMPTY_TALLY

    def uses_of_rows(self, words: Ints) -> Floats:
        """Returns the total uses of the words in each row of a table of word ids.

        The result is cached by the table's identity, so the table must not change.
        """
        if (kept := self._row_uses.get(id(words))) is None:
            kept = self._row_uses[id(words)] = words, self.counts.uses.take(words, mode="clip").sum(axis=1)
        return kept[1]

    def places_of(self, written: bytes) -> int:
        """Counts the occurrences of a text that ends at the end of a word. The count stops at a few dozen."""
        line_indexes = [segment.lines for segment in self.segments if len(segment)]
        return sum(
            lines.text.endswith(written, 0, end)
            for lines in line_indexes
            for end in lines.matches(written).ends.tolist()
        )

    def passages_with(self, word: str, reach: int) -> Iterator[str]:
        """Yields some occurrences of a word, each with `reach` bytes of text on either side."""
        written = to_bytes(word)
        for lines in [segment.lines for segment in self.segments if len(segment)]:
            ends, lengths = lines.matches(written)
            for end in ends[lengths >= len(written)].tolist():
                yield lines.text[max(0, end - len(written) - reach) : end + reach].decode(errors="ignore")

    def passages(self, most: int, length: int) -> list[Tokens]:
        """Returns about `most` evenly spaced runs of `length` tokens, or fewer.

        Their spacing is a power of two times their length, so they stay the same while the text grows.
        """
        spacing = length << (self.size // (most * length)).bit_length()
        segments = [segment for segment in self.segments if 2 * segment.tokens.size >= spacing]
        return [passage for segment in segments for passage in segment.passages(spacing, length)]

    def links_starting_with(self, start: str) -> Sequence[str]:
        first, end = prefix_range(self._links, start)
        return self._links[first:end]

    def latest_uses(self, word: int, limit: int, offsets: Sequence[int] = (0,)) -> list[Tokens]:
        """Returns, for each offset, the tokens at that offset from the word's last `limit` uses."""
        found = [NO_TOKENS] * len(offsets)
        for token_index in self._token_indexes:
            positions = token_index.positions(word)[-limit:].astype(np.intp)
            found = [
                run + token_index.tokens.at(positions + offset)
                for run, offset in zip(found, offsets, strict=True)
            ]
        return [run[-limit:] for run in found]


class Learned(NamedTuple):
    """The two indexes of the writer's text: the current document, and all the other files."""

    document: SegmentedIndex
    workspace: SegmentedIndex
