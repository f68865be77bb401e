"""Plays a corpus source as a writer, and finds the cursors that the server would meet as they type."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from model_build.corpus.read import Passage
from model_build.evaluate.typed import BLOCK_MARKER, NOT_A_WORD, WORD, mask_all_but_prose
from model_build.evaluate.typist import place_after
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Excerpt, Segment
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.prose import LINE_END

_WORKSPACE_SIZES = (0, 0, 3, 10, 30, 100, 300, 1000)  # files
_OTHER_CHAPTERS = (0,) * 8 + (1, 1, 1, 5)  # of the same document, above the cursor and below it
# The share of workspaces whose files stand together in the source. A writer's habits may have moved on since.
_FROM_ONE_PERIOD = 0.6
_LONGEST_FILE = 20_000  # characters, so that one huge file does not slow every sitting
_STOPS_INSIDE = 3
_LONGEST_UNIT = 200
_TOKEN = re.compile(rf"{WORD.pattern}|{NOT_A_WORD}+|\n\s*\n|\n(?=\s*{BLOCK_MARKER})|\S")


class Sitting(NamedTuple):
    """One text being typed, between others."""

    typed: Passage
    above: str
    below: str
    workspace: SegmentedIndex


class Moment(NamedTuple):
    cursor: Cursor
    upcoming: str  # what the writer types next
    token: str  # the token that starts here, as written. Empty if none does


class Writer:
    def __init__(self, lexicon: Lexicon, passages: Sequence[Passage], chance: random.Random) -> None:
        self._lexicon, self._chance = lexicon, chance
        self._passages = [
            some._replace(text=LINE_END.sub("\n", some.text[:_LONGEST_FILE])) for some in passages
        ]
        self._excerpts: dict[int, Excerpt] = {}

    def sit_down(self, longest: int, has_text_above: bool = True) -> Sitting:
        """A random text of at most `longest` characters. Others stand in for the writer's other work."""
        chance, passages = self._chance, self._passages
        [at] = chance.choices(range(len(passages)), [min(len(some.text), longest) for some in passages])
        others = [other for other in range(len(passages)) if other != at]
        if chance.random() < _FROM_ONE_PERIOD:
            start = chance.randint(0, len(others))
            others = others[start:] + others[:start]
        else:
            chance.shuffle(others)

        def chapters(count: int) -> list[str]:
            return [passages[others.pop()].text for _ in range(min(count, len(others)))]

        above = "".join(f"{text}\n\n" for text in chapters(chance.choice(_OTHER_CHAPTERS) * has_text_above))
        below = "".join(f"\n\n{text}" for text in chapters(chance.choice(_OTHER_CHAPTERS)))
        files = [self._excerpt(other) for other in others[: chance.choice(_WORKSPACE_SIZES)]]
        typed = passages[at]._replace(text=passages[at].text[:longest])
        return Sitting(typed, above, below, SegmentedIndex([Segment(files)]))

    def type(self, sitting: Sitting, tokens: int) -> Iterator[Moment]:
        """The moments around about this many tokens, which are chosen at random."""
        text, syntax, _ = sitting.typed
        document = Document(sitting.above + sitting.below, syntax, self._lexicon)
        place, entered = place_after(Place(0, 0), sitting.above), 0
        for offset, token in self._stops(text, tokens):
            document.edit(place, place, text[entered:offset])
            place, entered = place_after(place, text[entered:offset]), offset
            cursor = document.cursor_at(place, sitting.workspace)
            while document.is_behind:
                document.work_on()
                cursor = cursor if document.is_behind else document.cursor_at(place, sitting.workspace)
            if cursor:
                yield Moment(cursor, text[offset : offset + _LONGEST_UNIT], token)

    def _stops(self, text: str, tokens: int) -> Iterator[tuple[int, str]]:
        """Before the space that leads to a token, at the token, and inside it if it is code or a number."""
        found = list(_TOKEN.finditer(mask_all_but_prose(text)))
        for at in sorted(self._chance.sample(range(len(found)), min(tokens, len(found)))):
            start, end = found[at].span()
            if start > 0 and text[start - 1] == " ":
                yield start - 1, ""
            yield start, text[start:end]
            if found[at][0].startswith(NOT_A_WORD * 2):
                inside = range(start + 1, end)
                yield from (
                    (offset, "")
                    for offset in sorted(self._chance.sample(inside, min(_STOPS_INSIDE, len(inside))))
                )

    def _excerpt(self, at: int) -> Excerpt:
        if at not in self._excerpts:
            text, syntax, _ = self._passages[at]
            excerpt = Document(text, syntax, self._lexicon).whole()
            assert excerpt
            self._excerpts[at] = excerpt
        return self._excerpts[at]
