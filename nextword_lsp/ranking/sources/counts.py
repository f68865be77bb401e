"""Sources that count the writer's own text: n-grams of the document and workspace, and a topic model."""

from math import log1p

import numpy as np

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.learning.shapes import ENDING, ENDINGS
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally
from nextword_lsp.learning.token_index import CONTEXT_LENGTHS
from nextword_lsp.ranking.evidence import DOCUMENT, WORKSPACE, Evidence, Table, by_shape
from nextword_lsp.ranking.mix import Mix

# The mix only has to bring the right word among the candidates, so these constants were set by trial. The
# first is the weight of a text's unigram distribution, where the n-gram models together have 1.
_UNIGRAM_WEIGHT = 0.15
_SHORT_TEXT = 2000  # tokens. A text of this size gets half of that weight
_LARGEST_SHARE = 0.5  # the most of the mix that the followers of one context can take
# These are the factors of Witten-Bell smoothing: see `_share`. A larger one trusts the counts less.
_SMOOTHING = {WORKSPACE: 6, DOCUMENT: 8}
_TOPIC_SMOOTHING = 60
_TOPIC_TOKENS = 60  # the topic is taken from the rare words among this many tokens before the cursor
_SIMILARITY_TOKENS = 300  # this many tokens before the cursor are compared with the workspace
_TOPIC_WORDS = 12  # the most rare words that define the topic
# A word is rare if the workspace has it fewer times than this number plus this share of its tokens.
_RARE_USES = 5
_RARE_SHARE = 1 / 4000


def ngrams_of(origin: str, cursor: Cursor, mix: Mix) -> Evidence:
    """Interpolates the n-gram counts of the document or of the workspace, whichever `origin` names."""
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
    worth = {"count": mix.add(uses, _UNIGRAM_WEIGHT / (index.size + _SHORT_TEXT))}
    by_length = index.followers(words)
    amounts["ending after 1"] = by_shape(by_length[0], cursor.lexicon.shapes[ENDING], ENDINGS)
    for length, followers in zip(CONTEXT_LENGTHS, by_length, strict=True):
        name, total = f"count after {length}", _total(followers)
        amounts[name] = followers
        worth[name] = mix.give_share(followers, total, _share(followers, total, _SMOOTHING[origin]))
        facts[f"uses of {length}"] = log1p(total)
        facts[f"words after {length}"] = log1p(len(followers.words))
    return Evidence(origin, origin, amounts, facts, worth)


def topic(cursor: Cursor, mix: Mix) -> Evidence:
    """Favours the words that occur, in the workspace, near the last few rare words before the cursor.

    This is a trigger model: a rare word raises the probability of the words that it tends to come with.
    """
    assert cursor.learned
    workspace = cursor.learned.workspace
    nearby = workspace.words_near(_rare_words(workspace, cursor))
    total = _total(nearby)
    worth = mix.give_share(nearby, total, _share(nearby, total, _TOPIC_SMOOTHING))
    uses = workspace.counts.uses.take(cursor.tokens[-_SIMILARITY_TOKENS:].words(), mode="clip")
    # These say how similar this text is to the workspace, and so how far its counts can be trusted.
    facts = {
        "share of words that it lacks": np.count_nonzero(uses == 0) / len(uses),
        "mean share of its words": float(np.log((uses + 1) / (workspace.size + 1)).sum()) / len(uses),
    }
    return Evidence("topic", WORKSPACE, {"count": nearby}, facts, {"count": worth})


def _rare_words(index: SegmentedIndex, cursor: Cursor) -> list[int]:
    """Returns the last few words before the cursor that occur in the index, but rarely."""
    words = cursor.tokens[-_TOPIC_TOKENS:].words()
    uses = index.counts.uses.take(words, mode="clip")
    is_rare = (uses > 0) & (uses < _RARE_USES + index.size * _RARE_SHARE)
    return list(set(words[is_rare][-_TOPIC_WORDS:].tolist()))


def _total(counts: Tally) -> float:
    return float(counts.values.sum()) if len(counts.words) else 0


def _share(counts: Tally, total: float, smoothing: float) -> float:
    """Returns the interpolation weight of a context's followers, as in Witten-Bell smoothing.

    A context is trusted more the more often it occurred, and less the more distinct words followed it.
    """
    return min(_LARGEST_SHARE, total / (total + smoothing * len(counts.words))) if total else 0
