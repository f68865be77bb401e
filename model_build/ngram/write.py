"""Stage 6 of a build: packs as many n-grams as fit into compressed pages, and writes the SQLite file.

docs/format.md describes the file, and `nextword_lsp/model/reader.py` reads it.
"""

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

from model_build.ngram.prune import PrunedLevel, Pruner
from model_build.options import BuildError
from nextword_lsp.model.format import APPLICATION_ID, SCHEMA, VERSION, Ints, Page, pack_columns
from nextword_lsp.model.vocabulary import Vocabulary

# A look-up decompresses one whole page, so larger pages compress better but are slower to query.
_NGRAMS_PER_PAGE = 384
_SQLITE_PAGE_BYTES = 512
# When a page is filled, this many contexts count as much as one n-gram.
_CONTEXTS_PER_NGRAM = 4
_SAMPLED_PAGES = 150  # of each level, to estimate its size
_SQLITE_OVERHEAD = 1.06  # the ratio of the file's size to that of the pages in it
# The space that one n-gram takes: a lower bound, a guess for an empty sample, and an upper bound.
_MIN_NGRAM_BYTES, _DEFAULT_NGRAM_BYTES, _MAX_NGRAM_BYTES = 4, 10, 20
# The share of the free space to aim for, at first and after a file came out too large. The margin is there
# because each attempt writes the whole file.
_FIRST_FILL, _RETRY_FILL = 0.995, 0.985


def write_model(
    path: Path,
    pruner: Pruner,
    vocabulary: Vocabulary,
    info: Mapping[str, Any],
    max_size: int,
    advance: Callable[[float], None],
) -> None:
    """Writes a model of nearly `max_size` bytes, or a smaller one if all the n-grams fit.

    The size is known only after compression. So the number of n-grams is estimated from a sample of pages,
    and lowered if the written file turns out too large.
    """
    arrays = vocabulary.pack()
    _write(path, pruner.keep(0), arrays, info)
    if (unigram_size := path.stat().st_size) > max_size:
        raise BuildError(
            f"the words alone take {unigram_size:,} bytes; raise --max-size or lower --vocabulary"
        )
    room = max_size - unigram_size
    budget = min(pruner.available, room // _MIN_NGRAM_BYTES)
    if pruner.available > room // _MAX_NGRAM_BYTES:
        for _ in range(2):  # The bytes per n-gram depend on how many are kept, so estimate twice.
            bytes_per_ngram = _estimate_bytes_per_ngram(pruner.keep(budget))
            budget = min(pruner.available, int(_FIRST_FILL * room / bytes_per_ngram))
            advance(0.25)
    while True:
        _write(path, pruner.keep(budget), arrays, info)
        if (size := path.stat().st_size) <= max_size:
            return
        budget = int(budget * _RETRY_FILL * room / (size - unigram_size))


def _estimate_bytes_per_ngram(levels: Iterable[PrunedLevel]) -> float:
    """Returns the mean space that an n-gram above unigrams takes, from a sample of compressed pages."""
    size, ngrams = 0.0, 0
    for level in islice(levels, 1, None):
        if not len(level.words):
            continue
        pages = _PagedLevel(level, 0)
        # Evenly spaced n-grams pick the pages, so a page is picked in proportion to its size.
        rows = np.linspace(0, len(level.words), _SAMPLED_PAGES, endpoint=False)
        picked = (pages.rows.searchsorted(rows, "right") - 1).tolist()
        bytes_per_ngram = {
            at: len(pages.pack(at)) / (pages.rows[at + 1] - pages.rows[at]) for at in set(picked)
        }
        size += len(level.words) * math.fsum(bytes_per_ngram[at] for at in picked) / _SAMPLED_PAGES
        ngrams += len(level.words)
    return _SQLITE_OVERHEAD * size / ngrams if ngrams else _DEFAULT_NGRAM_BYTES


class _PagedLevel:
    """One level, divided into pages. A context's n-grams are never split between pages.

    `starts` has each page's first context and `rows` its first n-gram. Both end with the level's total.
    """

    def __init__(self, level: PrunedLevel, first_node: int) -> None:
        self._level, self._first_node = level, first_node
        self._offsets = np.insert(level.fanouts.cumsum(dtype=np.int32), 0, 0)
        contexts = np.arange(len(level.fanouts), dtype=np.int32)
        page_numbers = (self._offsets[:-1] + contexts // _CONTEXTS_PER_NGRAM) // _NGRAMS_PER_PAGE
        del contexts
        # A large context starts a new page, so that looking up the small ones before it need not decompress
        # it.
        is_start = (np.diff(page_numbers, prepend=np.int32(-1)) > 0) | (level.fanouts > _NGRAMS_PER_PAGE)
        self.starts: Ints = np.concatenate([np.flatnonzero(is_start), [len(level.fanouts)]])
        self.rows: Ints = self._offsets[self.starts]
        # Word ids are delta-encoded within each context, whose first id is stored whole.
        firsts = self._offsets[:-1][level.fanouts > 0]
        self._gaps = np.diff(level.words, prepend=np.int32(0))
        self._gaps[firsts] = level.words[firsts]

    def pack(self, at: int) -> bytes:
        """Returns one page, compressed."""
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
        """Yields all the pages in order. Threads help, because zlib releases the GIL."""

        def pack_some(pages: Ints) -> list[bytes]:
            return [self.pack(at) for at in pages]

        with ThreadPoolExecutor(2) as threads:
            for blobs in threads.map(pack_some, np.array_split(np.arange(len(self.starts) - 1), 16)):
                yield from blobs


def _write(
    path: Path, levels: Iterable[PrunedLevel], arrays: Mapping[str, bytes], info: Mapping[str, Any]
) -> None:
    """Writes a whole model file, in place of any earlier attempt."""
    blobs: list[bytes] = []
    page_starts, kept, context = [], [], 0
    for level in levels:
        pages = _PagedLevel(level, first_node=context + len(level.fanouts))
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
