"""Writes output files atomically, and refuses to replace a file that the user may want to keep."""

import os
import shutil
import sqlite3
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from model_build.options import BuildError
from model_build.scratch import scratch_folder
from nextword_lsp.model.format import APPLICATION_ID, SCHEMA

EXPORT_ID = int.from_bytes(b"NXTE")  # the SQLite application id of exported tables
_HEAD_BYTES = 2000
_APPLICATION_ID_BYTES = slice(68, 72)  # in the header of an SQLite file
# SQLite would apply these leftover files to a new database of the same name, and so corrupt it.
_JOURNAL_SUFFIXES = ("-wal", "-shm", "-journal")
# Windows cannot replace a file while a server or a virus scanner has it open, so the rename is retried.
_RETRY_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 1, 2, 5) if os.name == "nt" else ()


class FileKind(NamedTuple):
    """A kind of output. Without `--force`, a command replaces only a file of the kind that it writes."""

    name: str  # for messages, with its article: "an ARPA file"
    recognizes: Callable[[Path], bool]
    tables: tuple[str, ...] = ()  # the tables that it has, if it is a database


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _is_database(path: Path, application_id: int) -> bool:
    head = _head(path)
    return head.startswith(b"SQLite format 3\0") and head[_APPLICATION_ID_BYTES] == application_id.to_bytes(4)


def _is_report(path: Path) -> bool:
    head = _head(path)
    return head.startswith(b"<!doctype html>") and b"nextword model report</title>" in head


MODEL = FileKind("a nextword model", lambda path: _is_database(path, APPLICATION_ID), tuple(SCHEMA))
TABLES = FileKind("an SQLite export", lambda path: _is_database(path, EXPORT_ID), ("words", "ngrams"))
ARPA = FileKind("an ARPA file", lambda path: _head(path).lstrip().startswith(b"\\data\\"))
REPORT = FileKind("a model report", _is_report)


@contextmanager
def replacing(output: Path, kind: FileKind, inputs: Iterable[Path], force: bool = False) -> Iterator[Path]:
    """Yields a temporary path to write to, and renames that file to `output` if the block succeeds.

    The path is in a scratch folder beside `output`, where the caller may put other temporary files too.
    """
    inputs = list(inputs)
    try:
        _check_replaceable(output, kind, inputs, force)
        target = Path(os.path.realpath(output))
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            draft = scratch / "draft"
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            _check_replaceable(output, kind, inputs, force)  # The file may have changed during a long build.
            _copy_permissions(target, draft)
            for journal in _journal_files(output, kind):
                journal.unlink()
            _rename(draft, target)
    except (OSError, sqlite3.OperationalError) as error:
        raise BuildError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from None


def _check_replaceable(output: Path, kind: FileKind, inputs: Iterable[Path], force: bool) -> None:
    """Raises a `BuildError` if `output` must not be replaced. Even `force` does not replace an input."""
    if not force and (journals := _journal_files(output, kind)):
        cause = f"{journals[0].name} shows that it is in use or was not closed"
        raise BuildError(f"cannot write {output}: {cause}; --force replaces it")
    try:
        status = output.stat()
    except FileNotFoundError:
        return
    if not stat.S_ISREG(status.st_mode):
        raise BuildError(f"cannot write {output}: it is not a regular file")
    for path in inputs:
        with suppress(OSError):  # An unreadable input is reported when it is read.
            if output.samefile(path):
                raise BuildError(f"cannot write {output}: it is also an input")
    if status.st_size and not force and (reason := _reason_to_keep(output, kind)):
        raise BuildError(f"cannot write {output}: {reason}")


def _reason_to_keep(output: Path, kind: FileKind) -> str | None:
    """Returns why an existing file needs `--force` to be replaced, or None if it does not."""
    if kind.recognizes(output):
        added = sorted(_table_names(output) - set(kind.tables)) if kind.tables else []
        return f"tables were added to it ({', '.join(added)}); --force drops them" if added else None
    if MODEL.recognizes(output):
        return f"it is {MODEL.name}; name another file to write {kind.name} to"
    return f"it is not {kind.name}; --force replaces it"


def _table_names(path: Path) -> set[str]:
    """Returns the names of a database's tables and views. A damaged database has none to lose."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as database:
        rows = database.execute("select tbl_name from sqlite_master where tbl_name not glob 'sqlite_*'")
        return {name for (name,) in rows}
    return set()


def _journal_files(output: Path, kind: FileKind) -> list[Path]:
    paths = [Path(os.path.realpath(output) + suffix) for suffix in _JOURNAL_SUFFIXES]
    return [path for path in paths if kind.tables and path.exists()]


def _copy_permissions(target: Path, draft: Path) -> None:
    """Gives the draft the owner and mode of the file that it replaces. On Windows the folder sets them."""
    if sys.platform != "win32" and target.exists():
        status = target.stat()
        with suppress(OSError):  # Not every user or file system may change owners.
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
        if draft.stat().st_mode != status.st_mode:
            shutil.copymode(target, draft)


def _rename(draft: Path, target: Path) -> None:
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)
