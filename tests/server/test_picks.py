"""List mode. In the texts, $0 marks the cursor."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types
from support import end_of

from nextword_lsp.complete.offers import Offer
from nextword_lsp.complete.picks import Picks
from nextword_lsp.lsp.convert import WIDTHS
from nextword_lsp.text.buffer import Buffer, Place

WIDTH = WIDTHS["utf-16"]


class Page:
    """An editor that deletes the unwanted spaces only when told to, as a slow one would."""

    def __init__(self, text=""):
        self.picks, self.buffer = Picks(WIDTH), Buffer(text, WIDTH)

    def edit(self, start, end, text):
        self.buffer.replace(start, end, text)
        self.picks.follow((start, end), text)

    def type(self, keys):
        for key in keys:
            self.edit(self.buffer.end(), self.buffer.end(), key)

    def offer(self, word, typed=""):
        line = self.buffer.rows[-1].text
        return self.picks.add_spaces([Offer(word, typed, word, "")], self.buffer.end(), line, "")[0].inserted

    def pick(self, word, typed=""):
        end = self.buffer.end()
        self.edit(Place(end.line, end.column - WIDTH(typed)), end, self.offer(word, typed))

    def settle(self):
        for line, column in sorted(self.picks.unwanted, reverse=True):
            self.edit(Place(line, column), Place(line, column + 1), "")
        assert not self.picks.unwanted
        return self.buffer.text()


@pytest.mark.parametrize(
    ("inserted", "replaced_after", "after", "expected"),
    [
        ("much", "", "", "much "),
        ("much", "ch", "ch", "much "),
        ("much", "", " more", "much"),
        ("much", "", ".", "much"),
        ("much ", "", "more", "much "),
        ("l'", "", "", "l'"),
        (" l’", "", "", " l’"),
        ("日本", "", "", "日本"),
    ],
)
def test_a_space_comes_only_where_one_is_missing(inserted, replaced_after, after, expected):
    offer = Offer("", "", inserted, "", replaced_after)
    assert Picks(WIDTH).add_spaces([offer], Place(0, 0), "", after)[0].inserted == expected


@pytest.mark.parametrize(
    ("before", "keys", "expected"),
    [
        ("🎉 ", ". So", "🎉 much. So"),
        ("(", ")", "(much)"),
        ("", "\n", "much\n"),
        ("", ["\r\n- ", "a"], "much\r\n- a"),
        ("", "(a)", "much (a)"),
        ("", "a .", "much a ."),
        ("", "- a", "much - a"),
        ('"So ', '"', '"So much"'),
        ('"So," ', '"', '"So," much "'),
        ("'It's ", "'", "'It's much'"),
        ("It's ", "'", "It's much '"),
        ("**", "**", "**much**"),
        ("* ", "*", "* much *"),
        ("**So** ", "*", "**So** much *"),
        ("„", "“", "„much“"),
        ("", "“", "much “"),
        ("«", "»", "«much»"),
        ("« ", "»", "« much »"),
    ],
)
def test_what_takes_the_space_back(before, keys, expected):
    page = Page(before + "mu")
    page.pick("much", "mu")
    page.type(keys)
    assert page.settle() == expected


def test_a_space_that_was_typed_stays():
    page = Page("mu")
    page.offer("much", "mu")
    page.type("ch .")
    page.offer("more")
    page.type([" ", "more ", "."])  # pasted, and not where it was offered
    page.offer("and")
    page.type(["but ", "."])  # not what was offered
    assert page.settle() == "much . more .but ."


def test_a_mark_elsewhere_takes_nothing_back():
    page = Page("So ")
    page.pick("much")
    page.edit(Place(0, 2), Place(0, 2), ",")
    assert page.settle() == "So, much "


def test_an_editor_may_report_only_the_new_letters():
    page = Page("mu")
    page.offer("much", "mu")
    page.type(["ch ", "."])
    assert page.settle() == "much."


@pytest.mark.parametrize(
    ("span", "text", "expected"),
    [
        (((0, 0), (0, 0)), "a\n🎉", "a\n🎉So much."),
        (((0, 0), (0, 3)), "", "much."),
        (((0, 8), (0, 9)), "", "So much "),
        (((0, 7), (0, 8)), "x", "So muchx."),
    ],
)
def test_an_edit_that_comes_before_the_space_is_gone(span, text, expected):
    page = Page("So ")
    page.pick("much")
    page.type(".")
    page.edit(Place(*span[0]), Place(*span[1]), text)
    assert page.settle() == expected


@pytest.mark.parametrize(
    "go_on", [lambda page: page.picks.follow(None, "New"), lambda page: page.type("a" * 200)]
)
def test_it_gives_up_on_a_new_text_and_on_an_editor_that_always_refuses(go_on):
    page = Page()
    page.pick("much")
    page.type(".")
    go_on(page)
    assert not page.picks.unwanted


@given(st.lists(st.tuples(st.sampled_from(["much", "é🎉", ".", " ", "\n", "a"]), st.booleans()), max_size=30))
def test_the_text_is_the_same_however_late_the_editor_is(steps):
    page, expected, has_space = Page(), "", False
    for keys, is_in_time in steps:
        is_pick = len(keys) > 1
        (page.pick if is_pick else page.type)(keys)
        expected = expected[: -1 if has_space and keys in ".\n" else None] + keys + " " * is_pick
        has_space = is_pick
        if is_in_time:
            page.settle()
    assert page.settle() == expected


@pytest.mark.parametrize("is_minimal", [False, True])
async def test_items_are_numbered_and_an_able_editor_takes_the_space_back(start, is_minimal):
    editor = await start(mode="list", is_minimal=is_minimal)
    editor.open("🎉 Thank you very $0")
    items = await editor.items()
    numbers = [item.detail if is_minimal else item.label_details.description for item in items]
    assert numbers == list("12345") and (items[0].label, items[0].text_edit.new_text) == ("much", "much ")
    for keys in ("much ", ".", " "):
        editor.type(keys)
    await editor.items()
    space = types.Range(
        *(types.Position(*end_of(f"🎉 Thank you very much{end}", WIDTH)) for end in ("", " "))
    )
    asked = [(edit.text_document.version, list(edit.edits)) for edit in editor.edits]
    assert asked == [(version, [types.TextEdit(space, "")]) for version in (3, 4) if not is_minimal]
    editor.change(types.TextDocumentContentChangePartial(space, ""))
    await editor.items()
    assert len(editor.edits) == len(asked)
