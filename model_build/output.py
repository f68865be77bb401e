"""Writes a file whole or not at all."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from model_build.options import BuildError


@contextmanager
def replacing(output: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """A draft in a scratch folder beside `output`. It takes that name only when the block ends well."""
    try:
        target = output.resolve()
        if target.exists() and not target.is_file():
            raise BuildError(f"cannot write {output}: it is not a regular file")
        if target in (path.resolve() for path in inputs):
            raise BuildError(f"cannot write {output}: it is also an input")
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".nextword-", dir=target.parent) as scratch:
            draft = Path(scratch, "draft")
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        raise BuildError(f"cannot write {output}: {getattr(error, 'strerror', None) or error}") from None
