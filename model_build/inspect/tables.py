"""Exports a model as plain SQLite tables, which can be queried with SQL. docs/models.md lists the columns."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from sqlite_utils import Database
from sqlite_utils.db import DescIndex

from model_build.inspect.ngrams import read_ngrams
from model_build.output import EXPORT_ID
from nextword_lsp.model.format import STEPS_PER_NAT
from nextword_lsp.model.reader import Model

_WORD_COLUMNS = {"word": str, "spelling": str, "count": int, "probability": float, "blocked": int}
_NGRAM_COLUMNS = {"n": int, "context": str, "word": str, "count": int, "probability": float}

Row = tuple[Any, ...]


def write_tables(model: Model, path: Path) -> None:
    with closing(Database(path, execute_plugins=False)) as database:
        database.executescript(
            f"pragma journal_mode = off; pragma synchronous = off; pragma application_id = {EXPORT_ID};"
        )
        database.create_table("words", _WORD_COLUMNS, pk="word")
        ngrams = database.create_table("ngrams", _NGRAM_COLUMNS)
        # For millions of rows, one prepared statement is much quicker than `insert_all`.
        with database.conn:
            database.conn.executemany("insert into words values (?, ?, ?, ?, ?)", _word_rows(model))
            database.conn.executemany("insert into ngrams values (?, ?, ?, ?, ?)", _ngram_rows(model))
        ngrams.create_index(["context", DescIndex("probability")])
        ngrams.create_index(["word"])


def _word_rows(model: Model) -> Iterator[Row]:
    vocabulary, unigrams = model.vocabulary, model.unigrams
    with model.reporting_damage():
        for word in range(vocabulary.first_word, len(vocabulary)):
            yield (
                vocabulary.folded(word),
                vocabulary.usual_form(word),
                int(unigrams.counts[word]),
                float(unigrams.probabilities[word]),
                bool(vocabulary.hidden[word]),
            )


def _ngram_rows(model: Model) -> Iterator[Row]:
    with model.reporting_damage():
        for batch in read_ngrams(model):
            orders = [batch.order] * len(batch.words)
            probabilities = np.exp(-batch.scores / STEPS_PER_NAT).tolist()
            yield from zip(
                orders, batch.contexts, batch.words, batch.counts.tolist(), probabilities, strict=True
            )
