"""A scratch folder that does not outlast its process, however that ends."""

import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from nextword_lsp.neural.process import start_module

_PREFIX = ".nextword-network-draft-"  # earlier releases may have left such folders


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """It is on the target's disk, and no other folder is made for it."""
    scratch = Path(mkdtemp(prefix=_PREFIX, dir=next(filter(Path.exists, target.parents))))
    try:
        # This module, run as a process, deletes the folder when its input closes: also if we are killed.
        with start_module(__name__, scratch), _locked(scratch):
            yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def clear_abandoned_scratch(target: Path) -> None:
    """For when both processes were ended at once, as by a power cut."""
    for parent in target.parents:
        for scratch in parent.glob(f"{_PREFIX}*"):
            with suppress(OSError, sqlite3.Error):  # as when an installation is under way there
                with _locked(scratch):
                    pass
                shutil.rmtree(scratch)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's is the one lock in the standard library that works on every system. This writes nothing."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        yield


if __name__ == "__main__":
    sys.stdin.buffer.read()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
