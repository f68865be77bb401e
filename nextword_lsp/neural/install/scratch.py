"""Provides the temporary folder of an installation, and makes sure that it is deleted even after a crash."""

import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from nextword_lsp.neural.process import start_module

_PREFIX = ".nextword-network-draft-"


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """Makes a temporary folder in the target's nearest existing parent, so that files move by renaming."""
    scratch = Path(mkdtemp(prefix=_PREFIX, dir=next(filter(Path.exists, target.parents))))
    try:
        # This module, run as a process, deletes the folder when its input closes, even if we are killed.
        with start_module(__name__, scratch), _locked(scratch):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def clear_abandoned_scratch(target: Path) -> None:
    """Deletes the folders that were left when both processes ended at once, as in a power cut."""
    for parent in target.parents:
        for scratch in parent.glob(f"{_PREFIX}*"):
            with suppress(OSError, sqlite3.Error):  # The lock is held if an installation is under way.
                with _locked(scratch):
                    pass
                shutil.rmtree(scratch)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Locks a folder. SQLite has the only file lock in the standard library that works on every system."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


if __name__ == "__main__":
    sys.stdin.buffer.read()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
