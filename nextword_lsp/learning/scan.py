"""Finds the files that may be read in a folder, for `workspace.py` and the builder alike.

It skips hidden files, links, dependency folders and whatever `ignore.py` rules out.
"""

import os
import stat
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from nextword_lsp.learning.ignore import Rules, UnreadableRules, exclude_rules, rules_above, with_own_rules
from nextword_lsp.text.masking.scopes import names_passwords

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
# A scan stops after this many files and folders.
MOST_ENTRIES = 500_000
_MOST_PROBLEMS = 3  # Each problem becomes a message in the editor.
_DEPENDENCIES = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", "venv", "vendor"}
    | {"third_party", "Pods"}
)
# These names are in lower case. The folders are listed by name, because other operating systems do not see
# that they are hidden.
_SYSTEM_FOLDERS = frozenset(
    {"$recycle.bin", "system volume information", "appdata", "lost+found", "__macosx", "#recycle", "@eadir"}
)

Entry = os.DirEntry[str]


class Stamp(NamedTuple):
    """A file's modification time, size and status change time, which show whether it has changed."""

    modified: int
    size: int
    changed: int


class Scan(NamedTuple):
    """The files that a scan found, by path. It is incomplete if it stopped at MOST_ENTRIES."""

    files: dict[str, Stamp]
    is_complete: bool
    problems: list[str]  # These are whole sentences, to be shown to the writer.


class Skip(Enum):
    """Why a file or folder is not read."""

    IGNORED = auto()
    HIDDEN = auto()
    LINK = auto()


class _Folder(NamedTuple):
    """A folder that is waiting to be visited, with the rules that apply in it."""

    path: str
    # The rules from the folders above it. They are None for a root, which looks them up when visited.
    git_rules: Rules | None
    excluded: Rules


def is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _DEPENDENCIES or name.lower() in _SYSTEM_FOLDERS


def name_in_workspace(path: str, roots: Iterable[Path]) -> str:
    """Returns a file's path relative to the first root that holds it, or else its bare name.

    It works on strings, which are quicker than `Path` objects.
    """
    for root in roots:
        if path.startswith(start := _as_prefix(root)):
            return path.removeprefix(start).replace(os.sep, "/")
    return os.path.basename(path)  # noqa: PTH119


def name_for_masking(path: str, roots: Iterable[Path]) -> str:
    """Returns the part of a file's path whose names decide what is masked in the file.

    It starts in the outermost root that holds the file, so it includes the path in every other root. A root's
    own name counts only if it names passwords: a whole novel may be in a folder called "Secrets".
    """
    top = min((root for root in roots if path.startswith(_as_prefix(root))), default=None)
    return name_in_workspace(path, [top.parent if names_passwords(top.name) else top] if top else [])


def scan_folders(roots: Sequence[Path], exclude: Sequence[str] = ()) -> Scan:
    """Finds a workspace's Markdown files, except those that `exclude` names in any root that holds them."""
    walk = Walk(lambda name: name.lower().endswith(MARKDOWN_SUFFIXES))
    files, is_complete = {}, True
    for entries in walk.folders(roots, exclude):
        for entry in entries:
            with suppress(OSError):  # The file may have been deleted since it was listed.
                status = entry.stat(follow_symlinks=False)
                files[entry.path] = Stamp(status.st_mtime_ns, status.st_size, status.st_ctime_ns)
        if walk.entries_seen > MOST_ENTRIES:
            is_complete = False
            break
    # A walk applies `exclude` as seen from its own root, so another root's walk may have found the file.
    for root in roots:
        if any(root in other.parents or other in root.parents for other in roots):
            rules, start = exclude_rules(exclude, root), _as_prefix(root)
            for path in [path for path in files if path.startswith(start)]:
                if rules.ignores_path(path.removeprefix(start).split(os.sep)):  # noqa: PTH206
                    del files[path]
    return Scan(files, is_complete, walk.problems[:_MOST_PROBLEMS])


class Walk:
    """A breadth-first walk through folders, which collects its errors instead of raising them.

    Links are never followed: their target is either outside the roots, or is found under its own name.
    """

    def __init__(
        self,
        is_wanted: Callable[[str], bool],
        on_skip: Callable[[Entry, Skip], None] = lambda entry, reason: None,
    ) -> None:
        self._is_wanted, self._on_skip = is_wanted, on_skip
        self._library = os.path.realpath(os.path.expanduser("~/Library"))  # noqa: PTH111 (never raises)
        self.entries_seen = 0
        self.problems: list[str] = []  # Messages about ignore rules that could not be read.
        self.errors: list[OSError] = []  # Errors from files and folders that could not be examined.

    def folders(self, roots: Iterable[Path], exclude: Sequence[str] = ()) -> Iterator[list[Entry]]:
        """Yields the wanted files of each folder, shallowest folders first."""
        pending = deque(_Folder(str(root), None, exclude_rules(exclude, root)) for root in roots)
        while pending:
            folder = pending.popleft()
            try:
                yield self._visit(folder, pending)
            except UnreadableRules as error:
                self.problems.append(f"Skipped {folder.path}, because its ignore rules are unknown: {error}.")
            except OSError as error:
                self.errors.append(error)

    def _visit(self, folder: _Folder, pending: deque[_Folder]) -> list[Entry]:
        """Returns a folder's wanted files, and queues its subfolders in `pending`."""
        with os.scandir(folder.path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        self.entries_seen += len(entries)
        rules = folder.git_rules or rules_above(Path(folder.path))
        if any(entry.name.lower() in (".git", ".gitignore") for entry in entries):
            rules = with_own_rules(rules, Path(folder.path))
        files = []
        for entry in entries:
            try:
                is_folder = entry.is_dir(follow_symlinks=False)
                if not (is_folder or self._is_wanted(entry.name) or _leads_to_folder(entry)):
                    continue
                if reason := self._why_skipped(entry, is_folder, rules, folder.excluded):
                    self._on_skip(entry, reason)
                elif is_folder:
                    pending.append(
                        _Folder(entry.path, rules.inside(entry.name), folder.excluded.inside(entry.name))
                    )
                elif entry.is_file(follow_symlinks=False):
                    files.append(entry)
            except OSError as error:
                self.errors.append(error)
        return files

    def _why_skipped(self, entry: Entry, is_folder: bool, *rules: Rules) -> Skip | None:
        if entry.name.startswith(".") or (is_folder and is_skipped_folder(entry.name)):
            return Skip.HIDDEN
        if _is_link(entry):
            return Skip.LINK
        if _has_hidden_flag(entry):
            return Skip.HIDDEN
        if entry.name == "Library" and os.path.realpath(entry) == self._library:
            return Skip.HIDDEN
        if any(each.ignores(entry.name, is_folder) for each in rules):
            return Skip.IGNORED
        return None


def _as_prefix(folder: Path) -> str:
    return str(folder).rstrip(os.sep) + os.sep


def _leads_to_folder(entry: Entry) -> bool:
    return entry.is_symlink() and os.path.isdir(entry)  # noqa: PTH112 (never raises)


def _is_link(entry: Entry) -> bool:
    if sys.platform == "win32":  # A junction counts as a link too.
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return entry.is_symlink()


def _has_hidden_flag(entry: Entry) -> bool:
    if sys.platform == "win32":
        return bool(entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    if sys.platform == "darwin":
        return bool(entry.stat(follow_symlinks=False).st_flags & stat.UF_HIDDEN)
    return False
