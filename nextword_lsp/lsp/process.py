"""Sets up the server's process: small, quick to answer, and never logging the writer's text."""

import ctypes
import gc
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# How long a request may wait for the background thread. Windows counts this in whole milliseconds, and at
# zero the two threads would do little but take turns.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
# Collections pause typing, and opening a long document makes many objects that are not garbage.
_OBJECTS_PER_COLLECTION = 100_000
_M_ARENA_MAX = -8  # from glibc's malloc.h


@contextmanager
def setting_up() -> Iterator[None]:
    """Import the server within the block, so that the garbage collector never scans its modules again."""
    _log_without_text()
    _share_one_heap()
    sys.setswitchinterval(_SWITCH_SECONDS)
    yield
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def _share_one_heap() -> None:
    """glibc gives each thread its own, so that requests could not reuse what the background thread frees."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)


def _log_without_text() -> None:
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # it logs whole messages
    handler = logging.StreamHandler()
    handler.setFormatter(_TextlessFormatter())
    logging.basicConfig(handlers=[handler])


class _TextlessFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """An exception's message may quote the document, so only its type and place are kept."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])
