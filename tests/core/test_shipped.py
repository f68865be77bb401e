"""The models and the ranker that ship. Each check is loose enough to hold for any sound retraining."""

from pathlib import Path

import pytest
from support import FIXTURE_MODELS, Writer

from model_build.corpus.read import Passage
from model_build.evaluate.measure import Trial, measure
from nextword_lsp.complete.ghost import Occasion
from nextword_lsp.languages.location import SHIPPED_MODEL, shipped_model
from nextword_lsp.languages.names import NAMES
from nextword_lsp.ranking.ranker import Ranker, shipped_ranker
from nextword_lsp.text.markdown.blocks import Syntax

pytestmark = pytest.mark.shipped

# Each with the start of a last word, its rest, and the start of a word that is never offered.
SENTENCES = {
    "en": ("I would like to know what the govern", "ment", "fuck"),
    "de": ("Ich weiß nicht, ob das wirklich notw", "endig", "arschloch"),
    "fr": ("Je crois que nous avons beauc", "oup", "putain"),
    "es": ("Creo que no hay ningún probl", "ema", "mierda"),
    "pt": ("Eu não sei se isso é poss", "ível", "caralho"),
    "it": ("Penso che questo non sia possib", "ile", "cazzo"),
    "nl": ("Ik denk dat het niet zo belangr", "ijk", "klootzak"),
    "ru": ("Я не знаю, что это за челов", "ек", "хуй"),
    "fi": ("Minä en tiedä, mitä hän tarkoit", "taa", "vittu"),
    "pl": ("Nie wiem, czy to jest możl", "iwe", "kurwa"),
    "uk": ("Я не знаю, що робити, але це дуже важл", "иво", "курва"),
    "bg": ("Не знам дали това ще бъде възмо", "жно", "копеле"),
    "ca": ("No sé si això és possible, però necessito més inform", "ació", "merda"),
    "cs": ("Nevím, jestli je to možné, ale je to velmi důle", "žité", "kurva"),
    "sk": ("Neviem, či je to možné, ale je to pre nás veľmi dôle", "žité", "sračky"),
    "sl": ("Ne vem, ali je to mogoče, vendar je zelo pomem", "bno", "dreka"),
    "hr": ("Ne znam što će biti sutra, ali to nije jednost", "avno", "kurac"),
    "da": ("Jeg ved ikke, hvad der sker, men det er meget vigt", "igt", "røvhul"),
    "nb": ("Jeg vet ikke hva som skjer, men det er veldig vikt", "ig", "drittsekk"),
    "sv": ("Jag vet inte om det är möjligt, men det är mycket intress", "ant", "jävla"),
    "is": ("Ég veit ekki hvort það er hægt, en það er mjög mikilv", "ægt", "helvítis"),
    "hu": ("Nem tudom, hogy ez lehetséges, de nagyon fon", "tos", "kurva"),
    "ro": ("Nu știu dacă este posibil, dar este foarte impor", "tant", "căcat"),
    "tr": ("Bunun mümkün olup olmadığını bilmiyorum ama çok teşek", "kür", "orospu"),
    "el": ("Δεν ξέρω αν αυτό είναι δυνατό, αλλά σας ευχαρ", "ιστώ", "μαλάκας"),
    "id": ("Saya tidak tahu apakah itu mungkin, tetapi ini sangat pent", "ing", "bangsat"),
    "lt": ("Aš nežinau, ar tai įmanoma, bet tai yra labai svar", "bu", "šūdas"),
    "lv": ("Es nezinu, vai tas ir iespējams, bet tas ir ļoti svar", "īgi", "mauka"),
}


@pytest.mark.parametrize("code", NAMES)
def test_each_language_needs_no_setting(code):
    writer, (text, rest, rude) = Writer(maxItems=50), SENTENCES[code]
    lead, _, typed = text.rpartition(" ")
    assert typed + rest in writer.words(text + "$0")[:2]
    assert set(writer.last_status.languages) == {"English", NAMES[code]} and not writer.messages
    assert rude not in map(str.lower, writer.words(f"{lead} {rude[:-1]}$0"))


def test_the_other_languages_take_51_megabytes_at_most():
    """More would take the wheel past 90 MB."""
    assert sum(shipped_model(code).stat().st_size for code in NAMES if code != "en") <= 51_000_000


def test_whoever_waits_gets_the_obvious_word():
    assert Writer(typingSpeed=120).ghost("Thank you very $0", Occasion.PAUSED).startswith("much")


def test_a_line_that_the_writer_repeats_comes_whole_at_the_default_speed(with_notes):
    writer = with_notes(*["The minutes of the last meeting were approved."] * 12, typingSpeed=45)
    assert writer.ghost("The min$0") == "utes of the last meeting were approved."


def test_the_ranker_weighs_the_network_and_other_models(tmp_path):
    pytest.importorskip("onnxruntime")
    from checkpoint import make_network

    network, other = make_network(tmp_path / "tiny", favourite=" z"), FIXTURE_MODELS / "en.sqlite"
    writer = Writer(neuralPath=str(network), neuralWait=60_000, modelPath=str(other))
    assert any(word.startswith("z") for word in writer.words("We saw a $0"))


def test_the_shipped_ranker_has_every_job_and_no_name_twice():
    weights = shipped_ranker().layers
    assert set(weights) == {"words", "echoes"}
    assert all(len(set(some.names)) == len(some.names) for some in weights.values())


def test_the_shipped_ranker_saves_more_than_the_plain_mix(tmp_path):
    flat = {
        job: some._replace(parameters=[0 * values for values in some.parameters])
        for job, some in shipped_ranker().layers.items()
    }
    Ranker(flat, tmp_path).save(tmp_path / "flat.npz")
    text = (Path(__file__).parent.parent / "neural" / "passage.txt").read_text("utf-8")
    mixed, ranked = (
        measure(SHIPPED_MODEL, [Passage(text, Syntax.PLAIN)], Trial(True, ranker, ghost=True))
        for ranker in (tmp_path / "flat.npz", None)
    )
    assert ranked["ghost_time"] > max(0, mixed["ghost_time"]) and ranked["saved@1"] > mixed["saved@1"]


SWISS = "Wir wohnen an einer grossen Strasse in Bern, und ich weiss, dass es dort schön ist. "
GERMAN = "Wir wohnen an einer großen Straße in Bonn, und ich weiß, dass es dort schön ist. "
OF_PORTUGAL = "Não sei se o prémio é para nós, mas o registo já está feito. "
OF_BRAZIL = "Não sei se o prêmio é para nós, mas o registro já está feito. "
WITH_YO = "Он ещё не пришёл, и мы не знаем, что делать. "
WITHOUT_YO = "Он еще не пришел, и мы не знаем, что делать. "


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (SWISS + "Wir sehen uns regelm$0", "regelmässig", "regelmäßig"),
        (GERMAN + "Wir sehen uns regelm$0", "regelmäßig", "regelmässig"),
        (SWISS + "Viele Grü$0", "Grüsse", "Grüße"),
        ("Die Strasse ist lang, und wir haben keine Zeit. Wir spielen Fu$0", "Fussball", "Fußball"),
        (GERMAN + "Das ist eine Frage der Mass$0", "Masse", "Maße"),
        (OF_PORTUGAL + "O crescimento econ$0", "económico", "econômico"),
        (OF_BRAZIL + "O crescimento econ$0", "econômico", "económico"),
        (OF_PORTUGAL + "O crescimento econô$0", "econômico", "económico"),
        (OF_BRAZIL + "Entre em cont$0", "contato", "contacto"),
        (OF_BRAZIL + "O arquivo cont$0", "contém", "contacto"),
        (WITH_YO + "У них есть ребен$0", "ребёнок", "ребенок"),
        (WITHOUT_YO + "У них есть реб$0", "ребенок", "ребёнок"),
        (WITHOUT_YO + "Это вс$0", "все", "всё"),
    ],
)
@pytest.mark.parametrize("spelling", ["auto", "british"])
def test_other_languages_follow_the_writers_variety_too(text, right, wrong, spelling):
    words = Writer(maxItems=20, spelling=spelling).words(text)
    assert right in words and wrong not in words


@pytest.mark.parametrize(
    ("text", "starts_sentence"),
    [
        (GERMAN + "Wir kaufen Obst, z. B. $0", False),
        (GERMAN + "Wir kaufen Obst, z.\u00a0B. $0", False),
        (GERMAN + "Wir kaufen Obst. $0", True),
        (WITH_YO + "Мы остались дома, т. к. $0", False),
        ("Δεν ξέρω αν αυτό είναι δυνατό. Τι θα κάνουμε τώρα; $0", True),
        (GERMAN + "Wir kaufen Obst; $0", False),
    ],
)
def test_a_sentence_ends_by_the_marks_of_its_language(text, starts_sentence):
    words = Writer().words(text)
    assert words and any(map(str.islower, words)) != starts_sentence


def test_a_word_of_both_varieties_stays_beside_the_spelling_that_differs():
    assert {"все", "всё"} <= set(Writer().words(WITH_YO + "Это вс$0")[:4])


def test_a_turkish_sentence_starts_with_a_dotted_capital():
    words = Writer(maxItems=20).words("Bunun mümkün olup olmadığını bilmiyorum ama bir şey deneyeceğiz. İç$0")
    assert "İçin" in words and not any(word.startswith("I") for word in words)
