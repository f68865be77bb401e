"""Which finished words are replaced unasked. tests/editing has the replacement itself."""

import pytest
from support import Writer

from nextword_lsp.complete.autocorrect import clear_correction

pytestmark = pytest.mark.shipped  # The weights were fitted with the shipped model.

FRENCH = "Nous avons passé la journée au jardin et nous sommes rentrés tard. "
POLISH = "Wczoraj byliśmy w ogrodzie i długo rozmawialiśmy o tym, co będzie latem. "
RUSSIAN = "Вчера мы были в саду и долго говорили о том, что будет летом. "
AFRIKAANS = (
    "Gister was ons in die tuin en ons het lank oor die somer gepraat. Ek weet nie of dit moontlik is nie. "
)


def correction(writer, text):
    return writer.engine.ask(*writer.open(text + "$0"), clear_correction)


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("We saw teh", "the"),
        ("It is not availabel", "available"),
        ("We left. Becuase", "Because"),
        ("WE SAW THAT HOSUE", "HOUSE"),
        ("- buy somethign", "something"),
        ("Sorry, I didnt", "didn't"),
        ("That’s odd. I didnt", "didn’t"),
        ("The neighbours organised it. It is my favourite colur", "colour"),
        ("I saw teh dog and teh", "the"),
        (FRENCH + "Il y a un probleme", "problème"),
        (FRENCH + "Il est tres", "très"),
        (FRENCH + "Hier jai", "j'ai"),
        (FRENCH + "Je suis daccord", "d'accord"),
        (FRENCH + "Il y a lecole", "l'école"),
    ],
)
def test_a_clear_typo_is_corrected(writer, text, right):
    assert correction(writer, text) == right


@pytest.mark.parametrize(
    "text",
    [
        "It came form",
        "I wont",
        "It is mizzle",
        "Now run kubectl",
        "The image is thresholded",
        "The text is tokenised",
        "We use two recommenders",
        "We met Frendak",
        "We met Samuell",
        "We met Becuase. We like Becuase. Becuase",
        "We keep a hosue. The hosue is new. Each hosue is. Open the hosue",
        "It is the teams'",
        "I am thinkin'",
        "Set `teh",
        "Go to recieve.example.com",
        "Open docs/recieve",
        "Password: somethign",
        "It is a piece of shitt",
        FRENCH + "Il y a un problme",
        FRENCH + "Il y a un probleme. Ce probleme est un probleme. Quel probleme",
        POLISH + "Teraz on odejmuje",
        RUSSIAN + "Он еще",
        AFRIKAANS + "Dit is in die tuin en ons het nie die ideeen",
    ],
)
def test_anything_else_stays(writer, text):
    assert correction(writer, text) is None


def test_a_blocked_word_is_not_written():
    assert correction(Writer(blockedWords=["because"]), "We left becuase") is None


def test_a_known_word_costs_no_search(writer, monkeypatch):
    monkeypatch.setattr("nextword_lsp.spelling.corrections.search", None)
    assert [correction(writer, f"It is a {word}") for word in ("house", "heron", "mizzle")] == [None] * 3
