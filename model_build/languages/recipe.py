"""How the model of each shipped language other than English is built."""

from collections.abc import Sequence
from fnmatch import filter as matching
from functools import partial
from pathlib import Path
from typing import NamedTuple

from model_build.corpus.read import Source
from model_build.languages.words import review_language
from model_build.ngram.pipeline import build_model
from model_build.options import Options
from model_build.progress import Stages, silent_stages


class Recipe(NamedTuple):
    dictionaries: tuple[str, ...]  # as Enchant names them
    words: int
    max_size: int


# Together they take 36 MB at most, and each has room by the size of its corpus.
RECIPES = {
    "de": Recipe(("de_DE",), 110_000, 5_200_000),
    "fr": Recipe(("fr_FR",), 80_000, 4_800_000),
    "es": Recipe(("es_ES",), 80_000, 4_700_000),
    "pt": Recipe(("pt_PT", "pt_BR"), 80_000, 4_100_000),
    "it": Recipe(("it_IT",), 90_000, 3_700_000),
    "nl": Recipe(("nl",), 90_000, 3_500_000),
    "ru": Recipe(("ru_RU",), 110_000, 4_200_000),
    "fi": Recipe(("fi",), 110_000, 2_900_000),
    "pl": Recipe(("pl_PL",), 110_000, 2_900_000),
}
# Parliaments and example sentences are most of the text, and least like what people write in Markdown.
_WEIGHTS = {"speech*": 0.3, "*tatoeba*": 0.4, "*voice*": 0.7, "news*": 1.5, "docs*": 2.0, "blog*": 4.0}


def build_language(code: str, sources: Sequence[Source], output: Path, stage: Stages = silent_stages) -> None:
    recipe, names = RECIPES[code], [source.name for source in sources]
    weights = tuple((pattern, weight) for pattern, weight in _WEIGHTS.items() if matching(names, pattern))
    options = Options(
        order=4, max_size=recipe.max_size, min_count=(1, 1, 2), vocabulary=recipe.words, weights=weights
    )
    build_model(
        sources, output, options, stage, partial(review_language, code, recipe.dictionaries, recipe.words)
    )
