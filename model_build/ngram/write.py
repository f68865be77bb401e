"""Stage 6: packs as many n-grams as fit into pages, and writes the SQLite file."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from sqlite_utils import Database

from model_build.ngram.prune import Kept, Pruner
from model_build.options import BuildError
from nextword_lsp.model.format import APPLICATION_ID, SCHEMA, VERSION, Ints, Page, pack_columns
from nextword_lsp.model.vocabulary import Vocabulary

# A look-up unpacks one whole page: larger pages compress better, and answer later.
_NGRAMS_PER_PAGE = 384
_SQLITE_PAGE_BYTES = 512
_CONTEXTS_PER_NGRAM = 4  # in the space that they take
_SAMPLED_PAGES = 150
_SQLITE_OVERHEAD = 1.06
# Bytes for each n-gram: at the least, as a guess with nothing to measure, and so many that all surely fit.
_LEAST_BYTES, _GUESSED_BYTES, _AMPLE_BYTES = 4, 10, 20
# How much of the room to aim for, at first and after a miss. A miss costs a whole new file.
_FIRST_AIM, _NEXT_AIM = 0.995, 0.985


def write_model(
    path: Path,
    pruner: Pruner,
    vocabulary: Vocabulary,
    info: Mapping[str, Any],
    max_size: int,
    advance: Callable[[float], None],
) -> None:
    """Sizes are known only after compression, so the budget is estimated, tried and corrected."""
    arrays = vocabulary.pack()
    _write(path, pruner.keep(0), arrays, info)
    if (smallest := path.stat().st_size) > max_size:
        raise BuildError(f"the words alone take {smallest:,} bytes; raise --max-size or lower --vocabulary")
    room = max_size - smallest
    budget = min(pruner.available, room // _LEAST_BYTES)
    if pruner.available > room // _AMPLE_BYTES:
        for _ in range(2):  # the bytes for each n-gram depend on how many are kept
            bytes_per_ngram = _estimate_bytes_per_ngram(pruner.keep(budget))
            budget = min(pruner.available, int(_FIRST_AIM * room / bytes_per_ngram))
            advance(0.25)
    while True:
        _write(path, pruner.keep(budget), arrays, info)
        if (size := path.stat().st_size) <= max_size:
            return
        budget = int(budget * _NEXT_AIM * room / (size - smallest))


def _estimate_bytes_per_ngram(levels: Iterable[Kept]) -> float:
    size, ngrams = 0.0, 0
    for level in islice(levels, 1, None):
        if not len(level.words):
            continue
        pages = _Pages(level, 0)
        # Evenly spaced n-grams pick the pages, so a page is picked in proportion to its size.
        rows = np.linspace(0, len(level.words), _SAMPLED_PAGES, endpoint=False)
        picked = (pages.rows.searchsorted(rows, "right") - 1).tolist()
        rates = {at: len(pages.pack(at)) / (pages.rows[at + 1] - pages.rows[at]) for at in set(picked)}
        size += len(level.words) * math.fsum(rates[at] for at in picked) / _SAMPLED_PAGES
        ngrams += len(level.words)
    return _SQLITE_OVERHEAD * size / ngrams if ngrams else _GUESSED_BYTES


class _Pages:
    def __init__(self, level: Kept, first_node: int) -> None:
        self._level, self._first_node = level, first_node
        self._offsets = np.insert(level.fanouts.cumsum(dtype=np.int32), 0, 0)
        contexts = np.arange(len(level.fanouts), dtype=np.int32)
        filled = (self._offsets[:-1] + contexts // _CONTEXTS_PER_NGRAM) // _NGRAMS_PER_PAGE
        del contexts
        # A large context starts a page, so that its small neighbours need not unpack it.
        is_start = (np.diff(filled, prepend=np.int32(-1)) > 0) | (level.fanouts > _NGRAMS_PER_PAGE)
        self.starts: Ints = np.concatenate([np.flatnonzero(is_start), [len(level.fanouts)]])
        self.rows: Ints = self._offsets[self.starts]
        firsts = self._offsets[:-1][level.fanouts > 0]
        self._gaps = np.diff(level.words, prepend=np.int32(0))
        self._gaps[firsts] = level.words[firsts]

    def pack(self, at: int) -> bytes:
        level = self._level
        contexts = slice(self.starts[at], self.starts[at + 1])
        rows = slice(self.rows[at], self.rows[at + 1])
        return pack_columns(
            Page(
                np.array([self._first_node + rows.start]),
                level.fanouts[contexts],
                level.backoffs[contexts],
                self._gaps[rows],
                level.scores[rows],
                level.counts[rows],
                level.capitals[rows].view(np.int8),
            )
        )

    def pack_all(self) -> Iterator[bytes]:
        def pack_some(pages: Ints) -> list[bytes]:
            return [self.pack(at) for at in pages]

        with ThreadPoolExecutor(2) as threads:
            for blobs in threads.map(pack_some, np.array_split(np.arange(len(self.starts) - 1), 16)):
                yield from blobs


def _write(path: Path, levels: Iterable[Kept], arrays: Mapping[str, bytes], info: Mapping[str, Any]) -> None:
    blobs: list[bytes] = []
    page_starts, kept, context = [], [], 0
    for level in levels:
        pages = _Pages(level, first_node=context + len(level.fanouts))
        blobs += pages.pack_all()
        page_starts.append(context + pages.starts[:-1])
        context += len(level.fanouts)
        kept.append(len(level.words))
    tables: dict[str, Mapping[Any, Any]] = {
        "info": {key: json.dumps(value) for key, value in {**info, "ngrams": kept}.items()},
        "arrays": {**arrays, "page_starts": pack_columns([np.concatenate([*page_starts, [context]])])},
        "pages": dict(enumerate(blobs)),
    }
    path.unlink(missing_ok=True)
    with closing(Database(path, execute_plugins=False)) as database:
        database.executescript(
            f"pragma page_size = {_SQLITE_PAGE_BYTES}; pragma journal_mode = off; pragma synchronous = off;"
            f"pragma application_id = {APPLICATION_ID}; pragma user_version = {VERSION};"
        )
        for name, rows in tables.items():
            table = database.create_table(name, SCHEMA[name], pk="key")
            table.insert_all({"key": key, "value": value} for key, value in rows.items())
