"""The recipe of the shipped languages, with a small word list and dictionary."""

import pytest

pytest.importorskip("wordfreq")

from model_build.corpus.read import find_sources
from model_build.languages import words
from model_build.languages.recipe import build_language
from nextword_lsp.model.reader import Model

DICTIONARY = "ich weiß dass er Straße kennt Haus Hausboot schön the"
LISTS = {
    "de": {"ich": 1e-2, "dass": 1e-2, "haus": 1e-3, "the": 1e-4, "schön": 1e-4, "strasse": 1e-4}
    | {"warscheinlich": 1e-5, "hausboot": 1e-6},
    "en": {"the": 5e-2},
}


def check_spelling(command, input, encoding):
    return "\n".join(word for word in input.split() if word not in DICTIONARY.split())


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setattr(words, "get_frequency_dict", LISTS.get)
    monkeypatch.setattr(words.subprocess, "check_output", check_spelling)
    text = "ich weiß, daß er Tom kennt\n\nGitHub schon\n\n" * 10
    (tmp_path / "a.md").write_text(text + "dass er kennnt", "utf-8")
    (tmp_path / "b.md").write_text(text, "utf-8")
    build_language("de", find_sources([tmp_path]), tmp_path / "de.sqlite")
    return Model(tmp_path / "de.sqlite")


def test_the_words_are_the_right_ones_of_the_text_and_of_the_list(model):
    vocabulary = model.vocabulary
    found = {vocabulary.usual_form(word) for word in range(vocabulary.first_word, len(vocabulary))}
    assert found == {*DICTIONARY.split(), "GitHub", "Tom"} - {"the"}
    assert model.info["language"] == "de"


def test_an_old_spelling_counts_as_the_new_and_a_stock_name_not_at_all(model):
    counts = {word: model.unigrams.counts[model.vocabulary.find(word)] for word in ("dass", "tom")}
    assert counts == {"dass": 21, "tom": 1}


def test_the_list_ranks_the_words_that_the_text_lacks(model):
    probabilities = model.unigrams.probabilities
    house, street, boat = (
        probabilities[model.vocabulary.find(word)] for word in ("haus", "straße", "hausboot")
    )
    assert house > street > boat
    assert probabilities.sum() == pytest.approx(1, abs=0.001)
