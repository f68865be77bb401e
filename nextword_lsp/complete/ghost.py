"""Decides whether ghost text is worth the writer's glance, and how far it goes."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.phrases import Step, carry_on, next_word
from nextword_lsp.complete.spot import Spot
from nextword_lsp.complete.steps import finish_word, likeliest_step
from nextword_lsp.text.tokens import BOUNDARY_MARK, CODE_MARK, ITEM_MARK, SENTENCE_ENDS, fold, normalize

_MOST_STEPS = 60
# What is held back is mostly offered a letter later, so showing it now gains this many keys at most.
_MOST_GAIN = 2
_COST_SCALE = 4.0
_MOST_AT_STAKE = 6
_JOINED_CONFIDENCE = 0.5  # a term comes whole if it is likelier to go on than not
_HAS_TEXT = re.compile(rf"[^\W_]|{CODE_MARK}")
_HEADING_START = re.compile(r"\ufeff?[ >]*#{1,6} +")
_ENDS_WELL = re.compile(r"(?:\w|[^\s(\[“‘¿¡#@/-])\Z")
_WORD_GOES_ON = re.compile(r"['’]?[^\W_]")
_NEXT_WORD = re.compile(rf"[^\w{BOUNDARY_MARK}{ITEM_MARK}{CODE_MARK}.,;:!?]*([^\W_]+(?:'[^\W_]+)*)")


def ghost_text(completer: Completer, spot: Spot, threshold: float) -> str:
    """`threshold` is the setting ghostConfidence."""
    if threshold >= 1 or not _may_show(spot):
        return ""
    cost = _COST_SCALE * threshold / (1 - threshold)
    steps = _draft(completer, spot, least_confidence=cost / (cost + _MOST_GAIN))
    return _worth_showing(steps, cost)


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


def _draft(completer: Completer, spot: Spot, least_confidence: float) -> Iterator[Step]:
    """The likeliest steps, up to the end of the sentence or to what follows the cursor already."""
    start: Spot | None = spot
    if spot.cursor and spot.cursor.typed:
        if not (step := finish_word(completer, spot, least_confidence)):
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


def _worth_showing(steps: Iterator[Step], cost: float) -> str:
    """`cost` is that of a wrong ghost, in keys."""
    shown, text, confidence = "", "", 1.0
    for step in steps:
        at_stake = min(len(shown) - 1, _MOST_AT_STAKE)
        needed = _JOINED_CONFIDENCE if step.is_joined else at_stake / (at_stake + 1) if shown else 0
        confidence *= step.confidence
        if step.confidence < needed or confidence * _MOST_GAIN < cost * (1 - confidence):
            break
        text += step.text
        gain = min(len(text) - 1, _MOST_GAIN)
        if gain > 0 and confidence * gain >= cost * (1 - confidence) and _ENDS_WELL.search(text):
            shown = text
    return shown


def _repeats_what_follows(spot: Spot, step: Step) -> bool:
    text = step.text.strip()
    if not _HAS_TEXT.search(text) or spot.split.term:
        return spot.after.lstrip(" ").startswith(text)
    following = _NEXT_WORD.match(fold(normalize(spot.following)))
    word = _NEXT_WORD.match(fold(normalize(text)))
    return bool(following and word and following[1] == word[1])
