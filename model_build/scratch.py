"""Scratch folders that do not outlive their use.

Each holds a locked database. The system lifts that lock when a process dies, however it dies, so a
later command can tell an abandoned folder from one that is in use.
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
    _clear_abandoned(parent)
    folder = parent / (_PREFIX + os.urandom(6).hex())
    try:
        folder.mkdir(_MODE)
        with closing(sqlite3.connect(folder / _LOCK)) as lock:
            lock.executescript("pragma locking_mode = exclusive; pragma synchronous = off")
            lock.execute("pragma user_version = 1")  # the first write takes the lock
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _clear_abandoned(parent: Path) -> None:
    for path in list(parent.glob(f"{_PREFIX}*/{_LOCK}")):
        with suppress(OSError, sqlite3.Error):  # it is in use, or not ours
            with closing(sqlite3.connect(path, timeout=0)) as lock:
                [was_locked] = lock.execute("pragma user_version").fetchone()
            if was_locked:
                shutil.rmtree(path.parent)
