"""Defines the immutable snapshot of the workspace's index that the background thread hands to requests."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nextword_lsp.learning.segment import Excerpt, Segment


class _FileEntry(NamedTuple):
    """A file's position among its segment's excerpts, with its size and the hash of its excerpt."""

    number: int
    size: int  # in tokens
    digest: int


class FileSegment(NamedTuple):
    """An index segment whose excerpts are files, which can be looked up by name."""

    segment: Segment
    entries: Mapping[str, _FileEntry]

    @classmethod
    def of(cls, files: dict[str, Excerpt]) -> "FileSegment":
        """Indexes the files. It empties `files`, so that their text is not held twice meanwhile."""
        names = sorted(files)
        entries = {
            name: _FileEntry(at, len(files[name].tokens), hash(files[name])) for at, name in enumerate(names)
        }
        segment = Segment([files.pop(name) for name in names])
        return cls(segment.prepared(), entries)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
        """Returns whether the file is indexed here with exactly this content."""
        return name in self.entries and self.entries[name].digest == hash(excerpt)

    def size_of(self, name: str) -> int:
        return self.entries[name].size

    def excerpt(self, name: str) -> Excerpt:
        number = self.entries[name].number
        return self.segment.excerpt(number, number)

    def without(self, names: Iterable[str]) -> Segment:
        numbers = [self.entries[name].number for name in names if name in self.entries]
        return self.segment.without(range(number, number + 1) for number in numbers)


NO_FILES = FileSegment.of({})


class Snapshot(NamedTuple):
    """The index of the workspace's files as they are on disk.

    `base` is a large segment that is seldom rebuilt, and `changed` is a small one with the files read since.
    """

    base: FileSegment = NO_FILES
    outdated: frozenset[str] = frozenset()  # The files of `base` that have since changed or been deleted.
    changed: FileSegment = NO_FILES
    links: Sequence[str] = ()  # A wiki link to each file, in sorted order.

    def has(self, name: str) -> bool:
        return name in self.changed.entries or (name in self.base.entries and name not in self.outdated)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
        """Returns whether the file is indexed with exactly this content."""
        return self._segment_of(name).holds(name, excerpt)

    def size_of(self, name: str) -> int:
        return self._segment_of(name).size_of(name)

    def without(self, names: set[str]) -> list[Segment]:
        """Returns views of both segments that leave out the named files and the outdated ones."""
        return [self.base.without(self.outdated | names), self.changed.without(names)]

    def _segment_of(self, name: str) -> FileSegment:
        return self.changed if name in self.changed.entries else self.base
