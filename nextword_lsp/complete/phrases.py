"""Carries a text on, one step at a time. Ghost text and the Python API differ only in how they choose."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.spot import Spot


class Step(NamedTuple):
    text: str  # with the space before it, if there is one
    confidence: float  # given the steps before it
    is_joined: bool = False  # it is more of the same term as the step before
    rivals: Sequence[tuple[str, float]] = ()  # what else may stand in its place, and how likely each is


Chooser = Callable[[Spot], Step | None]


def carry_on(spot: Spot | None, choose: Chooser) -> Iterator[Step]:
    """Each step is chosen where the writer would be after typing those before it."""
    while spot and (step := choose(spot)):
        yield step
        spot = spot.after_typing(step.text)


def next_word(completer: Completer, spot: Spot, chance: "np.random.Generator | None" = None) -> Step | None:
    """The likeliest word however unsure, or one drawn by `chance`. The last word counts as finished."""
    if not (found := spot.at_next_word()):
        return None
    space, spot = found
    words = completer.words_after(spot.context)
    choice = words.draw(chance) if chance else words.outlook().word
    return choice and Step(space + spot.restyle(choice.text), choice.confidence)
