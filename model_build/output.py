"""Writes a file whole or not at all."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from model_build.options import BuildError
from nextword_lsp.model.format import APPLICATION_ID

_HEAD_BYTES = 2000


class FileKind(NamedTuple):
    name: str  # with its article
    recognizes: Callable[[Path], bool]


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES)


MODEL = FileKind("a nextword model", lambda path: _head(path)[68:72] == APPLICATION_ID.to_bytes(4))
ARPA = FileKind("an ARPA file", lambda path: _head(path).lstrip().startswith(b"\\data\\"))
REPORT = FileKind("a model report", lambda path: b"nextword model report</title>" in _head(path))


@contextmanager
def replacing(output: Path, kind: FileKind, inputs: Iterable[Path], force: bool = False) -> Iterator[Path]:
    """A draft in a scratch folder beside `output`. It takes that name only when the block ends well."""
    try:
        target = output.resolve()
        if target.exists() and not target.is_file():
            raise BuildError(f"cannot write {output}: it is not a regular file")
        if target in (path.resolve() for path in inputs):
            raise BuildError(f"cannot write {output}: it is also an input")
        if not force and target.exists() and target.stat().st_size and not kind.recognizes(target):
            raise BuildError(f"cannot write {output}: it is not {kind.name}; --force replaces it")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".nextword-", dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        raise BuildError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from None
