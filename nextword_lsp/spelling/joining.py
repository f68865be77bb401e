"""Reads typed letters as known words that were run together, for the corrections of the list.

An apostrophe, a hyphen or a space may be missing between the words ("jai", "peutêtre", "alot"), or they may
be a new compound whose last part is unfinished ("Kellerschlüs").
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.vocabulary import Vocabulary, prefix_range
from nextword_lsp.text.tokens import search_key, split_chunk

# The likelihood of omitting each separator, where a correctly typed prefix has 1. Chosen by hand.
_OMISSIONS = {"'": 0.05, "-": 0.05, " ": 0.01}
_SHORT_CUTS = (1, 2, -2, -1)  # where the apostrophes of "j'ai", "qu'il", "we'll" and "can't" are
# The languages that write a compound as one word.
_COMPOUNDING = frozenset({"da", "de", "fi", "hu", "is", "nb", "nl", "sv"})
_LINKS = ("", "s", "e", "n")  # linking letters, as in "Arbeit-s-zimmer"
_SHORTEST_PART = 3  # letters
_ENDS_KEPT = 8  # last parts that are proposed for each first part
_NEW_COMPOUND = 0.1  # scales the product of the parts' probabilities. Tuned on German and Finnish news.
_OTHER_CASE = 0.02  # the weight of a last part with the wrong case, such as a verb at the end of a noun


class Segmentation(NamedTuple):
    """A known token, and the text that follows it."""

    first: int
    rest: str
    likelihood: float  # of that text after the token, times that of the typed letters


def with_apostrophe(folded: str, mixture: Mixture, lexicon: Lexicon) -> Iterator[Segmentation]:
    """Yields the readings with a missing apostrophe near either end, or with a missing ligature.

    These are tried even for a real word ("well" for "we'll"), and are cheap enough for every key.
    """
    cuts = {cut % len(folded) for cut in _SHORT_CUTS if abs(cut) < len(folded)}
    yield from _restore(folded, cuts, "'", mixture, lexicon)
    yield from _with_ligature(folded, lexicon)


def with_any_separator(folded: str, mixture: Mixture, lexicon: Lexicon) -> Iterator[Segmentation]:
    """Yields the readings with an apostrophe, hyphen or space missing anywhere, or a missing ligature."""
    for separator in _OMISSIONS:
        yield from _restore(folded, range(1, len(folded)), separator, mixture, lexicon)
    yield from _with_ligature(folded, lexicon)


def may_lack_marks(folded: str, mixture: Mixture, lexicon: Lexicon) -> bool:
    """Returns whether accents or an apostrophe would make it a known word. This is quicker than a search."""
    vocabulary = mixture.lead.model.vocabulary
    if any(vocabulary.folded(place) != folded for place in _ids_with_key(search_key(folded), vocabulary)):
        return True
    return any(_restore(folded, range(1, len(folded)), "'", mixture, lexicon))


def _with_ligature(folded: str, lexicon: Lexicon) -> Iterator[Segmentation]:
    """Yields the words with "œ" for a typed "oe". Most keyboards lack that key, so this costs nothing."""
    if "oe" in folded:
        for word in lexicon.starting_with(search_key(folded).replace("oe", "œ")).tolist():
            yield Segmentation(word, "", 1)


def _restore(
    folded: str, cuts: Iterable[int], separator: str, mixture: Mixture, lexicon: Lexicon
) -> Iterator[Segmentation]:
    """Yields the readings that put the separator at one of the offsets in `cuts`."""
    likelihood = _OMISSIONS[separator]
    for cut in cuts:
        head, tail = folded[:cut], folded[cut:]
        if separator != "'":
            first, joint = lexicon.find(head), separator
        elif whole := lexicon.find(f"{head}'{tail}"):
            yield Segmentation(whole, "", likelihood)
            continue
        else:
            first, joint = lexicon.find(f"{head}'"), ""  # An elided word is a token with its apostrophe.
        if first and mixture.lead.place(first):
            for rest, probability in _continuations(first, joint, tail, mixture, lexicon):
                yield Segmentation(first, rest, probability * likelihood)


def _continuations(
    first: int, joint: str, tail: str, mixture: Mixture, lexicon: Lexicon
) -> Iterator[tuple[str, float]]:
    """Yields the words that `tail` spells, with any accents, and their probabilities after the joint."""
    model, vocabulary, key = mixture.lead, mixture.lead.model.vocabulary, search_key(tail)
    for place in _ids_with_key(key, vocabulary):
        if vocabulary.hidden[place]:
            continue
        tokens = [first, *lexicon.encode_forms(joint.split()).words().tolist(), int(model.words[place])]
        probability = 1.0
        for at in range(1, len(tokens)):
            match = model.look_up(tokens[:at], tokens[at])
            probability *= match.probability
        rest = joint + vocabulary.usual_form(place)
        # Any word may follow an elision, if it starts with a vowel. Other pairs must have been seen.
        is_elision = not joint and len(split_chunk(lexicon.folded(first) + rest)) > 1
        if is_elision or match.order == len(tokens):
            yield rest, probability


def _ids_with_key(key: str, vocabulary: Vocabulary) -> range:
    """Returns the vocabulary ids of the words with this search key, which differ only in their accents."""
    start = bisect_left(vocabulary.keys, key, vocabulary.first_word)
    return range(start, bisect_right(vocabulary.keys, key, start))


def as_compound(
    folded: str, lower_share: float | None, mixture: Mixture, lexicon: Lexicon
) -> Iterator[Segmentation]:
    """Yields new compounds of a known word and a completion of the remaining letters.

    The last part should be in lower case about as often as `lower_share` says. If that is None, it should
    match the first part, so that a noun ends in a noun.
    """
    if mixture.lead.language.code not in _COMPOUNDING:
        return
    for cut in range(_SHORTEST_PART, len(folded) - _SHORTEST_PART + 1):
        head, tail = folded[:cut], folded[cut:]
        for link in _LINKS:
            first = lexicon.find(head.removesuffix(link)) if head.endswith(link) else None
            if first and mixture.lead.place(first) and cut - len(link) >= _SHORTEST_PART:
                wanted = mixture.lower_share(first) if lower_share is None else lower_share
                for last, weight in _last_parts(tail, wanted, mixture):
                    yield Segmentation(first, link + last, weight * _NEW_COMPOUND)
                break


def _last_parts(tail: str, lower_share: float, mixture: Mixture) -> list[tuple[str, float]]:
    """Returns the commonest words that start with `tail`, weighted by how well their case fits."""
    model = mixture.lead.model
    vocabulary = model.vocabulary
    start, end = prefix_range(vocabulary.keys, search_key(tail), vocabulary.first_word)
    case_fit = np.maximum(1 - abs(vocabulary.lower_shares[start:end] - lower_share), _OTHER_CASE)
    weights = model.unigrams.probabilities[start:end] * case_fit * ~vocabulary.hidden[start:end]
    best = (-weights).argsort(kind="stable")[:_ENDS_KEPT].tolist()
    found = [(vocabulary.folded(start + at), weights.item(at)) for at in best if weights[at]]
    # An accent that was typed is meant.
    return [(last, weight) for last, weight in found if tail.isascii() or last.startswith(tail)]
