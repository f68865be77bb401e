"""Writing in a language that has no model."""

import pytest
from support import Writer

from model_build.corpus.read import Passage
from model_build.evaluate.editor import EngineEditor
from model_build.evaluate.typist import GhostTypist
from nextword_lsp.settings import Settings
from nextword_lsp.text.markdown.blocks import Syntax

LETTER = """Liebe Anna,

vielen Dank für deinen Brief, über den ich mich sehr gefreut habe. Am Samstag war ich mit meiner Schwester
in der Stadt. Was hältst du davon, wenn wir im August an die Ostsee fahren? In Rostock gibt es ein kleines
Hotel direkt am Strand. So teuer ist es gar nicht. Also schreib mir bitte bald, ob du Zeit hast.
"""


@pytest.fixture(scope="module")
def writer():
    """German is a language with no model here."""
    return Writer(builtInModels=["en"])


@pytest.fixture
def is_foreign(writer):
    def judge(text):
        cursor = writer.engine._cursor_at(*writer.open(text + " $0"))
        return writer.engine._models.mixture(cursor).is_unknown_language

    return judge


@pytest.mark.parametrize(
    "text",
    [
        "Ich habe",
        LETTER,
        LETTER + "In",
        "Nous allons visiter la région pendant",
        "No tengo tiempo para",
        "Мы идём",
        "That was the English part. Jetzt kommt der",
    ],
)
def test_foreign(is_foreign, text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Zorbelda",
        "Cats vs.",
        "Present: Zorbelda Quindle, Thandiwe Okonjo, Przemek Wojtyla, Siobhán Ní Bhriain,",
        "Run zorbctl on the quindlet, then restart blorvd and",
        "We use Zorb.js, QRX7, IPv6, K9s, Blorv2",
        "Teh goverment of the",
        "He ordered the coq au vin and",
        LETTER + "Thank you",
        LETTER + "It is a",
    ],
)
def test_english(is_foreign, text):
    assert not is_foreign(text)


def test_a_german_letter_draws_its_own_words_and_few_wrong_ghosts():
    editor, typist = EngineEditor(Settings(built_in_models=["en"], typing_speed=45), None), GhostTypist()
    editor.open(Passage("", Syntax.MARKDOWN))
    typist.type(editor, LETTER + "Vielen Dank auch an deine Schwester, und bis Samstag in Rostock.")
    editor.close()
    assert typist.figures()["wrong"] <= 10 and typist.figures()["saved"] > 0


def test_the_model_has_no_weight_in_foreign_ghost_text(writer):
    assert writer.ghost("We met and spoke of the governm$0").startswith("ent")
    assert writer.ghost(LETTER + "Wir sehen uns beim governm$0") == ""


def test_the_writers_words_lead_a_foreign_list(writer):
    words = writer.words(LETTER + "Wir gehen morgen zum St$0")
    assert set(words[:2]) == {"Stadt", "Strand"} and len(words) > 2


def test_a_foreign_word_is_corrected_only_to_the_writers(writer):
    assert writer.words(LETTER + "Wir gehen morgen zur Schwestr$0") == ["Schwester"]
    assert writer.words(LETTER + "Wir gehen morgen zur Bibliothek$0") == []
    assert writer.words(LETTER + "Wir lesen morgen ein Dokument$0") == []


@pytest.mark.parametrize("text", [LETTER + "Wir $0", "今日は晴れです。 $0", "今日は晴れです。\n\n$0"])
def test_no_english_is_volunteered_in_a_foreign_text(writer, text):
    words = writer.words(text)
    assert words and all(word.lower() in text.lower() for word in words)


@pytest.mark.parametrize(
    ("above", "expected"),
    [("I hope that we habe enough time.", True), ("Er sagt, ich habe keine Zeit mehr.", False)],
)
def test_a_word_that_was_only_used_in_another_language_is_not_corrected(writer, above, expected):
    cursor = writer.engine._cursor_at(*writer.open(above + "\n\nThat is what they said to the $0"))
    mixture = writer.engine._models.mixture(cursor)
    assert mixture.may_correct(cursor.lexicon.find("habe"), cursor) is expected
