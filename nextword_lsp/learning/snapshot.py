"""What the background thread hands to requests. Nothing here changes once it is made."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nextword_lsp.learning.shelf import Excerpt, Shelf


class _Place(NamedTuple):
    number: int
    size: int  # in tokens
    digest: int


class FileShelf(NamedTuple):
    """A shelf whose excerpts have names."""

    shelf: Shelf
    places: Mapping[str, _Place]

    @classmethod
    def of(cls, files: dict[str, Excerpt]) -> "FileShelf":
        """Empties `files`, so that their text is not held twice while it is indexed."""
        names = sorted(files)
        places = {
            name: _Place(at, len(files[name].tokens), hash(files[name])) for at, name in enumerate(names)
        }
        shelf = Shelf([files.pop(name) for name in names])
        return cls(shelf.prepared(), places)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
        return name in self.places and self.places[name].digest == hash(excerpt)

    def size_of(self, name: str) -> int:
        return self.places[name].size

    def excerpt(self, name: str) -> Excerpt:
        number = self.places[name].number
        return self.shelf.excerpt(number, number)

    def without(self, names: Iterable[str]) -> Shelf:
        numbers = [self.places[name].number for name in names if name in self.places]
        return self.shelf.without(range(number, number + 1) for number in numbers)


NO_FILES = FileShelf.of({})


class Snapshot(NamedTuple):
    """The workspace's files, as they are on disk."""

    base: FileShelf = NO_FILES
    outdated: frozenset[str] = frozenset()  # files of `base` that have changed or gone since
    changed: FileShelf = NO_FILES
    links: Sequence[str] = ()  # a wiki link to each file, in sorted order

    def has(self, name: str) -> bool:
        return name in self.changed.places or (name in self.base.places and name not in self.outdated)

    def holds(self, name: str, excerpt: Excerpt) -> bool:
        return self._shelf_of(name).holds(name, excerpt)

    def size_of(self, name: str) -> int:
        return self._shelf_of(name).size_of(name)

    def without(self, names: set[str]) -> list[Shelf]:
        return [self.base.without(self.outdated | names), self.changed.without(names)]

    def _shelf_of(self, name: str) -> FileShelf:
        return self.changed if name in self.changed.places else self.base
