"""Windows locks an open file. A model is read from a copy there, so that it can be rebuilt or deleted."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def copying(path: Path) -> Iterator[Path]:
    """The copy must be opened within the block. From then on, its lock is what keeps it."""
    _folder().mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=_folder(), delete=False) as copy:
        with path.open("rb") as original:
            shutil.copyfileobj(original, copy)
        copy.flush()
        yield Path(copy.name)


def delete_unused_copies() -> None:
    """Those that a killed process has left go too."""
    for copy in _folder().glob("*"):
        with suppress(OSError):  # it is in use
            copy.unlink()


def _folder() -> Path:
    return Path(tempfile.gettempdir(), "nextword-models")
