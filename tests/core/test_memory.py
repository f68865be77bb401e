"""Models open ahead of need, and memory that closed models and documents took is given back."""

import gc
import os
import shutil
import weakref

import pytest
from support import FIXTURE_MODELS, Writer, eventually

from nextword_lsp.languages import models, on_demand
from nextword_lsp.learning import learner, lexicon

GERMAN = "Wir haben gestern lange über das Haus gesprochen, und sie rufen uns wieder an. "
FRENCH = "Nous avons parlé de la maison hier soir, et ils vont nous appeler. "


@pytest.fixture(autouse=True)
def _without_collections():
    """The server collects cycles rarely, so memory must be freed by reference counts alone."""
    gc.disable()
    yield
    gc.enable()


def further_languages(writer):
    return [linked.model.path.stem for linked in writer.engine._models._on_demand.open_models()]


def test_a_replaced_model_is_freed(tmp_path):
    path = shutil.copy(FIXTURE_MODELS / "de.sqlite", tmp_path)
    writer = Writer(modelPath=path)
    assert writer.words(GERMAN + "Das ist wahrscheinlcih$0")[0] == "wahrscheinlich"
    old = weakref.ref(writer.engine._models.always_open[-1].model)
    os.utime(path, (1, 1))
    assert writer.words(GERMAN + "Keine Ahn$0")[0] == "Ahnung"
    assert old() is None


def test_a_model_that_is_long_unused_is_freed_and_opens_again(monkeypatch):
    writer = Writer()
    assert writer.words(GERMAN + "Keine Ahn$0")[0] == "Ahnung"
    monkeypatch.setattr(on_demand, "_UNUSED_SECONDS", -1)
    assert writer.words(FRENCH + "C'est vraim$0")[0] == "vraiment"
    assert further_languages(writer) == ["fr"]
    assert writer.words(GERMAN + "Keine Ahn$0")[0] == "Ahnung"


def test_a_documents_model_opens_before_the_first_request():
    writer = Writer()
    writer.open(GERMAN * 3)
    eventually(lambda: further_languages(writer) == ["de"])


def test_the_first_word_of_a_document_is_completed_in_its_language():
    assert Writer().words("Bonjou$0")[0] == "Bonjour"


def test_words_of_closed_models_leave_the_lexicon(tmp_path, monkeypatch):
    monkeypatch.setattr(on_demand, "_MOST_MODELS", 1)
    monkeypatch.setattr(models, "_LARGE_LEXICON", 0)
    monkeypatch.setattr(models, "_MOST_UNUSED_WORDS", 0)
    (tmp_path / "note.md").write_text("Orvenna keeps bees. Orvenna keeps goats.")
    writer = Writer(tmp_path)
    kept = writer.open("Zellix has the key.\n\nAsk Zell$0", name="kept")
    assert writer.words(GERMAN + "Keine Ahn$0")[0] == "Ahnung"
    old = weakref.ref(writer.engine._lexicon)
    for _ in range(2):
        assert writer.words(FRENCH + "C'est vraim$0")[0] == "vraiment"
    assert writer.engine._lexicon.find("ahnung") is None
    assert writer.engine.list_words(*kept)[0].word == "Zellix"
    eventually(lambda: "Orvenna" in writer.words("Ask Orve$0") and old() is None)


def test_words_of_closed_documents_do_not_use_up_the_limit(monkeypatch):
    monkeypatch.setattr(lexicon, "_MOST_MET_WORDS", 300)
    monkeypatch.setattr(learner, "_MUCH_CLOSED_TEXT", 1000)
    writer = Writer()
    many = " ".join(
        f"zq{number}".translate(str.maketrans("0123456789", "abcdefghij")) for number in range(400)
    )
    writer.words(many + "\n\nThe $0", name="large")
    assert "Zellix" not in writer.words("Zellix has the key.\n\nAsk Zell$0")
    writer.engine.close("large")
    assert writer.words("Zellix has the key.\n\nAsk Zell$0")[0] == "Zellix"
