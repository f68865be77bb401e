"""Reads the editor's messages from the input pipe, and queues them for `transport.py`.

It reads ahead, so the server can see that a request has been cancelled, or its document edited, and skip the
work of answering it.
"""

import json
import logging
import os
import re
import sys
import time
from collections import deque
from collections.abc import Container
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any

from lsprotocol import types

Json = dict[str, Any]
# What a message makes out of date: ("request", its id) for a cancellation, or ("document", its URI) for an
# edit.
Subject = tuple[str, object]

_READ_BYTES = 1 << 16  # The usual capacity of a pipe.
# A read that returns less than this has emptied the pipe, and no writer can have been blocked on it.
_SMALLEST_PIPE_BYTES = 4096
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,12})", re.IGNORECASE)
_HEADER_END = b"\r\n\r\n"
_EDITS = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_log = logging.getLogger(__name__)


class Inbox:
    """A queue of the JSON-RPC messages that have arrived but have not been handled.

    It normally reads on the caller's thread, because passing each message between threads would take longer
    than answering it.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unparsed = bytearray()
        self._has_ended = False
        self._is_drained = False
        self._queue: deque[tuple[Json, Subject | None]] = deque()
        # Maps each outdated subject to the last queued message that outdates it.
        self._outdated: dict[Subject, Json] = {}
        self._background_read: Future[bytes] | None = None

    def take(self) -> tuple[Json, Subject | None] | None:
        """Waits for the next message, and returns it with what it outdates, or None if the pipe closed."""
        self._is_drained = False
        while not self._queue:
            if self._has_ended:
                return None
            self._read()
        message, subject = taken = self._queue.popleft()
        if subject and self._outdated[subject] is message:
            del self._outdated[subject]
        return taken

    def is_empty(self) -> bool:
        """Returns whether no message is queued or arriving. It does not wait."""
        if self._queue:
            return False
        return not (self._background_read.done() if self._background_read else _has_input(self._descriptor))

    def stays_empty_until(self, deadline: float) -> bool:
        """Waits for a message until a `time.monotonic` deadline, and returns True if none came.

        Windows has no timed wait on a pipe, so the read happens on another thread.
        """
        while not (self._queue or self._has_ended):
            self._background_read = self._background_read or _read_in_background(self._descriptor)
            if not wait([self._background_read], deadline - time.monotonic()).done:
                return True
            self._read()
        return False

    def outdated(self) -> Container[Subject]:
        """Returns the subjects that later messages outdate, after reading any that have arrived meanwhile."""
        while not (self._is_drained or self._has_ended) and _has_input(self._descriptor):
            self._read()
        return self._outdated

    def _read(self) -> None:
        """Reads one chunk from the pipe, and queues the messages that it completes."""
        chunk = (
            self._background_read.result()
            if self._background_read
            else os.read(self._descriptor, _READ_BYTES)
        )
        self._background_read = None
        self._has_ended = not chunk
        self._is_drained = len(chunk) < _SMALLEST_PIPE_BYTES
        unparsed = self._unparsed
        unparsed += chunk
        while unparsed and (header_end := unparsed.find(_HEADER_END)) >= 0:
            length = _CONTENT_LENGTH.search(unparsed, 0, header_end)
            start = header_end + len(_HEADER_END)
            end = start + (int(length[1]) if length else 0)
            if end > len(unparsed):
                break
            self._add(unparsed[start:end])
            del unparsed[:end]

    def _add(self, body: bytearray) -> None:
        try:
            message = json.loads(body.decode("utf-8", "replace"))
            if subject := _subject_outdated_by(message):
                self._outdated[subject] = message
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            _log.exception("A message could not be read")
        else:
            self._queue.append((message, subject))


def _read_in_background(descriptor: int) -> Future[bytes]:
    """Reads one chunk on a daemon thread. A thread pool would block Python's exit, even on SIGINT."""
    chunk = Future[bytes]()

    def read() -> None:
        try:
            chunk.set_result(os.read(descriptor, _READ_BYTES))
        except OSError as error:
            chunk.set_exception(error)

    Thread(target=read, name="inbox", daemon=True).start()
    return chunk


def _subject_outdated_by(message: Json) -> Subject | None:
    method = message.get("method")
    if method in _EDITS:
        return "document", message["params"]["textDocument"]["uri"]
    if method == types.CANCEL_REQUEST:
        return "request", message["params"]["id"]
    return None


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes.wintypes import DWORD, HANDLE

    def _has_input(descriptor: int) -> bool:
        """On Windows, `select` works only on sockets."""
        pipe, waiting = HANDLE(msvcrt.get_osfhandle(descriptor)), DWORD()
        ctypes.windll.kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(waiting), None)
        return waiting.value > 0

else:
    from select import select

    def _has_input(descriptor: int) -> bool:
        return bool(select([descriptor], [], [], 0)[0])
