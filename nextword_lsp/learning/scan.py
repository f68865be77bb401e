"""Finds the Markdown files of a workspace."""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
MOST_ENTRIES = 500_000
_DEPENDENCIES = frozenset(
    {"node_modules", "bower_components", "site-packages", "dist-packages", "__pycache__", "venv", "vendor"}
    | {"third_party", "Pods", "AppData"}
)

Rules = tuple[tuple[str, GitIgnoreSpec], ...]  # a folder with its separator, and its .gitignore


class Stamp(NamedTuple):
    modified: int
    size: int
    changed: int


class Scan(NamedTuple):
    files: dict[str, Stamp]
    is_complete: bool
    problems: list[str]  # whole sentences, for the writer


def is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _DEPENDENCIES


def scan_folders(roots: Iterable[Path], exclude: Sequence[str] = ()) -> Scan:
    """Links are never followed: what they lead to is either outside, or found under its own name."""
    files: dict[str, Stamp] = {}
    pending, visited = deque((str(root), _rules_above(root)) for root in roots), 0
    while pending and visited < MOST_ENTRIES:
        folder, rules = pending.popleft()
        with suppress(OSError), os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
            visited += len(entries)
            if ".gitignore" in entries:
                rules += _read_rules(Path(folder))
            for name, entry in entries.items():
                with suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        if not (
                            is_skipped_folder(name)
                            or _is_junction(entry)
                            or _is_ignored(entry.path + "/", rules)
                        ):
                            pending.append((entry.path, rules))
                    elif _is_markdown(entry) and not _is_ignored(entry.path, rules):
                        status = entry.stat(follow_symlinks=False)
                        files[entry.path] = Stamp(status.st_mtime_ns, status.st_size, status.st_ctime_ns)
    return Scan(files, not pending, [])


def _is_junction(entry: os.DirEntry[str]) -> bool:
    """Windows has links to folders that are not symbolic links."""
    return os.name == "nt" and Path(entry).resolve().parent != Path(entry).parent.resolve()


def _is_markdown(entry: os.DirEntry[str]) -> bool:
    is_named_so = entry.name.lower().endswith(MARKDOWN_SUFFIXES) and not entry.name.startswith(".")
    return is_named_so and entry.is_file(follow_symlinks=False)


def _is_ignored(path: str, rules: Rules) -> bool:
    for folder, patterns in reversed(rules):
        if (verdict := patterns.check_file(path[len(folder) :]).include) is not None:
            return verdict
    return False


def _rules_above(root: Path) -> Rules:
    """A workspace may lie inside a repository. If that ignores all of it, it was opened on purpose."""
    rules: Rules = ()
    with suppress(OSError):
        for folder in (root, *root.parents):
            rules = (_read_rules(folder) if folder != root else ()) + rules
            if (folder / ".git").exists():
                return () if _is_ignored(f"{root}/", rules) else rules
    return ()


def _read_rules(folder: Path) -> Rules:
    path = folder / ".gitignore"
    patterns: list[Any] = []
    with suppress(OSError):
        for line in path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() else ():
            with suppress(ValueError):  # git skips a bad pattern too
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return ((str(folder).rstrip(os.sep) + os.sep, GitIgnoreSpec(patterns)),) if patterns else ()
