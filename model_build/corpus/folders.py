"""Expands a command's inputs into files for `read.py`, and tells the user which files were skipped."""

import glob
import mimetypes
import os
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import click

from model_build.options import BuildError
from nextword_lsp.learning.scan import Entry, Skip, Walk, is_skipped_folder

_SKIP_LABELS = {  # singular and plural
    Skip.IGNORED: ("file that git ignores", "files that git ignores"),
    Skip.LINK: ("link", "links"),
    Skip.HIDDEN: ("hidden or dependency file or folder", "hidden or dependency files and folders"),
}
_MAX_LISTED_FILES = 10  # in the message about files of other formats
_MAX_LISTED_SUFFIXES = 5
_MEDIA_TYPES = ("image/", "audio/", "video/", "font/")


def expand(given: Path) -> list[Path]:
    """Returns the paths that an argument names. Shells on Windows leave wildcards to the program."""
    if os.name == "nt" and not os.path.lexists(given):
        matches = glob.glob(str(given), recursive=True)  # noqa: PTH207 (it may be absolute)
        if matches:
            return [Path(match) for match in sorted(matches)]
    try:
        given.stat()
    except FileNotFoundError:
        raise BuildError(f"{given}: there is no such file or folder") from None
    except OSError as error:
        raise BuildError(f"{given}: {error.strerror}") from None
    return [given]


def files_in(top: Path, is_wanted: Callable[[str], bool]) -> list[Path]:
    """Returns the wanted files under a folder, and prints a summary of the skipped ones.

    The files are sorted, with those of each folder before its subfolders, so that a build is reproducible.
    """
    skipped = Counter[Skip]()

    def count_skipped(entry: Entry, reason: Skip) -> None:
        if reason is Skip.IGNORED and entry.is_dir():
            skipped[reason] += _count_files(entry.path, is_wanted)
        elif entry.name != ".git" and (is_wanted(entry.name) or os.path.isdir(entry)):  # noqa: PTH112
            skipped[reason] += 1

    walk = Walk(lambda name: is_wanted(name) or _may_hold_text(name), count_skipped)
    files, other_formats = [], []
    for entry in chain.from_iterable(walk.folders([top])):
        if not is_wanted(entry.name):
            other_formats.append(Path(entry))
            continue
        try:
            Path(entry).open("rb").close()
            files.append(Path(entry))
        except OSError as error:
            walk.errors.append(error)

    # The VS Code extension shows the lines that start with "Skipped" or "Could not read".
    notes = [_describe_other_formats(top, other_formats)] if other_formats else []
    notes += walk.problems + [f"Could not read {error.filename}: {error.strerror}." for error in walk.errors]
    counts = [f"{n:,} {names[n > 1]}" for reason, names in _SKIP_LABELS.items() if (n := skipped[reason])]
    if counts:
        notes.append(f"Skipped in {top}: {', '.join(counts)}. Name a file to have it read.")
    for note in notes:
        click.echo(click.format_filename(note), err=True)
    return sorted(files, key=lambda path: (path.parent.parts, path.name))


def _may_hold_text(name: str) -> bool:
    """Returns False for media and models. Nobody expects those to be read, so no message names them."""
    media_type = mimetypes.guess_type(f"file{Path(name).suffix}", strict=False)[0] or ""
    return not (media_type.startswith(_MEDIA_TYPES) or name.endswith(".sqlite"))


def _describe_other_formats(top: Path, paths: list[Path]) -> str:
    """Names the first few files, and counts the rest by their suffixes."""
    names = ", ".join(path.relative_to(top).as_posix() for path in paths[:_MAX_LISTED_FILES])
    if rest := paths[_MAX_LISTED_FILES:]:
        suffixes = Counter(path.suffix.lower() or "without a suffix" for path in rest)
        kinds = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common(_MAX_LISTED_SUFFIXES)]
        others = " and others" if len(suffixes) > _MAX_LISTED_SUFFIXES else ""
        names += f", and {len(rest):,} more ({', '.join(kinds)}{others})"
    files, them = ("1 file", "it") if len(paths) == 1 else (f"{len(paths):,} files", "them")
    advice = f"To use {them}, save {them} as plain text (.txt) in UTF-8."
    return f"Skipped {files} of another format in {top}: {names}. {advice}"


def _count_files(top: str, is_wanted: Callable[[str], bool]) -> int:
    """Counts the wanted files in a git-ignored folder, which the walk itself does not enter."""
    count = 0
    for _, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not is_skipped_folder(name)]
        count += sum(map(is_wanted, files))
    return count
