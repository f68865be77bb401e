"""How much of a draft is worth showing at a typing speed."""

import pytest

from nextword_lsp.complete.proposers import Step
from nextword_lsp.complete.worth import prices_for, worth_showing
from nextword_lsp.settings import Settings


def shown(*steps, is_paused=False, typing_speed=45, ghost_confidence=Settings.ghost_confidence):
    prices = prices_for(typing_speed, ghost_confidence, is_paused)
    return worth_showing(steps, prices) if prices else ""


@pytest.mark.parametrize(
    ("speed", "expected"), [(15, [True] * 3), (45, [False, True, True]), (75, [False, False, True])]
)
def test_the_faster_the_typist_the_longer_a_ghost_must_be(speed, expected):
    assert [bool(shown(Step(text, 0.95), typing_speed=speed)) for text in ("he", "ble", "eeting")] == expected


@pytest.mark.parametrize(("alternative", "text"), [("scussion", "scussed"), ("rector", "")])
def test_it_waits_only_if_the_next_letter_would_tell(alternative, text):
    assert shown(Step("scussed", 0.55, alternatives=[(alternative, 0.4)])) == text


def test_a_pause_brings_what_a_slow_typist_would_get_if_it_is_likely():
    assert (shown(Step("he", 0.9)), shown(Step("he", 0.9), is_paused=True)) == ("", "he")
    unsure = Step("ternational", 0.45, alternatives=[("ternationally", 0.5)])
    assert (shown(unsure, typing_speed=15), shown(unsure, is_paused=True)) == ("ternational", "")


def test_a_pause_takes_nothing_from_a_very_slow_typist():
    step = Step("he", 0.55, alternatives=[("hen", 0.45)])
    assert shown(step, typing_speed=5) == shown(step, typing_speed=5, is_paused=True) == "he"


@pytest.mark.parametrize("is_paused", [False, True])
def test_the_confidence_setting_runs_from_everything_to_nothing(is_paused):
    steps = [Step("eeting", confidence) for confidence in (0.05, 0.7, 0.999)]
    counts = [
        sum(bool(shown(step, ghost_confidence=setting, is_paused=is_paused)) for step in steps)
        for setting in (0, 0.4, 0.95, 1)
    ]
    assert counts == [3, 2, 1, 0]


def test_two_short_words_are_worth_one_look_together():
    assert shown(Step("s", 0.99)) == ""
    assert shown(Step("s", 0.99), Step(" well", 0.9)) == "s well"


@pytest.mark.parametrize(("confidence", "text"), [(0.9, "eeting room"), (0.5, "eeting")])
def test_a_further_word_must_be_worth_what_it_puts_at_risk(confidence, text):
    assert shown(Step("eeting", 0.99), Step(" room", confidence)) == text


def test_a_term_needs_only_to_be_likelier_than_not():
    assert shown(Step("eeting", 0.99), Step("-room", 0.55, is_joined=True)) == "eeting-room"


@pytest.mark.parametrize("opener", ["-", " (", " [", "—"])
def test_it_does_not_end_on_a_mark_that_needs_a_word(opener):
    assert shown(Step("eeting", 0.99), Step(opener, 0.99), Step("room", 0.1)) == "eeting"


def test_it_passes_a_place_where_it_may_not_end():
    steps = [Step("eeting", 0.99), Step(" of", 0.99, may_end=False), Step(" minds", 0.99)]
    assert (shown(*steps[:2]), shown(*steps)) == ("eeting", "eeting of minds")
