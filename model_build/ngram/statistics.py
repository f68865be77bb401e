"""The facts about a corpus that a model carries for its report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from model_build.corpus.selection import Selection
from model_build.corpus.vocabulary import Numbering
from model_build.ngram.count import Level
from nextword_lsp.model.format import Flags
from nextword_lsp.model.vocabulary import Vocabulary

_LISTED_INPUTS = 120
_TOP_WORDS = 150
_TOP_NGRAMS = 15
_CURVE_POINTS = 30


def describe_corpus(selection: Selection, numbering: Numbering, levels: Sequence[Level]) -> dict[str, Any]:
    orders, all_words = [], np.ones(1, bool)
    for at, level in enumerate(levels):
        all_words = all_words[level.parents] & ~numbering.vocabulary.hidden[level.words]
        orders.append(_coverage(level) | {"top": _top(levels[: at + 1], all_words, numbering.vocabulary)})
    return {
        "inputs": _inputs(selection, numbering),
        "distinct_words": numbering.distinct_words,
        "orders": orders,
    }


def _inputs(selection: Selection, numbering: Numbering) -> list[list[Any]]:
    """Name, documents, lines and words."""
    rows: list[list[Any]] = [
        [source.name, selection.documents[at], selection.lines[at], numbering.words_per_source.get(at, 0)]
        for at, source in enumerate(selection.sources)
    ]
    rows.sort(key=lambda row: -row[3])
    if rest := rows[_LISTED_INPUTS:]:
        rows[_LISTED_INPUTS:] = [
            [f"{len(rest):,} smaller files", *(sum(row[at] for row in rest) for at in (1, 2, 3))]
        ]
    return rows


def _coverage(level: Level) -> dict[str, Any]:
    counts, ngrams = (column[::-1] for column in np.unique(level.counts, return_counts=True))
    counts, ngrams = np.append(counts, 1), np.append(ngrams, level.singles)
    ranks, covered = np.append(0, ngrams.cumsum()), np.append(0, (counts * ngrams).cumsum())
    if not (total := int(covered[-1])):
        return {"distinct": 0, "total": 0, "cover_50": 0, "cover_90": 0, "curve": []}
    points = np.unique(np.geomspace(1, ranks[-1], _CURVE_POINTS).round().astype(int))
    shares = (np.interp(points, ranks, covered) / total).round(4)
    return {
        "distinct": int(ranks[-1]),
        "total": total,
        **{
            f"cover_{share}": int(np.ceil(np.interp(total * share / 100, covered, ranks)))
            for share in (50, 90)
        },
        # Rank, count at that rank, and the share of the text that the n-grams up to it cover.
        "curve": list(
            zip(
                points.tolist(), counts[ranks.searchsorted(points) - 1].tolist(), shares.tolist(), strict=True
            )
        ),
    }


def _top(levels: Sequence[Level], all_words: Flags, vocabulary: Vocabulary) -> list[tuple[str, int]]:
    counts, wanted = levels[-1].counts * all_words, _TOP_NGRAMS if len(levels) > 1 else _TOP_WORDS
    least = max(np.partition(counts, -wanted)[-wanted], 1) if len(counts) > wanted else 1
    rows, top = np.flatnonzero(counts >= least), []
    for row in rows[np.argsort(-counts[rows], kind="stable")[:wanted]]:
        words, node = list[str](), row
        for level in reversed(levels):
            spell = vocabulary.spelling if level.capitals[node] else vocabulary.usual_form
            words.insert(0, spell(level.words[node]))
            node = level.parents[node]
        top.append((" ".join(words), int(counts[row])))
    return top
