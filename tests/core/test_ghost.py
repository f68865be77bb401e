"""What ghost text shows, where it stops, and how long it stays."""

import pytest
from support import Writer

from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.text.buffer import Place

pytestmark = pytest.mark.both_speeds

CLOSING = "Next meeting: same time next week, in the Lovelace room."


def test_the_rest_of_a_likely_word(writer):
    assert writer.ghost("Thank you very $0").startswith("much")
    assert writer.ghost("As soon as poss$0").startswith("ible")


def test_nothing_that_would_mix_cases(writer):
    assert writer.ghost("Call ZORBIX. Ask ZORBIX. Tell ZORBIX. Ask Zor$0") == ""


@pytest.mark.parametrize("text", ["I saw a $0", "I saw a$0", "It was late, she said$0", "It rained.$0"])
def test_nothing_when_unsure(writer, text):
    assert writer.ghost(text) == ""


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_phrase_when_all_of_it_is_likely(writer, gap):
    verbs = ("met", "paid", "saw", "told")
    text = "".join(f"We {verb} the northern signal tower keeper.{gap}" for verb in verbs)
    assert writer.ghost(text + "I asked the northern s$0").rstrip(".") == "ignal tower keeper"


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        (CLOSING, "Next m"),
        (CLOSING, "Next meeting"),
        (CLOSING, "Next meeting: "),
        ("- [x] Walk for 25 minutes", "- [x] Walk f"),
        ("Sign-off by **the on-call lead** is due at 17:30.", "Sign-off b"),
        ("Please run `make check` before you merge.", "Please ru"),
        ("See [[Weekly plan]] for the rest.", "See [[Wee"),
        ("Die Sitzung wurde ohne Gegenstimmen geschlossen.", "Die Sitzung w"),
        ("We’re closed on the café’s rest day.", "We’re cl"),
        ("## Evening review", "## "),
    ],
)
def test_a_line_that_the_writer_repeats_comes_whole(with_notes, line, typed):
    assert typed + with_notes(*[line] * 12).ghost(f"# Today\n\n{typed}$0") == line


def test_it_ends_with_the_sentence_and_with_the_line(with_notes):
    note = "All items were carried. Nobody objected.\nThe chair thanked us\nand left."
    writer = with_notes(*[note] * 12)
    assert writer.ghost("All items w$0") == "ere carried."
    assert writer.ghost("The chair t$0") == "hanked us"


def test_a_word_that_only_ends_like_another_is_not_matched_verbatim(with_notes):
    writer = with_notes(*["Ingrid gave an update on the read-only replica."] * 8)
    assert writer.ghost("We tested the read$0").startswith("-only")
    assert "only" not in writer.ghost("He shook his head$0")
    assert "update" not in writer.ghost("I should have$0")


def test_it_stops_where_the_versions_diverge(with_notes):
    writer = with_notes(
        *(f"The garden key is kept by {name}." for name in ["Ann", "Bob", "Cy", "Dee", "Eve", "Flo"])
    )
    assert writer.ghost("The garden k$0") == "ey is kept by"


@pytest.mark.parametrize("confidence", [0.4, 0])
@pytest.mark.parametrize("book", ["book ", "book\n", "**book** "])
def test_a_line_that_stands_once_elsewhere_is_not_repeated(with_notes, confidence, book):
    line = "I hid the spare cheque book under the loose floorboard again."
    writer = with_notes(line.replace("book ", book), ghostConfidence=confidence)
    ghosts = {end: writer.ghost(line[:end] + "$0") for end in range(8, len(line))}
    assert any(ghosts.values())
    repeated = [ghost for end, ghost in ghosts.items() if line[end:].startswith(ghost)]
    assert not [ghost for ghost in repeated if " " in ghost.removesuffix(" the")]  # which anyone would guess


@pytest.mark.parametrize(
    "secret",
    [
        "Quillfeather!2024",
        "xK9vQz7mT2pL",
        "4000 1234 5678 9010",
        "https://a.org/reset/quill",
        "`Quillfeather!2024`",
    ],
)
def test_a_repeated_line_stops_before_a_secret(with_notes, secret):
    assert with_notes(*[f"For the side door use {secret} today."] * 12).ghost("For the side d$0") == "oor use"


def test_a_repeated_line_stops_before_a_blocked_phrase(with_notes):
    writer = with_notes(
        *["The notes were taken by Anne Vandersnoot."] * 12, blockedWords=["anne vandersnoot"]
    )
    assert writer.ghost("The notes were t$0") == "aken by Anne"


@pytest.mark.parametrize(
    ("used", "text", "ghost"),
    [
        ("It is a peer-to-peer tool.", "We want peer-t$0", "o-peer"),
        ("Set `bucketName` first.", "Now read `buck$0`", "etName"),
        ("Set `bucketName` first.", "Now read `buck$0", "etName`"),
        ("As in [[ideas/Slow reading]], go on.", "See [[ideas/Sl$0]]", "ow reading"),
        ("Cities are warmer [@okafor1982].", "As shown by [@okaf$0]", "or1982"),
        ("Ring them back #follow-up", "Call the bank #follo$0", "w-up"),
    ],
)
def test_the_writers_own_things(with_notes, used, text, ghost):
    assert with_notes(used, used, used).ghost(text).startswith(ghost)


def test_code_that_was_used_once_or_in_a_block_stays_silent(writer):
    assert writer.ghost("Set `bucketName` first.\n\nNow read `buck$0`") == ""
    assert writer.ghost("Set `bucketName`. Get `bucketName`.\n\n```\nbuck$0\n```") == ""
    assert writer.words("Set `bucketName`. Get `bucketName`.\n\nNow read `buck$0`") == []


def test_wiki_links_complete_the_names_of_notes(tmp_path):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans" / "Harbour Wall Repairs.md").write_text("Stones.")
    (tmp_path / "Private Thoughts.md").write_text("None.")
    writer = Writer(tmp_path, exclude=["Private*"])
    assert writer.ghost("See [[Harbour W$0]]") == "all Repairs"
    assert writer.ghost("See [[plans/Harb$0]]") == "our Wall Repairs"
    assert writer.ghost("See [[Private T$0]]") == ""


def test_it_stays_while_it_is_typed_through(with_notes):
    writer = with_notes(*[CLOSING] * 12)
    name, place = writer.open("Next m$0")
    for at in range(len("Next m"), len(CLOSING)):
        assert writer.engine.ghost_text(name, place) == CLOSING[at:]
        place = writer.type(name, place, CLOSING[at])
    assert writer.engine.ghost_text(name, place) == ""


def test_it_goes_when_another_letter_is_typed(with_notes):
    writer = with_notes(*[CLOSING] * 12)
    name, place = writer.open("Next m$0")
    assert writer.engine.ghost_text(name, place)
    assert "Lovelace" not in writer.engine.ghost_text(name, writer.type(name, place, "o"))


@pytest.mark.parametrize(
    "text",
    [
        "Thank you very $0 much.",
        "Thank you very $0\nmuch for the parcel.",
        "> Thank you very $0\n> much for the parcel.",
        "Thank you very $0 **much**",
        "Thank you very $0[much](a.md)",
        "Thank you very m$0 Much",
    ],
)
def test_what_already_follows_is_not_offered(writer, text):
    assert writer.ghost(text) == ""


def test_a_phrase_stops_before_what_follows(with_notes):
    writer = with_notes(*[CLOSING] * 12)
    assert writer.ghost("Next m$0 Lovelace room.") == "eeting: same time next week, in the"
    assert writer.ghost("Next meeting: same t$0, or later.") == "ime next week"


def test_the_next_paragraph_does_not_count_as_following(writer):
    assert writer.ghost("Thank you very $0\n\nMuch later, we left.").startswith("much")


@pytest.mark.parametrize(("other", "ghost"), [("The platf", ""), ("Our envir", "nment")])
def test_several_cursors_must_stand_in_the_same_word(writer, other, ghost):
    name, place = writer.open(f"{other}\nThe envir$0\n\nThe environment matters. The environment suffers.")
    above = Place(0, place.column)
    writer.engine.edit(name, [((place, place), "o"), ((above, above), "o")])
    assert writer.engine.ghost_text(name, Place(1, place.column + 1)) == ghost


def test_several_cursors_silence_only_their_document_and_only_until_one_is_left(writer):
    other = writer.open("The enviro$0", name="other")
    name, place = writer.open("The platf\nThe envir$0")
    above, after = Place(0, place.column), Place(1, place.column + 1)
    writer.engine.edit(name, [((place, place), "o"), ((above, above), "o")])
    assert writer.engine.ghost_text(*other) == "nment"
    writer.type(*other, "n")
    assert [writer.engine.ghost_text(name, after, occasion) for occasion in Occasion] == [""] * 3
    assert writer.engine.list_words(name, after)[0].word == "environment"
    assert writer.engine.ghost_text(name, writer.type(name, after, "n")) == "ment"
    writer.engine.close("other")


def test_keys_that_arrive_together_are_one_cursor(writer):
    name, place = writer.open("We sat in the ha$0")
    after = Place(0, place.column + 1)
    writer.engine.edit(name, [((place, place), "l"), ((after, after), "l")])
    place = Place(0, after.column + 1)
    assert writer.engine.ghost_text(name, place, Occasion.ASKED)


@pytest.mark.parametrize(
    "text", ["Thank you very\n$0", "- a\n  $0", "1. $0", "- [ ] $0", "> $0", "| Bob | $0", "| a | $0 | b |"]
)
def test_nothing_where_tab_has_another_job(text):
    assert Writer(ghostConfidence=0).ghost(text) == ""


def test_ghost_confidence_runs_from_everything_to_nothing():
    assert Writer(ghostConfidence=0).ghost("Yesterday we bought a $0")
    assert Writer(ghostConfidence=1).ghost("Thank you very $0") == ""


@pytest.mark.parametrize(("text", "start"), [("I saw a$0", " "), ("I saw a $0", ""), ("It rained.$0", " ")])
def test_when_invoked_the_next_word_comes_however_unsure(writer, text, start):
    ghost = writer.engine.ghost_text(*writer.open(text), Occasion.ASKED)
    assert ghost.startswith(start) and ghost.removeprefix(start).replace("'", "").isalpha()


def test_modes():
    text = "Thank you very $0"
    assert (Writer(mode="list").ghost(text), Writer(mode="list").words(text)[0]) == ("", "much")
    assert (Writer(mode="off").ghost(text), Writer(mode="off").words(text)) == ("", [])


def test_a_list_does_not_open_by_itself_after_a_bare_marker(writer):
    where = writer.open("- $0")
    assert writer.engine.list_words(*where) and not writer.engine.list_words(*where, is_automatic=True)


def test_it_does_not_stay_when_its_end_has_been_written_after_the_cursor(with_notes):
    writer = with_notes(*[CLOSING] * 12)
    name, place = writer.open("Next m$0")
    assert writer.engine.ghost_text(name, place).endswith("room.")
    writer.type(name, place, " room.")
    assert writer.engine.ghost_text(name, writer.type(name, place, "e")).endswith("Lovelace")


def test_the_saved_text_of_the_open_file_is_not_matched_verbatim(with_notes, tmp_path):
    writer = with_notes("Set `bucketName` first. Then set `bucketName` again.")
    assert writer.ghost("Now read `buck$0`") == "etName"
    assert writer.ghost("Now read `buck$0`", name=tmp_path / "note0.md") == ""


def test_a_pause_brings_what_a_quick_typist_is_spared():
    writer, text = Writer(typingSpeed=120), "Thank you very $0"
    assert (writer.ghost(text), writer.ghost(text, Occasion.PAUSED)) == ("", "much")


def test_the_ghost_of_a_pause_stays_only_once_it_was_shown():
    writer = Writer(typingSpeed=120)
    for is_shown, rest in [(False, ""), (True, "uch")]:
        name, place = writer.open("Thank you very $0")
        ghost = writer.engine.ghost_text(name, place, Occasion.PAUSED)
        if is_shown:
            writer.engine.keep_ghost(name, place, ghost)
        assert writer.engine.ghost_text(name, writer.type(name, place, "m")) == rest
