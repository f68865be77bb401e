"""The tokens of the workspace's files: from the editor for open ones, and from disk for the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.scan import MOST_ENTRIES, Stamp, scan_folders
from nextword_lsp.text.blocks import Syntax
from nextword_lsp.text.prose import read_lines

LARGEST_FILE = 20_000_000
MOST_TOKENS = 12_500_000  # about 10 million words, with their punctuation
_INDEXED_AT_ONCE = 400_000  # tokens that a request can index without a delay that shows
_LINES_IN_A_STEP = 12


class _Snapshot:
    def __init__(self, texts: dict[str, bytes]) -> None:
        self.texts = dict(sorted(texts.items()))
        self.index = TextIndex(list(self.texts.values()))
        self.places = {name: at for at, name in enumerate(self.texts)}

    def outdated(self, texts: dict[str, bytes], current: str) -> list[str]:
        return [
            name for name in self.texts | texts if self.texts.get(name) != texts.get(name) and name != current
        ]


class Workspace:
    """`read_files` and `reindex` run in the background, and only ever replace what requests look at."""

    def __init__(self, encode: Callable[[str], bytes]) -> None:
        self._encode = encode
        self._stamps: dict[str, Stamp] = {}
        self._saved: dict[str, bytes] = {}
        self._snapshot = _Snapshot({})
        self._view: tuple[_Snapshot, list[str], TextIndex] | None = None
        self.limits_passed: list[str] = []

    def __contains__(self, name: str) -> bool:
        return name in self._saved

    def index_for(self, current: str, buffers: Mapping[str, bytes]) -> TextIndex:
        """All files but `current`. In a large workspace, changed ones are left out until `reindex`."""
        snapshot, texts = self._snapshot, self._texts(buffers)
        outdated = snapshot.outdated(texts, current)
        if outdated and sum(map(len, texts.values())) < 4 * _INDEXED_AT_ONCE:
            snapshot, outdated = _Snapshot(texts), []
            self._snapshot = snapshot
        left_out = [name for name in (current, *outdated) if name in snapshot.places]
        if not self._view or self._view[:2] != (snapshot, left_out):
            self._view = (
                snapshot,
                left_out,
                snapshot.index.without([snapshot.places[name] for name in left_out]),
            )
        return self._view[2]

    def reindex(self, current: str, buffers: Mapping[str, bytes]) -> None:
        if self._snapshot.outdated(texts := self._texts(buffers), current):
            self._snapshot = _Snapshot(texts)

    def read_files(self, roots: Iterable[Path]) -> Iterator[float]:
        """Reads what changed, newest first. Yields the share done between short steps."""
        files, is_complete, _ = scan_folders(roots)
        saved: dict[str, bytes] = {}
        limits = (
            []
            if is_complete
            else [f"The workspace has over {MOST_ENTRIES:,} entries; the deepest are skipped."]
        )
        room = MOST_TOKENS
        for done, name in enumerate(sorted(files, key=lambda name: (-files[name].modified, name))):
            if files[name].size > LARGEST_FILE:
                limits.append(f"Files over {LARGEST_FILE // 10**6} MB are not learned from.")
                continue
            if room <= 0:
                limits.append(
                    "The workspace has over about 10 million words; the newest files are learned from."
                )
                break
            if self._stamps.get(name) == files[name] and name in self._saved:
                saved[name] = self._saved[name]
            else:
                share, parts = max(done / len(files), 1 - room / MOST_TOKENS), []
                yield share
                for prose in _read_prose(Path(name)):
                    parts.append(self._encode(prose))
                    yield share
                saved[name] = b"".join(parts)
            room -= len(saved[name]) // 4
        self._stamps, self._saved, self.limits_passed = files, saved, limits

    def _texts(self, buffers: Mapping[str, bytes]) -> dict[str, bytes]:
        saved = self._saved
        return saved | {name: tokens for name, tokens in buffers.items() if name in saved}


def _read_prose(path: Path) -> Iterator[str]:
    try:
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeError):
        return
    lines = (line.prose for line in read_lines("" if "\0" in text else text, Syntax.MARKDOWN, path.name))
    while some := list(islice(lines, _LINES_IN_A_STEP)):
        yield " ".join(some)
