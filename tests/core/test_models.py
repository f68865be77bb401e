"""Several models serve one document: the shipped languages, and the writer's own."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from support import Writer, invented_text

from model_build.corpus.read import Source
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from nextword_lsp import ModelError, Predictor
from nextword_lsp.languages import linked, location, models
from nextword_lsp.languages.profiles import Profiles
from nextword_lsp.text.tokens import Encoder

ENGLISH = "We had a long talk about the house, and they will call us again. "
GERMAN = "Wir haben gestern lange über das Haus gesprochen, und sie rufen uns wieder an. "
FRENCH = "Nous avons parlé de la maison hier soir, et ils vont nous appeler. "
ENDINGS = {
    "I think that it is very imp": "important",
    "Das ist mir sehr wi": "wichtig",
    "Je ne peux pas le fa": "faire",
}
FIELD = "The tincture of {} is steeped in a gallipot, and the decoction is strained through muslin.\n"
HERBS = "".join(FIELD.format(herb) for herb in ["yarrow", "comfrey", "feverfew", "mullein"] * 30)


@pytest.fixture
def opened(monkeypatch):
    """Records the names of the model files that are opened, in their order."""
    names, model = [], linked.Model
    monkeypatch.setattr(linked, "Model", lambda path, **more: names.append(path.stem) or model(path, **more))
    return names


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """Returns a folder with two models that the writer has built."""
    folder = tmp_path_factory.mktemp("own")
    for name, text in {"herbs": HERBS * 20, "invented": invented_text(3000)}.items():
        (folder / "text.txt").write_text(text, "utf-8")
        build_model([Source(folder / "text.txt", name)], folder / f"{name}.sqlite", Options())
    return folder


@pytest.fixture
def herbs(own, tmp_path):
    """Returns a copy that the test may change."""
    return shutil.copy(own / "herbs.sqlite", tmp_path)


def test_a_language_is_opened_at_the_first_hint_and_only_once(opened):
    writer = Writer()
    assert writer.words(ENGLISH + "Thank you very $0")[0] == "much"
    assert (opened, writer.last_status.languages) == (["en"], ("English",))
    for _ in range(2):
        assert writer.words("Ich habe leider keine Ahn$0")[0] == "Ahnung"
        writer.configure(maxItems=3)
    assert writer.words("Je suis désolé, mais c'est vraim$0")[0] == "vraiment"
    assert (opened, writer.last_status.languages) == (["en", "de", "fr"], ("English", "French"))


@pytest.mark.parametrize(
    "text",
    [
        "We spoke to Ursula von der Leyen, and to Eva von dem Bach.",
        "They met Charles de Gaulle's grandson and Leonardo da Vinci's heirs in Los Angeles.",
        "It was a faux pas, but the zeitgeist is de facto laissez faire.",
        "Present: Jan van der Berg, Ana de la Cruz, Luca di Maria, Ali El Amin.",
        "We flew from Rio de Janeiro to La Paz, and then we went on to Las Vegas and Den Haag.",
        "Die cast parts die hard, and the war was an era of pain.",
        "See Smith et al. and Le et al. on what is true a priori, and vice versa.",
        "He had chili con carne, and she had the coq au vin.",
        "Set the locale to de or es in the table, or use `der die das und ich`.",
    ],
)
def test_names_and_borrowed_words_open_no_model(opened, text):
    writer = Writer()
    for end in [at for at, letter in enumerate(text) if letter == " "]:
        writer.words(ENGLISH * 5 + text[:end] + " $0")
    assert writer.words(ENGLISH * 5 + text + " Thank you very $0")[0] == "much"
    assert (opened, writer.messages) == (["en"], [])


@pytest.mark.parametrize("above", [ENGLISH * 3, GERMAN * 3, FRENCH * 3, GERMAN + FRENCH + ENGLISH])
def test_the_language_follows_the_sentence(writer, above):
    assert {text: writer.words(above + text + "$0")[0] for text in ENDINGS} == ENDINGS


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (GERMAN + "Ich habe das Update für den Computer ni$0", "nicht"),
        (FRENCH + "Je pense que le weekend marketing est tr$0", "très"),
        (GERMAN + ENGLISH + "It had a certain Gemütlichkeit wi$0", "with"),
    ],
)
def test_a_borrowed_word_does_not_turn_it(writer, text, word):
    assert writer.words(text)[0] == word


def test_a_new_block_starts_in_the_language_above():
    for above, words in [(GERMAN, {"Ich", "Das", "Die"}), (FRENCH, {"Je", "Il", "Le"})]:
        offered = set(Writer(learnFrom="nothing").words(above * 2 + "\n\n$0"))
        assert offered & words and not offered & {"The", "I", "It"}


@pytest.mark.both_speeds
def test_ghost_text_comes_in_another_language(writer):
    assert writer.ghost(GERMAN + "Das ist wahrsch$0") == "einlich"
    assert writer.ghost(FRENCH + "Il fait beau aujo$0") == "urd'hui"


def test_which_models_were_opened_before_changes_no_suggestion():
    seasoned = Writer(maxItems=20)
    assert seasoned.words(GERMAN + "$0") and seasoned.words(FRENCH + "$0")
    for text in (ENGLISH + "Then we $0", ENGLISH + "It is sch$0", FRENCH + "Il est $0", "It is wahrsch$0"):
        fresh = Writer(maxItems=20)
        assert (seasoned.offers(text), seasoned.ghost(text)) == (fresh.offers(text), fresh.ghost(text))


def test_only_the_chosen_languages_are_used(opened):
    writer = Writer(builtInModels=["fr", "en"])
    assert "Ahnung" not in writer.words(GERMAN + "Ich habe keine Ahn$0")
    assert writer.words(FRENCH + "C'est vraim$0")[0] == "vraiment"
    assert opened == ["en", "fr"]
    writer.configure(builtInModels=["de"])
    assert writer.words("Keine Ahn$0")[0] == "Ahnung" and "much" not in writer.words("Thank you very $0")
    assert writer.last_status.languages == ("German",)


def test_with_no_model_there_are_no_suggestions_until_one_is_chosen():
    writer = Writer(builtInModels=[])
    assert (writer.words("Thank you very $0"), writer.last_status.model) == ([], "")
    writer.configure()
    assert (writer.words("Thank you very $0")[0], writer.last_status.model) == ("much", "shipped")


def test_a_damaged_language_is_one_message_and_the_others_go_on(tmp_path, monkeypatch):
    shutil.copy(location.LANGUAGES / "fr.sqlite", tmp_path)
    (tmp_path / "de.sqlite").write_text("not a model")
    monkeypatch.setattr(location, "LANGUAGES", tmp_path)
    writer = Writer()
    assert [writer.words(GERMAN * count + "Wir haben gest$0")[0] for count in (1, 2)] == ["gestern"] * 2
    assert writer.words(FRENCH + "C'est vraim$0")[0] == "vraiment"
    [message] = writer.messages
    assert "de.sqlite" in message and "Reinstall" in message


@pytest.mark.parametrize(
    ("text", "rude", "harmless"),
    [(GERMAN + "Du bist ein Ar$0", "arschloch", "arzt"), (FRENCH + "Oh, mer$0", "merde", "merci")],
)
def test_each_language_has_its_own_rude_words(text, rude, harmless):
    words = [word.lower() for word in Writer(maxItems=50).words(text)]
    assert harmless in words and rude not in words


def test_a_word_that_is_rude_only_in_english_is_offered_in_its_own_language(build):
    swedish = "Filmen är slut och vi går hem. Nu är det slut på mjölken, och jag vill inte gå ut.\n" * 50
    writer = Writer(modelPath=str(build(swedish)))
    assert writer.words("Nu går vi hem, och jag vill inte gå ut. Filmen är sl$0")[0] == "slut"


def test_a_word_of_another_open_model_is_not_offered_where_it_is_rude():
    writer = Writer(maxItems=50)
    assert "dick" in writer.words(GERMAN + "Das Buch ist sehr dic$0")
    in_english = writer.words(GERMAN * 4 + "I think that he is a dic$0")
    assert "dicht" in in_english and "dick" not in in_english


def test_ones_own_models_join_the_shipped_ones(own):
    writer = Writer(own, modelPath=["herbs.sqlite", str(own / "invented.sqlite")])
    invented = invented_text(3000).partition("\n")[0].split()
    assert writer.words("The tincture of yarrow is steeped in a $0")[0] == "gallipot"
    assert invented[2].rstrip(".") in writer.words(f"{invented[0]} {invented[1]} {invented[2][:2]}$0")
    assert writer.words("Thank you very $0")[0] == "much"
    assert writer.words(GERMAN + "Ich habe keine Ahn$0")[0] == "Ahnung"
    assert writer.last_status.model == f"{own / 'herbs.sqlite'}, {own / 'invented.sqlite'}"


def test_ones_own_model_has_weight_where_it_fits(herbs, writer):
    joined = Writer(modelPath=herbs)
    assert joined.words("A decoction of mullein and comfrey is st$0")[0] in ("steeped", "strained")
    assert joined.words(ENGLISH + "I think that we st$0")[0] in writer.words("I think that we st$0")


def test_a_model_of_a_few_words_does_not_outvote_a_large_one(build):
    writer = Writer(modelPath=str(build("Thank you very kindly.\n" * 5)))
    assert writer.words("Thank you very $0")[0] == "much"
    assert writer.words("Thank you very k$0")[0] == "kindly"


def test_without_built_in_models_ones_own_is_alone(herbs, opened):
    writer = Writer(modelPath=herbs, builtInModels=[])
    assert set(writer.words("Thank you very mu$0")) == {"muslin", "mullein"}
    assert "Ahnung" not in writer.words(GERMAN + "Ich habe keine Ahn$0") and opened == ["herbs"]


@pytest.mark.parametrize("content", [None, b"", b"not a model"])
def test_a_broken_model_is_one_message_and_the_others_go_on(herbs, tmp_path, content):
    broken = tmp_path / "broken.sqlite"
    if content is not None:
        broken.write_bytes(content)
    writer = Writer(modelPath=[str(broken), herbs])
    for most in (3, 4):
        assert writer.words("Thank you very $0")[0] == "much" and writer.words("A gallip$0") == ["gallipot"]
        writer.configure(modelPath=[str(broken), herbs], maxItems=most)
        broken.write_text("still no model" * most)
    [message] = writer.messages
    assert "broken.sqlite" in message and writer.last_status.model == herbs
    assert "broken.sqlite" in writer.last_status.error
    writer.configure(modelPath=herbs)
    assert writer.last_status.error == ""


def test_damage_that_shows_only_in_use_costs_no_answer(herbs):
    with closing(sqlite3.connect(herbs)) as database, database:
        database.execute("update pages set value = x'00ff' where key > 0")
    writer = Writer(modelPath=herbs)
    assert not writer.messages
    assert writer.words("The tincture of yarrow is on the other $0")[0] == "hand"
    [message] = writer.messages
    assert "herbs.sqlite" in message and writer.last_status.model == "shipped"


def test_a_model_comes_and_goes_with_its_file_and_with_the_setting(own, tmp_path):
    path = tmp_path / "later.sqlite"
    writer = Writer(modelPath=str(path))
    assert "gallipot" not in writer.words("A gallip$0")
    shutil.copy(own / "herbs.sqlite", path)
    assert (writer.words("A gallip$0"), writer.last_status.error) == (["gallipot"], "")
    writer.configure()
    assert "gallipot" not in writer.words("A gallip$0")


def test_a_new_model_reads_no_text_again(herbs, tmp_path, monkeypatch):
    (tmp_path / "note.md").write_text("Orvenna keeps a gallipot. Orvenna keeps bees.")
    writer = Writer(tmp_path)
    where = writer.open("Zellix has the muslin.\n\nAsk Zell$0")
    assert writer.engine.list_words(*where)[0].word == "Zellix"
    learned, encoded, encode = writer.engine._learner.workspace(), [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, text: encoded.append(text) or encode(self, text))
    writer.configure(modelPath=herbs)
    assert writer.engine.list_words(*where)[0].word == "Zellix"
    assert writer.engine._learner.workspace() is learned
    assert encoded and not [text for text in encoded if "muslin" in text or "Orvenna" in text]
    assert writer.words("Orvenna keeps a g$0")[0] == "gallipot"
    assert writer.words("A gallip$0") == ["gallipot"]


def test_python_follows_the_language_unless_a_model_is_named(herbs):
    predictor = Predictor()
    assert {text: predictor.complete(text)[0].word for text in ENDINGS} == ENDINGS
    assert predictor.complete("Ich habe keine Ahn")[0].ngram == "habe keine ahnung"
    assert [found.word for found in Predictor(herbs).complete(GERMAN + "Das ist ein Ga")] == ["Gallipot"]
    with pytest.raises(ModelError, match="gone"):
        Predictor(herbs + ".gone")


def test_a_model_of_a_few_lines_has_weight_where_it_fits(build):
    model = build("".join(f"Thank you very kindly on day {day}.\n\n" for day in range(30)))
    writer = Writer(modelPath=str(model))
    assert "kindly" in writer.words("Thank you very $0")
    assert "kindly" not in writer.words("The weather in the north of the country was very $0")


def test_having_no_model_at_all_is_one_message():
    writer = Writer(builtInModels=[])
    assert writer.words("Thank you very $0") == []
    assert writer.messages == [writer.last_status.error] and "builtInModels is empty" in writer.messages[0]


def test_damaged_profiles_are_one_message_and_english_goes_on(tmp_path, monkeypatch):
    (damaged := tmp_path / "profiles.db").write_text("not a database")
    monkeypatch.setattr(models, "PROFILES", damaged)
    monkeypatch.setattr(models, "shipped_profiles", lambda: Profiles(damaged))
    writer = Writer()
    assert [writer.words("Thank you very $0")[0] for _ in range(2)] == ["much"] * 2
    [message] = writer.messages
    assert "profiles.db" in message


def test_a_small_shipped_model_has_nearly_all_the_weight_in_its_language(writer):
    mixture = writer.engine._models.mixture(writer.engine._cursor_at(*writer.open(GERMAN + "Ich habe $0")))
    assert mixture.lead.model.path.stem == "de" and mixture.weights[0] > 0.9
