"""Sets up the server's process for low latency and low memory, and keeps the writer's text out of its log."""

import ctypes
import gc
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Python's thread switch interval, which is how long a request may wait for the background thread to release
# the GIL. Windows rounds it to whole milliseconds, and at zero the threads would do little but switch.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
# The garbage collector's threshold, in allocations. It is high because a collection delays a keystroke, and
# opening a long document creates many objects that are not garbage.
_OBJECTS_PER_COLLECTION = 100_000
_M_ARENA_MAX = -8  # A parameter of `mallopt`, from glibc's malloc.h.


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
    """Limits glibc to one malloc arena, so that requests can reuse what the background thread frees."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(_M_ARENA_MAX, 1)


def _log_without_text() -> None:
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # pygls logs whole messages.
    handler = logging.StreamHandler()
    handler.setFormatter(_TextlessFormatter())
    logging.basicConfig(handlers=[handler])


class _TextlessFormatter(logging.Formatter):
    """A log formatter that leaves out an exception's message, which may quote the document."""

    def formatException(self, ei: Any) -> str:
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])
