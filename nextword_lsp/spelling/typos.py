"""Estimates, for a word that no dictionary has, whether it is a typo and for which word.

This is a multinomial logit model. Each candidate correction has a row of features, and leaving the word alone
has the score zero. `complete/autocorrect.py` acts on the result, and `model_build/spelling/typos.py` fits the
weights.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.mix import Mix
from nextword_lsp.spelling.corrections import Correction
from nextword_lsp.spelling.letters import letter_model
from nextword_lsp.spelling.mistakes import is_rare
from nextword_lsp.spelling.search import edits_between
from nextword_lsp.text.tokens import fold

WEIGHTS = Path(__file__).parent.parent / "data" / "english" / "typos.json"
_LEAST_PROBABILITY = 1e-8  # keeps the logarithms finite
_SHORTEST_PART = 3  # letters of a stem, or of a compound's part
# Writers coin words with these, and only English has the dictionary that this model needs.
_PREFIXES = ("anti", "co", "de", "dis", "mis", "multi", "non", "pre", "re", "sub", "un")
_SUFFIXES = ("able", "al", "d", "ed", "er", "ers", "es", "ify", "ing", "ish", "ly", "ness", "or", "s", "y")

Features = dict[str, float]


class Candidate(NamedTuple):
    """A correction that autocorrect could apply."""

    text: str  # as it would be written here
    correction: Correction


def probabilities(rows: Sequence[Features], bonus_for_leaving: float) -> Floats:
    """Returns each candidate's probability.

    What is left to 1 is the probability that the word is right. `bonus_for_leaving` is added to its log odds.
    """
    weights = _weights()
    scores = np.array([sum(weights[name] * value for name, value in row.items()) for row in rows])
    shares: Floats = np.exp(scores - np.logaddexp.reduce([*scores, bonus_for_leaving]))
    return shares


def describe(candidates: Sequence[Candidate], cursor: Cursor, mixture: Mixture, mix: Mix) -> list[Features]:
    """Returns the features of each candidate for the word at the cursor, named as in `typos.json`."""
    of_word = _describe_word(cursor, mixture)
    return [of_word | _describe_candidate(candidate, cursor, mixture, mix) for candidate in candidates]


def is_other_form(typed: str, meant: str) -> bool:
    """Returns whether `typed` is the plural or British spelling of `meant`, which a dictionary may lack."""
    return (typed == meant + "s" and not meant.endswith("s")) or meant.replace("iz", "is") == typed != meant


def _describe_word(cursor: Cursor, mixture: Mixture) -> Features:
    """Returns the features that all candidates share, which weigh them against leaving the word alone."""
    folded, lexicon = fold(cursor.typed), cursor.lexicon

    def is_known(text: str) -> bool:
        word = lexicon.find(text) if len(text) >= _SHORTEST_PART else None
        return word is not None and mixture.lower_share(word) > 0.5

    words_before = list(filter(lexicon.is_word, cursor.last_words))
    return {
        "bias": 1,
        "log probability of the letters": letter_model(mixture.lead).log_probability(folded),
        "length": len(folded),
        "is short": len(folded) <= 3,
        "has a capital": not cursor.typed.islower(),
        "touches a mark": bool(cursor.joined),
        "is derived from a word": _is_derived(folded, is_known),
        "is two words": any(is_known(folded[:at]) and is_known(folded[at:]) for at in range(len(folded))),
        "unknown words before": sum(not mixture.model_with(word) for word in words_before),
        "rare words before": sum(is_rare(word, mixture) for word in words_before),
    }


def _is_derived(folded: str, is_known: Callable[[str], bool]) -> bool:
    stems = [folded.removeprefix(prefix) for prefix in _PREFIXES]
    stems += [folded.removesuffix(suffix) for suffix in _SUFFIXES]
    return any(is_known(stem) for stem in stems if stem != folded)


def _describe_candidate(candidate: Candidate, cursor: Cursor, mixture: Mixture, mix: Mix) -> Features:
    typed, meant, correction = fold(cursor.typed), fold(candidate.text), candidate.correction
    edits = edits_between(typed, meant)
    in_context = float(mix.scores.take(correction.word, mode="clip")) / mix.total
    alone = float(mixture.lead.unigram_probabilities.take(correction.word, mode="clip"))
    return {
        "log likelihood": log(correction.likelihood),
        "log probability in context": log(in_context + _LEAST_PROBABILITY),
        "log probability alone": log(alone + _LEAST_PROBABILITY),
        "is one edit away": edits == 1,
        "edits": edits,
        "adds letters": len(meant) > len(typed),
        "removes letters": len(meant) < len(typed),
        "changes the first letter": typed[0] != meant[0],
        "extends the word": meant.startswith(typed),
        "shortens the word": typed.startswith(meant),
        "is a name": mixture.lower_share(correction.word) < 0.5,
        "is several words": bool(correction.more),
    }


@cache
def _weights() -> Features:
    weights: Features = json.loads(WEIGHTS.read_text("utf-8"))
    return weights
