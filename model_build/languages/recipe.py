"""The build settings of each shipped language other than English."""

from collections.abc import Sequence
from fnmatch import filter as matching
from functools import partial
from pathlib import Path
from typing import NamedTuple

from model_build.corpus.read import Source
from model_build.languages.words import Checker, review_language
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from model_build.progress import Stages, silent_stages


class Recipe(NamedTuple):
    """What differs between the languages' builds."""

    checker: Checker
    words: int  # the largest vocabulary; for many languages, the corpus and wordfreq together have fewer
    max_size: int  # bytes


# The models take at most 51 MB together, which keeps the wheel under 90 MB. A larger corpus gets a larger
# share. With a small corpus, more words help far more than more n-grams do (measured on held-out FLORES).
RECIPES = {
    "de": Recipe(Checker(["de_DE"]), 110_000, 5_200_000),
    "fr": Recipe(Checker(["fr_FR"]), 80_000, 4_800_000),
    "es": Recipe(Checker(["es_ES"]), 80_000, 4_700_000),
    "pt": Recipe(Checker(["pt_PT", "pt_BR"]), 80_000, 4_100_000),
    "it": Recipe(Checker(["it_IT"]), 90_000, 3_700_000),
    "nl": Recipe(Checker(["nl"]), 90_000, 3_500_000),
    "ru": Recipe(Checker(["ru_RU"]), 110_000, 4_200_000),
    "fi": Recipe(Checker(["fi"]), 110_000, 2_900_000),
    "pl": Recipe(Checker(["pl_PL"]), 110_000, 2_900_000),
    "uk": Recipe(Checker(["uk_UA"], r"[\p{Cyrillic}']"), 110_000, 1_050_000),
    "bg": Recipe(Checker(["bg_BG"], r"\p{Cyrillic}"), 110_000, 650_000),
    "ca": Recipe(Checker(["ca_ES"], r"[\p{L}·']"), 110_000, 1_050_000),
    "cs": Recipe(Checker(["cs_CZ"]), 110_000, 1_000_000),
    "sk": Recipe(Checker(["sk_SK"]), 110_000, 650_000),
    "sl": Recipe(Checker(["sl_SI"]), 110_000, 700_000),
    "hr": Recipe(Checker(["hr_HR"]), 110_000, 700_000),
    "da": Recipe(Checker(["da_DK"]), 110_000, 700_000),
    "nb": Recipe(Checker(["nb_NO"]), 110_000, 1_000_000),
    "sv": Recipe(Checker(["sv_SE"]), 110_000, 1_000_000),
    "is": Recipe(Checker(["is_IS"]), 110_000, 600_000),
    "hu": Recipe(Checker(["hu_HU"]), 110_000, 900_000),
    "ro": Recipe(Checker(["ro_RO"]), 110_000, 700_000),
    "tr": Recipe(Checker(["tr_TR"]), 110_000, 950_000),
    "el": Recipe(Checker(["el_GR"], r"\p{Greek}"), 110_000, 750_000),
    "id": Recipe(Checker(["id_ID"]), 110_000, 650_000),
    "lt": Recipe(Checker(["lt_LT"]), 110_000, 700_000),
    "lv": Recipe(Checker(["lv_LV"]), 110_000, 650_000),
}
# Weights by file name. Parliamentary speeches and example sentences are most of the text, but are the least
# like what people write in Markdown.
_SOURCE_WEIGHTS = {"speech*": 0.3, "*tatoeba*": 0.4, "*voice*": 0.7, "news*": 1.5, "docs*": 2.0, "blog*": 4.0}


def build_language(code: str, sources: Sequence[Source], output: Path, stage: Stages = silent_stages) -> None:
    """Builds one language's model, with `words.py` in place of the English cleaning."""
    recipe, names = RECIPES[code], [source.name for source in sources]
    weights = tuple(
        (pattern, weight) for pattern, weight in _SOURCE_WEIGHTS.items() if matching(names, pattern)
    )
    options = Options(
        order=4, max_size=recipe.max_size, min_count=(1, 1, 2), vocabulary=recipe.words, weights=weights
    )
    build_model(sources, output, options, stage, partial(review_language, code, recipe.checker, recipe.words))
