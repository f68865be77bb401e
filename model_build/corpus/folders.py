"""Turns a command's inputs into files, and says what was left out."""

import glob
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click

from model_build.options import BuildError
from nextword_lsp.learning.scan import Entry, Skip, Walk, is_skipped_folder

_SKIPPED = {  # for one, and for more
    Skip.IGNORED: ("file that git ignores", "files that git ignores"),
    Skip.LINK: ("link", "links"),
    Skip.HIDDEN: ("hidden or dependency file or folder", "hidden or dependency files and folders"),
}


def expand(given: Path) -> list[Path]:
    """Shells on Windows leave wildcards to the program."""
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
    """Sorted, with the files of each folder before its subfolders."""
    skipped = Counter[Skip]()

    def count(entry: Entry, reason: Skip) -> None:
        if reason is Skip.IGNORED and entry.is_dir():
            skipped[reason] += _count_files(entry.path, is_wanted)
        elif entry.name != ".git":
            skipped[reason] += 1

    walk, files = Walk(is_wanted, count), []
    for entries in walk.folders([top]):
        for entry in entries:
            try:
                Path(entry).open("rb").close()
                files.append(Path(entry))
            except OSError as error:
                walk.errors.append(error)

    notes = walk.problems + [f"Could not read {error.filename}: {error.strerror}." for error in walk.errors]
    counts = [f"{n:,} {names[n > 1]}" for reason, names in _SKIPPED.items() if (n := skipped[reason])]
    if counts:
        notes.append(f"Skipped in {top}: {', '.join(counts)}. Name a file to have it read.")
    for note in notes:
        click.echo(click.format_filename(note), err=True)
    return sorted(files, key=lambda path: (path.parent.parts, path.name))


def _count_files(top: str, is_wanted: Callable[[str], bool]) -> int:
    count = 0
    for _, folders, files in os.walk(top):
        folders[:] = [name for name in folders if not is_skipped_folder(name)]
        count += sum(map(is_wanted, files))
    return count
