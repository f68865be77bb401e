"""Weighs the time that ghost text would save against the look that it takes.

The choice is seldom between showing it and losing it. What is held back can be offered a letter later, and
each letter rules out some of its rivals. So ghost text shows when no wait would spare enough looks to pay
for the keys that the wait costs.
"""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from nextword_lsp.activity import KEYS_A_WORD
from nextword_lsp.complete.proposers import Step
from nextword_lsp.settings import Settings

LOOK_SECONDS = 0.45  # to notice ghost text and judge it. Assumed, and not measured on people
_SLOW = 15  # words a minute
_ANNOYANCE = 0.85  # keys: what a wrong ghost costs beyond its look
_LEAST_CONFIDENCE = 0.2  # less likely text is so seldom worth showing that it is not drafted
_LEAST_IN_A_PAUSE = 0.5
_WORTH_OF_SHOWING = 0.1  # keys. A wait may also end in a rival's wrong ghost
_UNKNOWN_RIVALS_LEFT = 0.15  # after each letter
_MOST_AT_STAKE = 8  # keys. Beyond this many, that a line comes whole matters more than the risk
_JOINED_CONFIDENCE = 0.5  # a term comes whole if it is likelier to go on than not
_ENDS_WELL = re.compile(r"[^\s(\[“‘¿¡#@—–-]\Z")


class Prices(NamedTuple):
    """In keys."""

    look: float
    annoyance: float
    least_confidence: float


def prices_for(speed: float, ghost_confidence: float, is_paused: bool) -> Prices | None:
    """None if nothing is worth showing. `speed` is in words a minute."""
    if ghost_confidence >= 1:
        return None
    strictness = _odds(ghost_confidence) / _odds(Settings.ghost_confidence)
    least = strictness * _odds(_LEAST_IN_A_PAUSE if is_paused else _LEAST_CONFIDENCE)
    look = keys_a_look(min(speed, _SLOW) if is_paused else speed)
    return Prices(look * min(strictness, 1), _ANNOYANCE * strictness, least / (least + 1))


def keys_a_look(speed: float) -> float:
    """How many keys a writer of this speed could type in the time that a look takes."""
    return LOOK_SECONDS * speed * KEYS_A_WORD / 60


def worth_showing(steps: Iterable[Step], prices: Prices) -> str:
    """The best start of the steps, if any is. It takes no more of them than it needs."""
    shown, shown_confidence = "", 1.0
    text, confidence = "", 1.0
    partings = [0.0]  # the chance that the writer parts from the text at each character, and after the last
    for step in steps:
        first, *later = _partings(step)
        partings[-1] += confidence * first
        partings += [confidence * chance for chance in later]
        text, confidence = text + step.text, confidence * step.confidence
        if shown and not _pays_to_go_on(shown, shown_confidence, text, confidence, step.is_joined, prices):
            break
        if confidence < prices.least_confidence or _pays_to_wait(partings[: len(text)], confidence, prices):
            break  # and more steps would not mend that
        gain = confidence * (len(text) - 1) - prices.look - prices.annoyance * (1 - confidence)
        if gain > 0 and step.may_end and _ENDS_WELL.search(text):
            shown, shown_confidence = text, confidence
    return shown


def _pays_to_wait(partings: list[float], confidence: float, prices: Prices) -> bool:
    """For any number of keys: the wrong ghosts that the wait would spare, against the keys that it costs."""
    cost = prices.look + prices.annoyance
    spared = enumerate(accumulate(partings), 1)
    return any(cost * wrong > confidence * (keys + _WORTH_OF_SHOWING) for keys, wrong in spared)


def _pays_to_go_on(
    shown: str, shown_confidence: float, text: str, confidence: float, is_joined: bool, prices: Prices
) -> bool:
    """More text spares a Tab and a look of its own, and risks the keys before it."""
    chance, more = confidence / shown_confidence, len(text) - len(shown)
    if is_joined:
        return chance >= _JOINED_CONFIDENCE
    on_its_own = max(chance * (more - 1) - prices.look, 0)
    return chance * more - on_its_own > (1 - chance) * (
        min(len(shown) - 1, _MOST_AT_STAKE) + prices.annoyance
    )


def _partings(step: Step) -> list[float]:
    text = step.text.lower()
    partings, unknown = [0.0] * (len(text) + 1), 1 - step.confidence
    for rival, chance in step.rivals:
        partings[_shared_letters(text, rival.lower())] += chance
        unknown -= chance
    for at in range(text.startswith(" "), len(text)):
        partings[at] += unknown * (1 - _UNKNOWN_RIVALS_LEFT)
        unknown *= _UNKNOWN_RIVALS_LEFT
    partings[-1] += unknown
    return partings


def _shared_letters(text: str, rival: str) -> int:
    shortest = min(len(text), len(rival))
    return next((at for at in range(shortest) if text[at] != rival[at]), shortest)


def _odds(chance: float) -> float:
    return chance / (1 - chance)
