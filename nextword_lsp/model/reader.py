"""Opens an n-gram model file, and looks up backoff probabilities in it.

Only the vocabulary and the unigrams are held in memory. The page of a longer context is read and decompressed
on demand, and recent contexts are cached. A model may come from anyone, so what is read is validated, and any
damage is reported as a `ModelError`.
"""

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

_DAMAGE_ERRORS = (
    sqlite3.Error,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    ArithmeticError,
    RecursionError,
)
_NOT_A_MODEL = "the file is not a nextword model"
_LOCKS_OPEN_FILES = os.name == "nt"
_CACHED_CONTEXTS = 100
_SQLITE_CACHE_KB = 256  # This is small because `Model` caches the contexts itself, already decompressed.
# Beyond these limits, a probability or a product of backoff weights would underflow a 32-bit float.
_MOST_SCORE_STEPS = 80 * STEPS_PER_NAT
_MOST_BACKOFF_STEPS = 20 * STEPS_PER_NAT


class ModelError(Exception):
    """A model cannot be used. The message begins with the cause, as editors cut long messages short."""

    def __init__(self, path: Path, cause: str, kind: str = "model") -> None:
        super().__init__(f"{cause[:1].upper()}{cause[1:]}, so the {kind} {path} cannot be used.")
        self.path, self._cause, self._kind = path, cause, kind

    def __reduce__(self) -> tuple[Any, ...]:
        """Makes the error picklable, so that a child process can pass it to its parent."""
        return ModelError, (self.path, self._cause, self._kind)


class Followers(NamedTuple):
    """The words that were seen after one context, as parallel arrays sorted by word id."""

    words: Ints
    probabilities: Floats
    counts: Ints
    capitals: Flags  # Whether each word was mostly capitalized after this context.
    backoff: float  # Any other word gets this weight times its probability after the next shorter context.
    first_node: int  # The trie node of the n-gram that ends in the first of the words.


class Match(NamedTuple):
    """The longest stored n-gram that ends in a word."""

    order: int
    probability: float
    times_seen: int
    is_capital: bool


class Model:
    """An open model file: a backoff n-gram language model, stored as a trie."""

    def __init__(self, path: Path, may_be_replaced: bool = True) -> None:
        """`may_be_replaced` says that the file may be rebuilt while it is open, so it must not be locked."""
        self.path = path
        self._open(path)
        try:
            with self.reporting_damage():
                self._load(may_be_replaced)
        except ModelError:
            self.close()  # Otherwise the traceback would keep the file open, and so locked on Windows.
            raise
        # A cache of the bound method would form a reference cycle, and keep a closed model in memory.
        self._followers = lru_cache(_CACHED_CONTEXTS)(partial(Model._find_followers, weakref.proxy(self)))

    def close(self) -> None:
        self._close_database()

    def match(self, context: Sequence[int]) -> list[Followers]:
        """Returns the followers of the context's last token, of its last two, and so on while any exist."""
        found = []
        for length in range(1, min(self.order - 1, len(context)) + 1):
            if not (followers := self._followers(tuple(context[-length:]))):
                break
            found.append(followers)
            if context[-length] == BOUNDARY_ID:
                break
        return found

    def look_up(self, matched: Sequence[Followers], word: int) -> Match:
        """Returns a word's backoff probability and the n-gram behind it, given the result of `match`."""
        scale, order, followers, at = 1.0, 1, self.unigrams, word
        for length in range(len(matched), 0, -1):
            # Viewed as unsigned, a negative number is very large, so one comparison checks both bounds.
            if (place := place_in(matched[length - 1].words, word)) is not None:
                order, followers, at = length + 1, matched[length - 1], place
                break
            scale *= matched[length - 1].backoff
        probability = scale * float(followers.probabilities[at])
        return Match(order, probability, int(followers.counts[at]), bool(followers.capitals[at]))

    def pages(self) -> Iterator[Page]:
        """Yields every page of the trie, for tools that export or inspect the whole model."""
        with self.reporting_damage():
            for number in range(len(self._page_starts) - 1):
                yield self._read_page(number)

    def _open(self, path: Path) -> None:
        self._database = connect(path)
        # The finalizer also runs when the model is garbage-collected, or at exit.
        self._close_database = weakref.finalize(self, _disconnect, self._database)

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
        """Walks down the trie to a context. Call it through `_followers`, which caches it."""
        parent = self._followers(context[:-1]) if len(context) > 1 else self.unigrams
        if not parent or (at := place_in(parent.words, context[-1])) is None:
            return None
        with self.reporting_damage():
            return self._read_node(parent.first_node + at)

    def _read_node(self, node: int) -> Followers | None:
        """Returns the children of a trie node, or None if it is a leaf."""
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
        """Checks that the file is a model that is safe to query, and returns its format version."""
        [application] = self._database.execute("pragma application_id").fetchone()
        [version] = self._database.execute("pragma user_version").fetchone()
        if application != APPLICATION_ID:
            raise ModelError(self.path, _NOT_A_MODEL)
        if version > VERSION:
            raise ModelError(self.path, f"the file needs a newer nextword (its format is {version})")
        # Querying a view or a computed column would run SQL that the file supplies.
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
    except _DAMAGE_ERRORS as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise ModelError(path, _NOT_A_MODEL) from error
        raise ModelError(path, f"the file is damaged ({error})") from error


def connect(path: Path) -> sqlite3.Connection:
    """Opens a model file read-only, or raises a `ModelError` that says why it cannot."""
    try:
        if not path.exists():
            raise ModelError(path, "there is no such file")
        if path.is_dir():
            raise ModelError(path, "the path is a folder")
        if not path.is_file():
            raise ModelError(path, "the path is not a regular file")
        # Separators are escaped too, or SQLite would read the server of a network path as the URI's host.
        name = quote(os.fsencode(path.absolute()), safe="")
        # Memory mapping stays off, because a mapped file that is truncated kills the process.
        return sqlite3.connect(f"file:{name}?mode=ro&immutable=1", uri=True, check_same_thread=False)
    except (OSError, ValueError, sqlite3.Error) as error:
        raise ModelError(path, f"the file cannot be read ({error})") from error


def _disconnect(database: sqlite3.Connection) -> None:
    database.close()
    if _LOCKS_OPEN_FILES:
        delete_unused_copies()
