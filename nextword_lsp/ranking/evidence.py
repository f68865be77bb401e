"""What each source knows of the next word, gathered once for all the letters of that word.

To add a source, write a function that returns a `Testimony`, list it in `gather`, and retrain.
"""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Followers
from nextword_lsp.writer.document import RECENT_TOKENS
from nextword_lsp.writer.index import LONGEST_CONTEXT, NOTHING, Tally, TextIndex, run_edges
from nextword_lsp.writer.lexicon import SPELLING_BITS, SPELLING_MASK

_AGE_BITS = 12
_AGES = np.arange(RECENT_TOKENS)
# What one use adds at each age: a plain count, three rates of forgetting, and room for capitals.
_TRACES = np.stack(
    [_AGES * 0 + 1, *(4 * np.exp(-_AGES / span) for span in (4, 40, 400)), _AGES * 0], 1, dtype="f4"
)
_FADING: list[float] = (4 / (1 + _AGES / 50)).tolist()
_LONGEST_MATCH = 8


class Column(NamedTuple):
    """Values for some words (or, without `words`, for all), in one or more rows of features."""

    words: Ints | None
    values: Floats | Ints
    trust: float = 0  # the share of the remaining probability that it takes in the mix
    total: float = 1


class Testimony(NamedTuple):
    columns: list[Column]
    facts: list[float]  # about the context, and the same for every word


def from_model(matched: Sequence[Followers]) -> Testimony:
    columns, facts = [], []
    for at in range(LONGEST_CONTEXT):
        found = matched[at] if at < len(matched) else None
        columns.append(Column(found.words, found.counts) if found else Column(*NOTHING))
        facts += [log1p(len(found.words)), min(found.backoff, 2)] if found else [0, 1]
    return Testimony(columns, facts)


def from_index(index: TextIndex, context: Sequence[int], doubt: float) -> Testimony:
    trust = 1 / doubt * index.size / (index.size + 2000)
    columns = [Column(None, index.counts, trust, index.size), Column(None, index.capitals)]
    facts = [log1p(index.size)]
    for followers in index.followers(context):
        columns.append(_witten_bell(followers, doubt))
        facts += [log1p(columns[-1].total), log1p(len(followers.words))]
    skips = index.second_followers(context[-2]) if len(context) > 1 else NOTHING
    return Testimony([*columns, Column(*skips)], facts)


def from_recent(tokens: Ints) -> Testimony:
    """The last tokens before the cursor, where it matters how long ago a word was used."""
    newest_first = tokens[::-1].astype(np.int64)
    words = newest_first >> SPELLING_BITS
    uses = words << _AGE_BITS | _AGES[: len(words)]
    uses.sort()
    ordered, ages = uses >> _AGE_BITS, uses & (1 << _AGE_BITS) - 1
    starts = run_edges(ordered)[:-1]
    traces = _TRACES.take(ages, axis=0)
    traces[:, -1] = newest_first[ages] & SPELLING_MASK > 0
    sums = np.add.reduceat(traces, starts)
    distinct = ordered[starts]

    # Earlier uses of the last word: what followed, and how much of the context was the same.
    repeats: dict[int, list[float]] = {}
    if len(earlier := (words[1:] == words[0]).nonzero()[0][:40]):
        text = memoryview(words)
        for age in earlier.tolist():
            length, longest = 1, min(_LONGEST_MATCH, len(text) - age - 1)
            while length < longest and text[age + 1 + length] == text[length]:
                length += 1
            row = repeats.setdefault(text[age], [0, 0, 0, 0])
            row[0] += 1
            row[1] += _FADING[age]
            row[2] += _FADING[age] * (length > 1)
            row[3] = max(row[3], 2 ** (length - 1) - 1)
    followers = sorted(repeats)
    values = np.array([repeats[word] for word in followers], np.float32).reshape(-1, 4)
    total = len(earlier)
    columns = [
        Column(distinct, sums, 0.1 * len(words) / (len(words) + 100), len(words)),
        Column(np.array(followers, np.int64), values, total / (total + 8 * len(followers) + 1e-9) / 2, total),
    ]
    return Testimony(columns, [log1p(len(words)), log1p(total), log1p(len(followers))])


def _witten_bell(followers: Tally, doubt: float) -> Column:
    """A context is trusted by how often it was seen, against how many different words followed."""
    if not len(followers.words):
        return Column(*NOTHING, 0, 0)
    total = float(followers.values.sum())
    return Column(*followers, min(0.5, total / (total + doubt * len(followers.words))), total)
