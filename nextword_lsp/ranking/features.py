"""Describes candidates as named numbers, for the ranker and for its training alike."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.shapes import LENGTH
from nextword_lsp.learning.tally import NOTHING, Tally
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.evidence import PROBABILITY_SCALE, Evidence, Source, Table
from nextword_lsp.ranking.marks import MARKS
from nextword_lsp.ranking.mix import Candidates, Mix

_WORD_BITS = 32
_LONG_PREFIX = 6  # more letters than these tell the ranker nothing new
_LONG_REST = 8
_TRAITS = ("share of the candidates", "length", "letters left", "is complete", *MARKS)


class Features(NamedTuple):
    names: tuple[str, ...]
    values: Floats  # a row for each name, a column for each candidate. The ranker corrects the first row


class Describer:
    """It is made once for a context, and serves each letter of the word."""

    def __init__(
        self, lexicon: Lexicon, mix: Mix, evidence: Mapping[Source, Evidence], mark_kinds: Table
    ) -> None:
        self._lexicon, self._mix, self._mark_kinds = lexicon, mix, mark_kinds
        self._evidence = evidence
        amounts = [amount for found in evidence.values() for amount in found.amounts.values()]
        amounts.append(Table(mix.scores, scale=PROBABILITY_SCALE / mix.total))
        self._tables = [(row, table) for row, table in enumerate(amounts) if isinstance(table, Table)]
        self._scales = np.ones((len(amounts), 1), np.float32)
        for row, table in self._tables:
            self._scales[row] = table.scale
        self._tallies = _join_tallies(amounts)
        self._row_numbers = np.arange(len(amounts))[:, None] << _WORD_BITS
        self._last_described: tuple[Ints, Floats] = NOTHING.words, self._scales[:, :0]
        self._facts = [fact for found in evidence.values() for fact in found.facts.values()]
        self._layout = tuple(
            (source.name, tuple(found.amounts), tuple(found.facts)) for source, found in evidence.items()
        )

    def describe(self, candidates: Candidates, typed: str, expects_capital: bool) -> Features:
        words, is_raised = candidates.words, typed != typed.lower()
        typing = {
            "nothing is typed": not typed,
            "letters typed": min(len(typed), _LONG_PREFIX),
            "typed with an unexpected capital": is_raised and not expects_capital,
            "typed in lower case": bool(typed) and not is_raised,
            "typed in capitals": len(typed) > 1 and typed.isupper(),
            "a capital is expected": expects_capital,
            "candidates": log(len(words)),
            "share that fits": log(candidates.total / self._mix.total),
        }
        names = _names(self._layout, tuple(typing))
        values = np.empty((len(names), len(words)), np.float32)
        self._last_described = words, self._amounts(words)
        amounts = self._last_described[1] * self._scales
        sizes_end = len(_TRAITS) + len(amounts)
        shares_end = sizes_end + len(amounts)
        self._write_traits(values[: len(_TRAITS)], candidates, typed)
        np.log1p(amounts, out=values[len(_TRAITS) : sizes_end])
        np.divide(amounts, amounts.sum(1, keepdims=True) + 0.5, out=values[sizes_end:shares_end])
        values[shares_end:] = np.array([*self._facts, *typing.values()], np.float32)[:, None]
        return Features(names, values)

    def origins(self, words: Sequence[int]) -> list[str]:
        """For each word, who gave most to its score in the mix."""
        described, amounts = self._last_described
        columns = {word: at for at, word in enumerate(described.tolist())}
        if all(word in columns for word in words):
            amounts = amounts.take([columns[word] for word in words], axis=1)
        else:
            amounts = self._amounts(np.array(words, np.intp))
        origins, worth = self._worth
        return [origins[at] for at in (worth @ amounts).argmax(axis=0).tolist()]

    @cached_property
    def _worth(self) -> tuple[list[str], Floats]:
        """The origins, each with a row of what its amounts are worth in the mix."""
        origins = list(dict.fromkeys(source.origin for source in self._evidence))
        worth = np.zeros((len(origins), len(self._scales)), np.float32)
        rows = [(source, found, name) for source, found in self._evidence.items() for name in found.amounts]
        for row, (source, found, name) in enumerate(rows):
            if name in found.worth:
                worth[origins.index(source.origin), row] = found.worth[name]
        return origins, worth

    def _amounts(self, words: Ints) -> Floats:
        """A row for each amount. One search finds the words in all the tallies."""
        wanted = self._row_numbers | words
        places = self._tallies.words.searchsorted(wanted)
        amounts: Floats = self._tallies.values.take(places) * (self._tallies.words.take(places) == wanted)
        for row, table in self._tables:
            amounts[row] = table.of(words)
        return amounts

    def _write_traits(self, rows: Floats, candidates: Candidates, typed: str) -> None:
        """In the order of _TRAITS."""
        share, length, letters_left, is_complete = rows[: -len(MARKS)]
        letters = self._lexicon.shapes[LENGTH].take(candidates.words).astype(np.float32)
        np.log(candidates.scores / candidates.total, out=share)
        np.log(letters, out=length)
        np.minimum(letters - len(typed), _LONG_REST, out=letters_left)
        is_complete[:] = letters_left == 0
        rows[-len(MARKS) :] = 0 if typed else self._mark_kinds.of(candidates.words) == _KIND_NUMBERS


_KIND_NUMBERS = np.arange(1, len(MARKS) + 1)[:, None]
_LAST_ENTRY = Tally(np.array([np.iinfo(np.int64).max]), np.zeros(1, np.float32))  # so that every search ends


def mark_kinds(lexicon: Lexicon) -> Table:
    """For each token, 0 or the place of its kind in MARKS, from 1."""
    marks = [lexicon.encode_forms(forms).words() for forms in MARKS.values()]
    kinds = np.zeros(max(int(words.max()) for words in marks) + 2, np.int8)
    for kind, words in enumerate(marks, 1):
        kinds[words] = kind
    return Table(kinds)


def _join_tallies(amounts: Sequence[Tally | Table]) -> Tally:
    """One tally, in which each word has the number of its row above it."""
    tallies = [
        Tally(amount.words + (row << _WORD_BITS), amount.values)
        for row, amount in enumerate(amounts)
        if isinstance(amount, Tally) and len(amount.words)
    ]
    words, values = zip(*tallies, _LAST_ENTRY, strict=True)
    return Tally(np.concatenate(words), np.concatenate(values, dtype=np.float32))


@lru_cache(maxsize=8)
def _names(
    layout: tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...], typing: tuple[str, ...]
) -> tuple[str, ...]:
    amounts = [f"{source}: {name}" for source, names, _ in layout for name in names] + ["mix"]
    facts = [f"{source}, context: {name}" for source, _, names in layout for name in names]
    return (*_TRAITS, *amounts, *(f"{name}, as a share" for name in amounts), *facts, *typing)
