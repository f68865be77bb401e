"""Whatever the timing, nothing that the writer typed is lost, except for the word that a rule replaces."""

import random
import re

import pytest
from editor_model import Page

RULES = {"teh": "the", "didnt": "didn't", "cafe": "café", "wor": "word", "lmk": "let me 🎉 know"}
WORDS = [*RULES, "house", "é", "(a)", ".NET"]
ENDINGS = [" ", " ", " ", ". ", ", ", "\n", "  "]


def press(page, chance, action):
    """The editor answers a random number of edits first, and refuses some that it could have applied."""
    while page.asked and chance.random() < 0.5:
        page.answer(refuses=chance.random() < 0.3)
    action()


def start(seed, text):
    chance = random.Random(seed)
    editor = {"encoding": chance.choice(["utf-8", "utf-16", "utf-32"]), "trims": chance.random() < 0.3}
    editor["reports_picks"] = editor["trims"] or chance.random() < 0.5
    page = Page(text, mode="list", autoCorrect=True, shortForms={"lmk": RULES["lmk"]}, **editor)
    page.is_late = True
    return page, chance


@pytest.mark.parametrize("seed", range(40))
def test_the_text_comes_out_the_same_however_late_the_editor_is(seed):
    template = ["🎉 So $0", "(So $0)", "So $0 end\n\nSo $0"][seed % 3]
    (page, chance), expected = start(seed, template), ""
    for _ in range(12):
        is_after_pick = expected[-1:].isalpha()
        if chance.random() < 0.4 and (items := page.items()):
            offer = items[0].offer
            if offer.replaced or not offer.word.isalpha():
                continue
            page.pick(offer.word)
            expected += " " * is_after_pick + offer.word
            typed = becomes = chance.choice(["", "", *ENDINGS])
        else:
            word, ending = chance.choice(WORDS), chance.choice(ENDINGS)
            typed, becomes = word + ending, " " * is_after_pick + RULES.get(word, word) + ending
        for key in typed:
            press(page, chance, lambda key=key: page.type(key))
        expected += becomes
    assert page.type(".").settle().text == template.replace("$0", expected + ".")


@pytest.mark.parametrize("seed", range(40))
def test_no_key_is_lost_among_backspaces_and_edits_elsewhere(seed):
    """A Backspace here removes only white space. It may restore a word, or come before its replacement."""
    (page, chance), typed, heading = start(seed, "\n\nSo $0"), "", ""
    for _ in range(15):
        word, ending = chance.choice(WORDS), chance.choice(ENDINGS)
        more = chance.choice(["", "", "\b ", "\bs "])
        for key in word + ending + more:
            press(page, chance, lambda key=key: page.type(key))
            typed = typed[:-1] if key == "\b" else typed + key
            if chance.random() < 0.05:
                press(page, chance, lambda: page.edit([(0, 0, "é\n")]))
                heading += "é\n"

    # An edit elsewhere may come between a replacement and its Backspace, which then only deletes.
    def either(found):
        word = next((word for word in RULES if found[0] in (word, word + "s")), None)
        return f"(?:{word}|{RULES[word]}){found[0].removeprefix(word)}" if word else re.escape(found[0])

    allowed = re.sub(r"\w+|\W", either, f"{heading}\n\nSo {typed}")
    assert re.fullmatch(allowed, page.type(".").settle().text.removesuffix("."))
