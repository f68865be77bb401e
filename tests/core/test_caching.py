"""The work of a word's first key is cached for its other letters, and dropped as soon as it is stale."""

import pytest
from support import Writer, eventually

from nextword_lsp.complete import analysis, proposers
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.text.buffer import Place

pytestmark = pytest.mark.both_speeds

FREQUENT_LINE = "The quarterly statement goes to the finance committee."


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of a module's function."""

    def count(module, name):
        made, function = [], getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: made.append(name) or function(*given))
        return made

    return count


def test_one_prediction_serves_each_letter_of_a_word(writer, calls):
    predictions, (name, place) = calls(analysis, "Prediction"), writer.open("We thank the $0")
    for key in "governmen":
        assert writer.engine.list_words(name, place)
        place = writer.type(name, place, key)
    assert len(predictions) == 1
    assert writer.engine.list_words(name, writer.type(name, place, "t ")) and len(predictions) == 2


def test_what_follows_a_word_is_drafted_once(with_notes, calls):
    writer, searches = with_notes(*[FREQUENT_LINE] * 6), calls(proposers, "find_verbatim_matches")
    (name, place), counts = writer.open("The qua$0"), []
    for end in range(len("The qua"), len("The quarterly")):
        assert (
            writer.engine.ghost_text(name, place, Occasion.PAUSED) == FREQUENT_LINE[end:]
        )  # which does not stay
        counts.append(len(searches))
        place = writer.type(name, place, FREQUENT_LINE[end])
    assert counts[0] > 0 and set(counts) == {counts[0]}


def test_a_setting_counts_at_once(with_notes):
    writer = with_notes(*[FREQUENT_LINE] * 6)
    where = writer.open("The quar$0")
    assert writer.engine.ghost_text(*where).endswith("committee.")
    writer.configure(blockedWords=["finance"])
    assert writer.engine.ghost_text(where[0], writer.type(*where, "t")) == "erly statement goes to the"


def test_a_change_elsewhere_counts_at_once():
    writer, above = Writer(), (FREQUENT_LINE + "\n\n") * 6
    assert writer.ghost(above + "The quar$0").endswith("finance committee.")
    assert writer.ghost(above.replace("finance", "audit") + "The quar$0").endswith("audit committee.")
    assert writer.ghost(above.replace("finance", "audit") + "The quar$0 audit").endswith("goes to the")


@pytest.mark.parametrize("source", ["nothing", "document"])
def test_a_change_after_the_cursor_counts_at_once(source):
    writer = Writer(learnFrom=source)
    where = writer.open("What is the differenc$0")
    assert writer.engine.ghost_text(*where, Occasion.PAUSED) == "e between"
    writer.type(*where, " in price?")
    assert "between" not in writer.engine.ghost_text(*where, Occasion.PAUSED)


@pytest.mark.parametrize("source", ["nothing", "document"])
def test_a_change_in_the_next_row_counts_at_once(source):
    writer = Writer(learnFrom=source)
    name, place = writer.open("What is the differenc$0\nthem?")
    assert writer.engine.ghost_text(name, place, Occasion.PAUSED) == "e between"
    writer.type(name, Place(1, 0), "between ")
    assert "between" not in writer.engine.ghost_text(name, place, Occasion.PAUSED)


def test_a_ghost_that_is_showing_goes_with_its_source_files(with_notes, tmp_path):
    writer = with_notes(*[FREQUENT_LINE] * 6)
    name, place = writer.open("The quar$0")
    assert writer.engine.ghost_text(name, place).endswith("committee.")
    place = writer.type(name, place, "t")
    for note in tmp_path.glob("*.md"):
        note.unlink()
    writer.engine.rescan()
    eventually(lambda: "committee" not in writer.engine.ghost_text(name, place))


@pytest.mark.slow_speed_only  # two letters are too few at the default speed
def test_nothing_is_volunteered_while_the_writer_deletes():
    writer = Writer()
    name, end = writer.open("It is up to the governme$0")
    place = end._replace(column=end.column - 1)
    writer.engine.edit(name, [((place, end), "")])
    assert writer.engine.ghost_text(name, place) == ""
    assert "just deleted" in writer.engine.explain(name, place)
    assert writer.engine.ghost_text(name, place, Occasion.PAUSED) == "ent"
    assert writer.engine.ghost_text(name, writer.type(name, place, "e")) == "nt"
