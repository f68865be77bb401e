"""Writing into the middle of a sentence."""

import pytest
from support import Writer

from nextword_lsp.complete.ghost import Occasion

pytestmark = pytest.mark.both_speeds

INSERTED = [
    ("She left immediat$0after lunch.", "ely "),
    ("It is an importa$0question.", "nt "),
    ("They spoke to the governm$0in June.", "ent "),
    ("We need more informat$0I think.", "ion "),
    ("Unfortun$0we were late.", "ately "),
    ("He flew to beautif$0London.", "ul "),
    ("- a **particularl$0good** day", "y "),
    ("That is probab$0don’t you think?", "ly "),
    ("Ich glaube, das ist wahrschein$0nicht wahr.", "lich "),
]


@pytest.mark.parametrize(("text", "rest"), INSERTED)
def test_new_letters_before_an_old_word_are_a_new_word(writer, text, rest):
    assert writer.picked(text)[0] == text.replace("$0", rest)
    assert all(picked.endswith(" " + text.partition("$0")[2]) for picked in writer.picked(text))


@pytest.mark.slow_speed_only  # the shortest of these are too short at the default speed
@pytest.mark.parametrize(("text", "rest"), INSERTED[:4])
def test_ghost_text_finishes_it_and_brings_the_space(writer, text, rest):
    assert writer.ghost(text) == rest


@pytest.mark.parametrize("after", ["**at** noon", '"at noon"', "(at noon)", "[at](a.md)", "`ls`", "12 times"])
def test_old_text_may_start_with_markup_or_a_number(writer, after):
    assert writer.picked(f"We met yesterda$0{after}")[0] == f"We met yesterday {after}"


@pytest.mark.parametrize(
    "text",
    [
        "We met **yesterda$0** at noon.",
        "We met _yesterda$0_, at noon.",
        'He said "yesterda$0" to me.',
        "We met (yesterda$0) at noon.",
        "We met [yesterda$0](a.md) at noon.",
        "We met yesterda$0[^1] at noon.",
    ],
)
def test_no_space_comes_before_what_closes_the_word(writer, text):
    assert writer.picked(text)[0] == text.replace("$0", "y")


def test_that_ghost_stays_while_it_is_typed_through(writer):
    name, place = writer.open("She left immedi$0after lunch.")
    ghosts = []
    for key in "ately":
        ghosts.append(writer.engine.ghost_text(name, place))
        place = writer.type(name, place, key)
    assert ghosts == ["ately ", "tely ", "ely ", "ly ", "y "]


def test_the_old_word_may_be_the_writers_own(writer):
    above = "The zorblet hums. Our zorblet is new.\n\n"
    assert writer.picked(above + "It is a beautif$0zorblet.")[0] == above + "It is a beautiful zorblet."


@pytest.mark.parametrize(
    "text",
    [
        "We did it to$0gether.",
        "I under$0stand you.",
        "It is some$0thing new.",
        "It is on Git$0Hub now.",
        "She is run$0ning late.",
        "We like zorblet. The zor$0blet is here.",
        "It was 19$084 then.",
    ],
)
def test_one_word_is_not_parted(text):
    writer = Writer(ghostConfidence=0)
    assert writer.words(text) == []
    assert [writer.ghost(text, occasion) for occasion in Occasion] == [""] * 3


@pytest.mark.parametrize(
    ("text", "corrected"),
    [("The gover$0ment fell.", "The government fell."), ("We reci$0eve it.", "We receive it.")],
)
def test_a_misspelled_word_is_corrected_whole(writer, text, corrected):
    assert writer.picked(text)[0] == corrected


def test_a_word_that_is_selected_from_right_to_left_is_corrected(writer):
    assert writer.picked("It is $0definately true.")[0] == "It is definitely true."


@pytest.mark.parametrize(
    ("before", "more", "spoiled", "improved"),
    [
        ("We did it in order", " to", " of size.", " find out."),
        ("There are a lot", " of", " more than that.", " people here."),
        ("It is based", " on", " in London.", " the idea."),
    ],
)
def test_a_further_word_comes_only_if_the_rest_reads_better(before, more, spoiled, improved):
    writer = Writer(ghostConfidence=0.1)
    assert writer.ghost(f"{before}$0").startswith(more)
    assert writer.ghost(f"{before}$0{spoiled}") == ""
    assert writer.ghost(f"{before}$0{improved}") == more


def test_the_word_is_finished_though_the_next_would_spoil(writer):
    assert writer.ghost("What is the differe$0") == "nce between"
    assert writer.ghost("What is the differe$0 in price?") == "nce"


def test_a_sentence_that_follows_is_not_spoiled(writer):
    assert writer.ghost("What is the differe$0 Is that so?") == "nce between"
    assert writer.ghost("What is the differe$0 is that so?") == "nce"


@pytest.mark.parametrize("after", [" much.", " _much_.", " ~~much~~", "\nmuch"])
def test_asking_does_not_double_the_word_that_follows(writer, after):
    assert writer.ghost("Thank you very$0", Occasion.ASKED).startswith(" much")
    assert "much" not in writer.ghost(f"Thank you very$0{after}", Occasion.ASKED)
