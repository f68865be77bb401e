"""Decides how much of a draft to show: the keys that it would save must outweigh the look that it takes.

This is an optimal stopping problem. Text that is held back can still be offered a letter later, and each
letter rules out some alternatives. So ghost text shows only when no wait would spare enough wrong ghosts to
pay for the keys that the wait costs. All costs are counted in keys, at the writer's speed.
"""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from nextword_lsp.activity import KEYS_A_WORD
from nextword_lsp.complete.proposers import Step
from nextword_lsp.settings import Settings

LOOK_SECONDS = 0.45  # to notice ghost text and judge it. Assumed, and not measured on people
# A "look" is that time. The next two are in looks, and were tuned on the recordings
# (`benchmarks/recordings.py`).
_ANNOYANCE = 0.5  # what a wrong ghost costs beyond its look
_COST_OF_WAITING = 0.5  # a wait may end in another word's wrong ghost
_SPEED_IN_A_PAUSE = 15  # words a minute. A writer who has stopped is treated as a slow typist
_LEAST_CONFIDENCE = 0.2  # less likely text is so seldom worth showing that it is not drafted
_LEAST_CONFIDENCE_IN_A_PAUSE = 0.5
_UNLISTED_LEFT_BY_A_LETTER = 0.15  # the share of unlisted alternatives that fit one more letter
# A limit on the keys that a wrong further step is taken to waste, so that a long line can still come whole.
_MOST_KEYS_AT_STAKE = 8
_JOINED_CONFIDENCE = 0.5  # a term comes whole if it is likelier to go on than not
_ENDS_WELL = re.compile(r"[^\s(\[“‘¿¡#@—–-]\Z")  # not in a mark that needs a word after it


class Prices(NamedTuple):
    """What showing ghost text costs this writer now."""

    look: float  # keys, for any ghost
    annoyance: float  # keys more, for a wrong one
    least_confidence: float


def prices_for(speed: float, ghost_confidence: float, is_paused: bool) -> Prices | None:
    """Returns the costs at a speed in words a minute, or None if automatic ghost text is switched off."""
    if ghost_confidence >= 1:
        return None
    # `ghostConfidence` is not a threshold. It scales the costs by the ratio of its odds to the default's.
    strictness = _odds(ghost_confidence) / _odds(Settings.ghost_confidence)
    least = strictness * _odds(_LEAST_CONFIDENCE_IN_A_PAUSE if is_paused else _LEAST_CONFIDENCE)
    look = keys_a_look(min(speed, _SPEED_IN_A_PAUSE) if is_paused else speed)
    return Prices(look * min(strictness, 1), look * _ANNOYANCE * strictness, least / (least + 1))


def keys_a_look(speed: float) -> float:
    """Returns how many keys a writer of this speed could type in the time that a look takes."""
    return LOOK_SECONDS * speed * KEYS_A_WORD / 60


def worth_showing(steps: Iterable[Step], prices: Prices) -> str:
    """Returns the text of as many leading steps as are worth showing, or "". It reads steps lazily."""
    shown, shown_confidence = "", 1.0
    text, confidence = "", 1.0
    # The probability that the writer's text diverges from the draft at each character, and after the last.
    divergences = [0.0]
    for step in steps:
        first, *later = _divergences(step)
        divergences[-1] += confidence * first
        divergences += [confidence * probability for probability in later]
        text, confidence = text + step.text, confidence * step.confidence
        if shown and not _pays_to_go_on(shown, shown_confidence, text, confidence, step.is_joined, prices):
            break
        if confidence < prices.least_confidence or _pays_to_wait(
            divergences[: len(text)], confidence, prices
        ):
            break  # further steps could only make it less likely
        gain = confidence * (len(text) - 1) - prices.look - prices.annoyance * (1 - confidence)
        if gain > 0 and step.may_end and _ENDS_WELL.search(text):
            shown, shown_confidence = text, confidence
    return shown


def _pays_to_wait(divergences: list[float], confidence: float, prices: Prices) -> bool:
    """Returns whether waiting some number of keys would spare more in wrong ghosts than those keys cost."""
    wrong_ghost, overhead = prices.look + prices.annoyance, _COST_OF_WAITING * prices.look
    waits = enumerate(accumulate(divergences), 1)
    return any(wrong_ghost * spared > confidence * (keys + overhead) for keys, spared in waits)


def _pays_to_go_on(
    shown: str, shown_confidence: float, text: str, confidence: float, is_joined: bool, prices: Prices
) -> bool:
    """Returns whether to extend `shown` to `text`.

    Showing more now spares a Tab and a look of its own, but if it is wrong, the text before it is wasted too.
    """
    chance, more = confidence / shown_confidence, len(text) - len(shown)
    if is_joined:
        return chance >= _JOINED_CONFIDENCE
    gain_on_its_own = max(chance * (more - 1) - prices.look, 0)
    at_stake = min(len(shown) - 1, _MOST_KEYS_AT_STAKE) + prices.annoyance
    return chance * more - gain_on_its_own > (1 - chance) * at_stake


def _divergences(step: Step) -> list[float]:
    """Returns the probability that the writer's text first differs from a step at each character.

    The last entry is for the place after the step. Each listed alternative diverges at a known letter. The
    probability of the unlisted ones is spread over the letters geometrically.
    """
    text = step.text.lower()
    divergences, unlisted = [0.0] * (len(text) + 1), 1 - step.confidence
    for alternative, probability in step.alternatives:
        divergences[_shared_letters(text, alternative.lower())] += probability
        unlisted -= probability
    for at in range(text.startswith(" "), len(text)):
        divergences[at] += unlisted * (1 - _UNLISTED_LEFT_BY_A_LETTER)
        unlisted *= _UNLISTED_LEFT_BY_A_LETTER
    divergences[-1] += unlisted
    return divergences


def _shared_letters(text: str, other: str) -> int:
    shortest = min(len(text), len(other))
    return next((at for at in range(shortest) if text[at] != other[at]), shortest)


def _odds(probability: float) -> float:
    return probability / (1 - probability)
