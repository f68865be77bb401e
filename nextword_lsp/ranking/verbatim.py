"""What the writer typed next, where their text was like the text before the cursor.

An echo is exact, with its spaces, punctuation and markup. Words are predicted better by the other
sources, but only an echo knows that "10" came next, or what stood in a link.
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
_MOST_USES = 16  # from each library
_MOST_MATCHES = 6
_FOLLOWING_BYTES = 150
_WORD_PART = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*+"
_WORD = rf"{_WORD_PART}(?:(?:['’._-]|(?<=\d)[:,](?=\d)){_WORD_PART})*+"
# A unit is what is predicted in one step. It is empty at the end of a line, and before hidden text.
# French has a no-break space before some marks, and that is part of the unit like any other.
_PROSE_UNIT = regex.compile(rf"[ \u00a0\u202f]?(?:[@#]?{_WORD}|([^\s\x01])\1*+)|")
_TERM_UNIT = regex.compile(r" ?(?:[.:]?\w++(?:['’-]\w++)*+/?|([^\s\x01])\1*+)|")
_LINK_UNIT = regex.compile(r"[^\]|#/\n\x01]++/?|([^\s\x01])\1*+|")  # a note's name comes whole
_LAST_WORD = re.compile(r"\b\w+\W*\Z")
_LONGEST_LAST_WORD = 15  # characters. A match of this many is no accident


class Occurrence(NamedTuple):
    length: int  # of the match before it
    is_here: bool  # in this document
    text: bytes
    at: int

    @property
    def following(self) -> str:
        """The text that followed the match, as far as a unit and some words after it."""
        return self.text[self.at : self.at + _FOLLOWING_BYTES].decode(errors="ignore")


class VerbatimMatch(NamedTuple):
    unit: str
    uses: list[Occurrence]  # the longest match first


class VerbatimMatches(NamedTuple):
    matches: list[VerbatimMatch]
    features: Features


def next_unit(text: str, term: str) -> str:
    """The unit that `text` starts with, after a cursor that is in `term` if that is not empty."""
    found = (_LINK_UNIT if term.startswith("[[") else _TERM_UNIT if term else _PROSE_UNIT).match(text)
    assert found
    return found[0]


def find_verbatim_matches(learned: Learned, above: str, line: str, term: str) -> VerbatimMatches | None:
    """Outside a term, a word that `line` ends in is taken as finished."""
    before = to_bytes(f"\n\n{above[-LONGEST_MATCH:]}{line[-LONGEST_MATCH:]}")
    uses = [
        *_find_uses(learned.document, before, term, is_here=True),
        *_find_uses(learned.workspace, before, term, is_here=False),
    ]
    uses.sort(key=attrgetter("length"), reverse=True)
    # "head" ends like "read", but that says nothing of what follows it.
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


def _find_uses(index: SegmentedIndex, before: bytes, term: str, is_here: bool) -> Iterator[Occurrence]:
    for segment in index.segments:
        if not len(segment):
            continue
        lines = segment.lines
        ends, lengths = lines.term_matches(before, to_bytes(term)) if term else lines.matches(before)
        found = sorted(zip(lengths.tolist(), ends.tolist(), strict=True), reverse=True)[:_MOST_USES]
        # Matches that are much shorter than the best have nothing to add.
        shortest = min(len(term), LONGEST_MATCH - 1) or max(_SHORTEST_MATCH, found[0][0] // 4 if found else 0)
        yield from (Occurrence(length, is_here, lines.text, at) for length, at in found if length >= shortest)


def _weight(match: VerbatimMatch) -> int:
    return sum([use.length**2 for use in match.uses])


def _describe(matches: list[VerbatimMatch], line: str, term: str) -> Features:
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
