"""Computes the corpus statistics that a model stores in its `info` table, for `nextword inspect`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from model_build.corpus.selection import Selection
from model_build.corpus.tokenize import Stream
from model_build.corpus.vocabulary import Numbering
from model_build.ngram.count import Level
from nextword_lsp.model.format import Flags, Ints
from nextword_lsp.model.vocabulary import UNKNOWN_ID, Vocabulary
from nextword_lsp.text.tokens import fold

Facts = dict[str, Any]

_LISTED_INPUTS = 120
_TOP_WORDS = 150
_TOP_NGRAMS = 15
_CURVE_POINTS = 30


def describe_text(stream: Stream, numbering: Numbering) -> tuple[Facts, Facts]:
    """Returns two coverage summaries: of the words as written, and of the model's tokens.

    The first includes the words that the vocabulary left out, so it must be computed while the stream still
    has its forms.
    """
    form_counts = np.zeros(len(stream.forms), np.int64)
    for _, forms in stream:
        np.add.at(form_counts, forms[1:], 1)
    is_word = stream.word_forms()
    word_counts = Counter[str]()
    for form, count in zip(stream.forms, (form_counts * is_word).tolist(), strict=True):
        word_counts[fold(form)] += count
    words = _coverage(np.fromiter(word_counts.values(), np.int64))
    words["unknown"] = int(form_counts[is_word & (numbering.words == UNKNOWN_ID)].sum())
    return words, _coverage(np.bincount(numbering.words, form_counts).astype(np.int64))


def describe_corpus(
    selection: Selection, numbering: Numbering, levels: Sequence[Level], words: Facts, tokens: Facts
) -> Facts:
    """Returns the `corpus` entry of a model's info. `words` and `tokens` are from `describe_text`."""
    orders = [tokens, *(_coverage(level.counts, level.singletons) for level in levels[1:])]
    is_offered = np.ones(1, bool)  # whether an n-gram has only words that may be offered
    for at, level in enumerate(levels):
        is_offered = is_offered[level.parents] & ~numbering.vocabulary.hidden[level.words]
        orders[at]["top"] = _top_ngrams(levels[: at + 1], is_offered, numbering.vocabulary)
    return {
        "inputs": _describe_inputs(selection, numbering),
        "distinct_words": words["distinct"],
        "words": words,
        "orders": orders,
    }


def _describe_inputs(selection: Selection, numbering: Numbering) -> list[list[Any]]:
    """Returns a row of name, documents, lines and words for the largest files, and one for the rest."""
    rows: list[list[Any]] = [
        [source.name, selection.documents[at], selection.lines[at], numbering.words_per_source.get(at, 0)]
        for at, source in enumerate(selection.sources)
    ]
    rows.sort(key=lambda row: -row[3])
    listed, rest = rows[:_LISTED_INPUTS], rows[_LISTED_INPUTS:]
    if rest:
        sums = [sum(row[column] for row in rest) for column in (1, 2, 3)]
        listed.append([f"{len(rest):,} smaller files", *sums])
    return listed


def _coverage(counts: Ints, singletons: int = 0) -> Facts:
    """Summarizes a frequency distribution: how many of the commonest items cover how much of the text.

    `singletons` is the number of further items that occur once and are not in `counts`.
    """
    times_seen, items = np.unique(counts[counts > 0], return_counts=True)
    times_seen = np.concatenate([times_seen[::-1], [1]])
    items = np.concatenate([items[::-1], [singletons]])
    ranks = np.concatenate([[0], items.cumsum()])
    covered = np.concatenate([[0], (times_seen * items).cumsum()])
    total = int(covered[-1])
    if not total:
        return {"distinct": 0, "total": 0, "cover_50": 0, "cover_90": 0, "curve": []}

    def needed_for(percent: int) -> int:
        return int(np.ceil(np.interp(total * percent / 100, covered, ranks).round(6)))

    points = np.unique(np.geomspace(1, ranks[-1], _CURVE_POINTS).round().astype(int))
    seen_at_points = times_seen[ranks.searchsorted(points) - 1]
    shares = (np.interp(points, ranks, covered) / total).round(4)
    return {
        "distinct": int(ranks[-1]),
        "total": total,
        "cover_50": needed_for(50),
        "cover_90": needed_for(90),
        # Each point is a rank, the count at that rank, and the share of the text covered up to it.
        "curve": list(zip(points.tolist(), seen_at_points.tolist(), shares.tolist(), strict=True)),
    }


def _top_ngrams(levels: Sequence[Level], is_offered: Flags, vocabulary: Vocabulary) -> list[tuple[str, int]]:
    """Returns the commonest n-grams of the last level, as text, with their counts."""
    counts = levels[-1].counts * is_offered
    wanted = _TOP_NGRAMS if len(levels) > 1 else _TOP_WORDS
    least = np.partition(counts, -wanted)[-wanted] if len(counts) > wanted else 1
    rows = np.flatnonzero(counts >= max(least, 1))
    commonest = rows[np.argsort(-counts[rows], kind="stable")[:wanted]]
    return [(_spell(levels, row, vocabulary), int(counts[row])) for row in commonest]


def _spell(levels: Sequence[Level], row: int, vocabulary: Vocabulary) -> str:
    """Returns the text of an n-gram of the last level, by following its parents up the trie."""
    words = []
    for level in reversed(levels):
        spell = vocabulary.spelling if level.capitals[row] else vocabulary.usual_form
        words.append(spell(level.words[row]))
        row = level.parents[row]
    return " ".join(reversed(words))
