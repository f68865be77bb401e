"""Simulates a writer who types the texts of one corpus source.

It yields the cursors that the server would meet, from which `examples.py` makes training examples.
"""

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

# Each session draws its number of workspace files from these.
_WORKSPACE_SIZES = (0, 0, 3, 10, 30, 100, 300, 1000)
# Each session draws from these how many other texts stand above the typed one in its document, and below it.
_OTHER_CHAPTERS = (0,) * 8 + (1, 1, 1, 5)
# The share of workspaces that are made of consecutive texts of the source, rather than of random ones. Such
# texts tend to come from one period, and the writer's style may have changed since.
_FROM_ONE_PERIOD = 0.6
_LONGEST_FILE = 20_000  # characters, so that one huge file does not slow every session
_STOPS_INSIDE = 3  # how many cursors are sampled inside a piece of code or a number
_LONGEST_UNIT = 200  # characters of the upcoming text that are kept, to find the right verbatim match
_TOKEN = re.compile(rf"{WORD.pattern}|{NOT_A_WORD}+|\n\s*\n|\n(?=\s*{BLOCK_MARKER})|\S")


class Sitting(NamedTuple):
    """A typing session: the text to type, the rest of its document, and the workspace around it."""

    typed: Passage
    above: str
    below: str
    workspace: SegmentedIndex


class Moment(NamedTuple):
    """A cursor that the simulated writer passes, with the text that is about to be typed."""

    cursor: Cursor
    upcoming: str  # what the writer types next
    token: str  # the token that starts here, as written. Empty if none does


class SimulatedWriter:
    """A simulated writer, whose work is the passages of one source."""

    def __init__(self, lexicon: Lexicon, passages: Sequence[Passage], rng: random.Random) -> None:
        self._lexicon, self._rng = lexicon, rng
        self._passages = [
            some._replace(text=LINE_END.sub("\n", some.text[:_LONGEST_FILE])) for some in passages
        ]
        self._excerpts: dict[int, Excerpt] = {}

    def start_session(self, longest: int, has_text_above: bool = True) -> Sitting:
        """Sets up a session that types at most `longest` characters of a random passage.

        Other passages stand in for the rest of the document and for the workspace.
        """
        rng, passages = self._rng, self._passages
        [at] = rng.choices(range(len(passages)), [min(len(some.text), longest) for some in passages])
        others = [other for other in range(len(passages)) if other != at]
        if rng.random() < _FROM_ONE_PERIOD:
            start = rng.randint(0, len(others))
            others = others[start:] + others[:start]
        else:
            rng.shuffle(others)

        def chapters(count: int) -> list[str]:
            return [passages[others.pop()].text for _ in range(min(count, len(others)))]

        above = "".join(f"{text}\n\n" for text in chapters(rng.choice(_OTHER_CHAPTERS) * has_text_above))
        below = "".join(f"\n\n{text}" for text in chapters(rng.choice(_OTHER_CHAPTERS)))
        files = [self._excerpt(other) for other in others[: rng.choice(_WORKSPACE_SIZES)]]
        typed = passages[at]._replace(text=passages[at].text[:longest])
        return Sitting(typed, above, below, SegmentedIndex([Segment(files)]))

    def type(self, session: Sitting, tokens: int) -> Iterator[Moment]:
        """Types the session's text, and yields the cursors around a random sample of `tokens` tokens."""
        text, syntax, _ = session.typed
        document = Document(session.above + session.below, syntax, self._lexicon)
        place, entered = place_after(Place(0, 0), session.above), 0
        for offset, token in self._stops(text, tokens):
            document.edit(place, place, text[entered:offset])
            place, entered = place_after(place, text[entered:offset]), offset
            cursor = document.cursor_at(place, session.workspace)
            # The server would finish reading the document in the background. Here that is done at once.
            while document.is_behind:
                document.work_on()
                cursor = cursor if document.is_behind else document.cursor_at(place, session.workspace)
            if cursor:
                yield Moment(cursor, text[offset : offset + _LONGEST_UNIT], token)

    def _stops(self, text: str, tokens: int) -> Iterator[tuple[int, str]]:
        """Yields the offsets at which to stop, each with the token that starts there, if one does.

        It stops before the space that leads to a token, at the token, and inside code or a number.
        """
        found = list(_TOKEN.finditer(mask_all_but_prose(text)))
        for at in sorted(self._rng.sample(range(len(found)), min(tokens, len(found)))):
            start, end = found[at].span()
            if start > 0 and text[start - 1] == " ":
                yield start - 1, ""
            yield start, text[start:end]
            if found[at][0].startswith(NOT_A_WORD * 2):
                inside = range(start + 1, end)
                yield from (
                    (offset, "")
                    for offset in sorted(self._rng.sample(inside, min(_STOPS_INSIDE, len(inside))))
                )

    def _excerpt(self, at: int) -> Excerpt:
        """Returns a passage as a workspace file, which is tokenized only once."""
        if at not in self._excerpts:
            text, syntax, _ = self._passages[at]
            excerpt = Document(text, syntax, self._lexicon).whole()
            assert excerpt
            self._excerpts[at] = excerpt
        return self._excerpts[at]
