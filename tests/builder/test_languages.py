"""The recipe of the shipped languages, with a small word list and dictionary."""

import pytest

pytest.importorskip("wordfreq")

from model_build.corpus.read import find_sources
from model_build.languages import words
from model_build.languages.recipe import RECIPES, build_language
from model_build.options import BuildError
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


@pytest.mark.parametrize(
    ("code", "listed", "right"),
    [
        ("el", {"κόσμοσ": 1e-3, "software": 1e-3}, {"κόσμος"}),
        ("uk", {"п'ять": 1e-3, "software": 1e-3}, {"п'ять"}),
        ("ca", {"col·legi": 1e-3, "d'un": 1e-3}, {"col·legi"}),
        ("tr", {"izmir": 1e-3, "ışık": 1e-3}, {"İzmir", "ışık"}),
    ],
)
def test_listed_words_are_spelled_as_their_language_writes_them(monkeypatch, code, listed, right):
    accepted = {*right, "software", "d'un"}  # as the real dictionaries accept those two
    monkeypatch.setattr(words, "get_frequency_dict", {code: listed, "en": {}}.get)
    monkeypatch.setattr(
        words.subprocess, "check_output", lambda _, input, encoding: "\n".join(set(input.split()) - accepted)
    )
    assert set(words.review_language(code, RECIPES[code].checker, 10, {}).frequencies) == right


def test_a_missing_spelling_checker_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(words, "get_frequency_dict", LISTS.get)
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "a.md").write_text("ich weiß, dass er Tom kennt\n\n" * 10, "utf-8")
    with pytest.raises(BuildError, match="needs the program enchant-2 and its dictionary de_DE"):
        build_language("de", find_sources([tmp_path]), tmp_path / "de.sqlite")
