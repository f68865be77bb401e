"""Ghost text: where it may show, and how far it may go."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.proposers import Step, finish_word, likeliest_step, propose_word
from nextword_lsp.complete.revising import parted_from_old_word, repeats_what_follows, spoils_what_follows
from nextword_lsp.complete.worth import Prices, prices_for, worth_showing
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.settings import Settings
from nextword_lsp.text.sentences import last_sentence_start
from nextword_lsp.text.tokens import SENTENCE_ENDS
from nextword_lsp.text.typing import WORD_GOES_ON

_MOST_STEPS = 60
_STEPS_IN_A_PASS = 3
_WORTH_CHECKING = 0.2  # the confidence of a phrase without the network
_HEADING_START = re.compile(r"\ufeff?[ >]*#{1,6} +")
_OPEN_NUMBER = re.compile(r"\d[.,:]?\Z")
_WORD = re.compile(r"\w+")
_WORDS_TO_TRY = 3  # when asked, as the best may go round in a circle
_CIRCLE_WORDS = 3
_CIRCLE_REACH = 400  # characters


class Occasion(Enum):
    TYPING = auto()
    PAUSED = auto()  # the writer has stopped, and is looking already
    ASKED = auto()


def ghost_text(completer: Completer, cursor: Cursor, settings: Settings, occasion: Occasion) -> str:
    if parted := parted_from_old_word(completer, cursor):
        text = ghost_text(completer, parted, settings, occasion)
        return text and text + " "
    is_in_number = not (cursor.term or cursor.typed) and _OPEN_NUMBER.search(cursor.before[-2:])
    if is_in_number or WORD_GOES_ON.match(cursor.after):
        return ""
    text = ""
    is_paused, has_network = occasion is not Occasion.TYPING, completer.network is not None
    if _may_volunteer(cursor) and (prices := prices_for(settings, is_paused, has_network)):
        text = worth_showing(draft(completer, cursor, prices), prices)
    if occasion is not Occasion.ASKED:
        return text
    # Nothing but asking leads from one sentence into the next, so the circle may be a wider one.
    text = next((some for some in _answers(completer, cursor, text) if not _circles(cursor.before, some)), "")
    return "" if repeats_what_follows(cursor, text) else text


def draft(completer: Completer, cursor: Cursor, prices: Prices) -> Iterator[Step]:
    """The likeliest steps, up to the end of the sentence or to what follows the cursor already."""
    finished: Cursor | None = cursor
    if cursor.typed:
        step = finish_word(completer, cursor, prices.least_confidence)
        if not step or (step.text and repeats_what_follows(cursor, cursor.typed + step.text)):
            return
        yield step
        finished = cursor.after_typing(step.text)
    if finished:
        yield from completer.kept_draft(finished, _checked_steps(completer, finished))


def _checked_steps(completer: Completer, start: Cursor) -> Iterator[Step]:
    """The other sources draft a phrase first, so that the network can judge all its words in one pass."""
    if network := completer.network_for(start):
        cursors, text, confidence = [start.at_next_word], "", 1.0
        with network.resting():
            for step in islice(_steps_after(completer, start), _STEPS_IN_A_PASS):
                text, confidence = text + step.text, confidence * step.confidence
                if confidence < _WORTH_CHECKING:
                    break
                cursors.append((cursor := start.after_typing(text)) and cursor.at_next_word)
        network.read_phrase(list(filter(None, cursors)))
    yield from _steps_after(completer, start)


def _steps_after(completer: Completer, start: Cursor) -> Iterator[Step]:
    """The last word counts as finished."""
    cursor: Cursor | None = start
    for _ in range(_MOST_STEPS):
        if not (cursor and (step := likeliest_step(completer, cursor))):
            return
        sentence = cursor.before[last_sentence_start(cursor.before) :]
        if repeats_what_follows(start, step.text) or _circles(sentence, step.text):
            return
        cursor = cursor.after_typing(step.text)
        yield (
            step._replace(may_end=False) if cursor and spoils_what_follows(completer, start, cursor) else step
        )
        if step.text[-1] in SENTENCE_ENDS and not step.is_joined:
            return


def _may_volunteer(cursor: Cursor) -> bool:
    if cursor.is_bare:
        return bool(_HEADING_START.fullmatch(cursor.before))
    return bool(cursor.term) or cursor.before[-1:] not in SENTENCE_ENDS


def _answers(completer: Completer, cursor: Cursor, worthwhile: str) -> Iterator[str]:
    """For a writer who has asked, the best first: it shows however unsure it is."""
    if worthwhile:
        yield worthwhile
    if cursor.term and (step := likeliest_step(completer, cursor)):
        yield step.text
    if cursor.typed and (step := finish_word(completer, cursor, 0)) and step.text:
        yield step.text
    if propose_word(completer, cursor) and (start := cursor.at_next_word):
        for choice in completer.words_at(start).suggest("", _WORDS_TO_TRY):
            yield start.before[len(cursor.before) :] + start.restyle(choice.text)


def _circles(before: str, text: str) -> bool:
    """Whether the text would bring the same few words round again."""
    before = before[-_CIRCLE_REACH:].lower()
    words = _WORD.findall(before + text.lower())
    runs = list(zip(*(words[at:] for at in range(_CIRCLE_WORDS)), strict=False))
    old = max(0, len(_WORD.findall(before)) - _CIRCLE_WORDS + 1)
    return any(run in runs[:at] for at, run in enumerate(runs[old:], old))
