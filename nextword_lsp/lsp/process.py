"""Sets up the server's process: small, quick to answer, and never logging the writer's text."""

import ctypes
import gc
import linecache
import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any

import attrs

# How long a request may wait for the background thread. Windows counts this in whole milliseconds, and at
# zero the two threads would do little but take turns.
_SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0001
# Collections pause typing, and opening a long document makes many objects that are not garbage.
_OBJECTS_PER_COLLECTION = 100_000
_M_ARENA_MAX = -8  # from glibc's malloc.h


@contextmanager
def setting_up() -> Iterator[None]:
    """The server is to be imported within the block."""
    _log_without_text()
    _share_one_heap()
    sys.setswitchinterval(_SWITCH_SECONDS)
    # pygls imports asyncio, which loads 5 MB of OpenSSL if it can. The server opens no connection.
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    _import_lean_protocol_types()
    yield
    gc.freeze()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)


def _import_lean_protocol_types() -> None:
    """Saves 3 MB of methods for hundreds of classes that are never printed, compared or pickled."""
    define = attrs.define
    attrs.define = partial(define, repr=False, eq=False, getstate_setstate=False, match_args=False)
    import_module("lsprotocol.types")
    attrs.define = define
    linecache.clearcache()  # the source of the other methods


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
