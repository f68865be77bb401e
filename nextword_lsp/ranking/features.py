"""Turns the sources' evidence into the feature matrix that the ranker reads.

The server and the training both use this module, so the features cannot differ between them. The rows are, in
order: traits of the candidate, the logarithm of each amount, each amount as a share of its sum over the
candidates, facts about the context, and facts about the typed letters.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import FIRST_FORMS, MARKS, Lexicon
from nextword_lsp.learning.shapes import LENGTH
from nextword_lsp.learning.tally import EMPTY_TALLY, Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.evidence import PROBABILITY_SCALE, Evidence, Table
from nextword_lsp.ranking.mix import Candidates, Mix

# A row for each kind of punctuation mark, and a column for each of the lexicon's fixed first tokens, which
# says whether the token is of that kind. The last column stands for all other tokens.
_MARK_KINDS = np.array([[form in forms for form in (*FIRST_FORMS, "")] for forms in MARKS.values()])
# The ids of the punctuation marks that can be candidates.
MARK_WORDS = np.flatnonzero(_MARK_KINDS.any(axis=0))
_TRAITS = ("share of the candidates", "length", "letters left", "is complete", *MARKS)
_TYPING = (
    "nothing is typed",
    "letters typed",
    "typed with an unexpected capital",
    "typed in lower case",
    "typed in capitals",
    "a capital is expected",
    "candidates",
    "share that fits",
)
# A lookup key holds a word id in this many low bits, and the row number of an amount above them.
_WORD_BITS = 32
# This entry is larger than any key, so that a binary search always lands inside the array.
_SENTINEL = Tally(np.array([np.iinfo(np.int64).max]), np.zeros(1, np.float32))
# The numbers of letters typed and of letters left are capped at these values.
_LONG_PREFIX = 6
_LONG_REST = 8


class Features(NamedTuple):
    """The ranker's input for one set of candidates."""

    names: tuple[str, ...]
    # There is a row for each name and a column for each candidate. The first row is the baseline logit, to
    # which the ranker adds a correction.
    values: Floats


class Describer:
    """The feature extractor for one word position.

    It gathers the evidence once, so that each typed letter only has to look up its own candidates.
    """

    def __init__(
        self, lexicon: Lexicon, mix: Mix, evidence: Sequence[Evidence], expects_capital: bool
    ) -> None:
        self._lengths, self._mix = lexicon.shapes[LENGTH], mix
        self._expects_capital = expects_capital
        amounts = [amount for found in evidence for amount in found.amounts.values()]
        amounts.append(Table(mix.scores, scale=PROBABILITY_SCALE / mix.total))
        self._tables = [(row, *table[:2]) for row, table in enumerate(amounts) if isinstance(table, Table)]
        self._scales = np.array([[getattr(amount, "scale", 1)] for amount in amounts], np.float32)
        self._tallies = _join_tallies(amounts)
        self._row_numbers = np.arange(len(amounts))[:, None] << _WORD_BITS
        self._last_described: tuple[Ints, Floats] = EMPTY_TALLY.words, self._scales[:, :0]
        self._facts = np.array([[fact] for found in evidence for fact in found.facts.values()], np.float32)
        layout = tuple((found.source, tuple(found.amounts), tuple(found.facts)) for found in evidence)
        self._names = _names(layout)
        self._origins, self._worth = _worth_by_origin(evidence, len(amounts))

    def describe(self, candidates: Candidates, typed: str) -> Features:
        """Returns the features of the candidates, of which there must be some, after the `typed` letters."""
        words, is_capitalized = candidates.words, typed != typed.lower()
        values = np.zeros((len(self._names), len(words)), np.float32)
        self._write_traits(values, candidates, typed)
        self._last_described = words, self._amounts(words)
        amounts = self._last_described[1] * self._scales
        sizes_end = len(_TRAITS) + len(amounts)
        shares_end = sizes_end + len(amounts)
        np.log1p(amounts, out=values[len(_TRAITS) : sizes_end])
        np.divide(amounts, np.add.reduce(amounts, 1, keepdims=True) + 0.5, out=values[sizes_end:shares_end])
        values[shares_end : -len(_TYPING)] = self._facts
        values[-len(_TYPING) :].T[:] = (  # in the order of _TYPING
            not typed,
            min(len(typed), _LONG_PREFIX),
            is_capitalized and not self._expects_capital,
            bool(typed) and not is_capitalized,
            len(typed) > 1 and typed.isupper(),
            self._expects_capital,
            log(len(words)),
            log(candidates.total / self._mix.total),
        )
        return Features(self._names, values)

    def origins(self, words: Sequence[int]) -> list[str]:
        """Returns, for each word, the label of the origin that added most to its score in the mix."""
        described, amounts = self._last_described
        columns = described.tolist()
        if not {*words} <= {*columns}:
            columns, amounts = words, self._amounts(np.array(words, np.intp))
        origins = (self._worth @ amounts).argmax(axis=0).tolist()
        return [self._origins[origins[columns.index(word)]] for word in words]

    def _amounts(self, words: Ints) -> Floats:
        """Returns the unscaled amounts, with a row for each amount and a column for each word.

        One binary search looks the words up in all the sparse tallies. The dense tables then fill their rows.
        """
        wanted = self._row_numbers | words
        indices = self._tallies.words.searchsorted(wanted)
        amounts: Floats = self._tallies.values.take(indices) * (self._tallies.words.take(indices) == wanted)
        for row, values, where in self._tables:
            amounts[row] = values.take(
                words if where is None else where.take(words, mode="clip"), mode="clip"
            )
        return amounts

    def _write_traits(self, rows: Floats, candidates: Candidates, typed: str) -> None:
        """Fills the first rows with the candidates' own traits, in the order of `_TRAITS`."""
        letters = self._lengths.take(candidates.words).astype(np.float32)
        np.log(candidates.scores / candidates.total, out=rows[0])
        np.log(letters, out=rows[1])
        np.minimum(letters - len(typed), _LONG_REST, out=rows[2])
        rows[3] = rows[2] == 0
        if not typed:
            rows[4 : len(_TRAITS)] = _MARK_KINDS.take(candidates.words, axis=1, mode="clip")


def _join_tallies(amounts: Sequence[Tally | Table]) -> Tally:
    """Merges the sparse amounts into one sorted tally, whose keys combine a row number and a word id."""
    tallies = [
        Tally(amount.words + np.int64(row << _WORD_BITS), amount.values)
        for row, amount in enumerate(amounts)
        if isinstance(amount, Tally) and len(amount.words)
    ]
    words, values = zip(*tallies, _SENTINEL, strict=True)
    return Tally(np.concatenate(words), np.concatenate(values, dtype=np.float32))


def _worth_by_origin(evidence: Sequence[Evidence], amounts: int) -> tuple[list[str], Floats]:
    """Returns the origins, and a matrix that maps a word's amounts to the score that each origin gave it."""
    origins = list(dict.fromkeys(found.origin for found in evidence))
    worth = np.zeros((len(origins), amounts), np.float32)
    rows = [(found, name) for found in evidence for name in found.amounts]
    for row, (found, name) in enumerate(rows):
        if name in found.worth:
            worth[origins.index(found.origin), row] = found.worth[name]
    return origins, worth


@lru_cache(maxsize=8)
def _names(layout: tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...]) -> tuple[str, ...]:
    """Returns the feature names in row order. `layout` has each source's name, amounts and facts."""
    amounts = [f"{source}: {name}" for source, names, _ in layout for name in names] + ["mix"]
    facts = [f"{source}, context: {name}" for source, _, names in layout for name in names]
    return (*_TRAITS, *amounts, *(f"{name}, as a share" for name in amounts), *facts, *_TYPING)
