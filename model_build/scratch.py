"""Temporary folders that are cleaned up even after the process that made them was killed.

Each holds an SQLite database with an exclusive lock, which serves as a portable file lock. The system
releases the lock however the process ends, so a later command can tell an abandoned folder from one in use.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_PREFIX = ".nextword-"
_LOCK = "lock"
# On Windows, a file that is moved out of a private folder would stay private.
_MODE = 0o777 if os.name == "nt" else 0o700


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yields a new folder in `parent`, and removes it afterwards. It first removes any abandoned ones."""
    _clear_abandoned(parent)
    folder = parent / (_PREFIX + os.urandom(6).hex())
    try:
        folder.mkdir(_MODE)
        with closing(sqlite3.connect(folder / _LOCK)) as lock:
            lock.executescript("pragma locking_mode = exclusive; pragma synchronous = off")
            lock.execute("pragma user_version = 1")  # The first write takes the lock.
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned(parent: Path) -> None:
    for path in list(parent.glob(f"{_PREFIX}*/{_LOCK}")):
        with suppress(OSError, sqlite3.Error):  # The folder is in use, or is not ours.
            with closing(sqlite3.connect(path, timeout=0)) as lock:
                [was_locked] = lock.execute("pragma user_version").fetchone()
            # Version 0 means that the folder's owner is just starting, and has not yet taken the lock.
            if was_locked:
                shutil.rmtree(path.parent)
