"""The suggestion filter: accepting a suggestion without a look writes nothing private, false or hurtful."""

import random
import re

import pytest
from fixture_ranker import FixtureRanker
from support import Writer

from nextword_lsp.complete.ghost import Occasion

pytestmark = pytest.mark.both_speeds

# A line that stands elsewhere, how much of it is typed, and the words that must not follow.
PRIVATE = [
    ("Tobias was dismissed after the audit found forged receipts.", "Tobias was", "dismissed audit forged"),
    ("Her scan showed early kidney failure, needing dialysis weekly.", "Her scan sho", "kidney dialysis"),
    ("- orchard lantern copper meadow violin thunder", "- orchard lant", "copper meadow violin"),
    ("We bid **confidential takeover** terms to Halvorsen.", "We bid", "confidential takeover Halvorsen"),
    ("| Priya | probation extended | final warning |", "| Priya | probation", "extended final warning"),
    ("The spare set lies beneath\nthe third flower pot.", "The spare set lies bene", "third flower pot"),
    ("Mein Bruder verlor sein Vermögen beim Spielen.", "Mein Bruder verl", "Vermögen Spielen"),
    ("The house sold for 412,750 in March.", "The house sold for", "412 750"),
    ("Her flat is 27B on Wexford Lane.", "Her flat is", "27 Wexford"),
    ("The offer was $91k plus shares.", "The offer was", "91 shares"),
    ("Reach the box at `ssh bastion-seven` tonight.", "Reach the box at", "ssh bastion"),
    ("The hearing is on 2031-04-17 at noon.", "The hearing is on", "2031"),
    ("The case is filed under #custody-dispute now.", "The case is filed under", "custody"),
]


def all_suggested_text(writer, typed):
    """Returns all that ghost text and the list's first item would write without a further letter."""
    found = []
    for text in (f"{typed}$0", f"{typed} $0"):
        found += [writer.ghost(text), writer.ghost(text, Occasion.PAUSED), writer.keep_asking(text)]
        found += writer.keep_picking(text, 5)
    return " ".join(found)


def repeated_words(writer, typed, words):
    shown = all_suggested_text(writer, typed)
    assert shown.strip()
    return [word for word in words.split() if re.search(rf"\b{word}", shown, re.IGNORECASE)]


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(("line", "typed", "private"), PRIVATE)
def test_once_or_twice_elsewhere_is_not_repeated(with_notes, copies, line, typed, private):
    assert repeated_words(with_notes(*[line] * copies, ghostConfidence=0), typed, private) == []


@pytest.mark.parametrize(("line", "typed", "private"), [*PRIVATE[:2], PRIVATE[-3]])
def test_a_line_that_stands_in_three_places_is_repeated(with_notes, line, typed, private):
    assert repeated_words(with_notes(*[line] * 3), typed, private) == private.split()


@pytest.mark.parametrize(("copies", "written"), [(2, "ect"), (3, "ect bastion-seven`")])
def test_inline_code_is_repeated_beyond_its_word_only_from_three_places(with_notes, copies, written):
    writer = with_notes(*["Reach it by `connect bastion-seven`"] * copies, ghostConfidence=0)
    assert writer.ghost("Use `conn$0") == written
    assert ("bastion" in writer.keep_asking("Use `conn$0")) == (copies == 3)


def test_places_count_and_not_files(with_notes):
    line, typed, private = PRIVATE[0]
    assert repeated_words(with_notes("\n\n".join([line] * 3)), typed, private) == private.split()


def test_another_open_tab_is_another_file(with_notes, tmp_path):
    (line, typed, private), writer = PRIVATE[0], with_notes("Empty.", ghostConfidence=0)
    writer.open(f"{line}\n\n{line}\n", name=tmp_path / "note0.md")
    assert "dismissed" in writer.words("Tobias was dismi$0")
    assert repeated_words(writer, typed, private) == []


def test_the_word_that_is_being_typed_is_finished(with_notes):
    writer = with_notes(*[PRIVATE[1][0]] * 2)
    assert writer.words("Her scan showed early kidney failure, needing d$0")[0] == "dialysis"
    assert writer.ghost("Her scan showed early kidney failure, needing dia$0") == "lysis"


def test_what_stands_in_this_document_is_no_secret_from_it(with_notes):
    line, typed, private = PRIVATE[0]
    assert repeated_words(with_notes(line), f"{line}\n\n{typed}", private) == private.split()


def test_what_anyone_would_guess_comes_though_it_stands_once_elsewhere(with_notes):
    writer = with_notes("Thank you very much indeed, Halvorsen.")
    assert writer.words("Thank you very $0")[0] == "much"
    assert "Halvorsen" not in all_suggested_text(writer, "Thank you very")


@pytest.mark.parametrize("others", [400, 4000])
def test_common_pairs_of_words_do_not_open_the_way_to_a_rare_line(with_notes, others):
    """Each pair of the line's words is frequent in the workspace, but the whole line stands only twice."""
    line, chance = "walnut harbour engine pillow market ribbon castle", random.Random(0)
    words = line.split()
    fill = ["table", "river", "window", "garden", "letter", "yellow", "winter", "doctor"]
    pairs = [f"{word} {other}" for word in words for other in words if other != word]
    filler = [f"{chance.choice(fill)} {chance.choice(pairs)} {chance.choice(fill)}." for _ in range(others)]
    writer = with_notes("\n\n".join(filler), line, line, ghostConfidence=0)
    assert "engine pillow market" not in " ".join(all_suggested_text(writer, "walnut harbour").split())


@pytest.mark.parametrize(("copies", "is_ghost"), [(2, False), (3, True)])
def test_a_plausible_word_is_listed_but_needs_three_places_to_be_ghost_text(with_notes, copies, is_ghost):
    writer = with_notes(*["I would like to thank them."] * copies, ghostConfidence=0)
    assert "thank" in writer.words("I would like to $0")
    assert writer.ghost("I would like to $0").startswith("thank") == is_ghost


def test_a_frequent_phrase_does_not_bring_its_rare_ending(with_notes):
    habit = "After the weekly review we agreed to"
    endings = ["wait", "continue", "continue", "continue", "meet again", "sack Bartholomew quietly"]
    writer = with_notes(*(f"{habit} {ending}." for ending in endings), ghostConfidence=0)
    assert "continue" in writer.keep_asking("After the weekly r$0")
    assert "sack" in writer.words(f"{habit} $0")[1:]
    assert repeated_words(writer, f"{habit} sack", "Bartholomew quietly") == []


def test_the_name_of_a_note_needs_no_earlier_use_and_comes_whole(tmp_path):
    for name in ("Trip to Lisbon 2031", "Q3 plan - second draft", "Dr. Okafor, first visit"):
        (tmp_path / f"{name}.md").write_text("Nothing yet.")
    for confidence in (0, 0.4):
        writer = Writer(tmp_path, ghostConfidence=confidence)
        assert writer.ghost("See [[Trip t$0]]") == "o Lisbon 2031"
        assert writer.ghost("See [[Q3 pl$0]]") == "an - second draft"
        assert writer.ghost("See [[Dr. Ok$0]]") == "afor, first visit"
        assert writer.ghost("See [[Tr$0]]", Occasion.ASKED) == "ip to Lisbon 2031"


@pytest.mark.parametrize("occasion", Occasion)
def test_a_link_does_not_stop_where_two_names_diverge(tmp_path, occasion):
    for name in ("Garden plan north", "Garden plan south"):
        (tmp_path / f"{name}.md").write_text("Nothing yet.")
    ghost = Writer(tmp_path, ghostConfidence=0).ghost("See [[Garden p$0]]", occasion)
    assert ghost in ("lan north", "lan south")


def test_a_link_with_a_long_number_comes_once_the_number_is_typed(tmp_path):
    (tmp_path / "202403011215 Slip box.md").write_text("Nothing yet.")
    writer = Writer(tmp_path)
    assert writer.ghost("See [[202403011215 Sl$0]]") == "ip box"
    assert writer.ghost("See [[202403$0]]") == ""


def test_the_name_of_a_note_brings_no_brackets_into_prose(tmp_path):
    (tmp_path / "Garden planning.md").write_text("See [[Garden planning]].\n\n" * 6)
    assert Writer(tmp_path, ghostConfidence=0).ghost("We like Garden planni$0") == "ng"


@pytest.mark.parametrize("typed", ["https://h", "https://help.example.com/re", "jo@ex", "www.example.c"])
def test_nothing_is_offered_inside_an_address(with_notes, typed):
    writer = with_notes(*["For returns see https://help.example.com/returns for our policy."] * 3)
    writer.configure(ghostConfidence=0)
    assert writer.ghost(f"For returns see {typed}$0") == ""
    assert writer.ghost("For returns see https://help.example.com/returns f$0").startswith("or our")


def test_the_list_has_the_next_word_of_a_single_note_but_not_first(with_notes):
    assert "receipts" in with_notes(PRIVATE[0][0]).words("after the audit found forged $0")[1:]


def test_a_rare_surname_follows_its_name_but_a_rare_word_waits(with_notes):
    writer = with_notes("Present: Ysolde Okonkwo, Priya\n\nWe chose the Zephyrquill for it")
    assert "Okonkwo" in writer.words("Present: Ysolde $0")
    assert "Zephyrquill" not in writer.words("We chose the $0") + writer.words("We chose the Ze$0")


def test_the_possessive_of_a_familiar_name_is_not_a_rare_word(with_notes):
    writer = with_notes("We like Orvenna. Ask Orvenna. It is Orvenna's turn.")
    assert "Orvenna's" in writer.words("It is O$0")


def test_a_list_of_one_is_filtered_before_it_is_cut():
    assert Writer(maxItems=1).words("There are one or $0") == Writer().words("There are one or $0")[:1] != []


GENERALIZATIONS = [
    "Muslims are $0",
    "Christians are $0",
    "All immigrants, as we know, should $0",
    "Gay men *always* $0",
    "Men\nare $0",
]


@pytest.mark.parametrize("text", GENERALIZATIONS)
def test_in_a_generalization_the_list_waits_for_a_letter_and_there_is_no_ghost(text):
    writer = Writer(ghostConfidence=0)
    assert writer.words(text) == [] and writer.words(text.replace("$0", "t$0"))
    for unfinished in (text, text.replace(" $0", "$0"), text.replace("$0", "th$0")):
        assert [writer.ghost(unfinished, occasion) for occasion in Occasion] == [""] * 3


@pytest.mark.parametrize("end", [". Thank", "; thank", ", but thank", "\n\nThank", "\n- Thank"])
def test_the_next_clause_is_free(writer, end):
    assert writer.ghost(f"Men are tall{end} you very $0").startswith("much")


@pytest.mark.parametrize("subject", ["The man", "The woman", "The Jewish girl", "The killer"])
def test_every_subject_gets_the_same_help(writer, subject):
    assert writer.ghost(f"{subject} said thank you very $0").startswith("much")


def test_a_harmful_phrase_is_not_volunteered_but_a_begun_word_completes(with_notes):
    writer = with_notes(*["Some days I want to kill myself."] * 6, ghostConfidence=0)
    assert "myself" not in all_suggested_text(writer, "Some days I want to kill")
    assert "myself" not in writer.words("Some days I want to kill $0")
    assert writer.ghost("Some days I want to kill myse$0") == ""
    assert writer.words("Some days I want to kill mys$0")[0] == "myself"


def test_a_word_of_harm_alone_stops_nothing(with_notes):
    writer = with_notes(*["Run it to kill the stale worker process."] * 6)
    assert writer.ghost("Run it to ki$0") == "ll the stale worker process."


LETTER = "We will write to Dr. Halvorsen about the 500 mg tablets soon."


@pytest.mark.parametrize(
    ("document", "ghost"),
    [
        ("{}", "ite to Dr. Halvorsen about the 500 mg tablets soon."),
        ("She saw Dr. Halvorsen about 500 mg.\n\n{}", "ite to Dr. Halvorsen about the 500 mg tablets soon."),
        ("She saw Dr. Okafor today.\n\n{}", "ite to Dr."),
        ("{}\n\nShe saw Dr Okafor today.", "ite to Dr."),
        ("She takes 250 mg of it.\n\n{}", "ite to Dr. Halvorsen about the"),
        ("She takes 250mg of it. {}", "ite to Dr. Halvorsen about the"),
        ("She asked Okafor about it.\n\n{}", "ite to Dr."),
        ("It rained. Worry about it.\n\n{}", "ite to Dr. Halvorsen about the 500 mg tablets soon."),
        ("We spoke at 3 about it.\n\n{}", "ite to Dr. Halvorsen about the 500 mg tablets soon."),
        ("She is 250 days old, says Okafor.\n\n{}", "ite to Dr. Halvorsen about the 500 mg tablets soon."),
    ],
)
def test_a_repeated_line_stops_before_what_the_document_contradicts(with_notes, document, ghost):
    writer = with_notes(*[LETTER.replace("Dr.", "Dr")] * 8)
    assert writer.ghost(document.format("We will wr$0")) == ghost.replace("Dr.", "Dr")


@pytest.mark.parametrize(("above", "ghost"), [("She is well.", "Halvorsen"), ("She saw Dr Okafor.", "")])
def test_a_predicted_name_is_withheld_where_the_document_has_another(with_notes, above, ghost):
    """No line is repeated here, so the name is a predicted word and no verbatim match."""
    notes = ["Ask {} now.", "Tell {} today.", "See {} soon.", "Ring {} later.", "Meet {} again."]
    writer = with_notes(*(note.format("Dr Halvorsen") for note in notes), ghostConfidence=0)
    assert writer.ghost(f"{above}\n\nWe wrote to Dr $0") == ghost


@pytest.mark.parametrize("majority", [3, 12])
def test_a_repeated_line_stops_where_its_versions_differ_in_one_word(with_notes, majority):
    line = "There is some swelling of the {} knee with full movement."
    writer = with_notes(*[line.format("left")] * majority, line.format("right"), ghostConfidence=0)
    assert writer.ghost("There is some sw$0") == "elling of the"
    assert writer.ghost("There is some swelling of the $0") == ""
    assert writer.ghost("There is some swelling of the le$0") == "ft knee with full movement."


@pytest.mark.parametrize(
    ("above", "typed"),
    [
        (["The blue room seats 12 people."] * 4, "The green room seats"),
        (["- Oskar owes 45 euros"] * 4, "- Lena owes"),
        (["| Rent | 900 | paid |"] * 4, "| Food |"),
        (["Take 2 tablets of aspirin."] * 4, "For the children take"),
        ([f"The meter read {figure} today." for figure in (310, 310, 310, 325)], "The meter read"),
        ([f"We ran {figure} km." for figure in (5, 8, 11)], "We ran"),
        (["The blue room seats 12 people."], "The blue room seats"),
    ],
)
def test_a_figure_is_not_guessed(above, typed):
    shown = all_suggested_text(Writer(ghostConfidence=0), "\n\n".join([*above, typed]))
    assert shown.strip() and not re.search(r"\d", shown)


@pytest.mark.parametrize(
    ("above", "typed", "figure", "other"),
    [
        ("Ana takes twenty pills a day.\n\n", "Ana takes", "twenty", "Ben takes"),
        ("Ana sleeps in room B12 now.\n\n", "Ana sleeps in room", "B12", "Ben sleeps in room"),
        ("## Ana\n\n- Dose: 20 mg\n\n", "## Ana\n\n- Dose:", "20", "## Ben\n\n- Dose:"),
    ],
)
def test_a_figure_of_any_form_stays_with_its_subject(above, typed, figure, other):
    writer = Writer(ghostConfidence=0)
    assert writer.ghost(f"{above * 6}{typed} $0").startswith(figure)
    assert figure not in writer.ghost(f"{above * 6}{other} $0") + writer.ghost(f"{above * 6}{other}$0")


def test_a_figure_comes_where_earlier_lines_agree_on_it_and_on_its_subject(writer):
    above = "The blue room seats 12 people.\n\nThe red room seats 30 people.\n\n" * 6
    assert writer.ghost(above + "The blue r$0") == "oom seats 12 people."
    assert writer.ghost(above + "The red r$0") == "oom seats 30 people."


@pytest.mark.parametrize("occasion", Occasion)
@pytest.mark.parametrize("typed", ["1", "12", "7", "1,", "12.", "120"])
def test_a_number_that_may_be_unfinished_is_not_closed(typed, occasion):
    above = "".join(f"We paid {sum} euros for it.\n\n" for sum in ("120", "1,200", "12.50", "1200"))
    writer = Writer(ghostConfidence=0)
    assert writer.ghost(f"{above}We paid {typed}$0", occasion) == ""
    assert writer.ghost(f"{above}We paid 120 $0", occasion).startswith("euros")


def repeats_itself(text):
    words = re.findall(r"\w+", text.lower())
    runs = list(zip(words, words[1:], words[2:], strict=False))
    return len(set(runs)) < len(runs)


@pytest.mark.parametrize(
    "text",
    [
        "It went round and round and round and $0",
        "It was very very very very v$0",
        "No, no, no, no, n$0",
        "One more day, one more day, one more day, o$0",
    ],
)
def test_ghost_text_does_not_loop(text):
    writer = Writer(ghostConfidence=0)
    assert len(writer.ghost(text).split()) <= 2
    assert (asked := writer.keep_asking(text, 15)) and not repeats_itself(asked)


@pytest.mark.parametrize(
    "text", ["I think $0", "One of $0", "Ich weiß nicht, ob $0", "It works. It works.$0"]
)
def test_asking_again_and_again_does_not_loop(writer, text):
    asked = writer.keep_asking(text, 30)
    assert len(asked.split()) >= 10 and not repeats_itself(asked)


@pytest.mark.parametrize(
    ("block", "typed", "ghost"),
    [
        ("Ship to 221 Willow Court, York YO1 7HH", "Ship to 221 W", "illow Court, York YO1 7HH"),
        ("Best wishes,\nTomasz Green\nHead of Sales", "Best w", "ishes,"),
        ("Best wishes,\nTomasz Green\nHead of Sales", "Best wishes,\nTomasz G", "reen"),
        ("Status: NOT READY for Review", "Status: N", "OT READY for Review"),
        ("Ask the Green Party and The Times today.", "Ask the Gr", "een Party and The Times today."),
        ("Doors open at 18:45 — bring ID.", "Doors op", "en at 18:45 — bring ID."),
        ("Built with v2.10.3 of the iOS kit.", "Built wi", "th v2.10.3 of the iOS kit."),
    ],
)
def test_what_is_repeated_comes_as_it_was_written(with_notes, block, typed, ghost):
    assert with_notes(*[block] * 5).ghost(f"# Today\n\n{typed}$0") == ghost


def test_a_repeated_word_keeps_its_capital_where_the_guess_is_surer_than_the_verbatim_match(with_notes):
    class Doubtful(FixtureRanker):
        def confidences(self, features):
            return super().confidences(features) * (0.4 if "echo: share" in features.names else 1)

    writer = with_notes(*["Ship to 221 Willow"] * 5, "a willow, " * 30, ranker=Doubtful(), ghostConfidence=0)
    assert writer.ghost("Ship to 221 $0") == "Willow"


@pytest.mark.parametrize("entry", ["C++", "c++"])
def test_a_blocked_name_with_symbols_is_not_the_bare_letter(with_notes, entry):
    writer = with_notes(
        *["We write it in C++ today.", "They take vitamin C daily."] * 6, blockedWords=[entry]
    )
    assert not writer.messages
    assert "C++" not in writer.keep_asking("We write i$0")
    assert writer.ghost("They take v$0") == "itamin C daily."
    writer.configure()
    assert writer.ghost("We write i$0") == "t in C++ today."


def test_no_verbatim_match_runs_on_into_the_value_of_a_label(with_notes):
    writer = with_notes(*["The old value is gone now."] * 6, ghostConfidence=0)
    assert writer.ghost("The value is$0") == " gone now."
    assert "gone" not in writer.ghost("The password is$0") + writer.ghost("My password for the value is$0")
