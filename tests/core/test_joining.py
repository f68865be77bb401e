"""Words that are run together, and right words that a model lacks. These need the shipped vocabularies."""

import pytest

from nextword_lsp.spelling.letters import LetterModel

pytestmark = pytest.mark.shipped

DUTCH = "Gisteren zijn we naar het park gegaan en het was heel mooi weer. "
FINNISH = "Eilen olimme puutarhassa ja puhuimme pitkään siitä, mitä kesällä pitäisi tehdä. "
FRENCH = "Nous avons passé la journée au jardin et nous sommes rentrés tard. "
GERMAN = "Gestern waren wir im Garten und haben lange über den Sommer gesprochen. "
POLISH = "Wczoraj byliśmy w ogrodzie i długo rozmawialiśmy o tym, co będzie latem. "


@pytest.mark.parametrize(
    ("text", "right"),
    [
        (FRENCH + "Jai", "J'ai"),
        (FRENCH + "Nous allons à lecole", "l'école"),
        (FRENCH + "Je vois lhirondelle", "l'hirondelle"),
        (FRENCH + "Il vient aujourdhui", "aujourd'hui"),
        (FRENCH + "Il viendra peutetre", "peut-être"),
        (FRENCH + "Je le sais par coeur", "cœur"),
        (GERMAN + "Ich suche den Kellerschlüs", "Kellerschlüssel"),
        (GERMAN + "Wir suchen die Sitzungsfotogr", "Sitzungsfotografie"),
        (DUTCH + "Morgen is de keukenvergader", "keukenvergadering"),
    ],
)
def test_words_that_are_run_together_are_offered(writer, text, right):
    assert right in writer.words(text + "$0")[:3]


def test_a_missing_hyphen_is_pointed_out_after_the_space(writer):
    assert writer.picked(FRENCH + "Il viendra peutêtre $0")[0].endswith(" peut-être ")


@pytest.mark.parametrize(
    ("text", "unwanted"), [("I am late", "l'ate"), ("The kitchenmeeti", "kitchenmeeting")]
)
def test_english_has_no_elisions_and_no_new_compounds(writer, text, unwanted):
    assert unwanted not in writer.words(text + "$0")


@pytest.mark.parametrize("text", [POLISH + "Teraz on odejmuje", FINNISH + "Sitten kastelimme"])
def test_a_right_word_that_the_model_lacks_is_not_corrected(writer, text):
    assert writer.engine.correct_last_word(*writer.open(text + " $0")) is None


def test_a_typo_is_corrected_without_a_dictionary(writer):
    assert writer.engine.correct_last_word(*writer.open(GERMAN + "Die Entwciklung $0")).word == "Entwicklung"


@pytest.mark.parametrize(("before", "word"), [(GERMAN, "wahrscheinlcih"), ("", "thresholded")])
def test_a_word_is_offered_back_after_three_uses(writer, before, word):
    uses = [f"Das ist {word} so. " if before else f"It is {word} now. "] * 3
    start = f"{'Es ist' if before else 'It was'} {word[:8]}$0"
    assert word not in writer.words(before + uses[0] + start)
    assert word in writer.words(before + "".join(uses) + start)


def test_the_letter_model_prefers_known_stems_and_endings():
    letters = LetterModel(["walked", "walks", "talks", "talking", "jumped", "jumping"] * 10)
    assert letters.log_probability("talked") > letters.log_probability("takled") + 5


def test_the_letter_model_follows_its_counts():
    letters = LetterModel(["ab"] * 3000 + ["ac"] * 1000)
    assert letters.log_probability("ab") - letters.log_probability("ac") == pytest.approx(1.1, abs=0.01)
