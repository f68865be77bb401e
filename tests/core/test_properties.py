"""Properties that hold for any text and any edits, checked with Hypothesis."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Writer, end_of

from nextword_lsp.lsp.convert import WIDTHS
from nextword_lsp.text.buffer import Buffer
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.tokens import is_word, normalize

FRAGMENTS = [
    *[
        "the ",
        "of ",
        "Thank you ",
        "very ",
        "café ",
        "Orvenna ",
        "Orv",
        "ca",
        "th",
        "don’t ",
        "é",
        "🎉",
        "日",
    ],
    *[
        ". ",
        ", ",
        " ",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        "\f",
        "\u2028",
        "- ",
        "> ",
        "# ",
        "    ",
        "**",
        "`",
        "```\n",
    ],
    *["$", "[", "](", ")", "<!--", "-->", "---\n", "|", "password: ", "\0", "\ud800"],
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), texts), max_size=6)


def offset_in(text, share, extra=0):
    """Editors have no position between CR and LF."""
    offset = min(len(text), int(share * len(text)) + extra)
    return offset - (text[offset - 1 : offset + 1] == "\r\n")


def apply(text, edit, width=len):
    share, length, inserted = edit
    start, end = offset_in(text, share), offset_in(text, share, length)
    return text[:start] + inserted + text[end:], (end_of(text[:start], width), end_of(text[:end], width))


@pytest.mark.parametrize("encoding", WIDTHS)
@given(text=texts, repeat=st.sampled_from([0, 0, 700]), changes=edits, share=st.floats(0, 1))
def test_the_buffer_follows_the_editor(encoding, text, repeat, changes, share):
    width = WIDTHS[encoding]
    text = text + "a long 🎉 line. " * repeat + text
    buffer = Buffer(text, width)
    for edit in changes:
        text, span = apply(text, edit, width)
        buffer.replace(*span, edit[2])
        assert (buffer.text(), buffer.length) == (text, len(text))
    place = end_of(text[: offset_in(text, share)], width)
    assert buffer.clamp(place) == place
    assert buffer.end() == end_of(text, width)


@settings(max_examples=100)
@given(text=texts, filler=st.sampled_from([0, 0, 0, 1500]), changes=edits, share=st.floats(0, 1))
def test_suggestions_depend_on_the_text_alone(writer, fresh, text, filler, changes, share):
    text += (
        "\nThe sea was calm, and the sky over the harbour was as clear as anyone could remember it.\n"
        * filler
    )
    name, _ = writer.open(text)
    for edit in changes:
        text, span = apply(text, edit)
        writer.engine.edit(name, [(span, edit[2])])
        writer.engine.list_words(name, span[0])
    fresh.engine.open(name, text, Syntax.MARKDOWN)
    place, results = end_of(text[: offset_in(text, share)]), []
    for someone in (writer, fresh):
        engine = someone.engine
        engine.list_words(name, place)
        someone.settle(name)
        results.append((engine.list_words(name, place), engine.ghost_text(name, place)))
    assert results[0] == results[1]


@pytest.fixture(scope="module")
def fresh():
    return Writer()


@given(before=texts, after=texts)
def test_accepting_changes_only_the_word_at_the_cursor(writer, before, after):
    assert [offer.replaced for offer in writer.offers(f"Take a$0 {after}")] == ["a"] * 5
    for offer in writer.offers(f"{before.replace('$', '')} a{before[-2:].strip()}$0 {after}"):
        assert f"a{before[-2:].strip()}".endswith(offer.replaced)
        assert not offer.replaced or is_word(normalize(offer.replaced).rstrip("'"))
        assert offer.inserted.lstrip(" ") == offer.word and is_word(normalize(offer.word))


@given(text=texts.map(lambda text: text.replace("\r", "")))
def test_how_a_file_is_saved_changes_no_suggestion(writer, text):
    def suggestions(text):
        return writer.words(text + "$0"), writer.ghost(text + "$0")

    clean = suggestions(text)
    for variant in (text.replace("\n", "\r\n"), "\ufeff" + text, unicodedata.normalize("NFD", text)):
        assert suggestions(variant) == clean
