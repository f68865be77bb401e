"""What each source knows of the next word, gathered once for all the letters of that word.

To add a source, write a function that returns a `Testimony`, list it in `gather`, and retrain.
"""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.document import RECENT_TOKENS
from nextword_lsp.learning.index import LONGEST_CONTEXT, TextIndex
from nextword_lsp.learning.lexicon import SPELLING_BITS, SPELLING_MASK, Lexicon
from nextword_lsp.learning.shapes import ENDING, ENDINGS, STEM, STEMS
from nextword_lsp.learning.tally import NOTHING, Tally, run_edges
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Followers

SOURCES = MODEL, DOCUMENT, WORKSPACE = "model", "this document", "workspace"

_AGE_BITS = 12
_AGES = np.arange(RECENT_TOKENS)
# What one use adds at each age: a plain count, three rates of forgetting, and room for capitals.
_TRACES = np.stack(
    [_AGES * 0 + 1, *(4 * np.exp(-_AGES / span) for span in (4, 40, 400)), _AGES * 0], 1, dtype="f4"
)
_FADING: list[float] = (4 / (1 + _AGES / 50)).tolist()
_LONGEST_MATCH = 8
_REPEATS = 40
_TOPIC_TOKENS = 60


class Column(NamedTuple):
    """One feature, or several if `values` has a second axis."""

    words: Ints | None  # sorted. None if `values` has a place for every `shape` of word
    values: Floats | Ints
    trust: float = 0  # the share that it takes in the mix, of what later columns leave
    total: float = 1
    shape: int = 0
    weight: float = 0  # for counts that are in the mix already, whatever the context


class Testimony(NamedTuple):
    source: str
    columns: list[Column]
    facts: list[float]  # about the context, and the same for every word


def gather(
    lexicon: Lexicon, tokens: Ints, matched: Sequence[Followers], document: TextIndex, workspace: TextIndex
) -> list[Testimony]:
    """From the least particular to the most."""
    words = (tokens >> SPELLING_BITS).astype(np.int64)
    context = words[-LONGEST_CONTEXT:].tolist()
    return [
        _from_model(lexicon, matched),
        _from_index(WORKSPACE, workspace, context, doubt=6),
        Testimony(WORKSPACE, [_witten_bell(workspace.company(words[-_TOPIC_TOKENS:]), doubt=60)], []),
        _from_index(DOCUMENT, document, context, doubt=8),
        _from_recent(lexicon, tokens[::-1], words[::-1]),
        _from_repeats(words[::-1]),
    ]


def unigram_weight(index: TextIndex) -> float:
    """Of one use of a word, where the whole model has 1. A short text has little say."""
    return 0.15 / (index.size + 2000)


def _from_model(lexicon: Lexicon, matched: Sequence[Followers]) -> Testimony:
    columns, facts = [], list[float]()
    for at in range(LONGEST_CONTEXT):
        found = matched[at] if at < len(matched) else None
        columns.append(Column(found.words, found.counts) if found else Column(*NOTHING))
        facts += [log1p(len(found.words)), min(found.backoff, 2)] if found else [0, 1]
    # Endings stand in for grammar: after "has been", more than the usual share of words end in -ed.
    for at in range(2):
        followers = matched[at].words if at < len(matched) else NOTHING.words
        endings = np.bincount(lexicon.shapes[ENDING].take(followers), minlength=ENDINGS)
        expected = lexicon.ending_shares * len(followers)
        columns.append(Column(None, 10 * (endings + 0.5) / (expected + 0.5), shape=ENDING))
    return Testimony(MODEL, columns, facts)


def _from_index(source: str, index: TextIndex, context: Sequence[int], doubt: float) -> Testimony:
    columns, facts = [Column(*index.unigrams, weight=unigram_weight(index))], [log1p(index.size)]
    for followers in index.followers(context):
        columns.append(_witten_bell(followers, doubt))
        facts += [log1p(columns[-1].total), log1p(len(followers.words))]
    skips = index.second_followers(context[-2]) if len(context) > 1 else NOTHING
    return Testimony(source, [*columns, Column(*skips)], facts)


def _from_recent(lexicon: Lexicon, tokens: Ints, words: Ints) -> Testimony:
    """How long ago each word was used. The tokens are newest first."""
    uses = words << _AGE_BITS | _AGES[: len(words)]
    uses.sort()
    ordered, ages = uses >> _AGE_BITS, uses & (1 << _AGE_BITS) - 1
    starts = run_edges(ordered)[:-1]
    traces = _TRACES.take(ages, axis=0)
    traces[:, -1] = tokens[ages] & SPELLING_MASK > 0
    distinct, sums = ordered[starts], np.add.reduceat(traces, starts)
    stems = np.zeros(STEMS, np.float32)
    np.add.at(stems, lexicon.shapes[STEM].take(distinct), sums[:, 3])
    trust = 0.1 * len(words) / (len(words) + 100)
    columns = [Column(distinct, sums, trust, len(words)), Column(None, stems, shape=STEM)]
    return Testimony(DOCUMENT, columns, [log1p(len(words))])


def _from_repeats(words: Ints) -> Testimony:
    """What followed earlier uses of the last word, and how much of the context was the same."""
    repeats: dict[int, list[float]] = {}
    text, total = words.data, 0.0
    for age in (words[1:] == words[0]).nonzero()[0][:_REPEATS].tolist():
        length, longest = 1, min(_LONGEST_MATCH, len(text) - age - 1)
        while length < longest and text[age + 1 + length] == text[length]:
            length += 1
        row = repeats.setdefault(text[age], [0, 0, 0, 0, 0])
        row[0] += length**3
        row[1] += 1
        row[2] += _FADING[age]
        row[3] += _FADING[age] * (length > 1)
        row[4] = max(row[4], 2 ** (length - 1) - 1)
        total += length**3
    followers = sorted(repeats)
    values = np.array([repeats[word] for word in followers], np.float32).reshape(-1, 5)
    trust = min(0.9, total / (total + 15 * len(followers) + 1))
    column = Column(np.array(followers, np.int64), values, trust, total)
    return Testimony(DOCUMENT, [column], [log1p(total), log1p(len(followers))])


def _witten_bell(followers: Tally, doubt: float) -> Column:
    """A context is trusted by how often it was seen, against how many different words followed."""
    if not len(followers.words):
        return Column(*NOTHING, 0, 0)
    total = float(followers.values.sum())
    return Column(*followers, min(0.5, total / (total + doubt * len(followers.words))), total)
