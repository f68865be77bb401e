"""Learning from the open document, and the settings that limit what is offered."""

import pytest
from support import Writer, end_of

from nextword_lsp.text.buffer import Place


def test_names_and_phrases_come_from_the_document(writer):
    [first, *_] = writer.offers("Captain Orvenna sailed. They cheered for Orv$0")
    assert (first.word, first.source) == ("Orvenna", "this document")
    assert writer.words("Oil the brass gimbal daily.\n\nWe cleaned the brass $0")[0] == "gimbal"
    assert writer.offers("Thank you very $0")[0].source == "model"


def test_text_below_the_cursor_counts(writer):
    assert "Orvenna" in writer.words("Ask Orv$0\n\nCaptain Orvenna sailed.")
    assert "Orvenna" in writer.words("Ask Orv$0 whether Captain Orvenna sailed.")


def test_deleted_text_stops_counting(writer):
    name, cursor = writer.open("Captain Orvenna sailed.\n\nAsk Orv$0")
    assert writer.engine.list_words(name, cursor)[0].word == "Orvenna"
    writer.engine.edit(name, [((Place(0, 8), Place(0, 15)), "Orvilde")])
    words = [offer.word for offer in writer.engine.list_words(name, cursor)]
    assert "Orvilde" in words and "Orvenna" not in words


@pytest.mark.parametrize(
    "text",
    [
        "`quorvex` and `quorvex`",
        "    quorvex quorvex",
        "---\na: quorvex\n---",
        "[a](quorvex) <b quorvex> $quorvex$ @quorvex #quorvex https://a.org/quorvex",
        "<!-- quorvex -->",
    ],
)
def test_only_prose_is_learned(writer, text):
    assert "quorvex" not in writer.words(text + "\n\nThe quorv$0")


@pytest.mark.parametrize(
    ("text", "word", "typo"),
    [
        ("We went thruogh the gate. We went thr$0", "through", "thruogh"),
        ("It is a diffirent case. It is a diff$0", "different", "diffirent"),
        ("You will recieve it. You will rec$0", "receive", "recieve"),
    ],
)
def test_a_one_off_typo_never_beats_the_word(writer, text, word, typo):
    words = writer.words(text)
    assert word in words and typo not in words


def test_a_spelling_that_the_writer_repeats_is_theirs(writer):
    assert "magick" in writer.words("Old magick works. New magick fails. All magi$0")


def test_learning_can_be_turned_off():
    writer = Writer(learnFrom="nothing")
    assert "Orvenna" not in writer.words("Captain Orvenna sailed. Ask Orv$0")
    assert writer.words("We saw the zebra. We saw the zebra. We saw the $0") == writer.words(
        "So. We saw the $0"
    )


def test_blocked_words_leave_every_source_in_any_case():
    writer = Writer(blockedWords=["MUCH", "orvenna", "don’t", ""])
    assert "much" not in writer.words("Thank you very $0") and "much" not in writer.ghost("Thank you very $0")
    assert not {"Orvenna", "Orvenna's"} & set(writer.words("Orvenna saw Orvenna's ship. Ask Orv$0"))
    assert "don't" not in writer.words("I do$0")
    writer.configure()
    assert writer.words("Thank you very $0")[0] == "much"


def test_max_items():
    assert [len(Writer(maxItems=count).words("In the $0")) for count in (1, 40)] == [1, 40]


def test_a_long_document_is_learned_whole(writer):
    text = (
        "Captain Orvenna sailed.\n\n"
        + "The sea was calm that day.\n\n" * 20_000
        + "```\ncode\n```\n\nAsk Orv"
    )
    name, _ = writer.open(text)
    assert writer.engine.list_words(name, Place(end_of(text).line - 3, 2)) == []
    writer.settle(name)
    assert writer.engine.list_words(name, end_of(text))[0].word == "Orvenna"


def test_a_document_past_the_limit_gets_the_model_and_one_message(monkeypatch):
    monkeypatch.setattr("nextword_lsp.learning.document.LONGEST_DOCUMENT", 200_000)
    writer = Writer()
    above = "Captain Orvenna sailed.\n\n" * 10_000
    assert "Orvenna" not in writer.words(above + "Ask Orv$0")
    assert writer.words(above + "Thank you very $0")[0] == "much"
    assert len(writer.messages) == 1


@pytest.mark.parametrize(
    ("entry", "text", "word", "elsewhere"),
    [
        ("e-mail", "Send an e-ma$0", "mail", "Send it by mai$0"),
        (
            "Anne Vandersnoot",
            "We saw Vandersnoot. Call **Anne** Vander$0",
            "Vandersnoot",
            "We saw Vandersnoot. Mr Vander$0",
        ),
        ("very much", "Thank you very\n$0", "much", "Thank you so $0"),
    ],
)
def test_a_blocked_phrase_loses_its_last_word_only_there(writer, entry, text, word, elsewhere):
    blocking = Writer(blockedWords=[entry])
    assert word in writer.words(text)
    assert word not in blocking.words(text) and word in blocking.words(elsewhere)


def test_an_entry_that_cannot_be_blocked_is_named():
    writer = Writer(blockedWords=["much", "syn*", "!!!"])
    assert [('"syn*"' in message, '"!!!"' in message) for message in writer.messages] == [(1, 0), (0, 1)]
    assert "much" not in writer.words("Thank you very $0")


def test_hidden_text_gets_the_models_words_and_is_not_learned(writer):
    assert writer.words("Password: thank you very $0")[0] == "much"
    assert "quorvex" not in writer.words("Password: quorvex quorvex quorv$0")
    assert writer.engine._lexicon.find("zarquonix") is None
    writer.words("Password: zarquonix is $0")
    assert writer.engine._lexicon.find("zarquonix") is None


def test_the_topic_brings_the_words_that_stood_near_its_rare_ones(with_notes):
    notes = ["Orvenna came in, and later her lantern broke.", "Zellix came in, and later her ladder broke."]
    writer = with_notes(*notes, maxItems=50)
    for name, first, second in [("Orvenna", "lantern", "ladder"), ("Zellix", "ladder", "lantern")]:
        words = writer.words(f"{name} is here. Fetch a la$0")
        assert words.index(first) < words.index(second)
