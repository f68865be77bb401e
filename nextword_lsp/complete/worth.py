"""Weighs the keys that ghost text would save against the chance that it is wrong.

The choice is seldom between showing it and losing it. What is held back can be offered a letter later, and
each letter rules out some of its rivals. So ghost text shows when no wait would spare enough wrong
ghosts to pay for the keys that the wait costs.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from nextword_lsp.complete.phrases import Step

# What a wrong ghost costs, in keys, when ghostConfidence is a half. It puts the default of 0.4 just under
# 20 wrong ghosts in 100 words, on corpus sources that the model and the ranker had not seen.
_COST_AT_A_HALF = 3.5
# The network brings far more words near the mark. At the same cost, it would also show more wrong ones.
_DEARER_WITH_NETWORK = 1.25
_FLOOR_SHARE = 0.8  # of ghostConfidence. Less likely text is so seldom worth showing that it is not drafted
_WORTH_OF_SHOWING = 0.3  # keys. A wait may also end in a rival's wrong ghost
_UNKNOWN_RIVALS_LEFT = 0.3  # after each letter
# A further step saves a Tab, and risks the keys before it. Beyond this many, a whole line matters more.
_MOST_AT_STAKE = 5
_JOINED_CONFIDENCE = 0.5  # a term comes whole if it is likelier to go on than not
_ENDS_WELL = re.compile(r"[^\s(\[“‘¿¡#@—–-]\Z")


def with_network(threshold: float) -> float:
    """The threshold that keeps ghost text as quiet with the network as `threshold` does without it."""
    return _DEARER_WITH_NETWORK * threshold / (_DEARER_WITH_NETWORK * threshold + 1 - threshold)


def least_confidence(threshold: float) -> float:
    """`threshold` is the setting ghostConfidence."""
    return threshold * _FLOOR_SHARE


def worth_showing(steps: Iterable[Step], threshold: float) -> str:
    """The longest start of the steps that is. It takes no more of them than it needs."""
    cost = _COST_AT_A_HALF * threshold / (1 - threshold)
    shown, shown_confidence = "", 1.0
    text, confidence = "", 1.0
    partings = [0.0]  # the chance that the writer parts from the text at each character, and after the last
    for step in steps:
        if shown and confidence * step.confidence < shown_confidence * _needed_to_go_on(shown, step):
            break
        first, *later = _partings(step)
        partings[-1] += confidence * first
        partings += [confidence * chance for chance in later]
        text, confidence = text + step.text, confidence * step.confidence
        # By the number of keys waited, from one: the wrong ghosts that the wait would spare.
        spared = list(accumulate(partings))[: max(len(text), 1)]
        if confidence < least_confidence(threshold) or not all(
            _outweighs(confidence, keys, cost * wrong) for keys, wrong in enumerate(spared, 1)
        ):
            break  # and more steps would not mend that
        saved = len(text) - 1
        if saved > 0 and _outweighs(confidence, saved, cost * (1 - confidence)) and _ENDS_WELL.search(text):
            shown, shown_confidence = text, confidence
    return shown


def _outweighs(confidence: float, keys: int, cost: float) -> bool:
    return confidence * (keys + _WORTH_OF_SHOWING) >= cost


def _needed_to_go_on(shown: str, step: Step) -> float:
    if step.is_joined:
        return _JOINED_CONFIDENCE
    at_stake = min(len(shown) - 1, _MOST_AT_STAKE)
    return at_stake / (at_stake + 1)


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
