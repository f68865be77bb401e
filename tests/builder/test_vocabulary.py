"""Which words enter a model's vocabulary, and in which spelling."""

import pytest

from model_build.corpus import cleaning
from model_build.corpus.read import Source
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from nextword_lsp.model.reader import Model

ENGLISH = "They said that the house is on the hill, and we have not been to it with you.\n\n"


@pytest.fixture
def build(tmp_path):
    """Gives each word of a model, in its usual form, with its count."""

    def build(*texts, **options):
        sources = [Source(tmp_path / f"{at}.md", f"{at}.md") for at in range(len(texts))]
        for source, text in zip(sources, texts, strict=True):
            source.path.write_text(text, "utf-8")
        build_model(sources, tmp_path / "model.sqlite", Options(order=2, **options))
        model = Model(tmp_path / "model.sqlite")
        words = range(model.vocabulary.first_word, len(model.vocabulary))
        return {model.vocabulary.usual_form(word): int(model.unigrams.counts[word]) for word in words}

    return build


def test_a_misspelling_counts_as_its_correction(build):
    words = build(ENGLISH + "The goverment is the government. It is in Febuary. They dont have alot of it.")
    assert words["government"] == 2
    assert words["don't"] == 1
    assert not {"goverment", "dont", "alot", "allot"} & set(words)


def test_names_and_rare_words_stay(build):
    words = build(ENGLISH + "We met Tennant in the mizzle with a collet, and she ran the kubelet.")
    assert {"Tennant", "mizzle", "collet", "kubelet"} <= set(words)


@pytest.mark.parametrize(
    ("text", "kept", "gone"),
    [
        ("The colour of the theatre is the color of the harbour.", "colour", "color"),
        ("The colour of the theater is the color of the harbor.", "color", "colour"),
    ],
)
def test_varieties_are_pooled_in_the_commoner_one(build, text, kept, gone):
    words = build(ENGLISH + text)
    assert words[kept] == 2
    assert gone not in words


def test_spellings_that_are_two_words_are_not_pooled(build):
    pairs = ["prize", "prise", "program", "programme", "check", "cheque", "tire", "tyre"]
    words = build(ENGLISH + " and the ".join(pairs))
    assert [words[word] for word in pairs] == [1] * len(pairs)


def test_fragments_markup_and_hate_terms_leave(build):
    words = build(ENGLISH + "We couldn see the href of the lebensraum at example.org or at example.org.")
    assert "see" in words
    assert not {"couldn", "href", "lebensraum", "example.org"} & set(words)


def test_terms_stay_if_used_twice(build):
    words = build(ENGLISH + "We use IPv6 and Node.js, as they use IPv6 and Node.js with X11.")
    assert {"IPv6", "Node.js"} <= set(words)
    assert "X11" not in words


def test_one_sources_jargon_leaves_a_large_corpus(build, monkeypatch):
    monkeypatch.setattr(cleaning, "_WORDS_PER_REQUIRED_SOURCE", 15)
    words = build(
        ENGLISH + "Ask Zorblin for the returndata of the webhook in the mizzle.", "It is a webhook."
    )
    assert {"Zorblin", "webhook", "mizzle"} <= set(words)
    assert "returndata" not in words


def test_other_languages_are_left_alone(build):
    words = build("Der Lebensraum ist unter der Erde oder im Wasser. Voici un exemple, une adresse.")
    assert {"Lebensraum", "ist", "unter", "exemple", "adresse"} <= set(words)


def test_cleaning_can_be_turned_off(build):
    words = build(ENGLISH + "The goverment likes the colour and the color.", clean=False)
    assert {"goverment", "colour", "color"} <= set(words)
