"""Drafts ghost text, and decides where it may show and where it must end.

The draft is made by greedy decoding: `proposers.py` gives the likeliest step, the cursor moves past it, and
so on. Steps are generated lazily, so none is computed once `worth.py` has decided how much to show.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice, tee

from nextword_lsp.complete.context import Context
from nextword_lsp.complete.filter import Slot
from nextword_lsp.complete.proposers import Step, finish_word, likeliest_step, propose_word
from nextword_lsp.complete.revising import parted_from_old_word, repeats_what_follows, spoils_what_follows
from nextword_lsp.complete.worth import Prices, worth_showing
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.text.sentences import last_sentence_start
from nextword_lsp.text.tokens import SENTENCE_ENDS
from nextword_lsp.text.typing import WORD_GOES_ON, ends_in_address

_MOST_STEPS = 60  # in one draft
# The network checks at most this many drafted steps in one forward pass, and only while the confidence of the
# draft without the network stays above `_WORTH_CHECKING`.
_STEPS_IN_A_PASS = 3
_WORTH_CHECKING = 0.2
_HEADING_START = re.compile(r"\ufeff?[ >]*#{1,6} +")
_OPEN_NUMBER = re.compile(r"\d[.,:]?\Z")
_WORD = re.compile(r"\w+")
# An explicit request tries several words, because the best may start a loop.
_WORDS_TO_TRY = 3
# Text loops if it repeats a run of this many words from the last `_LOOP_REACH` characters.
_LOOP_WORDS = 3
_LOOP_REACH = 400  # characters


class Occasion(Enum):
    """What prompted a request for ghost text."""

    TYPING = auto()
    PAUSED = auto()  # the writer has stopped, and is looking already
    ASKED = auto()


class Obstacle(Enum):
    """Why ghost text does not come by itself at a cursor, whatever it would be."""

    INSIDE_WORD = auto()
    UNFINISHED = auto()  # a number or an address, to which the writer may have more to add
    EMPTY_LINE = auto()
    SENTENCE_END = auto()


class GhostWriter:
    """Drafts ghost text step by step, and shows as much of the draft as is worth the writer's look."""

    def __init__(self) -> None:
        self._kept: tuple[object, Iterator[Step]] | None = None

    def forget(self) -> None:
        """Drops the cached draft. Call it when the same text may now give another one."""
        self._kept = None

    def ghost_text(self, context: Context, prices: Prices | None, occasion: Occasion) -> str:
        """Returns the text to show, or "". Without `prices`, there is text only for a writer who asks."""
        if parted := parted_from_old_word(context):
            text = self.ghost_text(parted, prices, occasion)
            return text and text + " "
        cursor, obstacle = context.cursor, obstacle_at(context.cursor)
        if obstacle in (Obstacle.INSIDE_WORD, Obstacle.UNFINISHED):
            return ""
        text = worth_showing(self._draft(context, prices), prices) if prices and not obstacle else ""
        if occasion is not Occasion.ASKED:
            return text
        # Explicit requests can chain across sentences, so look for repetition in the earlier text too.
        text = next(
            (some for some in _answers_on_request(context, text) if not _loops(cursor.before, some)), ""
        )
        return "" if repeats_what_follows(cursor, text) else text

    def _draft(self, context: Context, prices: Prices) -> Iterator[Step]:
        """Yields the likeliest steps, up to the end of the sentence or to what already follows the cursor."""
        cursor = context.cursor
        finished: Context | None = context
        if cursor.typed:
            step = finish_word(context, prices.least_confidence)
            if not step or (step.text and repeats_what_follows(cursor, cursor.typed + step.text)):
                return
            yield step
            finished = context.after_typing(step.text)
        if finished:
            yield from self._kept_steps(finished)

    def _kept_steps(self, start: Context) -> Iterator[Step]:
        """Returns the steps after a word. They are the same at each of its letters, so they are cached."""
        key = start.cursor.surroundings, start.cursor.before, start.cursor.after
        steps = self._kept[1] if self._kept and self._kept[0] == key else _checked_steps(start)
        kept, wanted = tee(steps)
        self._kept = key, kept
        return wanted


def obstacle_at(cursor: Cursor) -> Obstacle | None:
    """Returns what rules out automatic ghost text at a cursor, or None if nothing does."""
    if WORD_GOES_ON.match(cursor.after):
        return Obstacle.INSIDE_WORD
    if cursor.term or cursor.typed:
        return None
    if _OPEN_NUMBER.search(cursor.before[-2:]) or ends_in_address(cursor.before):
        return Obstacle.UNFINISHED
    if cursor.is_bare:
        return None if _HEADING_START.fullmatch(cursor.before) else Obstacle.EMPTY_LINE
    return Obstacle.SENTENCE_END if cursor.before[-1:] in SENTENCE_ENDS else None


def _checked_steps(start: Context) -> Iterator[Step]:
    """Yields the steps after `start`, with the network's predictions if it is in use.

    This is like speculative decoding: the other sources draft a phrase first, so that the network can score
    all its positions in one forward pass.
    """
    if network := start.network:
        cursors, text, confidence = [start.cursor.at_next_word], "", 1.0
        with network.resting():
            for step in islice(_steps_after(start), _STEPS_IN_A_PASS):
                text, confidence = text + step.text, confidence * step.confidence
                if confidence < _WORTH_CHECKING:
                    break
                cursors.append((cursor := start.cursor.after_typing(text)) and cursor.at_next_word)
        network.read_phrase(list(filter(None, cursors)))
    yield from _steps_after(start)


def _steps_after(start: Context) -> Iterator[Step]:
    """Yields the likeliest step again and again. The word before `start` counts as finished."""
    context: Context | None = start
    for _ in range(_MOST_STEPS):
        if not (context and (step := likeliest_step(context)) and step.text):
            return
        before = context.cursor.before
        sentence = before[last_sentence_start(before) :]
        if repeats_what_follows(start.cursor, step.text) or _loops(sentence, step.text):
            return
        context = context.after_typing(step.text)
        yield step._replace(may_end=False) if context and spoils_what_follows(start, context) else step
        if step.text[-1] in SENTENCE_ENDS and not step.is_joined:
            return


def _answers_on_request(context: Context, worthwhile: str) -> Iterator[str]:
    """Yields the possible answers to an explicit request, best first and however unlikely they are."""
    cursor = context.cursor
    if worthwhile:
        yield worthwhile
    if cursor.term and (step := likeliest_step(context)) and step.text:
        yield step.text
    if cursor.typed and (step := finish_word(context, 0)) and step.text:
        yield step.text
    if propose_word(context) and (start := context.at_next_word()):
        space = start.cursor.before[len(cursor.before) :]
        for choice in start.words.suggest("", _WORDS_TO_TRY, Slot.FIRST):
            yield space + cursor.restyle(choice.text)


def _loops(before: str, text: str) -> bool:
    """Returns whether `text` would repeat a run of words that has just been written."""
    before = before[-_LOOP_REACH:].lower()
    words = _WORD.findall(before + text.lower())
    runs = list(zip(*(words[at:] for at in range(_LOOP_WORDS)), strict=False))
    old = max(0, len(_WORD.findall(before)) - _LOOP_WORDS + 1)
    return any(run in runs[:at] for at, run in enumerate(runs[old:], old))
