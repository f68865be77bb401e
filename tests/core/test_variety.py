"""Following the writer's variety of a language, such as British spelling."""

import pytest
from support import Writer

from model_build.corpus.read import Source
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from nextword_lsp.predictor import Predictor

BRITISH = "The harbour was grey, and we recognised the rumour.\n\n"
AMERICAN = "The harbor was gray, and we recognized the rumor.\n\n"
OXFORD = "The harbour was grey, and we recognized the rumour.\n\n"


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (BRITISH + "It has a sweet flav$0", "flavour", "flavor"),
        (AMERICAN + "It has a sweet flav$0", "flavor", "flavour"),
        (BRITISH + "I must apolog$0", "apologise", "apologize"),
        (BRITISH + "Behav$0", "Behaviour", "Behavior"),
        (BRITISH + "It is my neighb$0", "neighbour", "neighbor"),
        (BRITISH + "It has a sweet flavr$0", "flavour", "flavor"),
        ("It has a sweet flav$0\n\n" + BRITISH, "flavour", "flavor"),
        (OXFORD + "I must apolog$0", "apologize", "apologise"),
        (OXFORD + "It has a sweet flav$0", "flavour", "flavor"),
        (AMERICAN + "We went to the theatre. It is a fine thea$0", "theatre", "theater"),
        (AMERICAN + "It has a sweet flavou$0", "flavour", "flavor"),
        (AMERICAN + "It is a television progr$0", "program", "programme"),
        (BRITISH + "She won the first priz$0", "prize", "prise"),
        (BRITISH + "It is made of alumin$0", "aluminium", "aluminum"),
    ],
)
def test_the_document_chooses_the_variety(writer, text, right, wrong):
    words = writer.words(text)
    assert right in words and wrong not in words


def test_a_few_letters_do_not_draw_the_other_variety(writer):
    assert "gray" in writer.words("The color of the harbor. The sky was gra$0")
    assert not {"gray", "grey"} & set(writer.words("The colour of the harbour. The sky was gra$0"))


def test_a_british_writer_is_offered_the_same_words(writer):
    american, british = (writer.words(text + "It is the same col$0") for text in (AMERICAN, BRITISH))
    assert british[american.index("color")] == "colour"


def test_the_workspace_decides_until_the_document_does(tmp_path):
    (tmp_path / "notes.md").write_text(BRITISH * 5, "utf-8")
    writer = Writer(tmp_path)
    assert "flavour" in writer.words("It has a sweet flav$0")
    assert "flavour" in writer.words('He wrote "color". It has a sweet flav$0')
    assert "flavor" in writer.words(AMERICAN + "It has a sweet flav$0")


@pytest.mark.both_speeds
@pytest.mark.parametrize("learn_from", ["document", "nothing"])
def test_the_setting_outweighs_the_text(learn_from):
    writer = Writer(spelling="british", learnFrom=learn_from)
    assert "harbour" in writer.words(AMERICAN + "We sailed into the harb$0")
    assert "harbor" not in writer.ghost(AMERICAN * 6 + "The$0")
    writer.configure(spelling="american", learnFrom=learn_from)
    assert "harbor" in writer.words(BRITISH + "We sailed into the harb$0")


def test_the_spelling_that_a_model_lacks_shares_the_others_counts(tmp_path):
    text = "They have the paint that is red. They have the color of the sea.\n"
    (tmp_path / "text.md").write_text(text, "utf-8")
    build_model([Source(tmp_path / "text.md", "text")], tmp_path / "model.sqlite", Options())
    predictor = Predictor(tmp_path / "model.sqlite")
    assert predictor.predict("The colour") == predictor.predict("The color")
    assert predictor.predict("The colour")[0].word == "of"
    assert [suggestion.word for suggestion in predictor.complete("The colou")] == ["colour"]


@pytest.mark.parametrize("settings", [{}, {"spelling": "british"}])
def test_a_name_is_not_respelled(settings):
    writer, text = Writer(**settings), BRITISH + "We saw Quill Harbor. We left Quill Harbor. "
    assert writer.words(text + "Back to Quill Harb$0")[0] == "Harbor"
    assert writer.words(text + "We sailed into the harb$0")[0] == "harbour"
