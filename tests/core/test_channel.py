"""The noisy channel model of typos, and the search for the words that were meant."""

import numpy as np
import pytest

from model_build.spelling.fit import Fitter
from model_build.spelling.mistakes import Mistake
from model_build.spelling.rules import count_rewrites
from nextword_lsp.spelling.channel import shipped_channel
from nextword_lsp.spelling.neighbours import Neighbours

WORDS = """can can't canteen cat cot enough fine information infamous night note phone physical psychology
    question station vat wahrscheinlich wahrheit молоко молодой мелко δρομος δωρο"""
KEYS = WORDS.split()


def find(typed, keys=KEYS, may_go_on=False, channel=None, **chances):
    weights = np.array([chances.get(key, 1) for key in keys], np.float32)
    meant = (channel or shipped_channel(False)).find(typed, Neighbours(keys), weights / 1000, may_go_on)
    return {keys[word]: likelihood for word, likelihood in zip(*meant, strict=True)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("kwestion", "question"),
        ("fone", "phone"),
        ("sicology", "psychology"),
        ("fizical", "physical"),
        ("enuf", "enough"),
        ("stashun", "station"),
        ("cant", "can't"),
        ("qeustion", "question"),
        ("wahrscheinlcih", "wahrscheinlich"),
        ("малако", "молоко"),
        ("δρμοος", "δρομος"),
    ],
)
def test_the_meant_word_is_the_likeliest(typed, meant):
    assert next(iter(find(typed))) == meant


@pytest.mark.parametrize("typed", ["questoon", "questiom", "qeustion"])
def test_the_channel_for_typos_finds_typos(typed):
    assert next(iter(find(typed, channel=shipped_channel(True)))) == "question"


def test_a_neighbouring_key_is_a_likelier_typo_than_a_far_one():
    assert find("questuon")["question"] > 10 * find("questbon")["question"]


def test_an_unfinished_word_is_found_only_if_it_may_go_on():
    assert find("infom", may_go_on=True)["information"] > 100 * find("infom")["information"]


def test_the_context_decides_between_like_words():
    assert next(iter(find("cet", cat=100))) == "cat"
    assert next(iter(find("cet", cot=100))) == "cot"
    assert "cat" not in find("cet", cat=0)
    assert find("cet", ["cat"], cat=0) == {}


def test_a_word_is_found_among_many_and_after_the_list_has_grown():
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (9000, 7))
    keys = list(map("".join, letters))
    neighbours, channel = Neighbours(keys), shipped_channel(False)
    channel.find("kwestion", neighbours, np.full(len(keys), 1e-4, np.float32))
    keys.append("question")
    assert channel.find("kwestion", neighbours, np.full(len(keys), 1e-4, np.float32)).words[0] == 9000


def test_a_rule_of_several_letters_costs_what_was_counted():
    mistakes = [Mistake("fat", "phat")] * 10 + [Mistake("phit", "phat")] * 60
    rewrites = count_rewrites([mistakes, [Mistake("a", "e")]])
    whole, starts = rewrites.align("grafs", ["graphs", "grafs", "graphsen"])
    assert whole[:2, 0] == pytest.approx([-np.log(10 / 100), 0], abs=0.01)
    assert whole[2, 0] > 10 and starts[len("graphs"), 2, 0] == whole[0, 0]


def test_fitting_learns_the_mistakes_that_it_is_given():
    keys = [start + middle + end for start in "bdfglm" for middle in "aou" for end in ("nt", "rk", "sp")]
    for vowel in "ou":
        chances = np.array([0.03 if vowel in key else 0.01 for key in keys], np.float32)
        fitter = Fitter(keys, chances, {"bant": ["B", "AE1", "N", "T"]})
        channel = fitter.fit([Mistake(key.replace(vowel, "x"), key) for key in keys if vowel in key], [])
        assert next(iter(find("gxrk", keys, channel=channel))) == f"g{vowel}rk"


def test_indexing_ahead_ends_and_leaves_the_search_as_it_was():
    keys = [f"{word}{'s' * (number % 9)}{number}" for number in range(150) for word in KEYS] + KEYS
    prepared, chances = Neighbours(keys), np.full(len(keys), 1e-4, np.float32)
    assert [prepared.index_some() for _ in range(5)] == [True, True, True, False, False]
    found = prepared.find("fysical", chances, False)
    assert keys[found[0]] == "physical"
    assert found.tolist() == Neighbours(keys).find("fysical", chances, False).tolist()
