"""Autocorrect and short forms."""

import pytest
from editor_model import Page

from nextword_lsp.checks import check_entry

SHORT_FORMS = {
    "lmk": "let me know",
    "US": "United States",
    "w/": "with",
    "eg.": "for example",
    ";me": "ann@example.com",
    "sig": "Yours,\nAnn 🎉",
    "pr": "${1:price} \\$",
    "so": "so very",
}
EDITORS = {
    "utf-8": {"encoding": "utf-8"},
    "utf-16": {},
    "utf-32": {"encoding": "utf-32"},
    "trimming": {"trims": True},
}


@pytest.fixture(params=EDITORS.values(), ids=EDITORS)
def page(request):
    return Page("🎉 é ", autoCorrect=True, shortForms=SHORT_FORMS, **request.param)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("teh", "teh"),
        ("teh.", "teh."),
        ("teh a", "the a"),
        ("Teh\n", "The\n"),
        ('("teh"), ', '("the"), '),
        ("**teh** ", "**the** "),
        ("cafe didnt wor ", "café didn't word "),
        ("tehh\b ", "the "),
        ([*"teh", "\r\n- "], "the\r\n- "),
        ("`teh a` `teh` ", "`teh a` `teh` "),
        ("a@teh teh.com ", "a@teh teh.com "),
        (["teh "], "teh "),
        (["teh", " "], "teh "),
        (["teh", ".", " "], "teh. "),
        (["t", "eh", " "], "teh "),
        (["lmk", " "], "lmk "),
        ("teh \b", "teh"),
        ("teh.\n\b", "teh."),
        ("thee \b", "thee"),
        ("wor \b", "wor"),
        ("teh a\b\b", "the"),
        ("teh \b and Teh ", "teh and Teh "),
        ("teh \b, and teh ", "teh, and teh "),
        ("teh \bran teh ", "tehran the "),
        ("lmk Lmk, LMK. ", "let me know Let me know, LET ME KNOW. "),
        ("(lmk) a—lmk ", "(let me know) a—let me know "),
        ("almk lmks a/lmk #lmk ", "almk lmks a/lmk #lmk "),
        ("`lmk a` [[lmk a]] ", "`lmk a` [[lmk a]] "),
        ("\nPassword: lmk ", "\nPassword: lmk "),
        ("\n```\nlmk teh ", "\n```\nlmk teh "),
        ("us US ", "us United States "),
        ("w/ eg., ;me ;ME ", "with for example, ann@example.com ann@example.com "),
        ("sig a", "Yours,\nAnn 🎉 a"),
        ("sig \b", "sig"),
        ("pr ", "${1:price} \\$ "),
        ("so so ", "so very so very "),
        ("lmk \b lmk ", "lmk let me know "),
    ],
)
def test_typing(page, keys, expected):
    assert page.type(keys).text == "🎉 é " + expected


def test_a_short_form_of_one_capital_letter_is_capitalized_and_not_put_in_capitals():
    assert Page("", shortForms=SHORT_FORMS).type("W/ ").text == "With "


def test_nothing_is_replaced_by_default_or_when_off():
    assert Page("").type("teh lmk ").text == "teh lmk "
    assert Page("", shortForms=SHORT_FORMS).type("teh lmk ").text == "teh let me know "
    assert Page("", autoCorrect=True, shortForms=SHORT_FORMS, mode="off").type("teh lmk ").text == "teh lmk "


def test_a_word_that_was_there_before_stays(page):
    page.open("We saw teh$0 and teh")
    assert page.type("\n").text == "We saw teh\n and teh"


def test_a_word_typed_between_a_pair_of_brackets(page):
    page.type(["()"]).cursors[0] -= 1
    assert page.type("teh lmk").text == "🎉 é (the lmk)"
    page.cursors[0] += 1
    assert page.type(" ").text == "🎉 é (the let me know) "


def test_a_word_that_is_wrapped_to_the_next_line_as_it_is_typed(page):
    assert page.type("te").edit([(3, 6, "\nte")]).type("h ").text == "🎉 é\nthe "


def test_one_undo_restores_what_was_typed_and_spares_it_in_every_document(page):
    assert page.type("teh ").undo().text == "🎉 é teh "
    page.open("")
    assert page.type("teh lmk ").undo().type("lmk ").text == "teh lmk let me know "


def test_a_replacement_is_marked_once_it_is_in_the_text(page):
    page.is_late = True
    assert not page.type("lmk a").marked
    assert page.settle().type(" b").marked == ["let me know"]


def test_late_edits_are_made_in_their_new_places(page):
    page.is_late = True
    page.type("lmk teh a").edit([(0, 0, "So\nnow ")])
    assert page.settle().type("\b\b").settle().text == "So\nnow 🎉 é let me know the"


def test_a_late_edit_is_dropped_if_the_word_is_no_longer_finished(page):
    page.is_late = True
    assert page.type("teh \bran").settle().text == "🎉 é tehran"


def test_a_late_restoration_keeps_the_keys_that_overtook_it(page):
    page.type("teh ").is_late = True
    assert page.type("\bran ").settle().text == "🎉 é tehran "


def test_several_cursors(page):
    page.open("a $0, b $0\nc $0")
    assert page.type("lmk teh \b").text == "a let me know teh, b let me know teh\nc let me know teh"


def test_backspace_over_a_line_break_as_neovim_reports_it(page):
    page.open("$0\n")
    assert page.type("teh\n").edit([(4, 4, "")]).edit([(4, 5, "")]).text == "teh\n"


def test_a_text_of_several_lines_takes_the_line_ends_of_the_document(page):
    page.open("Hello\r\n")
    assert page.type("sig ").text == "Hello\r\nYours,\r\nAnn 🎉 "


def test_a_word_after_a_pick_is_judged_once_it_has_its_space():
    page = Page("Thank you very mu", mode="list", autoCorrect=True).pick("much")
    page.is_late = True
    assert page.type("teh a").settle().text == "Thank you very much the a"


def test_a_short_form_leads_the_list_also_in_an_editor_that_cannot_edit():
    page = Page("Please Lmk", shortForms=SHORT_FORMS, can_edit=False)
    assert page.pick().type(" lmk ").text == "Please Let me know lmk "
    page.open("Run `lmk")
    assert not page.items()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"a b": "c"}, "no spaces"),
        ({"": "c"}, "one word"),
        ({"a": " "}, "needs a text"),
        ({"a": 3}, "needs a text"),
        ({"a": "b\0"}, "control character"),
        ({"a" * 41: "b"}, "40 characters"),
    ],
)
def test_a_bad_entry_gets_one_message_and_the_others_work(entry, cause):
    page = Page("", shortForms={**entry, "lmk": "let me know"})
    page.assistant.configure()
    [message] = page.writer.messages
    assert cause in message and message == check_entry("shortForms", entry, [])
    assert page.type("lmk ").text == "let me know "
