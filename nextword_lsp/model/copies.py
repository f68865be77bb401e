"""Makes temporary copies of model files, for `reader.py` to open on Windows.

Windows locks a file while it is open. Reading from a copy lets the writer rebuild or delete a model while the
server runs.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def copying(path: Path) -> Iterator[Path]:
    """Yields the path of a new copy, which the caller must open before the block ends.

    After the block, only the lock on the open file keeps `delete_unused_copies` from deleting it.
    """
    _folder().mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=_folder(), delete=False) as copy:
        with path.open("rb") as original:
            shutil.copyfileobj(original, copy)
        copy.flush()
        yield Path(copy.name)


def delete_unused_copies() -> None:
    """Deletes every copy that no process has open, including those left by a process that was killed."""
    for copy in _folder().glob("*"):
        with suppress(OSError):  # The copy is in use.
            copy.unlink()


def _folder() -> Path:
    return Path(tempfile.gettempdir(), "nextword-models")
