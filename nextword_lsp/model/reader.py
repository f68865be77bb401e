"""Read-only queries on a model file."""

import json
import os
import sqlite3
import weakref
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from nextword_lsp.model.copies import copying, delete_unused_copies
from nextword_lsp.model.format import (
    APPLICATION_ID,
    HIGHEST_ORDER,
    SCHEMA,
    STEPS_PER_NAT,
    VERSION,
    Flags,
    Floats,
    Ints,
    Page,
    from_steps,
    unpack_columns,
)
from nextword_lsp.model.vocabulary import BOUNDARY_ID, Vocabulary, place_in

_DAMAGE = (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError, ArithmeticError, RecursionError)
_FOREIGN = "the file is not a nextword model"
_LOCKS_OPEN_FILES = os.name == "nt"
_CACHED_CONTEXTS = 100
_SQLITE_CACHE_KB = 256  # little, because what is worth keeping is kept unpacked
# Past these, a score would round to zero in 32 bits, and so would the backoff weights multiplied together.
_MOST_SCORE_STEPS = 80 * STEPS_PER_NAT
_MOST_BACKOFF_STEPS = 20 * STEPS_PER_NAT


class ModelError(Exception):
    """A model cannot be used. The message begins with the cause, as editors cut long messages short."""

    def __init__(self, path: Path, cause: str, kind: str = "model") -> None:
        super().__init__(f"{cause[:1].upper()}{cause[1:]}, so the {kind} {path} cannot be used.")
        self.path, self._cause, self._kind = path, cause, kind

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelError, (self.path, self._cause, self._kind)  # so that it can leave a child process


class Followers(NamedTuple):
    """The words seen after one context, in the order of their numbers."""

    words: Ints
    probabilities: Floats
    counts: Ints
    capitals: Flags
    backoff: float  # what the next lower order is scaled by, for every other word
    first_node: int


class Match(NamedTuple):
    """The longest stored n-gram that ends in a word."""

    order: int
    probability: float
    times_seen: int
    is_capital: bool


class Model:
    def __init__(self, path: Path, may_be_replaced: bool = True) -> None:
        self.path = path
        self._open(path)
        try:
            with self.reporting_damage():
                self._load(may_be_replaced)
        except ModelError:
            self.close()  # or the error would keep the file locked on Windows
            raise
        # A cache of the bound method would form a reference cycle, and keep a closed model in memory.
        self._followers = lru_cache(_CACHED_CONTEXTS)(partial(Model._find_followers, weakref.proxy(self)))

    def close(self) -> None:
        self._close_database()

    def match(self, context: Sequence[int]) -> list[Followers]:
        """The followers of the last word, of the last two, and so on while the model has any."""
        found = []
        for length in range(1, min(self.order - 1, len(context)) + 1):
            if not (followers := self._followers(tuple(context[-length:]))):
                break
            found.append(followers)
            if context[-length] == BOUNDARY_ID:
                break
        return found

    def look_up(self, matched: Sequence[Followers], word: int) -> Match:
        """One token's backoff score, given the result of `match`, with the n-gram that it comes from."""
        scale, order, followers, at = 1.0, 1, self.unigrams, word
        for length in range(len(matched), 0, -1):
            if (place := place_in(matched[length - 1].words, word)) is not None:
                order, followers, at = length + 1, matched[length - 1], place
                break
            scale *= matched[length - 1].backoff
        probability = scale * float(followers.probabilities[at])
        return Match(order, probability, int(followers.counts[at]), bool(followers.capitals[at]))

    def pages(self) -> Iterator[Page]:
        with self.reporting_damage():
            for number in range(len(self._page_starts) - 1):
                yield self._read_page(number)

    def _open(self, path: Path) -> None:
        self._database = connect(path)
        self._close_database = weakref.finalize(self, _disconnect, self._database)  # at the latest, at exit

    def _load(self, may_be_replaced: bool) -> None:
        self.version = self._check_identity()
        if _LOCKS_OPEN_FILES and may_be_replaced:
            self._move_to_copy()
        self._database.execute(f"pragma cache_size = -{_SQLITE_CACHE_KB}")
        self.info: dict[str, Any] = {key: json.loads(value) for key, value in self._rows("info")}
        arrays = dict(self._rows("arrays"))
        self.vocabulary = Vocabulary.unpack(arrays)
        self._page_starts = array("i", unpack_columns(arrays["page_starts"])[0].tolist())
        self.order = int(self.info["order"])
        if not 1 <= self.order <= HIGHEST_ORDER:
            raise ValueError(f"its order is {self.order}")
        unigrams = self._read_node(0)
        if not unigrams or len(unigrams.words) != len(self.vocabulary):
            raise ValueError("words are missing")
        self.unigrams = unigrams

    def _move_to_copy(self) -> None:
        self.close()
        try:
            with copying(self.path) as copy:
                self._open(copy)
        except OSError as error:
            raise ModelError(self.path, f"the file cannot be copied for reading ({error})") from error

    def _find_followers(self, context: tuple[int, ...]) -> Followers | None:
        parent = self._followers(context[:-1]) if len(context) > 1 else self.unigrams
        if not parent or (at := place_in(parent.words, context[-1])) is None:
            return None
        with self.reporting_damage():
            return self._read_node(parent.first_node + at)

    def _read_node(self, node: int) -> Followers | None:
        number = bisect_right(self._page_starts, node) - 1
        page, at = self._read_page(number), node - self._page_starts[number]
        if not (fanout := int(page.fanouts[at])):
            return None
        start = int(page.fanouts[:at].sum())
        rows = slice(start, start + fanout)
        words, scores, backoff = (
            page.word_gaps[rows].cumsum(dtype=np.int32),
            page.scores[rows],
            page.backoffs[at : at + 1],
        )
        # Seen as unsigned, a negative number is too large, so one comparison checks both ends.
        if (
            len(words) != fanout
            or words.view(np.uint32).max() >= len(self.vocabulary)
            or scores.view(np.uint32).max() >= _MOST_SCORE_STEPS
            or abs(int(backoff[0])) >= _MOST_BACKOFF_STEPS
        ):
            raise ValueError("a page holds impossible values")
        return Followers(
            words=words,
            probabilities=from_steps(scores),
            counts=np.maximum(page.counts[rows], 0),
            capitals=page.capitals[rows] > 0,
            backoff=float(from_steps(backoff)[0]),
            first_node=int(page.first_node[0]) + start,
        )

    def _read_page(self, number: int) -> Page:
        row = self._database.execute("select value from pages where key = ?", (number,)).fetchone()
        if not row:
            raise ValueError("a page is missing")
        page = Page(*unpack_columns(row[0]))
        if not len(page.word_gaps) == len(page.scores) == len(page.counts) == len(page.capitals):
            raise ValueError("a page does not add up")
        return page

    def _rows(self, table: str) -> list[Any]:
        return self._database.execute(f"select key, value from {table}").fetchall()

    def _check_identity(self) -> int:
        [application] = self._database.execute("pragma application_id").fetchone()
        [version] = self._database.execute("pragma user_version").fetchone()
        if application != APPLICATION_ID:
            raise ModelError(self.path, _FOREIGN)
        if version > VERSION:
            raise ModelError(self.path, f"the file needs a newer nextword (its format is {version})")
        # A view or a computed column would run the file's own SQL.
        kinds = self._database.execute("select name, type, rootpage > 0 from sqlite_master").fetchall()
        for table in SCHEMA:
            if (table, "table", 1) not in kinds:
                raise ValueError(f"it has no table of {table}")
            if any(column[-1] for column in self._database.execute(f"pragma table_xinfo({table})")):
                raise ValueError("it has computed columns")
        return int(version)

    def reporting_damage(self) -> AbstractContextManager[None]:
        return reporting_damage(self.path)


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turns whatever a damaged file causes into a `ModelError`."""
    try:
        yield
    except _DAMAGE as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise ModelError(path, _FOREIGN) from error
        raise ModelError(path, f"the file is damaged ({error})") from error


def connect(path: Path) -> sqlite3.Connection:
    try:
        if not path.exists():
            raise ModelError(path, "there is no such file")
        if path.is_dir():
            raise ModelError(path, "the path is a folder")
        if not path.is_file():
            raise ModelError(path, "the path is not a regular file")
        # With its separators escaped too, SQLite does not take a network path's server for a URI's host.
        name = quote(os.fsencode(path.absolute()), safe="")
        # No mmap: with it, a file that is truncated while in use kills the process.
        return sqlite3.connect(f"file:{name}?mode=ro&immutable=1", uri=True, check_same_thread=False)
    except (OSError, ValueError, sqlite3.Error) as error:
        raise ModelError(path, f"the file cannot be read ({error})") from error


def _disconnect(database: sqlite3.Connection) -> None:
    database.close()
    if _LOCKS_OPEN_FILES:
        delete_unused_copies()
