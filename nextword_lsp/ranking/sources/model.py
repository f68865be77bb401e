"""The n-gram models as two sources: the one with the largest mixture weight, and all the others."""

from math import log, log1p

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.mixture import Mixture
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.shapes import ENDING, ENDINGS
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally, add_up
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Followers
from nextword_lsp.ranking.evidence import MODEL, PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Mix

_CONTEXT_LENGTHS = (1, 2, 3, 4)  # tokens
_ENDING_LENGTHS = (1, 2)  # the context lengths for which the endings of the followers are a feature
# Some smoothing methods give an arbitrary backoff weight to a context that leaves no probability over, so the
# feature is capped.
_LARGEST_BACKOFF = 2
_ENDING_SCALE = 10  # the amount for an ending that is as common after this context as anywhere else
# Below this summed mixture weight, the other models do not fit the text, and their counts would only mislead
# the ranker.
_LEAST_WEIGHT = 0.08
_RARE_SPELLING = 0.01  # the pseudo-count of a variant spelling that the model lacks


def leading_model(mixture: Mixture, cursor: Cursor, mix: Mix) -> Evidence:
    """Adds the leading model's weighted distribution to the mix, and reports its n-gram counts."""
    linked, unigrams = mixture.lead, mixture.lead.model.unigrams
    matched = linked.match(cursor.last_words)
    scores = _scores(linked, matched, mixture.weights[0], cursor)
    amounts: dict[str, Tally | Table] = {
        "probability": Table(scores, scale=PROBABILITY_SCALE / mixture.weights[0]),
        "probability alone": Table(linked.unigram_probabilities, scale=PROBABILITY_SCALE),
        "count": Table(unigrams.counts, linked.places),
        "lower-case share": Table(linked.model.vocabulary.lower_shares, linked.places),
    }
    facts: dict[str, float] = {"follows a new word": linked.place(cursor.last_words[-1]) is None}
    by_length = dict(enumerate(matched, 1))
    for length in _CONTEXT_LENGTHS if cursor.learned else ():  # only the ranker needs these
        found = by_length.get(length)
        amounts[f"count after {length}"] = counts = linked.counts(found) if found else EMPTY_TALLY
        facts[f"words after {length}"] = log1p(len(counts.words))
        facts[f"backoff after {length}"] = min(found.backoff, _LARGEST_BACKOFF) if found else 1
        if length in _ENDING_LENGTHS:
            amounts[f"ending after {length}"] = _endings(linked, counts.words, cursor.lexicon.shapes[ENDING])
    return Evidence("model", MODEL, amounts, facts, {"probability": mix.add(scores)})


def other_models(mixture: Mixture, cursor: Cursor, mix: Mix) -> Evidence:
    """Adds the weighted distributions of all models but the leading one. There must be at least one."""
    others, weight = mixture.models[1:], sum(mixture.weights[1:])
    matches = [linked.match(cursor.last_words) for linked in others]
    scores = np.zeros(len(mix.scores), np.float32)
    for linked, matched, own_weight in zip(others, matches, mixture.weights[1:], strict=True):
        scores[: len(linked.places)] += _scores(linked, matched, own_weight, cursor)
    # A word that the leading model hides as offensive may be harmless in another model's language.
    scores[mixture.lead.hidden] = 0
    worth = mix.add(scores)
    if weight < _LEAST_WEIGHT:
        return Evidence("other models", MODEL, {}, {}, {})
    amounts: dict[str, Tally | Table] = {"probability": Table(scores, scale=PROBABILITY_SCALE / weight)}
    for length in _CONTEXT_LENGTHS[:-1]:
        found = [
            (linked, some[length - 1])
            for linked, some in zip(others, matches, strict=True)
            if some[length - 1 :]
        ]
        amounts[f"count after {length}"] = add_up([linked.counts(followers) for linked, followers in found])
    facts = {
        "say": weight,
        "size beside the leader's": log((others[0].size + 1) / (mixture.lead.size + 1)),
        "shares its language": others[0].language == mixture.lead.language,
    }
    return Evidence("other models", MODEL, amounts, facts, {"probability": worth})


def _scores(linked: LinkedModel, matched: list[Followers], weight: float, cursor: Cursor) -> Floats:
    """Returns a model's next-token distribution times `weight`, without the words that it hides.

    Where a word has a variant spelling that the model lacks, the two spellings share the word's probability
    in proportion to how often the writer has used each.
    """
    scores = linked.distribution(matched, weight)
    scores[linked.hidden] = 0
    own, other = sum(index.uses_of_rows(linked.twins) for index in cursor.learned or ()) + np.zeros(2)
    moved = scores.take(linked.twins[0]) * np.float32((other + _RARE_SPELLING) / (own + other + 1))
    scores[linked.twins[0]] -= moved
    scores[linked.twins[1]] = moved
    return scores


def _endings(linked: LinkedModel, followers: Ints, endings: Ints) -> Table:
    """Returns how over-represented each word's ending is among the followers of a context.

    This is a smoothed ratio of the observed to the expected count. Endings stand in for grammar: after "has
    been", more than the usual share of words end in -ed.
    """
    seen = np.bincount(endings.take(followers), minlength=ENDINGS)
    return Table((seen + 0.5) / (linked.ending_shares * len(followers) + 0.5), endings, _ENDING_SCALE)
