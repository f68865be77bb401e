"""The words and the credits of each shipped language's model."""

import pytest

from model_build.corpus.read import Passage
from model_build.evaluate.measure import measure
from nextword_lsp.languages.location import SHIPPED_MODEL, shipped_model
from nextword_lsp.model.reader import Model
from nextword_lsp.text.markdown.blocks import Syntax

pytestmark = pytest.mark.shipped
# For each language: words that are offered as spelled here, and words that are not offered.
WORDS = {
    "de": ("Straße Vermieter Größe dass", "scheiße scheisse strasse daß the"),
    "fr": ("problème aujourd'hui salopette", "merde putain probleme parmis"),
    "es": ("atención también martillo", "mierda gilipollas tambien"),
    "pt": ("atenção você cerveja", "caralho merda nao"),
    "it": ("perché inculcare regina", "cazzo stronzo perchè"),
    "nl": ("negeren ideeën pot", "klootzak neger ideeen"),
    "ru": ("помощь хлеба рубля", "сука дерьмо"),
    "fi": ("sovittu tarvittu Helsinki", "vittu paskaa perseestä"),
    "pl": ("się ponieważ jajko", "kurwa zajebisty narazie"),
    "uk": ("Україні п'ять комп'ютер", "курва мудак чтобы"),
    "bg": ("благодаря България педал", "копеле кучка"),
    "ca": ("informació pel·lícula", "merda collons información"),
    "cs": ("důležité Praha", "kurva hovno dulezite"),
    "sk": ("dôležité ďakujem", "sračky debil"),
    "sl": ("pomembno Slovenija", "drek"),
    "hr": ("vrijeme mlijeko", "kurac jebem mleko"),
    "da": ("spørgsmål København", "røvhul luder"),
    "nb": ("spørsmål Norge", "drittsekk helvete"),
    "sv": ("fråga Sverige", "jävla fitta"),
    "is": ("þegar Reykjavík", "helvítis andskotans"),
    "hu": ("köszönöm szarvas basszusgitár", "kurva fasz"),
    "ro": ("mulțumesc și", "căcat muie şi"),
    "tr": ("İstanbul ışık Irak için", "orospu siktir icin"),
    "el": ("κόσμος ευχαριστώ Μαΐου", "μαλάκας κόσμοσ"),
    "id": ("terima Indonesia", "bangsat kontol"),
    "lt": ("ačiū Nigerija", "šūdas kekše"),
    "lv": ("paldies Latvija", "mauka sūds"),
}


@pytest.mark.parametrize("code", WORDS)
def test_a_model_has_its_languages_words_and_credits_its_sources(code):
    model = Model(shipped_model(code))
    vocabulary = model.vocabulary
    offered = {vocabulary.usual_form(word) for word in range(len(vocabulary)) if not vocabulary.hidden[word]}
    good, bad = map(str.split, WORDS[code])
    assert set(good) - offered == set()
    assert set(bad) & set(map(str.lower, offered)) == set()
    assert model.info["language"] == code and len(offered) <= 110_000
    credits = SHIPPED_MODEL.with_name("SOURCES.tsv").read_text("utf-8")
    assert all(f"\n{code}/{row[0]}\t" in credits for row in model.info["corpus"]["inputs"])


@pytest.mark.parametrize(
    ("code", "text"),
    [("en", "I do not know why we are not there. "), ("fr", "Je ne sais pas pourquoi il est là. ")],
)
def test_evaluate_without_a_model_follows_the_language(code, text):
    figures = measure(None, [Passage(text * 2, Syntax.PLAIN)])
    assert (figures["model"], figures["unknown"]) == (str(shipped_model(code)), 0) and figures["saved@3"] > 30
