"""What is known of a language beside its model. For most, that is only its name."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from nextword_lsp.languages import english
from nextword_lsp.languages.names import ENGLISH, NAMES
from nextword_lsp.languages.varieties import Variant, Variety, read_variants
from nextword_lsp.model.reader import Model


class Language(NamedTuple):
    code: str = ""
    suits_network: bool = False  # in other languages, the network makes suggestions worse
    varieties: tuple[Variety, ...] = ()  # two, if we know of words that its writers spell differently
    names_vary: bool = False  # whether words with a capital follow the variety too, as German nouns do
    other_spellings: Callable[[], Mapping[str, str]] = dict  # of words that its varieties spell differently
    variants: Callable[[], Mapping[str, Variant]] = dict
    find_variant: Callable[[str], Variant | None] = lambda folded: None  # of a possessive too
    is_in_dictionary: Callable[[str], bool] | None = None  # None if its model's words are all that we have
    possessive: str = ""
    question_mark: str = "?"
    number_words: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        return NAMES.get(self.code, "")

    def is_figure(self, text: str) -> bool:
        """As "20", "B12" and "twenty-five" are."""
        return any(map(str.isdigit, text)) or text.strip().lower().partition("-")[0] in self.number_words

    def spellings_lacking_from(self, words: Iterable[str]) -> dict[str, str]:
        """Maps each spelling that the words lack to the other spelling of its word, which they have."""
        others = self.other_spellings()
        present = {*others, *others.values()}.intersection(words)
        return {others[own]: own for own in sorted(present & others.keys()) if others[own] not in present}


def _with_varieties(code: str, first: Variety, second: Variety, names_vary: bool) -> Language:
    variants = partial(read_variants, code, first, second)
    return Language(
        code,
        varieties=(first, second),
        names_vary=names_vary,
        other_spellings=lambda: {own: variant.other for own, variant in variants().items()},
        variants=variants,
        find_variant=lambda folded: variants().get(folded),
    )


_KNOWN = {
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
    """Models of earlier releases do not record it, and among those only English is told from the rest."""
    code = str(model.info.get("language") or (ENGLISH if _is_english(model) else ""))
    return _KNOWN.get(code, Language(code))


def _is_english(model: Model) -> bool:
    counts, vocabulary = model.unigrams.counts, model.vocabulary

    def count(folded: str) -> float:
        word = vocabulary.find(folded)
        return 0 if word is None else counts.item(word)

    return english.is_english(count, float(counts[vocabulary.first_word :].sum()))
