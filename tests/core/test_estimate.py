"""The estimate of the language. It needs only the profiles, so no model is opened here."""

from collections import Counter

import pytest

from nextword_lsp.languages.emission import detect_language
from nextword_lsp.languages.estimate import LanguageEstimator
from nextword_lsp.languages.names import NAMES
from nextword_lsp.languages.profiles import shipped_profiles
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segment import Excerpt, Segment
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.text.buffer import Place
from nextword_lsp.text.markdown.blocks import Syntax

ENGLISH = "We had a long talk about the house, and they will call us again. "
FRENCH = "Nous avons parlé de la maison hier soir, et ils vont nous appeler. "
AFRIKAANS = "Ek het nie geweet dat hy ook sal kom nie, maar sy sê vir my dat hulle baie moeg is. "


def estimate(text, notes=""):
    """Returns the estimate at $0, or else at the end, given any letters typed there."""
    lexicon = Lexicon()
    before, _, after = text.partition("$0")
    workspace = SegmentedIndex([Segment([Excerpt.of(lexicon.encode(notes), notes)])])
    place = Place(before.count("\n"), len(before.rpartition("\n")[2]))
    cursor = Document(before + after, Syntax.MARKDOWN, lexicon).cursor_at(place, workspace)
    estimator = LanguageEstimator(shipped_profiles(), lexicon, list(NAMES), [])
    return (cursor.typed and estimator.with_letters(cursor)) or estimator.at(cursor)


def test_every_shipped_language_has_a_profile():
    assert sorted(shipped_profiles().codes) == sorted(NAMES)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "en"),
        ("Merci ", "fr"),
        ("Ми живемо в ", "uk"),
        ("Мы живём в ", "ru"),
        ("Не знам какво ще ", "bg"),
        ("No sé què vols ", "ca"),
        ("No sé qué quieres ", "es"),
        ("Nevím, co jsem ", "cs"),
        ("Neviem, čo som ", "sk"),
        ("Jeg ved ikke hvad ", "da"),
        ("Jeg vet ikke hva ", "nb"),
        ("Jag vet inte vad ", "sv"),
        ("Ne vem, kaj je ", "sl"),
        ("Ne znam što je ", "hr"),
        (FRENCH * 3 + "I think that ", "en"),
        (ENGLISH * 3 + "Je pense que nous ", "fr"),
        (ENGLISH + "It is not bad per se, en route ", "en"),
        (FRENCH + "Il faut un deadline ", "fr"),
        ("Teh goverment sed taht peeple shud recieve ther mony tomorow becuase thay realy nead ", "en"),
        ("Run zorbctl on the quindlet, then restart blorvd ", "en"),
        ("Ευχαρισ", "el"),
        ("Bonjou", "fr"),
        ("Прив", "ru"),
    ],
)
def test_the_recent_words_and_their_letters_show_the_language(text, code):
    found = estimate(text)
    assert found.likeliest == code and found.unknown < 0.5


@pytest.mark.parametrize(
    "text",
    [
        AFRIKAANS,
        "Eile olime aias ja rääkisime pikalt sellest, mida suvel teha. ",
        "Не знам дали ќе дојде, но ќе го чекаме додека не се стемни. ",
        "אני לא יודע ",
    ],
)
def test_a_language_that_we_lack_is_not_taken_for_its_neighbour(text):
    assert estimate(text).unknown > 0.7


def test_the_first_word_follows_the_rest_of_the_document_and_then_the_workspace():
    assert estimate("", notes=FRENCH * 3).likeliest == "fr"
    assert estimate("$0\n\n" + FRENCH * 3).likeliest == "fr"
    assert estimate("$0\n\n" + FRENCH * 9, notes=ENGLISH * 200).likeliest == "fr"
    assert estimate("Thank you for ", notes=FRENCH * 200).likeliest == "en"


def test_lists_of_names_in_the_workspace_are_no_evidence_of_a_language():
    present = "Sigrún Jónsdóttir, Ingrid Halvorsen, Matija Horvat, Xavier Puig, Henk Birkholz\n\n"
    assert list(estimate("", notes=(present * 4 + ENGLISH) * 20).languages) == ["en"]


def test_one_word_that_french_also_has_counts_for_little_in_a_large_english_workspace():
    assert estimate("Portable ", notes=ENGLISH * 200).languages.get("fr", 0) < 0.1


@pytest.mark.parametrize(("text", "code"), [(FRENCH, "fr"), (ENGLISH, "en"), (AFRIKAANS, None), ("", None)])
def test_a_whole_text_is_identified_by_its_counts(text, code):
    assert detect_language(Counter(word.strip(".,") for word in text.lower().split())) == code
