"""The simulated typist that measures ghost text."""

import pytest

from model_build.evaluate.typed import keys_of, prose_words
from model_build.evaluate.typist import GhostTypist


class Scripted:
    """Shows the ghost text that is listed for the end of what is typed."""

    def __init__(self, ghosts):
        self.text, self.ghosts = "", ghosts

    def type(self, keys):
        self.text += keys

    def ghost(self):
        return next((ghost for ending, ghost in self.ghosts.items() if self.text.endswith(ending)), "")


@pytest.mark.parametrize(
    ("text", "ghosts", "saved", "wrong"),
    [
        ("We met today.", {"We m": "et today."}, 8, 0),
        ("We met today.", {"We m": "et", "We met": " today"}, 6, 0),
        ("We met\ntoday.", {"We m": "et today"}, 7, 0),
        ("We met\n- today.", {"We m": "et - today"}, 0, 1),
        ("It’s done", {"I": "t's done"}, 7, 0),
        ("We meet", {"We m": "ee"}, 0, 1),
        ("We met today", {"We m": "et "}, 0, 1),
        ("We meant it", {"We ": "meet", "We m": "eet", "We me": "et"}, 0, 1),
        ("We meant it", {"We ": "meet", "We m": "ight", "We me": "t"}, 0, 3),
        ("a\n\n```\ncode\n```", {"co": "de"}, 0, 0),
    ],
)
def test_ghost_text_is_scored_as_a_writer_meets_it(text, ghosts, saved, wrong):
    typist = GhostTypist()
    typist.type(Scripted(ghosts), text)
    assert (typist.counts["saved"], typist.counts["wrong"]) == (saved, wrong)


@pytest.mark.parametrize(("speed", "keys_a_look"), [(16, 0.6), (80, 3)])
def test_each_ghost_costs_a_look(speed, keys_a_look):
    typist = GhostTypist(speed=speed)
    typist.type(Scripted({"We ": "are", "We m": "et today", "today": "."}), "We met today.")
    assert typist.figures()["time"] == pytest.approx(100 * (7 - 3 * keys_a_look) / 13)


def test_what_is_typed_and_what_is_prose():
    text = "Run `make` in 2 [steps](a.md).\n\n```\ncode\n```\n"
    assert [word[0] for word in prose_words(text)] == ["Run", "in", "steps"]
    typed = "".join(character for character, key in zip(text, keys_of(text), strict=True) if key)
    assert typed == "Run `make` in 2 [steps.\n\n\n"
