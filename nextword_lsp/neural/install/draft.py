"""A scratch folder that does not outlast its process, however that ends."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from nextword_lsp.neural.process import start_module

_PREFIX = ".nextword-network-draft-"
_LOCK = "lock"


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    from filelock import FileLock

    draft = Path(mkdtemp(prefix=_PREFIX, dir=parent))
    try:
        # This module, run as a process, deletes the folder when its input closes: also if we are killed.
        with start_module(__name__, draft), FileLock(draft / _LOCK):
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def clear_abandoned_drafts(parent: Path) -> None:
    """For when both processes were ended at once, as by a power cut."""
    for draft in parent.glob(f"{_PREFIX}*"):
        from filelock import FileLock

        with suppress(OSError):  # also the timeout, if an installation is under way there
            with FileLock(draft / _LOCK, timeout=0):
                pass
            shutil.rmtree(draft)


if __name__ == "__main__":
    sys.stdin.buffer.read()
    shutil.rmtree(sys.argv[1], ignore_errors=True)
