"""Follows an open document, and says what surrounds a cursor in it.

A long document is indexed once. The rows that have changed since then are left out of that index, and
get a small one of their own. So no key costs more than it does in a short document.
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

LONGEST_DOCUMENT = 20_000_000
# In characters.
_READ_AT_ONCE = 120_000  # a request reads and indexes a document this long itself
_READ_IN_A_STEP = 6_000
_INDEXED_AGAIN = 30_000  # at each new sentence, in about a millisecond
# In rows.
_ROWS_ABOVE = 1500  # so that a run of empty or hidden rows is not walked to its end
_NEAR_ROWS = 30
_UNREAD = Excerpt(NO_TOKENS, b"")


class _Focus(NamedTuple):
    """What stays the same while a sentence is typed."""

    row: int
    rest_of_row: tuple[str, str]  # as prose, and verbatim
    workspace: SegmentedIndex | None
    cursor: Cursor  # the last one that was read in it


class Document:
    """The background thread may call `work_on`. All else belongs to the requests' thread."""

    def __init__(
        self,
        text: str,
        syntax: Syntax,
        lexicon: Lexicon,
        width: Width = len,
        file_name: str = "",
    ) -> None:
        self.buffer, self.syntax, self._lexicon = Buffer(text, width), syntax, lexicon
        # In a cycle, a closed document would keep its indexes until the next collection, which is rare.
        forget_row = partial(Document._forget_row, proxy(self))
        self._reader = RowReader(self.buffer, initial_state(syntax, file_name), forget_row)
        self._lock = Lock()
        self._segment: Segment | None = None
        self._changes = Changes()  # since the shelf was made
        self._next_changes: Changes | None = None  # since the making of the next one began
        self._wants_segment = False
        self._focus: _Focus | None = None
        self._whole: Excerpt | None = None

    @property
    def is_too_long(self) -> bool:
        return self.buffer.length > LONGEST_DOCUMENT

    @property
    def is_behind(self) -> bool:
        """Whether there is work for `work_on`."""
        is_long = _READ_AT_ONCE < self.buffer.length <= LONGEST_DOCUMENT
        return is_long and (self._wants_segment or not self._segment or not self._reader.is_done)

    def edit(self, start: Place, end: Place, text: str) -> None:
        with self._lock:
            splice = self.buffer.replace(start, end, text)
            self._reader.note(splice)
            self._note_change(*splice)

    def cursor_at(self, place: Place, workspace: SegmentedIndex | None) -> Cursor | None:
        """None where nothing should be offered. With None for a workspace, nothing is learned."""
        with self._lock:
            at, offset = self.buffer.locate(place)
            text = self.buffer.rows[at].text
            before, after = text[:offset], text[offset:]
            return self._within_word(at, before, after, workspace) or self._read_cursor(
                at, before, after, workspace
            )

    def leave(self) -> None:
        """The writer has turned to another document, so this one lets go of the workspace."""
        self._focus = None

    def whole(self) -> Excerpt | None:
        """All that the document teaches, unless it is still being read."""
        with self._lock:
            self._catch_up()
            if not self._whole and self._reader.is_done:
                self._whole = Excerpt.joined(self._excerpts(self.buffer.rows))
            return self._whole

    def work_on(self) -> float:
        """One step through a long document: some reading, or the indexing. Returns the share that is read."""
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
        segment = Segment(excerpts, are_apart=False).prepared()
        with self._lock:
            self._segment, self._changes, self._next_changes = segment, self._next_changes, None
            self._wants_segment, self._focus = False, None
        return 1

    def _within_word(
        self, at: int, before: str, after: str, workspace: SegmentedIndex | None
    ) -> Cursor | None:
        """Most keys only add a letter to a word, and the row need not be read again for that."""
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
        row = self.buffer.rows[at]
        if row.excerpt is not None:  # otherwise it is new, and its edit has been noted
            row.excerpt = None
            self._note_change(at, 1, 1)

    def _note_change(self, first: int, removed: int, added: int) -> None:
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
        """Nearest first."""
        above, tokens = list[Excerpt](), 0
        for end in range(at, max(0, at - _ROWS_ABOVE), -_NEAR_ROWS):
            some = self._excerpts(self.buffer.rows[max(0, end - _NEAR_ROWS) : end])
            above += reversed(some)
            tokens += sum([len(excerpt.tokens) for excerpt in some])
            if tokens >= RECENT_TOKENS:
                break
        return above

    def _index(self, at: int, rest_of_row: Excerpt) -> SegmentedIndex:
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
        """The cursor's row is among them."""
        return self._changes.after(at, 1, 1).new_rows() if self._segment else [range(len(self.buffer.rows))]

    def _unindexed_in_reach(self, at: int) -> list[range]:
        """If they are too many, those near the cursor stand in until the next shelf is made."""
        runs = self._unindexed(at)
        if _is_small(self.buffer.rows, runs):
            return runs
        [run] = [run for run in runs if at in run]
        return [range(max(run.start, at - _NEAR_ROWS), min(run.stop, at + _NEAR_ROWS))]

    def _excerpts(self, rows: list[Row]) -> list[Excerpt]:
        """Tokens are made late, so that half-typed words do not fill the lexicon."""
        for row in [row for row in rows if row.excerpt is None and row.before]:
            ending = "" if row.part_width else "\n"
            row.excerpt, row.prose = Excerpt.of(self._lexicon.encode(row.prose), row.verbatim + ending), ""
        return [row.excerpt or _UNREAD for row in rows]


def _without_the_sentence(split: Split) -> tuple[str, str]:
    """The row without the sentence that is being typed: as prose, and verbatim."""
    if split.is_hidden:
        return "", ""
    prose, verbatim = split.before, split.verbatim_before
    return (
        f"{prose[: last_sentence_start(prose + 'x')]} {CODE_MARK} {split.after}",
        f"{verbatim[: last_sentence_start(verbatim + 'x')]}{CODE_MARK}{split.verbatim_after}",
    )


def _is_small(rows: list[Row], runs: Sequence[range]) -> bool:
    if sum(map(len, runs)) > _ROWS_ABOVE:
        return False
    return sum([len(row.text) for run in runs for row in rows[run.start : run.stop]]) <= _INDEXED_AGAIN
