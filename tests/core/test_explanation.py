"""The sentence that explains why there is no ghost text at a cursor."""

import re

import pytest
from fixture_ranker import FixtureRanker
from support import Writer

from nextword_lsp.complete import explanation
from nextword_lsp.complete.filter import Refusal
from nextword_lsp.complete.ghost import Obstacle
from nextword_lsp.explain import explain_text
from nextword_lsp.learning.workspace import Workspace
from nextword_lsp.settings import Settings

pytestmark = pytest.mark.both_speeds


def explain(writer, text):
    return writer.engine.explain(*writer.open(text))


@pytest.mark.parametrize(
    ("text", "settings", "pattern"),
    [
        ("```\nimport o$0", {}, "This is code"),
        ("The gov$0ernment", {}, "inside a word"),
        ("- $0", {}, "Tab can still indent"),
        ("It rained.$0", {}, "sentence has ended"),
        ("We paid 12$0", {}, "may be unfinished"),
        ("I saw a $0", {}, r'The best guess, "\w+", is only \d+% likely\.'),
        ("Thank you very $0", {}, 'There is a suggestion here: "much'),
        ("Thank you very mu$0", {"typingSpeed": 120}, '"ch.*" is not worth a look.*when you pause'),
        ("Thank you very mu$0", {"typingSpeed": 120, "ghostPause": 0}, '"much", is .* less time'),
        ("Thank you very $0 much", {}, '"much", already follows'),
        ("It was on Wednes$0", {"mode": "list"}, 'mode is "list"'),
        ("It was on Wednes$0", {"ghostConfidence": 1}, "ghostConfidence is 1"),
        ("It was on Wednes$0", {"builtInModels": []}, "There is no model"),
        ("It was on wednes$0", {}, '"Wednesday", would change your letters'),
        ("Men are $0", {}, "generalisation"),
        ("Watoto wanacheza mpira uwanjani kila siku baada ya m$0", {}, "This language has no model"),
    ],
)
def test_the_reason_is_named(text, settings, pattern):
    assert re.search(pattern, explain(Writer(**settings), text))


@pytest.mark.parametrize(
    ("notes", "settings", "text", "reason", "withheld"),
    [
        ([], {"blockedWords": ["much"]}, "Thank you very $0", "blocked", "much"),
        ([], {"blockedWords": ["government"]}, "The governm$0", "blocked", "government"),
        ([], {}, "I want to kill myse$0", "self-harm", "myself"),
        (["Her scan showed early kidney failure."], {}, "Her scan showed early $0", "one or two", "kidney"),
        (["Her scan showed early kidney failure."], {}, "Her scan showed early$0", "one or two", "kidney"),
        (["We will see Mrs Abernathy."] * 6, {}, "Mrs Okafor came. We will see Mrs $0", "another", "Abern"),
        (["Call Marit on 415 555 0132."] * 6, {}, "Call Marit on $0", "private number", "415"),
    ],
)
def test_what_the_filter_withheld_is_never_shown(with_notes, notes, settings, text, reason, withheld):
    sentence = explain(with_notes(*notes, **settings), text)
    assert reason in sentence and withheld not in sentence


def test_a_very_unlikely_guess_is_not_called_0_percent_likely():
    class Doubtful(FixtureRanker):
        def confidences(self, features):
            return super().confidences(features) / 1000

    assert explain(Writer(ranker=Doubtful()), "I saw a $0").endswith("is under 1% likely.")


def test_every_reason_has_a_sentence():
    assert explanation._REASONS.keys() == {*Refusal, *Obstacle}


def test_the_command_learns_from_folders_and_takes_settings(nextword, tmp_path):
    (tmp_path / "note.md").write_text("Her scan showed early kidney failure.")
    assert "one or two other places" in nextword("explain", "Her scan showed early ", tmp_path)
    assert "blocked" in nextword("explain", "Thank you very ", "--settings", '{"blockedWords": ["much"]}')
    assert "JSON object" in nextword("explain", "Thank", "--settings", "[1]", status=2)
    assert "nextword.mode must be" in nextword("explain", "Thank", "--settings", '{"mode": 1}', status=2)


def test_the_command_answers_when_reading_the_folder_fails(tmp_path, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(Workspace, "read_files", fail)
    assert "This is code" in explain_text("```\nimport o", Settings(), [tmp_path], print)
