"""Follows the edits to an open document, and makes the `Cursor` for a position in it.

A long document is indexed once, as one large segment. The rows that have changed since then are masked out of
that segment, and get a small one of their own. A key therefore costs no more than it does in a short
document.
"""

from collections.abc import Sequence
from functools import partial
from threading import Lock
from typing import NamedTuple
from weakref import proxy

from nextword_lsp.learning.above import apostrophe_in, text_above
from nextword_lsp.learning.changes import Changes
from nextword_lsp.learning.cursor import RECENT_TOKENS, Cursor, Surroundings
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import NO_TOKENS
from nextword_lsp.learning.rows import RowReader
from nextword_lsp.learning.segment import Excerpt, Segment
from nextword_lsp.learning.segmented_index import Learned, SegmentedIndex
from nextword_lsp.text.buffer import Buffer, Place, Row, Width
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import Split, initial_state, split_prose
from nextword_lsp.text.sentences import last_sentence_start
from nextword_lsp.text.tokens import CODE_MARK

# The length in characters above which a document is not indexed.
LONGEST_DOCUMENT = 20_000_000
# These limits, in characters, bound the work of one request or one background step.
_READ_AT_ONCE = 120_000  # A request parses and indexes a document up to this length itself.
_READ_IN_A_STEP = 6_000
_INDEXED_AGAIN = 30_000  # This much changed text is indexed at each new sentence, in about 1 ms.
# These limits are in rows.
_ROWS_ABOVE = 1500  # The search for context stops here, even if the rows are empty or masked.
_NEAR_ROWS = 30
# The excerpt of a row that has not been parsed yet.
_UNREAD = Excerpt(NO_TOKENS, b"")


class _Focus(NamedTuple):
    """A cache of what stays the same while one sentence is typed."""

    row: int
    rest_of_row: tuple[str, str]  # The row without that sentence, as prose and verbatim.
    workspace: SegmentedIndex | None
    cursor: Cursor  # The last cursor that was made by parsing the row.


class Document:
    """An open document: its text, its parsed rows and its index.

    The background thread may use `is_behind` and `work_on`. Everything else belongs to the request thread.
    """

    def __init__(
        self,
        text: str,
        syntax: Syntax,
        lexicon: Lexicon,
        width: Width = len,
        file_name: str = "",
    ) -> None:
        self.buffer, self.syntax, self._lexicon = Buffer(text, width), syntax, lexicon
        # The weak proxy avoids a reference cycle, which would keep a closed document's indexes in memory
        # until the next garbage collection. Those are rare in this process.
        forget_row = partial(Document._forget_row, proxy(self))
        self._reader = RowReader(self.buffer, initial_state(syntax, file_name), forget_row)
        self._lock = Lock()
        self._segment: Segment | None = None
        self._changes = Changes()  # The rows that have changed since `_segment` was built.
        # The rows that have changed since the background thread began to build the next segment.
        self._next_changes: Changes | None = None
        self._wants_segment = False
        self._focus: _Focus | None = None
        self._whole: Excerpt | None = None

    @property
    def is_too_long(self) -> bool:
        return self.buffer.length > LONGEST_DOCUMENT

    @property
    def is_behind(self) -> bool:
        """Whether the background thread has parsing or indexing to do with `work_on`."""
        is_long = _READ_AT_ONCE < self.buffer.length <= LONGEST_DOCUMENT
        return is_long and (self._wants_segment or not self._segment or not self._reader.is_done)

    def edit(self, start: Place, end: Place, text: str) -> None:
        """Replaces a range of the text. Parsing and indexing wait until they are needed."""
        with self._lock:
            splice = self.buffer.replace(start, end, text)
            self._reader.note(splice)
            self._note_change(*splice)

    def cursor_at(self, place: Place, workspace: SegmentedIndex | None) -> Cursor | None:
        """Returns the cursor at a position, or None where nothing should be offered.

        If `workspace` is None, learning is off, and the cursor gets no index of the document either.
        """
        with self._lock:
            at, offset = self.buffer.locate(place)
            text = self.buffer.rows[at].text
            before, after = text[:offset], text[offset:]
            return self._within_word(at, before, after, workspace) or self._read_cursor(
                at, before, after, workspace
            )

    def leave(self) -> None:
        """Releases the cached cursor and its workspace index, when the writer turns to another document."""
        self._focus = None

    def whole(self) -> Excerpt | None:
        """Returns the whole document as one excerpt, or None while it is still being parsed."""
        with self._lock:
            self._catch_up()
            if not self._whole and self._reader.is_done:
                self._whole = Excerpt.joined(self._excerpts(self.buffer.rows))
            return self._whole

    def work_on(self) -> float:
        """Parses the next part of a long document, or indexes it once all is parsed.

        Returns the share of the rows that are parsed.
        """
        with self._lock:
            reader, rows = self._reader, self.buffer.rows
            reader.catch_up()
            if not reader.is_done:
                start = reader.frontier
                reader.read_on(_READ_IN_A_STEP)
                self._excerpts(rows[start : reader.frontier])
                self._wants_segment = True
                return reader.frontier / len(rows)
            excerpts, self._next_changes = self._excerpts(rows), Changes()
        # Indexing is slow, so it runs without the lock. Edits made meanwhile go to `_next_changes`.
        segment = Segment(excerpts, are_apart=False).prepared()
        with self._lock:
            self._segment, self._changes, self._next_changes = segment, self._next_changes, None
            self._wants_segment, self._focus = False, None
        return 1

    def _within_word(
        self, at: int, before: str, after: str, workspace: SegmentedIndex | None
    ) -> Cursor | None:
        """Returns the cursor without parsing the row if the last one only gained letters, and else None."""
        if not (focus := self._focus) or (focus.row, focus.workspace, focus.cursor.after) != (
            at,
            workspace,
            after,
        ):
            return None
        start = focus.cursor.before
        return focus.cursor.within_word(before[len(start) :]) if before.startswith(start) else None

    def _read_cursor(
        self, at: int, before: str, after: str, workspace: SegmentedIndex | None
    ) -> Cursor | None:
        """Parses the row, and reuses the last cursor's surroundings if only its sentence has changed."""
        self._catch_up()
        if at >= self._reader.frontier:
            self._reader.guess(at)
        state = self.buffer.rows[at].before
        assert state
        if not (split := split_prose(before + after, len(before), state)):
            return None
        rest, focus = _without_the_sentence(split), self._focus
        is_same = focus and focus[:3] == (at, rest, workspace)
        around = focus.cursor.surroundings if focus and is_same else self._surroundings(at, rest, workspace)
        cursor = around.cursor(before, after, split)
        self._focus = _Focus(at, rest, workspace, cursor) if cursor else None
        return cursor

    def _catch_up(self) -> None:
        self._reader.catch_up()
        if not self._reader.is_done and self.buffer.length <= _READ_AT_ONCE:
            self._reader.read_on()

    def _forget_row(self, at: int) -> None:
        """Discards the excerpt of a row that has been parsed again."""
        row = self.buffer.rows[at]
        if row.excerpt is not None:  # A row without one is new, and its edit has already been noted.
            row.excerpt = None
            self._note_change(at, 1, 1)

    def _note_change(self, first: int, removed: int, added: int) -> None:
        """Records that `added` rows replaced `removed` rows, and drops the caches that this outdates."""
        if self._segment:
            self._changes = self._changes.after(first, removed, added)
        if self._next_changes is not None:
            self._next_changes = self._next_changes.after(first, removed, added)
        if self._focus and (first, removed, added) != (self._focus.row, 1, 1):
            self._focus = None
        self._whole = None

    def _surroundings(
        self, at: int, rest_of_row: tuple[str, str], workspace: SegmentedIndex | None
    ) -> Surroundings:
        rows, (prose, verbatim) = self.buffer.rows, rest_of_row
        rest = Excerpt.of(self._lexicon.encode(prose), verbatim + "\n")
        learned = Learned(self._index(at, rest), workspace) if workspace else None
        nearest_first = self._excerpts_above(at)
        tokens = NO_TOKENS.join(excerpt.tokens for excerpt in reversed(nearest_first))[-RECENT_TOKENS:]
        above, near = text_above(nearest_first), rows[at : at + _NEAR_ROWS]
        apostrophe = apostrophe_in(above) or apostrophe_in("".join([row.verbatim for row in near]))
        below = near[1].text if len(near) > 1 else ""
        assert near[0].before
        return Surroundings(self._lexicon, learned, near[0].before, tokens, above, below, apostrophe)

    def _excerpts_above(self, at: int) -> list[Excerpt]:
        """Returns the excerpts of enough rows above row `at` to hold RECENT_TOKENS, nearest first."""
        above, tokens = list[Excerpt](), 0
        for end in range(at, max(0, at - _ROWS_ABOVE), -_NEAR_ROWS):
            some = self._excerpts(self.buffer.rows[max(0, end - _NEAR_ROWS) : end])
            above += reversed(some)
            tokens += sum([len(excerpt.tokens) for excerpt in some])
            if tokens >= RECENT_TOKENS:
                break
        return above

    def _index(self, at: int, rest_of_row: Excerpt) -> SegmentedIndex:
        """Returns the index of the document without the sentence that is being typed in row `at`.

        If too much has changed, the large segment is rebuilt: here, or in the background for a long document.
        """
        rows = self.buffer.rows
        if self._changes.are_scattered or not _is_small(rows, self._unindexed(at)):
            if self.buffer.length <= _READ_AT_ONCE:
                self._segment, self._changes = Segment(self._excerpts(rows), are_apart=False), Changes()
            else:
                self._wants_segment = True
        excerpts: list[Excerpt] = []
        for run in self._unindexed_in_reach(at):
            if at in run:
                above, below = self._excerpts(rows[run.start : at]), self._excerpts(rows[at + 1 : run.stop])
                excerpts.append(Excerpt.joined([*above, rest_of_row, *below]))
            else:
                excerpts.append(Excerpt.joined(self._excerpts(rows[run.start : run.stop])))
        if not self._segment:
            return SegmentedIndex([Segment(excerpts)])
        return SegmentedIndex(
            [self._segment.without(self._changes.after(at, 1, 1).old_rows()), Segment(excerpts)]
        )

    def _unindexed(self, at: int) -> list[range]:
        """Returns the rows that the large segment does not cover, which always include the cursor's row."""
        return self._changes.after(at, 1, 1).new_rows() if self._segment else [range(len(self.buffer.rows))]

    def _unindexed_in_reach(self, at: int) -> list[range]:
        """Returns the unindexed rows, or only those near the cursor if there are too many to index now."""
        runs = self._unindexed(at)
        if _is_small(self.buffer.rows, runs):
            return runs
        [run] = [run for run in runs if at in run]
        return [range(max(run.start, at - _NEAR_ROWS), min(run.stop, at + _NEAR_ROWS))]

    def _excerpts(self, rows: list[Row]) -> list[Excerpt]:
        """Returns the rows' excerpts. Rows are tokenized only now, to keep half-typed words out of the
        lexicon.
        """
        for row in [row for row in rows if row.excerpt is None and row.before]:
            ending = "" if row.part_width else "\n"
            row.excerpt, row.prose = Excerpt.of(self._lexicon.encode(row.prose), row.verbatim + ending), ""
        return [row.excerpt or _UNREAD for row in rows]


def _without_the_sentence(split: Split) -> tuple[str, str]:
    """Returns the row as prose and verbatim, with a mark in place of the sentence up to the cursor."""
    if split.is_hidden:
        return "", ""
    prose, verbatim = split.before, split.verbatim_before
    return (
        f"{prose[: last_sentence_start(prose + 'x')]} {CODE_MARK} {split.after}",
        f"{verbatim[: last_sentence_start(verbatim + 'x')]}{CODE_MARK}{split.verbatim_after}",
    )


def _is_small(rows: list[Row], runs: Sequence[range]) -> bool:
    """Returns whether these rows are few and short enough to index during a request."""
    if sum(map(len, runs)) > _ROWS_ABOVE:
        return False
    return sum([len(row.text) for run in runs for row in rows[run.start : run.stop]]) <= _INDEXED_AGAIN
