"""Finds the files that may be read in a folder, for the server and the builder alike."""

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
MOST_ENTRIES = 500_000
_MOST_PROBLEMS = 3  # each is a message in the editor
_DEPENDENCIES = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", "venv", "vendor"}
    | {"third_party", "Pods"}
)
# In lower case. They are known by name, because other systems do not see that they are hidden.
_SYSTEM_FOLDERS = frozenset(
    {"$recycle.bin", "system volume information", "appdata", "lost+found", "__macosx", "#recycle", "@eadir"}
)

Entry = os.DirEntry[str]


class Stamp(NamedTuple):
    modified: int
    size: int
    changed: int


class Scan(NamedTuple):
    files: dict[str, Stamp]
    is_complete: bool
    problems: list[str]  # whole sentences, for the writer


class Skip(Enum):
    """Why a file or folder is not read."""

    IGNORED = auto()
    HIDDEN = auto()
    LINK = auto()


class _Folder(NamedTuple):
    path: str
    git_rules: Rules | None  # from the folders above it; None for a root, whose rules are yet to be found
    excluded: Rules


def is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _DEPENDENCIES or name.lower() in _SYSTEM_FOLDERS


def name_in_workspace(path: str, roots: Iterable[Path]) -> str:
    """With the folders that it is in, but none from the workspace's own upwards. Strings are quicker here."""
    for root in roots:
        if path.startswith(start := _as_prefix(root)):
            return path.removeprefix(start).replace(os.sep, "/")
    return os.path.basename(path)  # noqa: PTH119


def name_for_masking(path: str, roots: Iterable[Path]) -> str:
    """The part of a file's path whose names decide what is masked in it.

    It starts in the outermost root that holds the file, so it includes the path in every other root.
    A root's own name counts only if it names passwords: a whole novel may be in a folder called "Secrets".
    """
    top = min((root for root in roots if path.startswith(_as_prefix(root))), default=None)
    return name_in_workspace(path, [top.parent if names_passwords(top.name) else top] if top else [])


def scan_folders(roots: Sequence[Path], exclude: Sequence[str] = ()) -> Scan:
    """The Markdown files of a workspace, without those that `exclude` names in any root that holds them."""
    walk = Walk(lambda name: name.lower().endswith(MARKDOWN_SUFFIXES))
    files, is_complete = {}, True
    for entries in walk.folders(roots, exclude):
        for entry in entries:
            with suppress(OSError):  # it is gone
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
    """Links are never followed: what they lead to is either outside, or found under its own name."""

    def __init__(
        self,
        is_wanted: Callable[[str], bool],
        on_skip: Callable[[Entry, Skip], None] = lambda entry, reason: None,
    ) -> None:
        self._is_wanted, self._on_skip = is_wanted, on_skip
        self._library = os.path.realpath(os.path.expanduser("~/Library"))  # noqa: PTH111 (never raises)
        self.entries_seen = 0
        self.problems: list[str] = []  # ignore rules that could not be read
        self.errors: list[OSError] = []  # files and folders that could not be looked at

    def folders(self, roots: Iterable[Path], exclude: Sequence[str] = ()) -> Iterator[list[Entry]]:
        """The wanted files of each folder, from the top down."""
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
    if sys.platform == "win32":  # a junction is a link too
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        return tag in (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
    return entry.is_symlink()


def _has_hidden_flag(entry: Entry) -> bool:
    if sys.platform == "win32":
        return bool(entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    if sys.platform == "darwin":
        return bool(entry.stat(follow_symlinks=False).st_flags & stat.UF_HIDDEN)
    return False
