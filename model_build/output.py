"""Writes a file whole or not at all, and never in the place of one that should be kept."""

import os
import shutil
import sqlite3
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from model_build.options import BuildError
from model_build.scratch import scratch_folder
from nextword_lsp.model.format import APPLICATION_ID

EXPORT_ID = int.from_bytes(b"NXTE")
_HEAD_BYTES = 2000
_APPLICATION_ID_BYTES = slice(68, 72)  # in the header of an SQLite file
# Windows cannot replace a file while a server or a virus scanner has it open, which is seldom for long.
_RETRY_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 1, 2, 5) if os.name == "nt" else ()


class FileKind(NamedTuple):
    name: str  # with its article
    recognizes: Callable[[Path], bool]


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _is_database(path: Path, application_id: int) -> bool:
    head = _head(path)
    return head.startswith(b"SQLite format 3\0") and head[_APPLICATION_ID_BYTES] == application_id.to_bytes(4)


def _is_report(path: Path) -> bool:
    head = _head(path)
    return head.startswith(b"<!doctype html>") and b"nextword model report</title>" in head


MODEL = FileKind("a nextword model", lambda path: _is_database(path, APPLICATION_ID))
TABLES = FileKind("an SQLite export", lambda path: _is_database(path, EXPORT_ID))
ARPA = FileKind("an ARPA file", lambda path: _head(path).lstrip().startswith(b"\\data\\"))
REPORT = FileKind("a model report", _is_report)


@contextmanager
def replacing(output: Path, kind: FileKind, inputs: Iterable[Path], force: bool = False) -> Iterator[Path]:
    """A draft in a scratch folder beside `output`. It takes that name only when the block ends well."""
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
            _check_replaceable(output, kind, inputs, force)  # much time may have passed
            _copy_permissions(target, draft)
            _rename(draft, target)
    except (OSError, sqlite3.OperationalError) as error:
        raise BuildError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from None


def _check_replaceable(output: Path, kind: FileKind, inputs: Iterable[Path], force: bool) -> None:
    try:
        status = output.stat()
    except FileNotFoundError:
        return
    if not stat.S_ISREG(status.st_mode):
        raise BuildError(f"cannot write {output}: it is not a regular file")
    for path in inputs:
        with suppress(OSError):  # whoever reads it reports that
            if output.samefile(path):
                raise BuildError(f"cannot write {output}: it is also an input")
    if status.st_size and not force and not kind.recognizes(output):
        raise BuildError(f"cannot write {output}: it is not {kind.name}; --force replaces it")


def _copy_permissions(target: Path, draft: Path) -> None:
    # On Windows they come from the folder.
    if sys.platform != "win32" and target.exists():
        status = target.stat()
        with suppress(OSError):  # not every user or file system may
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
