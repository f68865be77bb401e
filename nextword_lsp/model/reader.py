"""Read-only queries on a model file."""

import json
import sqlite3
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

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


class ModelError(Exception):
    """A model cannot be used. The message names the path and the cause."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"Cannot use the model {path}: {cause}.")
        self.path, self._cause = path, cause

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelError, (self.path, self._cause)  # so that it can leave a child process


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
    def __init__(self, path: Path) -> None:
        self.path = path
        self._database = _connect(path)
        with self.reporting_damage():
            self._database.execute("pragma cache_size = -256")  # kB: what is worth keeping is kept unpacked
            self.version = self._check_identity()
            self.info: dict[str, Any] = {key: json.loads(value) for key, value in self._rows("info")}
            arrays = dict(self._rows("arrays"))
            self.vocabulary = Vocabulary.unpack(arrays)
            self._page_starts = array("i", unpack_columns(arrays["page_starts"])[0].tolist())
            self.order = int(self.info["order"])
            unigrams = self._read_node(0)
            if not unigrams or len(unigrams.words) != len(self.vocabulary):
                raise ValueError("words are missing")
            if not 1 <= self.order <= HIGHEST_ORDER:
                raise ValueError(f"its order is {self.order}")
        self.unigrams = unigrams
        self._followers = lru_cache(maxsize=300)(self._find_followers)

    def close(self) -> None:
        self._database.close()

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

    def distribution(self, matched: Sequence[Followers]) -> Floats:
        """The backoff score of every token, given the result of `match`."""
        scales = [1.0]
        for followers in reversed(matched):
            scales.append(scales[-1] * followers.backoff)
        scores = self.unigrams.probabilities * np.float32(scales.pop())
        for followers in matched:
            scores[followers.words] = followers.probabilities * np.float32(scales.pop())
        return scores

    def look_up(self, matched: Sequence[Followers], word: int) -> Match:
        """One token's entry in `distribution`, with the n-gram that it comes from."""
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
        words, scores, backoff = page.word_gaps[rows].cumsum(), page.scores[rows], page.backoffs[at : at + 1]
        in_range = words.view(np.uint64).max() < len(self.vocabulary) and len(words) == fanout
        if not (in_range and scores.view(np.uint32).max() < 80 * STEPS_PER_NAT > 4 * abs(int(backoff[0]))):
            raise ValueError("a page holds impossible values")
        counts, capitals = np.maximum(page.counts[rows], 0), page.capitals[rows] > 0
        first_node = int(page.first_node[0]) + start
        return Followers(
            words, from_steps(scores), counts, capitals, float(from_steps(backoff)[0]), first_node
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
        [application], [version] = (
            self._database.execute(f"pragma {name}").fetchone() for name in ("application_id", "user_version")
        )
        if application != APPLICATION_ID:
            raise ModelError(self.path, "it is not a nextword model")
        if version > VERSION:
            raise ModelError(
                self.path, f"its format ({version}) is newer than this nextword reads; upgrade nextword"
            )
        # A view or a computed column would run the file's own SQL.
        kinds = self._database.execute("select name, type, rootpage > 0 from sqlite_master").fetchall()
        for table in SCHEMA:
            if (table, "table", 1) not in kinds:
                raise ValueError(f"it has no table of {table}")
            if any(column[-1] for column in self._database.execute(f"pragma table_xinfo({table})")):
                raise ValueError("it has computed columns")
        return int(version)

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise ModelError(self.path, "it is not a nextword model") from error
            raise ModelError(self.path, f"it is damaged ({error})") from error


def _connect(path: Path) -> sqlite3.Connection:
    try:
        if not path.is_file():
            cause = "it is a folder" if path.is_dir() else "it is not a regular file"
            raise ModelError(path, cause if path.exists() else "there is no such file")
        # No mmap: with it, a file that is truncated while in use kills the process.
        return sqlite3.connect(
            path.resolve().as_uri() + "?mode=ro&immutable=1", uri=True, check_same_thread=False
        )
    except (OSError, ValueError, sqlite3.Error) as error:
        raise ModelError(path, f"it cannot be read ({error})") from error
