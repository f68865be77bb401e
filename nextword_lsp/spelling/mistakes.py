"""Tells a mistake from a real word and from a writer's own term, whatever the context."""

from math import inf, log10
from weakref import WeakKeyDictionary

from nextword_lsp.languages.blend import Blend
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.spelling.search import search, sounds_like
from nextword_lsp.text.tokens import fold, is_term, search_key

# Suspicions above which a word is taken for a mistake.
PERHAPS, LIKELY, CLEARLY = -5.0, -3.9, -1.0
LETTER_WEIGHT = (
    0.5  # each letter makes it this many powers of ten less likely that two words are alike by chance
)
_SAME_SOUND = 2.0
_SHORTEST = 3  # letters. Fewer are like too many words
_RARE = 1e-5  # the share of all words
_TOO_RARE_TO_BE_MEANT = 5e-7
_UNLIKELY_START = 3e-4
_ALSO_LOWER = 0.1
_STEM_CHANGE = 2  # letters at the end of a word that its other forms may lack
_suspicions = WeakKeyDictionary[LinkedModel, dict[str, tuple[float, str]]]()


def is_rare(word: int, blend: Blend) -> bool:
    """A quick test that every mistake passes."""
    return all(model.alone.take(word, mode="clip") < _RARE for model in blend.models)


def is_real(folded: str, blend: Blend, lexicon: Lexicon) -> bool:
    """Whether anything speaks for it: a model, the dictionary or its shape."""
    word, is_in_dictionary = lexicon.find(folded), blend.lead.language.is_in_dictionary
    if (word and blend.model_with(word)) or is_term(folded) or len(folded) < _SHORTEST:
        return True
    # The dictionary has few borrowed words, and their accents are no slips.
    return bool(is_in_dictionary and (not folded.isascii() or is_in_dictionary(folded)))


def is_vouched_for(word: int, typed: str, blend: Blend) -> bool:
    """Stricter. A model's rare word may be a mistake that its text had, or a name that was not meant."""
    if not blend.model_with(word):
        return False
    if not (typed.islower() and is_rare(word, blend)):
        return True
    is_in_dictionary = blend.lead.language.is_in_dictionary
    return not is_in_dictionary or (blend.lower_share(word) > _ALSO_LOWER and is_in_dictionary(typed))


def suspicion_of(folded: str, blend: Blend, lexicon: Lexicon) -> float:
    """The logarithm of how well a common word explains the letters of one that is not real."""
    return _explain(folded, blend, lexicon)[0]


def is_misspelled_across(head: str, tail: str, blend: Blend, lexicon: Lexicon) -> bool:
    """Whether two parts are one mistake, as "reci" and "eve" are, and not a word's start and another word."""
    key = search_key(head)
    if not key or blend.lead.alone.take(lexicon.starting_with(key), mode="clip").sum() > _UNLIKELY_START:
        return False
    suspicion, meant = _explain(fold(head + tail), blend, lexicon)
    return suspicion > CLEARLY and not meant.startswith(key)


def _explain(folded: str, blend: Blend, lexicon: Lexicon) -> tuple[float, str]:
    """The suspicion, and the search key of the common word."""
    model = max(blend.models, key=lambda some: (some.language == blend.lead.language, some.size))
    known = _suspicions.setdefault(model, {})
    if folded not in known:
        known[folded] = _find_suspicion(search_key(folded), model, lexicon)
    return known[folded]


def _find_suspicion(key: str, model: LinkedModel, lexicon: Lexicon) -> tuple[float, str]:
    chances = model.alone * (model.alone > _TOO_RARE_TO_BE_MEANT)
    for word, likelihood in search(key, lexicon, chances, may_go_on=False)[:1]:
        meant = search_key(lexicon.folded(word))
        # Without a dictionary, another ending is more often a form that the model lacks.
        if model.language.is_in_dictionary or meant == key or not _have_one_stem(key, meant):
            explained = log10(likelihood * chances.item(word)) if likelihood else -inf
            is_by_ear = chances.item(word) > _RARE / 2 and sounds_like(key, meant)
            return explained + LETTER_WEIGHT * len(key) + _SAME_SOUND * is_by_ear, meant
    return -inf, ""


def _have_one_stem(one: str, other: str) -> bool:
    stem = min(len(one), len(other)) - _STEM_CHANGE
    return one[:stem] == other[:stem]
