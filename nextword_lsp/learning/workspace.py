"""Reads the workspace's files, and keeps an index of them that is cheap to bring up to date.

It runs on the background thread. `scan.py` finds the files, and the result is a `Snapshot`.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.scan import MOST_ENTRIES, Stamp, name_for_masking, name_in_workspace, scan_folders
from nextword_lsp.learning.segment import Excerpt
from nextword_lsp.learning.snapshot import FileSegment, Snapshot
from nextword_lsp.text.markdown.blocks import Syntax
from nextword_lsp.text.prose import read_lines

# Files of more bytes than this are not read.
LARGEST_FILE = 20_000_000
MOST_TOKENS = 12_500_000  # This is about 10 million words with their punctuation.
# Only this many tokens of the newest files are also kept verbatim, which takes twice the memory.
_VERBATIM_TOKENS = 2_500_000
_LINES_IN_A_STEP = 16
_CHANGED_SHARE = 1 / 16  # Once this share of all tokens has changed, the base segment is rebuilt.


class Workspace:
    """The reader of the workspace. It belongs to the background thread, and requests see snapshots."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._roots: Sequence[Path] = ()
        self._stamps: dict[str, Stamp] = {}
        self.snapshot = Snapshot()
        self.problems: list[str] = []

    def read_files(self, roots: Sequence[Path], exclude: Sequence[str] = ()) -> Iterator[float]:
        """Reads the changed files, newest first, and updates `snapshot` and `problems`.

        It yields the share that is done between short steps, so that the caller can pause or abandon it.
        """
        if roots != self._roots:  # What is masked in a file depends on the roots that hold it.
            self._roots, self._stamps, self.snapshot = roots, {}, Snapshot()
        scan = scan_folders(roots, exclude)
        problems = list(scan.problems)
        if not scan.is_complete:
            problems.append(f"The workspace has over {MOST_ENTRIES:,} entries; the deepest are skipped.")
        stamps: dict[str, Stamp] = {}
        fresh: dict[str, Excerpt] = {}
        room = MOST_TOKENS
        for name, stamp in sorted(scan.files.items(), key=lambda file: (-file[1].modified, file[0])):
            if stamp.size > LARGEST_FILE:
                problems.append(f"Files over {LARGEST_FILE // 10**6} MB are not learned from.")
                continue
            if room <= 0:
                problems.append("The workspace has over 10 million words; the newest files are learned from.")
                break
            if self._stamps.get(name) != stamp:
                share, parts = max(len(stamps) / len(scan.files), 1 - room / MOST_TOKENS), []
                yield share
                for part in self._read(name, roots, keeps_verbatim=MOST_TOKENS - room < _VERBATIM_TOKENS):
                    parts.append(part)
                    yield share
                fresh[name] = Excerpt.joined(parts)
            stamps[name] = stamp
            room -= len(fresh[name].tokens) if name in fresh else self.snapshot.size_of(name)
        if len(fresh) > 1:
            self._lexicon.free_memory()
        if stamps != self._stamps:
            self.snapshot = self._updated(stamps, fresh, roots, MOST_TOKENS - room)
        self._stamps, self.problems = stamps, problems

    def _read(self, path: str, roots: Sequence[Path], keeps_verbatim: bool) -> Iterator[Excerpt]:
        """Yields a file's text a few lines at a time. It yields no text for an unreadable or binary file."""
        try:
            text = Path(path).read_text("utf-8-sig")
        except (OSError, UnicodeError):
            return
        lines = read_lines("" if "\0" in text else text, Syntax.MARKDOWN, name_for_masking(path, roots))
        while some := list(islice(lines, _LINES_IN_A_STEP)):
            tokens = self._lexicon.encode(" ".join([line.prose for line in some]))
            yield Excerpt.of(
                tokens, "\n".join([line.verbatim for line in some]) + "\n" if keeps_verbatim else ""
            )

    def _updated(
        self, stamps: Mapping[str, Stamp], fresh: dict[str, Excerpt], roots: Sequence[Path], size: int
    ) -> Snapshot:
        """Returns a snapshot that includes the freshly read files. `size` is the workspace's, in tokens."""
        old = self.snapshot
        links = old.links if stamps.keys() == self._stamps.keys() else _links(stamps, roots)
        changed = {name: old.changed.excerpt(name) for name in old.changed.entries if name in stamps} | fresh
        fresh.clear()
        outdated = frozenset(name for name in old.base.entries if name in changed or name not in stamps)
        changed_size = sum(len(excerpt.tokens) for excerpt in changed.values())
        outdated_size = sum(old.base.size_of(name) for name in outdated)
        if max(changed_size, outdated_size) < size * _CHANGED_SHARE:
            return Snapshot(old.base, outdated, FileSegment.of(changed), links)
        changed |= {name: old.base.excerpt(name) for name in old.base.entries.keys() - outdated}
        return Snapshot(FileSegment.of(changed), links=links)


def _links(names: Mapping[str, Stamp], roots: Sequence[Path]) -> list[str]:
    """Returns wiki links to the notes, both by name and by path, in sorted order."""
    paths = {name_in_workspace(name, roots).rpartition(".")[0] for name in names}
    links = paths | {path.rpartition("/")[2] for path in paths}
    return sorted(unicodedata.normalize("NFC", f"[[{link}]]") for link in links)
