"""The n-gram models as sources: the one with most say, and the others together."""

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

_CONTEXT_LENGTHS = (1, 2, 3, 4)
_ENDING_LENGTHS = (1, 2)
_LARGEST_BACKOFF = 2  # some methods give any weight to a context that leaves nothing over
_ENDING_SCALE = 10  # the amount of an ending that is as common here as anywhere
_LEAST_WEIGHT = 0.08  # below it, models do not fit the text, and their counts would only mislead the ranker
_RARE_SPELLING = 0.01  # in uses: what is assumed of a spelling that the model lacks


def leading_model(mixture: Mixture, cursor: Cursor, mix: Mix) -> Evidence:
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
    """There must be some."""
    others, weight = mixture.models[1:], sum(mixture.weights[1:])
    matches = [linked.match(cursor.last_words) for linked in others]
    scores = np.zeros(len(mix.scores), np.float32)
    for linked, matched, own_weight in zip(others, matches, mixture.weights[1:], strict=True):
        scores[: len(linked.places)] += _scores(linked, matched, own_weight, cursor)
    scores[mixture.lead.hidden] = 0  # what is rude in this language may be harmless in another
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
    """Two spellings of one word share its score as this writer uses them."""
    scores = linked.distribution(matched, weight)
    scores[linked.hidden] = 0
    own, other = sum(index.uses_of_rows(linked.twins) for index in cursor.learned or ()) + np.zeros(2)
    moved = scores.take(linked.twins[0]) * np.float32((other + _RARE_SPELLING) / (own + other + 1))
    scores[linked.twins[0]] -= moved
    scores[linked.twins[1]] = moved
    return scores


def _endings(linked: LinkedModel, followers: Ints, endings: Ints) -> Table:
    """Endings stand in for grammar: after "has been", more than the usual share of words end in -ed."""
    seen = np.bincount(endings.take(followers), minlength=ENDINGS)
    return Table((seen + 0.5) / (linked.ending_shares * len(followers) + 0.5), endings, _ENDING_SCALE)
