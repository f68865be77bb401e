import pytest
from support import Writer


def test_the_rest_of_a_likely_word(writer):
    assert writer.ghost("Thank you very $0").startswith("much")
    assert writer.ghost("As soon as poss$0") == "ible"


def test_nothing_that_would_mix_cases(writer):
    assert writer.ghost("Call ZORBIX. Ask ZORBIX. Tell ZORBIX. Ask Zor$0") == ""


def test_nothing_when_unsure(writer):
    assert writer.ghost("I saw a $0") == ""


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_phrase_when_all_of_it_is_likely(writer, gap):
    text = "".join(
        f"We {verb} the northern signal tower keeper.{gap}" for verb in ("met", "paid", "saw", "told")
    )
    assert writer.ghost(text + "I asked the northern s$0") == "ignal tower keeper."


@pytest.mark.parametrize("text", ["Thank you very\n$0", "- a\n  $0", "1. $0", "- [ ] $0", "> $0"])
def test_nothing_where_tab_should_indent(text):
    assert Writer(ghostConfidence=0).ghost(text) == ""


def test_the_threshold_is_a_setting():
    assert Writer(ghostConfidence=0).ghost("It is one of the $0")
    assert Writer(ghostConfidence=1).ghost("Thank you very $0") == ""


def test_after_an_accept_the_next_word_comes_however_unsure(writer):
    where = writer.open("I saw a$0")
    assert writer.engine.ghost_text(*where, is_invoked=True).startswith(" ")


def test_the_word_that_already_follows_is_not_offered(writer):
    assert writer.ghost("Thank you very $0 much.") == ""


def test_modes():
    text = "Thank you very $0"
    assert (Writer(mode="list").ghost(text), Writer(mode="list").words(text)[0]) == ("", "much")
    assert (Writer(mode="off").ghost(text), Writer(mode="off").words(text)) == ("", [])


def test_a_list_does_not_open_by_itself_after_a_bare_marker(writer):
    where = writer.open("- $0")
    assert writer.engine.list_words(*where) and not writer.engine.list_words(*where, is_automatic=True)
