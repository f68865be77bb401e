"""Ghost text: where it may show, and how far it may go."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from itertools import islice

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.phrases import Step, carry_on, next_word
from nextword_lsp.complete.spot import Spot
from nextword_lsp.complete.steps import finish_word, likeliest_step
from nextword_lsp.complete.worth import least_confidence, worth_showing
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK, SENTENCE_ENDS, fold, normalize

_MOST_STEPS = 60
_HAS_TEXT = re.compile(rf"[^\W_]|{CODE_MARK}")
_HEADING_START = re.compile(r"\ufeff?[ >]*#{1,6} +")
_WORD_GOES_ON = re.compile(r"['’]?[^\W_]")
_NEXT_WORD = re.compile(rf"[^\w{BOUNDARY_MARK}{ITEM_MARK}{CODE_MARK}.,;:!?]*([^\W_]+(?:'[^\W_]+)*)")


class Occasion(Enum):
    TYPING = auto()
    PAUSED = auto()  # the writer has stopped, and is looking already
    ASKED = auto()


def ghost_text(completer: Completer, spot: Spot, threshold: float) -> str:
    """`threshold` is the setting ghostConfidence."""
    if threshold >= 1 or not _may_show(spot):
        return ""
    return worth_showing(_draft(completer, spot, least_confidence(threshold)), threshold)


def invoked_ghost_text(completer: Completer, spot: Spot, threshold: float) -> str:
    """The writer asked, so the likeliest word shows however unsure it is."""
    if ghost := ghost_text(completer, spot, threshold):
        return ghost
    if _WORD_GOES_ON.match(spot.after):
        return ""
    if spot.split.term:
        step = likeliest_step(completer, spot)
    elif spot.cursor and spot.cursor.typed:
        step = finish_word(completer, spot, 0)
        step = step if step and step.text else next_word(completer, spot)
    else:
        step = next_word(completer, spot)
    return step.text if step and not _repeats_what_follows(spot, step) else ""


def _may_show(spot: Spot) -> bool:
    if _WORD_GOES_ON.match(spot.after):
        return False
    # Where a line or a cell has no text yet, Tab indents or moves on.
    cell = spot.split.before.rpartition("|")[2]
    return bool(spot.split.term or _HAS_TEXT.search(cell) or _HEADING_START.fullmatch(spot.before))


def _draft(completer: Completer, spot: Spot, least: float) -> Iterator[Step]:
    """The likeliest steps, up to the end of the sentence or to what follows the cursor already."""
    start: Spot | None = spot
    if spot.cursor and spot.cursor.typed:
        if not (step := finish_word(completer, spot, least)):
            return
        if step.text and _repeats_what_follows(spot, step._replace(text=spot.cursor.typed + step.text)):
            return
        yield step
        start = spot.after_typing(step.text)
    elif not spot.split.term and spot.before[-1:] in SENTENCE_ENDS and not spot.before[-2:-1].isdigit():
        return
    for step in islice(carry_on(start, partial(likeliest_step, completer)), _MOST_STEPS):
        if _repeats_what_follows(spot, step):
            return
        yield step
        if step.text[-1] in SENTENCE_ENDS and not step.is_joined:
            return


def _repeats_what_follows(spot: Spot, step: Step) -> bool:
    text = step.text.strip()
    if not _HAS_TEXT.search(text) or spot.split.term:
        return spot.after.lstrip(" ").startswith(text)
    following = _NEXT_WORD.match(fold(normalize(spot.following)))
    word = _NEXT_WORD.match(fold(normalize(text)))
    return bool(following and word and following[1] == word[1])
