"""What the background thread hands to requests. Nothing here changes once it is made."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nextword_lsp.learning.segment import Excerpt, Segment


class _FileEntry(NamedTuple):
    number: int
    size: int  # in tokens
    digest: int


class FileSegment(NamedTuple):
    """A shelf whose excerpts have names."""

    segment: Segment
    entries: Mapping[str, _FileEntry]

    @classmethod
    def of(cls, files: dict[str, Excerpt]) -> "FileSegment":
        """Empties `files`, so that their text is not held twice while it is indexed."""
        names = sorted(files)
        entries = {
            name: _FileEntry(at, len(files[name].tokens), hash(files[name])) for at, name in enumerate(names)
        }
        segment = Segment([files.pop(name) for name in names])
        return cls(segment.prepared(), entries)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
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
    """The workspace's files, as they are on disk."""

    base: FileSegment = NO_FILES
    outdated: frozenset[str] = frozenset()  # files of `base` that have changed or gone since
    changed: FileSegment = NO_FILES
    links: Sequence[str] = ()  # a wiki link to each file, in sorted order

    def has(self, name: str) -> bool:
        return name in self.changed.entries or (name in self.base.entries and name not in self.outdated)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
        return self._segment_of(name).holds(name, excerpt)

    def size_of(self, name: str) -> int:
        return self._segment_of(name).size_of(name)

    def without(self, names: set[str]) -> list[Segment]:
        return [self.base.without(self.outdated | names), self.changed.without(names)]

    def _segment_of(self, name: str) -> FileSegment:
        return self.changed if name in self.changed.entries else self.base
