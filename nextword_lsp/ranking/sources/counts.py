"""The n-grams of the writer's document and workspace, and the topics of the workspace."""

from math import log1p

import numpy as np

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.learning.shapes import ENDING, ENDINGS
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally
from nextword_lsp.learning.token_index import CONTEXT_LENGTHS
from nextword_lsp.ranking.evidence import DOCUMENT, WORKSPACE, Evidence, Table, by_shape
from nextword_lsp.ranking.mix import Mix

# The mix only has to bring the right word among the candidates, so its numbers are set by trial.
_WORDS_WEIGHT = 0.15  # of all a text's words, whatever the context, where the model has 1
_SHORT_TEXT = 2000  # tokens. A text of this size has half of that weight
_LARGEST_SHARE = 0.5  # of the mix, for one context
# How many uses of a context it takes to make up for each different word that followed it.
_CAUTION = {WORKSPACE: 6, DOCUMENT: 8}
_TOPIC_CAUTION = 60
_TOPIC_TOKENS = 60  # the topic is read from the rare words among these
_LIKENESS_TOKENS = 300
_TOPIC_WORDS = 12
_RARE_USES = 5
_RARE_SHARE = 1 / 4000  # a larger workspace allows a rare word more uses


def ngrams_of(origin: str, cursor: Cursor, mix: Mix) -> Evidence:
    assert cursor.learned
    index = cursor.learned.document if origin == DOCUMENT else cursor.learned.workspace
    words = cursor.last_words
    uses, capitalized_uses = index.counts
    amounts: dict[str, Tally | Table] = {
        "count": Table(uses),
        "count with a capital": Table(capitalized_uses),
        "count after a gap": index.second_followers(words[-2]) if len(words) > 1 else EMPTY_TALLY,
    }
    facts = {"size": log1p(index.size)}
    worth = {"count": mix.add(uses, _WORDS_WEIGHT / (index.size + _SHORT_TEXT))}
    by_length = index.followers(words)
    amounts["ending after 1"] = by_shape(by_length[0], cursor.lexicon.shapes[ENDING], ENDINGS)
    for length, followers in zip(CONTEXT_LENGTHS, by_length, strict=True):
        name, total = f"count after {length}", _total(followers)
        amounts[name] = followers
        worth[name] = mix.give_share(followers, total, _share(followers, total, _CAUTION[origin]))
        facts[f"uses of {length}"] = log1p(total)
        facts[f"words after {length}"] = log1p(len(followers.words))
    return Evidence(origin, origin, amounts, facts, worth)


def topic(cursor: Cursor, mix: Mix) -> Evidence:
    """The words found near the last few rare ones: what the writer says on that topic."""
    assert cursor.learned
    workspace = cursor.learned.workspace
    nearby = workspace.words_near(_rare_words(workspace, cursor))
    total = _total(nearby)
    worth = mix.give_share(nearby, total, _share(nearby, total, _TOPIC_CAUTION))
    uses = workspace.counts.uses.take(cursor.tokens[-_LIKENESS_TOKENS:].words(), mode="clip")
    # How like the workspace this text is, which says how far its counts can be trusted.
    facts = {
        "share of words that it lacks": np.count_nonzero(uses == 0) / len(uses),
        "mean share of its words": float(np.log((uses + 1) / (workspace.size + 1)).sum()) / len(uses),
    }
    return Evidence("topic", WORKSPACE, {"count": nearby}, facts, {"count": worth})


def _rare_words(index: SegmentedIndex, cursor: Cursor) -> list[int]:
    words = cursor.tokens[-_TOPIC_TOKENS:].words()
    uses = index.counts.uses.take(words, mode="clip")
    is_rare = (uses > 0) & (uses < _RARE_USES + index.size * _RARE_SHARE)
    return list(set(words[is_rare][-_TOPIC_WORDS:].tolist()))


def _total(counts: Tally) -> float:
    return float(counts.values.sum()) if len(counts.words) else 0


def _share(counts: Tally, total: float, caution: float) -> float:
    """As in Witten-Bell smoothing: a context that many different words followed is trusted less."""
    return min(_LARGEST_SHARE, total / (total + caution * len(counts.words))) if total else 0
