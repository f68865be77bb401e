from collections import Counter

import pytest

from nextword_lsp.languages.location import SHIPPED_MODEL, SIGNS, shipped_model
from nextword_lsp.languages.names import NAMES
from nextword_lsp.model.reader import Model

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


def test_they_fit_in_36_mb_and_all_have_signs():
    assert sum(path.stat().st_size for path in SIGNS.parent.iterdir()) <= 36_000_000
    codes = Counter(line.split("\t")[0] for line in SIGNS.read_text("utf-8").splitlines())
    assert codes == dict.fromkeys(NAMES, 1000)
