"""Finds verbatim matches: earlier places where the text before the cursor occurred, and what came next.

A match is copied exactly, with its spaces, punctuation and markup. The other sources predict words better,
but only a verbatim match knows that "10" came next, or what stood in a link. The ranker scores the matches by
the features made here, whose stored names call a match an "echo".

A unit is the text that is predicted in one step, such as a word or a run of one punctuation mark. A term is
the inline code, wiki link, @name or #tag that the cursor is in, from its opening character to the cursor.
"""

import re
from collections.abc import Iterator
from math import log, log1p
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import regex

from nextword_lsp.learning.line_index import LONGEST_MATCH
from nextword_lsp.learning.segment import to_bytes
from nextword_lsp.learning.segmented_index import Learned, SegmentedIndex
from nextword_lsp.ranking.features import Features
from nextword_lsp.text.typing import WORD_GOES_ON

_SHORTEST_MATCH = 3  # bytes
_MOST_OCCURRENCES = 16  # the most occurrences that are taken from each index segment
_MOST_MATCHES = 6  # the most distinct units that the ranker scores
_FOLLOWING_BYTES = 150
_WORD_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*+"
_WORD = rf"{_WORD_PART}(?:(?:['’._-]|(?<=\d)[:,](?=\d)){_WORD_PART})*+"
# These match a unit in prose, in a term and in a wiki link. A unit is empty at the end of a line and before
# masked text (U+0001). The no-break space that French puts before some marks counts as a space.
_PROSE_UNIT = regex.compile(rf"[ \u00a0\u202f]?(?:[@#]?{_WORD}|([^\s\x01])\1*+)|")
_TERM_UNIT = regex.compile(r" ?(?:[.:]?\w++(?:['’-]\w++)*+/?|([^\s\x01])\1*+)|")
_LINK_UNIT = regex.compile(r"[^\]|#/\n\x01]++/?|([^\s\x01])\1*+|")  # a note's name comes whole
_LAST_WORD = re.compile(r"\b\w+\W*\Z")
_LONGEST_LAST_WORD = 15  # characters. A match of this length is no accident, even if it starts inside a word


class Occurrence(NamedTuple):
    """One place in the writer's text that ends like the text before the cursor."""

    length: int  # how many bytes match
    is_here: bool  # whether it is in this document, rather than in the workspace
    text: bytes  # all the text of its index segment, in UTF-8
    at: int  # the offset in `text` at which the match ends

    @property
    def following(self) -> str:
        """The text that followed the match, as far as a unit and some words after it."""
        return self.text[self.at : self.at + _FOLLOWING_BYTES].decode(errors="ignore")


class VerbatimMatch(NamedTuple):
    """A candidate unit, with the occurrences that it followed."""

    unit: str
    uses: list[Occurrence]  # the longest match first


class VerbatimMatches(NamedTuple):
    """The candidate units at a cursor, with a column of features for each."""

    matches: list[VerbatimMatch]
    features: Features


def next_unit(text: str, term: str) -> str:
    """Returns the unit that `text` starts with. `term` is the term at the cursor, and is empty in prose."""
    found = (_LINK_UNIT if term.startswith("[[") else _TERM_UNIT if term else _PROSE_UNIT).match(text)
    assert found
    return found[0]


def find_verbatim_matches(learned: Learned, above: str, line: str, term: str) -> VerbatimMatches | None:
    """Returns the units that followed the text before the cursor elsewhere, or None if there are none.

    `line` is the current line up to the cursor, and `above` is the text before it. Outside a term, a word at
    the end of `line` is taken to be finished.
    """
    before = to_bytes(f"\n\n{above[-LONGEST_MATCH:]}{line[-LONGEST_MATCH:]}")
    uses = [
        *_find_occurrences(learned.document, before, term, is_here=True),
        *_find_occurrences(learned.workspace, before, term, is_here=False),
    ]
    uses.sort(key=attrgetter("length"), reverse=True)
    # A match must cover the whole last word: "head" ends like "read", but that says nothing of what follows.
    last_word = None if term else _LAST_WORD.search(line[-_LONGEST_LAST_WORD:])
    shortest = len(to_bytes(last_word[0])) + 1 if last_word else 0
    ends_in_word = not term and line[-1:].isalnum()
    by_unit: dict[str, list[Occurrence]] = {}
    for use in uses:
        following = use.following
        if use.length >= shortest and not (ends_in_word and WORD_GOES_ON.match(following)):
            by_unit.setdefault(next_unit(following, term), []).append(use)
    if not by_unit:
        return None
    matches = sorted(map(VerbatimMatch._make, by_unit.items()), key=_weight, reverse=True)
    return VerbatimMatches(matches[:_MOST_MATCHES], _describe(matches, line, term))


def _find_occurrences(index: SegmentedIndex, before: bytes, term: str, is_here: bool) -> Iterator[Occurrence]:
    """Yields the longest matches of the end of `before` in each segment of an index."""
    for segment in index.segments:
        if not len(segment):
            continue
        lines = segment.lines
        ends, lengths = lines.term_matches(before, to_bytes(term)) if term else lines.matches(before)
        found = sorted(zip(lengths.tolist(), ends.tolist(), strict=True), reverse=True)[:_MOST_OCCURRENCES]
        # Matches that are much shorter than the best have nothing to add.
        shortest = min(len(term), LONGEST_MATCH - 1) or max(_SHORTEST_MATCH, found[0][0] // 4 if found else 0)
        yield from (Occurrence(length, is_here, lines.text, at) for length, at in found if length >= shortest)


def _weight(match: VerbatimMatch) -> int:
    """Returns a unit's baseline score, in which a long match counts for much more than a short one."""
    return sum([use.length**2 for use in match.uses])


def _describe(matches: list[VerbatimMatch], line: str, term: str) -> Features:
    """Returns the features of the first matches. The later ones count only towards the totals."""
    total_weight, total_uses = sum(map(_weight, matches)), sum([len(match.uses) for match in matches])
    longest = sorted([0, *(match.uses[0].length for match in matches)])
    columns = []
    for match in matches[:_MOST_MATCHES]:
        unit, lengths = match.unit, [use.length for use in match.uses]
        here = [use.length for use in match.uses if use.is_here]
        longest_other = longest[-2] if lengths[0] == longest[-1] else longest[-1]
        columns.append(
            {
                "echo: share": log(_weight(match) / total_weight),
                "echo: uses": log(len(lengths)),
                "echo: uses in this document": log1p(len(here)),
                "echo: other uses": log1p(total_uses - len(lengths)),
                "echo: other units": log(len(matches)),
                "echo: longest match": log(lengths[0]),
                "echo: second longest match": log1p(lengths[1] if len(lengths) > 1 else 0),
                "echo: middle match": log(lengths[len(lengths) // 2]),
                "echo: longest match in this document": log1p(here[0] if here else 0),
                "echo: longest match of another unit": log1p(longest_other),
                "echo: matches the whole line": lengths[0] > len(line),
                "echo: length": log1p(len(unit)),
                "echo: is a word": unit[-1:].isalpha(),
                "echo: is a number": unit[-1:].isdigit(),
                "echo: starts with a space": unit[:1] == " ",
                "echo: ends the line": not unit,
                "echo: follows a space": line[-1:] in " ",
                "echo: follows a digit": line[-1:].isdigit(),
                "echo: letters of the term": log1p(len(term)),
                "echo: goes on a word": line[-1:].isalnum() and unit[:1].isalnum(),
            }
        )
    return Features(tuple(columns[0]), np.array([list(column.values()) for column in columns], np.float32).T)
