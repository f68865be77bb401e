"""The server's main loop: takes each message from the `Inbox`, dispatches it, and writes the reply.

pygls handles the life cycle and the infrequent messages. The messages of a keystroke bypass it and reach
their handlers as plain JSON, because converting to and from its typed objects takes longer than predicting a
word.
"""

import json
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from lsprotocol import types
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from nextword_lsp.lsp.convert import CursorRequest, to_cursor_request
from nextword_lsp.lsp.inbox import Inbox, Json, Subject

Handler = Callable[[Any], Any]

_CANCELLED = {"code": types.LSPErrorCodes.RequestCancelled, "message": "The request was cancelled"}
_FAILED = {"code": types.ErrorCodes.InternalError, "message": "It failed"}
_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_log = logging.getLogger(__name__)


class Later(NamedTuple):
    """What a handler returns to defer its reply.

    `answer` is called at `due`, a time of `time.monotonic`, unless a newer message supersedes the request.
    """

    due: float
    answer: Callable[[], object]


class _Deferred(NamedTuple):
    """The one request whose reply is being deferred."""

    request: Json
    uri: str
    later: Later


class _CursorHandler(NamedTuple):
    """The handler of a request at a cursor, and the result to send if the request is out of date."""

    answer: Callable[[CursorRequest], object]
    empty_result: object


class _RequestError(Exception):
    """Raised to reply with a JSON-RPC error."""

    def __init__(self, code: int, message: str) -> None:
        self.fields = {"code": code, "message": message}


class QuietServer(LanguageServer):
    """A pygls server with a blocking main loop, which logs its errors instead of showing pop-ups."""

    def __init__(self, name: str, version: str) -> None:
        super().__init__(name, version)
        self._notification_handlers: dict[str, Callable[[Json], None]] = {
            types.CANCEL_REQUEST: lambda params: None
        }
        self._cursor_handlers: dict[str, _CursorHandler] = {}
        self._request_handlers: dict[str, Callable[[Json], object]] = {}
        self._commands: dict[str, Callable[..., None]] = {}
        self._deferred: _Deferred | None = None
        self.is_initialized = self._is_shut_down = False

    def on_typed(self, method: str, handler: Handler, options: object = None) -> None:
        """Registers a handler that gets pygls's typed parameters, after pygls's own handler has run."""
        self.feature(method, options)(lambda params: handler(params))

    def on_notification(self, method: str, handler: Callable[[Json], None], options: object = None) -> None:
        """Registers a handler of plain JSON. It replaces pygls's own, which would copy each document."""
        self.on_typed(method, handler, options)  # This only makes pygls announce the capability.
        self._notification_handlers[method] = handler

    def on_cursor_request(
        self, method: str, handler: Callable[[CursorRequest], object], empty_result: object, options: object
    ) -> None:
        """Registers a handler that returns JSON or `Later`.

        If an edit to the document is already queued, the handler is skipped and the reply is `empty_result`.
        """
        self.on_typed(method, handler, options)
        self._cursor_handlers[method] = _CursorHandler(handler, empty_result)

    def on_request(self, method: str, handler: Callable[[Json], object]) -> None:
        """Registers a handler for a request whose parameters and result are plain JSON."""
        self._request_handlers[method] = handler

    def on_command(self, name: str, handler: Callable[..., None]) -> None:
        """Registers a command's handler, which gets its JSON arguments before the next message is handled."""
        self._commands[name] = handler
        self.command(name)(lambda: None)  # This only makes pygls announce the command.
        self.on_request(types.WORKSPACE_EXECUTE_COMMAND, self._run_command)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Logs the error. By default pygls shows a pop-up, which could recur on every keystroke."""
        _log.error("A message could not be handled", exc_info=error)

    def serve(self, work_ahead: Callable[[], bool]) -> None:
        """Handles messages until the editor disconnects. This loop answers three times as fast as pygls's.

        While no message is waiting, it calls `work_ahead` for as long as that reports more work to do.
        """
        self._inbox, self._output = _take_standard_streams()
        self.protocol.set_writer(StdoutWriter(self._output))
        with suppress(ConnectionError):  # The editor has closed the pipe.
            while taken := self._inbox.take():
                if self._deferred:
                    self._drop_if_superseded(self._deferred, *taken)
                self._handle(taken[0], self._dispatch)
                self._work_while_idle(work_ahead)
                while (deferred := self._deferred) and self._inbox.stays_empty_until(deferred.later.due):
                    self._deferred = None
                    self._handle(deferred.request, partial(self._resume, deferred))

    def _work_while_idle(self, work_ahead: Callable[[], bool]) -> None:
        try:
            while self._inbox.is_empty() and work_ahead():
                pass
        except Exception as error:
            self.report_server_error(error, None)

    def _handle(self, message: Json, handler: Callable[[Json], None]) -> None:
        try:
            handler(message)
        except _RequestError as error:
            self._reply(message, "error", error.fields)
        except Exception as error:
            self.report_server_error(error, None)
            self._reply(message, "error", _FAILED)

    def _dispatch(self, message: Json) -> None:
        method = message.get("method")
        if method == types.INITIALIZE or self._is_shut_down or not self.is_initialized:
            self._check_life_cycle(method)
        if method in self._notification_handlers:
            self._notification_handlers[method](message["params"])
        elif method in self._cursor_handlers:
            self._answer(message, self._cursor_handlers[method])
        elif method in self._request_handlers:
            self._reply(message, "result", self._request_handlers[method](message["params"]))
        else:
            self.protocol.handle_message(_parse(self.protocol.structure_message, message))
            self.is_initialized |= method == types.INITIALIZE
            self._is_shut_down |= method == types.SHUTDOWN

    def _run_command(self, params: Json) -> None:
        if not (handler := self._commands.get(params["command"])):
            raise _RequestError(types.ErrorCodes.InvalidParams, "There is no such command")
        handler(*params.get("arguments") or ())

    def _check_life_cycle(self, method: object) -> None:
        """Raises the error that LSP specifies for a message before `initialize` or after `shutdown`."""
        if method in (None, types.EXIT):
            return
        if self._is_shut_down:
            raise _RequestError(types.ErrorCodes.InvalidRequest, "The server has been shut down")
        if self.is_initialized:
            raise _RequestError(types.ErrorCodes.InvalidRequest, "The server is already initialized")
        if method != types.INITIALIZE:
            raise _RequestError(types.ErrorCodes.ServerNotInitialized, "The server is not initialized")

    def _answer(self, request: Json, cursor_handler: _CursorHandler) -> None:
        cursor_request = _parse(to_cursor_request, request.get("params"))
        outdated = self._inbox.outdated()
        if ("request", request["id"]) in outdated:
            self._reply(request, "error", _CANCELLED)
        elif ("document", cursor_request.uri) in outdated:
            # LSP says not to use the error ContentModified for an edit that is still in the queue.
            self._reply(request, "result", cursor_handler.empty_result)
        else:
            self._reply_or_defer(request, cursor_request.uri, cursor_handler.answer(cursor_request))

    def _reply_or_defer(self, request: Json, uri: str, answer: object) -> None:
        if isinstance(answer, Later):
            self._deferred = _Deferred(request, uri, answer)
        else:
            self._reply(request, "result", answer)

    def _drop_if_superseded(self, deferred: _Deferred, message: Json, outdated: Subject | None) -> None:
        """Ends the deferred request if `message` cancels it, edits its document, repeats it or shuts down."""
        request, method = deferred.request, deferred.request["method"]
        if outdated == ("request", request["id"]):
            self._deferred = None
            self._reply(request, "error", _CANCELLED)
        elif outdated == ("document", deferred.uri) or message.get("method") in (method, types.SHUTDOWN):
            self._deferred = None
            self._reply(request, "result", self._cursor_handlers[method].empty_result)

    def _resume(self, deferred: _Deferred, request: Json) -> None:
        self._reply_or_defer(request, deferred.uri, deferred.later.answer())

    def _reply(self, message: Json, kind: str, value: object) -> None:
        """Writes a response whose `kind` is "result" or "error". Only a request gets one."""
        if "id" in message and "method" in message:
            body = _to_json({"jsonrpc": "2.0", "id": message["id"], kind: value}).encode()
            self._output.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._output.flush()


def _parse(parser: Handler, value: object) -> Any:
    try:
        return parser(value)
    except Exception:
        _log.exception("A message is malformed")
        raise _RequestError(types.ErrorCodes.InvalidParams, "The parameters are malformed") from None


def _take_standard_streams() -> tuple[Inbox, BinaryIO]:
    """Moves the editor's pipes to new descriptors, and points standard input and output at the null device.

    Otherwise a stray print in a library or a child process would corrupt the protocol. On Windows, a library
    that inspects standard input as it loads would also hang until the editor's next message.
    """
    reading, writing = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    # A buffered writer takes a lock, so messages from two threads never interleave.
    return Inbox(reading), os.fdopen(writing, "wb")
