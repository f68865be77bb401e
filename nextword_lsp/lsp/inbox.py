"""The editor's messages, read ahead so that work which nobody waits for can be skipped."""

import json
import logging
import os
import re
import sys
from collections import Counter, deque
from typing import Any

from lsprotocol import types

Json = dict[str, Any]
_Subject = tuple[str, object]  # ("request", its id) or ("document", its URI)

_CHUNK_BYTES = 1 << 16  # all that a pipe holds
_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,12})", re.IGNORECASE)
_HEADER_END = b"\r\n\r\n"
_EDITS = (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_log = logging.getLogger(__name__)


class Inbox:
    """It has no thread: handing each message over would cost more than answering it."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = bytearray()
        self._has_ended = False
        self._waiting: deque[tuple[Json, _Subject | None]] = deque()
        self._outdated: Counter[_Subject] = Counter()  # by the waiting messages

    def take(self) -> Json | None:
        """Waits for the next message. None means that the editor has gone."""
        while not self._waiting:
            if self._has_ended:
                return None
            self._read()
        message, subject = self._waiting.popleft()
        if subject:
            self._outdated[subject] -= 1
            if not self._outdated[subject]:
                del self._outdated[subject]
        return message

    def catch_up(self) -> None:
        """Reads what has come meanwhile, without waiting."""
        while not self._has_ended and _has_input(self._descriptor):
            self._read()

    def holds_cancellation(self, request_id: object) -> bool:
        return ("request", request_id) in self._outdated

    def holds_edit(self, uri: str) -> bool:
        return ("document", uri) in self._outdated

    def _read(self) -> None:
        chunk = os.read(self._descriptor, _CHUNK_BYTES)
        self._has_ended = not chunk
        unread = self._unread
        unread += chunk
        while (header_end := unread.find(_HEADER_END)) >= 0:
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
                self._outdated[subject] += 1
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            _log.exception("A message could not be read")
        else:
            self._waiting.append((message, subject))


def _subject_outdated_by(message: Json) -> _Subject | None:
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
