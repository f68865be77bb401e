"""The editor's messages, read ahead so that work which nobody waits for can be skipped."""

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
Subject = tuple[str, object]  # what a message outdates: ("request", its id) or ("document", its URI)

_CHUNK_BYTES = 1 << 16  # all that a pipe holds
_LEAST_PIPE_BYTES = 4096  # a shorter chunk has left nothing behind, and no writer waiting for room
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,12})", re.IGNORECASE)
_HEADER_END = b"\r\n\r\n"
_EDITS = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_log = logging.getLogger(__name__)


class Inbox:
    """It reads in the caller's thread: handing each message over would cost more than answering it."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = bytearray()
        self._has_ended = False
        self._has_just_drained = False
        self._waiting: deque[tuple[Json, Subject | None]] = deque()
        self._outdated: dict[Subject, Json] = {}  # with the last waiting message that outdates each
        self._reading: Future[bytes] | None = None

    def take(self) -> tuple[Json, Subject | None] | None:
        """Waits for the next message, and gives what it outdates too. None means that the editor has gone."""
        self._has_just_drained = False
        while not self._waiting:
            if self._has_ended:
                return None
            self._read()
        message, subject = taken = self._waiting.popleft()
        if subject and self._outdated[subject] is message:
            del self._outdated[subject]
        return taken

    def stays_empty_until(self, deadline: float) -> bool:
        """Waits for a message, or for that time. Windows has no timed wait for a pipe, so a thread reads."""
        while not (self._waiting or self._has_ended):
            self._reading = self._reading or _read_in_background(self._descriptor)
            if not wait([self._reading], deadline - time.monotonic()).done:
                return True
            self._read()
        return False

    def outdated(self) -> Container[Subject]:
        """What is outdated by the messages after the one just taken, also those that came meanwhile."""
        while not (self._has_just_drained or self._has_ended) and _has_input(self._descriptor):
            self._read()
        return self._outdated

    def _read(self) -> None:
        chunk = self._reading.result() if self._reading else os.read(self._descriptor, _CHUNK_BYTES)
        self._reading, self._has_ended, self._has_just_drained = (
            None,
            not chunk,
            len(chunk) < _LEAST_PIPE_BYTES,
        )
        unread = self._unread
        unread += chunk
        while unread and (header_end := unread.find(_HEADER_END)) >= 0:
            length = _CONTENT_LENGTH.search(unread, 0, header_end)
            start = header_end + len(_HEADER_END)
            end = start + (int(length[1]) if length else 0)
            if end > len(unread):
                break
            self._add(unread[start:end])
            del unread[:end]

    def _add(self, body: bytearray) -> None:
        try:
            message = json.loads(body.decode("utf-8", "replace"))
            if subject := _subject_outdated_by(message):
                self._outdated[subject] = message
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            _log.exception("A message could not be read")
        else:
            self._waiting.append((message, subject))


def _read_in_background(descriptor: int) -> Future[bytes]:
    """Reads one chunk in a daemon thread. Python would wait at exit for a pool's thread, even on SIGINT."""
    chunk = Future[bytes]()

    def read() -> None:
        try:
            chunk.set_result(os.read(descriptor, _CHUNK_BYTES))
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
        """`select` takes only sockets there."""
        pipe, waiting = HANDLE(msvcrt.get_osfhandle(descriptor)), DWORD()
        ctypes.windll.kernel32.PeekNamedPipe(pipe, None, 0, None, ctypes.byref(waiting), None)
        return waiting.value > 0

else:
    from select import select

    def _has_input(descriptor: int) -> bool:
        return bool(select([descriptor], [], [], 0)[0])
