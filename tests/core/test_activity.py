"""The measured typing speed, and the counts of what suggestions have saved."""

from itertools import cycle, islice

import pytest
from support import Writer

from nextword_lsp.activity import USUAL_SPEED, Activity, ObservedEdit, TypingSpeed

LINE = "the quick brown fox jumps over a lazy dog and runs into the wide grey forest "


class Keyboard:
    def __init__(self):
        self.speed, self.now = TypingSpeed(), 0.0

    def send(self, gap, *edits):
        self.now += gap
        self.speed.note(edits, self.now)

    def type(self, words_a_minute, keys=None):
        for key in islice(cycle(LINE), keys or 2 * len(LINE)):
            self.send(12 / words_a_minute, ObservedEdit(key, 0))
        return self.speed.words_a_minute


@pytest.mark.parametrize("speed", [5, 15, 45, 110])
def test_the_speed_is_known_within_two_lines(speed):
    assert Keyboard().type(speed) == pytest.approx(speed, rel=0.1)


def test_it_follows_a_change_of_pace():
    keyboard = Keyboard()
    keyboard.type(90, keys=2000)
    assert keyboard.type(30, keys=500) == pytest.approx(30, rel=0.05)


@pytest.mark.parametrize(
    "events",
    [
        [(0.03, ObservedEdit("", 1))] * 100,
        [(0.03, ObservedEdit("-", 0))] * 100,
        [(0.05, ObservedEdit("a pasted line", 0))] * 20,
        [(0.9, ObservedEdit("ccepted", 0)), (0.9, ObservedEdit(" ", 0))] * 20,
        [(30, ObservedEdit("a", 0)), (0.2, ObservedEdit("b", 0))] * 20,
        [(0.001, ObservedEdit(key, 0)) for key in LINE],
    ],
    ids=["held Backspace", "held key", "pastes", "accepts", "long pauses", "a macro"],
)
def test_what_is_not_typing_does_not_count(events):
    keyboard = Keyboard()
    speed = keyboard.type(60)
    for gap, edit in events:
        keyboard.send(gap, edit)
    assert keyboard.speed.words_a_minute == pytest.approx(speed, rel=0.02)


@pytest.mark.parametrize(
    ("gap", "batches"),
    [(0.6, ["abc", "def"]), (0.2, ["aaa", "bbb"])],
    ids=["collected keys", "three cursors"],
)
def test_several_changes_in_one_message(gap, batches):
    keyboard = Keyboard()
    for batch in batches * 100:
        keyboard.send(gap, *(ObservedEdit(key, 0) for key in batch))
    assert keyboard.speed.words_a_minute == pytest.approx(60, rel=0.02)


def test_a_newcomer_is_taken_for_a_usual_typist():
    assert TypingSpeed().words_a_minute == pytest.approx(USUAL_SPEED)


@pytest.mark.parametrize(
    ("setting", "gap", "has_ghost"), [("auto", 0.8, True), ("auto", 0.1, False), (15, 0.1, True)]
)
def test_ghost_text_follows_the_measured_speed_unless_a_number_fixes_it(setting, gap, has_ghost):
    keys = iter(range(1000))
    writer = Writer(typingSpeed=setting, clock=lambda: gap * next(keys))
    name, place = writer.open("$0")
    for key in LINE:
        place = writer.type(name, place, key)
    assert bool(writer.ghost("It was one of t$0")) == has_ghost


@pytest.mark.both_speeds
def test_accepted_suggestions_and_their_keys_are_counted():
    writer = Writer()
    name, place = writer.open("Thank you very $0")
    assert writer.engine.ghost_text(name, place).startswith("much")
    place = writer.type(name, writer.type(name, place, "much"), " and pasted text, governm")
    [offer, *_] = writer.engine.list_words(name, place)
    start = place._replace(column=place.column - len(offer.replaced))
    writer.engine.edit(name, [((start, place), offer.inserted)])
    assert offer.inserted == "government"
    assert (
        writer.last_status.summary
        == "Typing speed: not measured yet. Suggestions accepted: 2. Keys saved: 5."
    )


def test_accepting_the_first_word_of_a_ghost_is_counted():
    activity = Activity()
    activity.offer_ghost("much for the letter.")
    activity.note([ObservedEdit("much", 0)])
    assert (activity.accepted, activity.keys_saved) == (1, 3)
