"""The lists of words that two varieties spell differently, made with small dictionaries."""

import pytest

pytest.importorskip("wordfreq")

from model_build.languages.varieties import VarietyRules, find_pairs

GERMAN = {"großstraße", "maße", "masse", "wasser", "fußschluss"}
SWISS = {"grossstrasse", "masse", "wasser", "fussschluss"}


def test_a_pair_needs_a_word_of_each_variety_and_a_shared_one_is_marked():
    rules = VarietyRules("ß:ss", lambda firsts, seconds: (GERMAN, SWISS))
    assert list(find_pairs(["großstraße", "fußschluss", "masse", "wasser", "daß"], rules)) == [
        "fußschluss\tfussschluss",
        "großstraße\tgrossstrasse",
        "maße\t=masse",
    ]
