import pytest

from nextword_lsp.complete.phrases import Step
from nextword_lsp.complete.worth import with_network, worth_showing

DEFAULT = 0.4


@pytest.mark.parametrize(("rival", "shown"), [("scussion", "scussed"), ("rector", "")])
def test_it_waits_only_if_the_next_letter_would_tell(rival, shown):
    assert worth_showing([Step("scussed", 0.55, rivals=[(rival, 0.4)])], DEFAULT) == shown


def test_the_network_raises_the_bar_but_keeps_the_range():
    steps = [Step("eeting", 0.58)]
    assert (worth_showing(steps, DEFAULT), worth_showing(steps, with_network(DEFAULT))) == ("eeting", "")
    assert (with_network(0), with_network(1)) == (0, 1)


def test_one_letter_saves_nothing_until_a_word_follows_it():
    assert worth_showing([Step("s", 0.99)], DEFAULT) == ""
    assert worth_showing([Step("s", 0.99), Step(" well", 0.8)], DEFAULT) == "s well"


@pytest.mark.parametrize(("confidence", "shown"), [(0.9, "eeting room"), (0.75, "eeting")])
def test_a_further_word_must_be_worth_what_it_puts_at_risk(confidence, shown):
    assert worth_showing([Step("eeting", 0.99), Step(" room", confidence)], DEFAULT) == shown


def test_a_term_needs_only_to_be_likelier_than_not():
    assert (
        worth_showing([Step("eeting", 0.99), Step("-room", 0.75, is_joined=True)], DEFAULT) == "eeting-room"
    )


@pytest.mark.parametrize("opener", ["-", " (", " [", "—"])
def test_it_does_not_end_on_a_mark_that_needs_a_word(opener):
    assert worth_showing([Step("eeting", 0.99), Step(opener, 0.99), Step("room", 0.1)], DEFAULT) == "eeting"
