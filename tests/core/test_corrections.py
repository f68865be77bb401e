import random

import pytest
from support import Writer

from model_build.corpus.read import Source
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from nextword_lsp.languages import english
from nextword_lsp.spelling.slips import is_within


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("recieve", "receive"),
        ("tounge", "tongue"),
        ("Wensday", "Wednesday"),
        ("Suprise", "Surprise"),
        ("wich", "which"),
        ("teh", "the"),
        ("recipie", "recipe"),
        ("alot", "a lot"),
        ("dont", "don't"),
    ],
)
def test_a_well_known_misspelling_is_corrected_in_the_list_only(writer, wrong, right):
    assert right in writer.words(f"It is about {wrong}$0")[:3]
    assert writer.ghost(f"It is about {wrong}$0") == ""


@pytest.mark.parametrize(("wrong", "right"), [("elefant", "elephant"), ("umbrelah", "umbrella")])
def test_two_slips_are_corrected_without_the_list_of_misspellings(writer, wrong, right):
    assert not english.find_misspelling(wrong) and not is_within(1, wrong, right)
    assert right in writer.words(f"It is the {wrong}$0")[:3]


def test_the_writers_own_words_are_found_two_slips_away(writer):
    assert writer.words("Ask Quillfeather. Tell Quillfeather. Then Quilfether$0") == ["Quillfeather"]


def test_a_word_is_corrected_from_inside(writer):
    offer = writer.offers("We protect the envi$0roment, too.")[0]
    assert (offer.replaced, offer.replaced_after, offer.inserted) == ("envi", "roment", "environment")


@pytest.mark.parametrize("text", ["The gar$0den is wet.", "We like zorblet. The zor$0blet is a sorbet."])
def test_nothing_is_offered_inside_a_known_word_or_before_any(writer, text):
    assert writer.words(text) == []


HABIT = "We told the goverment agency. They told the goverment agency. I told the goverment agency. "


def test_the_writers_habitual_misspelling_is_never_offered(writer):
    assert "government" in writer.words(HABIT + "He told the gover$0")
    for ending in ("He told the $0", "He told the gover$0", "He told the goverm$0", "He told$0"):
        assert "goverment" not in writer.words(HABIT + ending)
        assert "goverment" not in ending.removesuffix("$0") + writer.ghost(HABIT + ending)


@pytest.mark.parametrize("ending", ["goverment$0", "goverment $0"])
def test_ghost_text_does_not_go_on_after_a_misspelling(writer, ending):
    text = HABIT * 2 + "He told the " + ending
    assert writer.ghost(text) == ""
    assert "agency" in writer.ghost(text.replace("goverment", "zorblet"))


def test_a_name_or_a_foreign_word_that_looks_like_one_stays(writer):
    assert english.find_misspelling("tennant") and english.find_misspelling("unter")
    assert "Tennant" in writer.words("We met with Tennant, and spoke to Tennant. Ask Tenn$0")
    assert "unter" in writer.words("Wir sitzen unter dem Baum. Sie liegen unter dem Dach und unt$0")


def test_a_model_that_holds_misspellings_and_both_varieties_offers_neither(tmp_path):
    text = "They said that the goverment and the government have the color and the colour.\n"
    (tmp_path / "text.md").write_text(text * 3, "utf-8")
    build_model([Source(tmp_path / "text.md", "text")], tmp_path / "model.sqlite", Options(clean=False))
    writer = Writer(modelPath=str(tmp_path / "model.sqlite"), spelling="british", builtInModels=[])
    assert writer.words("They said that the gov$0") == ["government"]
    assert writer.words("They have the col$0") == ["colour"]


def test_every_listed_misspelling_is_found():
    lines = english.MISSPELLINGS.read_text("utf-8").splitlines()[1:]
    for line in [lines[0], lines[-1], *random.Random(0).sample(lines, 300)]:
        wrong, meant = line.split("\t")
        assert english.find_misspelling(wrong).meant == tuple(meant.lstrip("?").split(","))
    assert not any(map(english.find_misspelling, ["", "a", "receive", "zzzzzz", "é"]))


@pytest.mark.parametrize(
    ("typed", "slips"), [("heron", 0), ("hreon", 1), ("herron", 1), ("eron", 1), ("hreno", 2), ("hxxxn", 3)]
)
def test_slips_are_counted(typed, slips):
    assert [is_within(most, typed, "heron") for most in range(4)].index(True) == slips
