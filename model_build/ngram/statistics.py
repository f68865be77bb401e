"""The facts about a corpus that a model carries for its report."""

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
    """The coverage of all the words as they were written, and of the tokens as the model knows them."""
    uses = np.zeros(len(stream.forms), np.int64)
    for _, forms in stream:
        np.add.at(uses, forms[1:], 1)
    is_word = stream.word_forms()
    word_counts = Counter[str]()
    for form, count in zip(stream.forms, (uses * is_word).tolist(), strict=True):
        word_counts[fold(form)] += count
    words = _coverage(np.fromiter(word_counts.values(), np.int64))
    words["unknown"] = int(uses[is_word & (numbering.words == UNKNOWN_ID)].sum())
    return words, _coverage(np.bincount(numbering.words, uses).astype(np.int64))


def describe_corpus(
    selection: Selection, numbering: Numbering, levels: Sequence[Level], words: Facts, tokens: Facts
) -> Facts:
    orders = [tokens, *(_coverage(level.counts, level.singles) for level in levels[1:])]
    is_shown = np.ones(1, bool)  # whether an n-gram has only words that may be offered
    for at, level in enumerate(levels):
        is_shown = is_shown[level.parents] & ~numbering.vocabulary.hidden[level.words]
        orders[at]["top"] = _top(levels[: at + 1], is_shown, numbering.vocabulary)
    return {
        "inputs": _inputs(selection, numbering),
        "distinct_words": words["distinct"],
        "words": words,
        "orders": orders,
    }


def _inputs(selection: Selection, numbering: Numbering) -> list[list[Any]]:
    """Name, documents, lines and words."""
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


def _coverage(counts: Ints, singles: int = 0) -> Facts:
    """`singles` are further items that were seen once."""
    times_seen, items = np.unique(counts[counts > 0], return_counts=True)
    times_seen = np.concatenate([times_seen[::-1], [1]])
    items = np.concatenate([items[::-1], [singles]])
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
        # Rank, count at that rank, and the share of the text that the items up to it cover.
        "curve": list(zip(points.tolist(), seen_at_points.tolist(), shares.tolist(), strict=True)),
    }


def _top(levels: Sequence[Level], is_shown: Flags, vocabulary: Vocabulary) -> list[tuple[str, int]]:
    counts = levels[-1].counts * is_shown
    wanted = _TOP_NGRAMS if len(levels) > 1 else _TOP_WORDS
    least = np.partition(counts, -wanted)[-wanted] if len(counts) > wanted else 1
    rows = np.flatnonzero(counts >= max(least, 1))
    commonest = rows[np.argsort(-counts[rows], kind="stable")[:wanted]]
    return [(_spell(levels, row, vocabulary), int(counts[row])) for row in commonest]


def _spell(levels: Sequence[Level], row: int, vocabulary: Vocabulary) -> str:
    words = []
    for level in reversed(levels):
        spell = vocabulary.spelling if level.capitals[row] else vocabulary.usual_form
        words.append(spell(level.words[row]))
        row = level.parents[row]
    return " ".join(reversed(words))
