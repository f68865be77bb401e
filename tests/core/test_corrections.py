"""Corrections in the list, and of the word that was just finished."""

import pytest

GERMAN = "Wir gehen heute mit den Kindern in die Stadt, weil es nicht regnet. Das ist "


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("We did not recieve", "receive"),
        ("See you on Wensday", "Wednesday"),
        ("Suprise", "Surprise"),
        ("It is the one wich", "which"),
        ("It is about teh", "the"),
        ("Thanks alot", "a lot"),
        ("Ask a kwestion", "question"),
        ("Answer the fone", "phone"),
        ("I need more infomash", "information"),
        ("There were many peepul", "people"),
        ("I dont", "don't"),
        ("Sorry, I cant", "can't"),
        ("That’s odd. I think youll", "you’ll"),
        ("Ask Quillfeather. Tell Quillfeather. Then Quilfether", "Quillfeather"),
        ("I went to the skool and then to my frend becos thay wos hapy togever", "together"),
        (GERMAN + "wahrscheinlcih", "wahrscheinlich"),
    ],
)
def test_a_mistake_is_corrected_in_the_list_only(writer, text, right):
    assert right in writer.words(text + "$0")[:3]
    assert writer.ghost(text + "$0") == ""


def test_the_context_decides_between_corrections(writer):
    before = "We built a house. They ride a horse. " * 3
    assert writer.words(before + "We built a hoise$0")[0] == "house"
    assert writer.words(before + "They ride a hoise$0")[0] == "horse"


def test_a_name_that_starts_like_a_typo_does_not_hide_the_correction(writer):
    words = writer.words("We met Frendak. I like Frendak. She is my frend$0")
    assert {"friend", "Frendak"} <= set(words[:3])


@pytest.mark.parametrize("typed", ["because", "whether", "Zorblet"])
def test_a_real_word_or_a_name_of_the_writers_is_not_corrected(writer, typed):
    assert writer.words(f"We met Zorblet. I left {typed}$0") == []


def test_letters_that_are_like_no_word_get_nothing(writer):
    assert writer.words("A zqxjvkw$0") == []


def test_right_typing_seeks_no_correction(writer, monkeypatch):
    monkeypatch.setattr("nextword_lsp.spelling.corrections.search", None)
    assert "information" in writer.words("I need more infor$0")


@pytest.mark.parametrize(("before", "after"), [("envi", "roment"), ("", "enviroment")])
@pytest.mark.parametrize("earlier", ["", "The enviroment is the enviroment. "])
def test_a_word_is_corrected_from_inside_and_from_its_start(writer, earlier, before, after):
    offer = writer.offers(f"{earlier}We protect the {before}$0{after}, too.")[0]
    assert (offer.replaced, offer.replaced_after, offer.inserted) == (before, after, "environment")


@pytest.mark.parametrize("text", ["The gar$0den is wet.", "We like zorblet. The zor$0blet is a sorbet."])
def test_nothing_is_offered_inside_a_known_word(writer, text):
    assert writer.words(text) == []


@pytest.mark.parametrize("space", ["", " ", ",", ", ", ".", ")."])
@pytest.mark.parametrize(
    ("before", "wrong", "right"),
    [
        ("It is not ", "nessasary", "necessary"),
        ("", "Recieve", "Receive"),
        ("", "Teh", "The"),
        ("See you in ", "Febuary", "February"),
        ("Sorry, I ", "cant", "can't"),
    ],
)
def test_the_word_just_finished_is_corrected(writer, before, wrong, right, space):
    text = f"{before}{wrong}{space}$0"
    offer = writer.engine.correct_last_word(*writer.open(text))
    assert (offer.replaced, offer.inserted) == (wrong + space, right + space)
    assert writer.offers(text)[0][:3] == offer[:3]


@pytest.mark.parametrize(
    "text",
    [
        "It is necessary ",
        "Run kubectl ",
        "It is mizzle ",
        "We met Frendak ",
        "It is necessary, ",
        "It is nessasary and ",
        "`teh` ",
        "It is infor",
    ],
)
def test_nothing_else_is_corrected(writer, text):
    assert writer.engine.correct_last_word(*writer.open(text + "$0")) is None


@pytest.mark.both_speeds
@pytest.mark.parametrize("wrong", ["goverment", "guvernmunt", "enuf"])
def test_a_habitual_mistake_is_not_taught_back(writer, wrong):
    habit = f"We told the {wrong} agency. They told the {wrong} agency. I told the {wrong} agency. "
    for ending in ("He told the ", f"He told the {wrong[0]}", f"He told the {wrong[:-2]}", "He told"):
        assert wrong not in writer.words(f"{habit}{ending}$0")
        assert wrong not in ending + writer.ghost(f"{habit}{ending}$0")


@pytest.mark.both_speeds
@pytest.mark.parametrize("ending", ["goverment$0", "goverment $0"])
def test_ghost_text_does_not_go_on_after_a_mistake(writer, ending):
    text = "We told the goverment agency. They told the goverment agency. " * 3 + "He told the " + ending
    assert writer.ghost(text) == ""
    assert "agency" in writer.ghost(text.replace("goverment", "zorblet"))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("We met with Goverment, and spoke to Goverment. Ask Gov$0", "Goverment"),
        ("The forecast is for mizzle. More mizzle follows. I like miz$0", "mizzle"),
        ("Run kubectl first. Then kubectl again. Now kube$0", "kubectl"),
        ("Vi ses hemma efter skolan och sedan igen efter maten, kanske eft$0", "efter"),
        (GERMAN + "wahrscheinlichem Wetter nah. Das ist wahrsch$0", "wahrscheinlichem"),
    ],
)
def test_names_terms_rare_words_and_other_languages_are_no_mistakes(writer, text, word):
    assert word in writer.words(text)


def test_a_mistake_that_ends_in_a_word_is_not_taken_for_two(writer):
    assert writer.offers("We seper$0ate them.")[0][:3] == ("separate", "seper", "separate")
    assert writer.offers("It is probabl$0a cat.")[0].inserted == "probably "


def test_a_wild_guess_draws_no_rare_word_from_another_file(with_notes):
    writer = with_notes("We spoke of Varrowgate then.")
    assert "Varrowgate" in writer.words("We spoke of Varowgate$0")
    assert "Varrowgate" not in writer.words("We spoke of Barrowgate$0")
