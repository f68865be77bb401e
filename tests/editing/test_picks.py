"""The space after a pick in list mode."""

import pytest
from editor_model import NAME, Page

EDITORS = {
    "plain": {},
    "reporting": {"reports_picks": True},
    "trimming": {"reports_picks": True, "trims": True},
    "utf-8": {"encoding": "utf-8"},
}


@pytest.fixture(params=EDITORS.values(), ids=EDITORS)
def picked(request):
    """Gives a page on which "much" has just been picked, between two texts."""
    return lambda before="", after="": Page(
        f"{before}Thank you very mu$0{after}", mode="list", **request.param
    ).pick("much")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", "much"),
        ("for it", "much for it"),
        (" for it", "much for it"),
        ("  \nSo", "much  \nSo"),
        (". So", "much. So"),
        (".So", "much.So"),
        ("... so", "much... so"),
        (", so", "much, so"),
        (" .", "much ."),
        ("?! ", "much?! "),
        (": a", "much: a"),
        ("\nSo", "much\nSo"),
        (["\r\n- ", "a"], "much\r\n- a"),
        ("'s a", "much's a"),
        ("’s a", "much’s a"),
        ("'ll", "much'll"),
        ("' a", "much' a"),
        ("'so'", "much 'so'"),
        ('"so"', 'much "so"'),
        ("**so**", "much **so**"),
        ("`so`", "much `so`"),
        ("(so)", "much (so)"),
        ("[^1]", "much[^1]"),
        ("![^1]", "much![^1]"),
        ("[so](b)", "much [so](b)"),
        ("![a](b)", "much ![a](b)"),
        (".NET", "much .NET"),
        (".env", "much .env"),
        (":)", "much :)"),
        (["./run.sh"], "much ./run.sh"),
        ("/usr/bin", "much /usr/bin"),
        ("/or", "much/or"),
        ("-loved", "much-loved"),
        ("-19", "much-19"),
        ("- so", "much - so"),
        ("--all", "much --all"),
        ("42", "much 42"),
        ("🎉", "much 🎉"),
        ("x\b", "much"),
        ("x\b.", "much."),
        (".\bso", "much so"),
        ("\n\bso", "much so"),
        (" \bly", "muchly"),
        ("\bky", "mucky"),
    ],
)
def test_what_is_typed_after_a_pick(picked, keys, expected):
    assert picked("🎉 ").type(keys).text == "🎉 Thank you very " + expected


@pytest.mark.parametrize(
    ("before", "keys", "expected"),
    [
        ('"', '"', 'much"'),
        ('"So," ', '"', 'much "'),
        ("'It's ", "'", "much'"),
        ("**", "** a", "much** a"),
        ("**So,\n", "** a", "much** a"),
        ("* ", "*", "much *"),
        ("„", "“", "much“"),
        ("", "“", "much “"),
        ("«", "»", "much»"),
        ("«\u00a0", "»", "much\u00a0»"),
        ("Comment ? ", "!", "much !"),
        ("Comment\u202f?\n\n", "?", "much\u202f?"),
        ("Note : oui! Bon! ", ":", "much :"),
        ("Note : oui! Bon! ", "?", "much?"),
        ("Comment ? ", ".", "much."),
        ("```\na ? b : c\n```\n\nUse `a ? b`. ", "?", "much?"),
    ],
)
def test_marks_that_depend_on_the_text_before(picked, before, keys, expected):
    assert picked(before).type(keys).text.endswith("very " + expected)


@pytest.mark.parametrize("after", ["", ")", " indeed", ".", "**"])
def test_a_pick_or_a_letter_supplies_the_space_wherever_the_cursor_is(picked, after):
    assert picked(after=after).text == "Thank you very much" + after
    assert picked(after=after).type("so").text == "Thank you very much so" + after
    word = Page(f"Thank you very much $0{after}").items()[0].offer.word
    assert picked(after=after).pick().type("it").text == f"Thank you very much {word} it{after}"


def test_a_list_that_overtakes_the_space_supplies_it(picked):
    page = picked()
    page.is_late = True
    assert page.type("fo").pick("for").settle().text == "Thank you very much for"


def test_undo(picked):
    assert picked().type(",").undo().type(".").text == "Thank you very much."
    assert picked().type("l").undo().type("y").text == "Thank you very muchly"
    assert picked().type("l").undo().undo().type("so").text == "Thank you very much so"
    assert picked().pick().undo().type("so").text == "Thank you very much so"
    assert picked().undo().type("d").text == "Thank you very mud"


def test_a_dead_key_is_judged_by_the_letter_that_it_becomes(picked):
    page = picked('"').type('"')
    assert page.edit([(len(page.text) - 1, len(page.text), "ä")]).text == '"Thank you very much ä'


def test_a_line_break_that_is_added_on_saving_changes_nothing(picked):
    page = picked().type("\n")
    page.cursors[0] -= 1
    assert page.type("so").text == "Thank you very much so\n"


def test_a_pick_is_forgotten_once_the_writer_types_elsewhere(picked):
    page = picked().edit([(0, 0, ">")])
    assert page.type("ly").text == ">Thank you very muchly"


def test_text_that_an_undo_brings_back_is_no_pick():
    page = Page("Thank you very ", mode="list")
    assert "much" in [item.offer.word for item in page.items()]
    page.type("much").edit([(15, 19, "")])
    assert page.undo().type("ly").text == "Thank you very muchly"


@pytest.mark.parametrize("editor", [{}, {"trims": True}, {"trims": True, "reports_picks": True}])
def test_a_pick_that_adds_one_letter_is_told_from_that_key(editor):
    page = Page("Thank you very muc", mode="list", **editor)
    assert page.pick("much").text == "Thank you very much"
    assert page.type("so").text == "Thank you very much so"
    page.open("Thank you very muc")
    page.items()
    assert page.type("hly").text == "Thank you very muchly"


def test_several_cursors():
    page = Page("Thank you very mu$0 and very mu$0\nvery mu$0", mode="list", reports_picks=True)
    assert page.pick("much").type("so.").text == "Thank you very much so. and very much so.\nvery much so."


@pytest.mark.parametrize("mode", ["list", "ghost"])
@pytest.mark.parametrize(
    ("keys", "expected"),
    [("", "much for"), (" ", "much for"), (", ", "much, for"), ("so ", "much so for"), ("\b", "muchfor")],
)
def test_a_pick_in_front_of_a_word(mode, keys, expected):
    page = Page("Thank you very $0for", mode=mode)
    assert page.pick("much").type(keys).text == "Thank you very " + expected


def test_a_pick_over_a_word_that_is_selected_leftwards():
    page = Page("Thank you very $0well for it", mode="list")
    assert page.pick("much", selected=4).text == "Thank you very much for it"


def test_a_space_typed_after_ghost_text_in_front_of_a_word_is_not_doubled():
    page = Page("Thank you very $0for it")
    page.assistant.show_ghost(NAME, page.place(15), "much ")
    assert page.type(["much ", " "]).text == "Thank you very much for it"


def test_in_ghost_mode_the_list_leaves_spaces_to_the_writer():
    assert Page("Thank you very mu").pick("much").type("ly").text == "Thank you very muchly"


def test_in_an_editor_that_cannot_edit_picks_bring_their_spaces():
    page = Page("Thank you very mu$0\nSo", mode="list", can_edit=False)
    assert page.pick("much").type("fo").pick("for").text == "Thank you very much for \nSo"
    page.open("(Thank you very mu$0)")
    assert page.pick("much").type("fo").pick("for").text == "(Thank you very much for)"


def test_an_editor_that_always_refuses_is_left_alone(picked):
    page = picked()
    page.is_late = True
    assert 10 < len(page.type("a" * 200).asked) < 110


def test_a_pick_that_is_wrapped_to_the_next_line_still_gets_its_space(picked):
    assert picked().edit([(14, 19, "\n  much")]).type("so").text == "Thank you very\n  much so"
