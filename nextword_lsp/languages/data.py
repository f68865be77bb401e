"""Collects the facts about each language that are not in its n-gram model, such as its spelling varieties.

The rest of the server reads them from `LinkedModel.language`. For most languages, we know only the name.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from nextword_lsp.languages import english
from nextword_lsp.languages.names import ENGLISH, NAMES
from nextword_lsp.languages.varieties import Variant, Variety, read_variants
from nextword_lsp.model.reader import Model


class Language(NamedTuple):
    """The facts about one language. The defaults describe a language of which we know nothing special."""

    code: str = ""  # Empty if the language is not known.
    suits_network: bool = False  # The network makes suggestions worse in all but English.
    varieties: tuple[Variety, ...] = ()  # Either none, or two that spell some words differently.
    names_vary: bool = False  # Whether capitalized words follow the variety too, as German nouns do.
    # These three are functions, so that their files are read only when they are needed. The first maps a
    # spelling to the other variety's, and the third also handles possessives.
    other_spellings: Callable[[], Mapping[str, str]] = dict
    variants: Callable[[], Mapping[str, Variant]] = dict
    find_variant: Callable[[str], Variant | None] = lambda folded: None
    is_in_dictionary: Callable[[str], bool] | None = None  # None if we have no dictionary for it.
    possessive: str = ""  # The suffix that makes a possessive, such as "'s".
    question_mark: str = "?"
    number_words: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return NAMES.get(self.code, "")

    def is_figure(self, text: str) -> bool:
        """Returns whether the text has a digit or a number word, as "B12" and "twenty-five" do."""
        return any(map(str.isdigit, text)) or text.strip().lower().partition("-")[0] in self.number_words

    def spellings_lacking_from(self, words: Iterable[str]) -> dict[str, str]:
        """Finds the words of which a vocabulary has only one variety's spelling.

        The result maps the missing spelling to the one that is present, as in {"colour": "color"}.
        """
        others = self.other_spellings()
        present = {*others, *others.values()}.intersection(words)
        return {others[own]: own for own in sorted(present & others.keys()) if others[own] not in present}


def _with_varieties(code: str, first: Variety, second: Variety, names_vary: bool) -> Language:
    """Returns a language whose spelling variants come from a file of pairs."""
    variants = partial(read_variants, code, first, second)
    return Language(
        code,
        varieties=(first, second),
        names_vary=names_vary,
        other_spellings=lambda: {own: variant.other for own, variant in variants().items()},
        variants=variants,
        find_variant=lambda folded: variants().get(folded),
    )


_LANGUAGES_WITH_DATA = {
    ENGLISH: Language(
        ENGLISH,
        suits_network=True,
        varieties=(Variety.AMERICAN, Variety.BRITISH),
        other_spellings=english.other_spellings,
        variants=english.variants,
        find_variant=english.find_variant,
        is_in_dictionary=english.is_in_dictionary,
        possessive=english.POSSESSIVE,
        number_words=english.NUMBER_WORDS,
    ),
    "el": Language("el", question_mark=";"),
    "de": _with_varieties("de", Variety.GERMAN, Variety.SWISS, names_vary=True),
    "pt": _with_varieties("pt", Variety.BRAZILIAN, Variety.PORTUGUESE, names_vary=False),
    "ru": _with_varieties("ru", Variety.WITHOUT_YO, Variety.WITH_YO, names_vary=True),
}


def language_of(model: Model) -> Language:
    """Returns the facts about a model's language.

    If the model does not record its language, this only tests whether it is English.
    """
    code = str(model.info.get("language") or (ENGLISH if _is_english(model) else ""))
    return _LANGUAGES_WITH_DATA.get(code, Language(code))


def _is_english(model: Model) -> bool:
    counts, vocabulary = model.unigrams.counts, model.vocabulary

    def count(folded: str) -> float:
        word = vocabulary.find(folded)
        return 0 if word is None else counts.item(word)

    return english.is_english(count, float(counts[vocabulary.first_word :].sum()))
