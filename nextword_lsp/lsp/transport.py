"""Runs pygls on standard input and output.

pygls has the life cycle and all that is rare. The messages of a keystroke go to their handlers as plain
JSON, because making and unmaking its typed objects takes longer than finding a word.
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
    """What a handler returns to be asked again at a time of `time.monotonic`, if nothing overtakes it."""

    due: float
    answer: Callable[[], object]


class _Held(NamedTuple):
    request: Json
    uri: str
    later: Later


class _CursorHandler(NamedTuple):
    answer: Callable[[CursorRequest], object]
    nothing: object


class _RefusalError(Exception):
    def __init__(self, code: int, message: str) -> None:
        self.fields = {"code": code, "message": message}


class QuietServer(LanguageServer):
    def __init__(self, name: str, version: str) -> None:
        super().__init__(name, version)
        self._listeners: dict[str, Callable[[Json], None]] = {types.CANCEL_REQUEST: lambda params: None}
        self._cursor_handlers: dict[str, _CursorHandler] = {}
        self._responders: dict[str, Callable[[Json], object]] = {}
        self._commands: dict[str, Callable[..., None]] = {}
        self._held: _Held | None = None
        self.is_initialized = self._is_shut_down = False

    def on(self, method: str, handler: Handler, options: object = None) -> None:
        """Runs `handler` with typed parameters, after whatever pygls does itself."""
        self.feature(method, options)(lambda params: handler(params))

    def listen(self, method: str, handler: Callable[[Json], None], options: object = None) -> None:
        """Runs `handler` with a notification's JSON, in place of pygls, which would copy each document."""
        self.on(method, handler, options)  # for the capabilities
        self._listeners[method] = handler

    def answer(
        self, method: str, handler: Callable[[CursorRequest], object], nothing: object, options: object
    ) -> None:
        """Replies with the JSON that `handler` returns, or with `nothing` if the text has changed since."""
        self.on(method, handler, options)
        self._cursor_handlers[method] = _CursorHandler(handler, nothing)

    def respond(self, method: str, handler: Callable[[Json], object]) -> None:
        """For a request of our own, whose parameters and result are plain JSON."""
        self._responders[method] = handler

    def offer_command(self, name: str, handler: Callable[..., None]) -> None:
        """Runs `handler` with the command's JSON arguments, before the next message is read."""
        self._commands[name] = handler
        self.command(name)(lambda: None)  # for the capabilities
        self.respond(types.WORKSPACE_EXECUTE_COMMAND, self._run_command)

    def report_server_error(self, error: Exception, source: object) -> None:
        """By default this is a pop-up on every keystroke."""
        _log.error("A message could not be handled", exc_info=error)

    def serve(self) -> None:
        """A blocking loop, which answers three times as fast as pygls's asyncio one."""
        self._inbox, self._output = _take_standard_streams()
        self.protocol.set_writer(StdoutWriter(self._output))
        with suppress(ConnectionError):  # the editor has gone
            while taken := self._inbox.take():
                if self._held:
                    self._drop_if_overtaken(self._held, *taken)
                self._handle(taken[0], self._dispatch)
                while (held := self._held) and self._inbox.stays_empty_until(held.later.due):
                    self._held = None
                    self._handle(held.request, partial(self._release, held))

    def _handle(self, message: Json, handler: Callable[[Json], None]) -> None:
        try:
            handler(message)
        except _RefusalError as refusal:
            self._reply(message, "error", refusal.fields)
        except Exception as error:
            self.report_server_error(error, None)
            self._reply(message, "error", _FAILED)

    def _dispatch(self, message: Json) -> None:
        method = message.get("method")
        if method == types.INITIALIZE or self._is_shut_down or not self.is_initialized:
            self._check_stage(method)
        if method in self._listeners:
            self._listeners[method](message["params"])
        elif method in self._cursor_handlers:
            self._answer(message, self._cursor_handlers[method])
        elif method in self._responders:
            self._reply(message, "result", self._responders[method](message["params"]))
        else:
            self.protocol.handle_message(_parse(self.protocol.structure_message, message))
            self.is_initialized |= method == types.INITIALIZE
            self._is_shut_down |= method == types.SHUTDOWN

    def _run_command(self, params: Json) -> None:
        if not (handler := self._commands.get(params["command"])):
            raise _RefusalError(types.ErrorCodes.InvalidParams, "There is no such command")
        handler(*params.get("arguments") or ())

    def _check_stage(self, method: object) -> None:
        if method in (None, types.EXIT):
            return
        if self._is_shut_down:
            raise _RefusalError(types.ErrorCodes.InvalidRequest, "The server has been shut down")
        if self.is_initialized:
            raise _RefusalError(types.ErrorCodes.InvalidRequest, "The server is already initialized")
        if method != types.INITIALIZE:
            raise _RefusalError(types.ErrorCodes.ServerNotInitialized, "The server is not initialized")

    def _answer(self, request: Json, cursor_handler: _CursorHandler) -> None:
        asked = _parse(to_cursor_request, request.get("params"))
        outdated = self._inbox.outdated()
        if ("request", request["id"]) in outdated:
            self._reply(request, "error", _CANCELLED)
        elif ("document", asked.uri) in outdated:
            # LSP rules out the error ContentModified for an edit that is merely waiting.
            self._reply(request, "result", cursor_handler.nothing)
        else:
            self._reply_or_hold(request, asked.uri, cursor_handler.answer(asked))

    def _reply_or_hold(self, request: Json, uri: str, answer: object) -> None:
        if isinstance(answer, Later):
            self._held = _Held(request, uri, answer)
        else:
            self._reply(request, "result", answer)

    def _drop_if_overtaken(self, held: _Held, message: Json, outdated: Subject | None) -> None:
        request, method = held.request, held.request["method"]
        if outdated == ("request", request["id"]):
            self._held = None
            self._reply(request, "error", _CANCELLED)
        elif outdated == ("document", held.uri) or message.get("method") in (method, types.SHUTDOWN):
            self._held = None
            self._reply(request, "result", self._cursor_handlers[method].nothing)

    def _release(self, held: _Held, request: Json) -> None:
        self._reply_or_hold(request, held.uri, held.later.answer())

    def _reply(self, message: Json, kind: str, value: object) -> None:
        """Only a request gets one."""
        if "id" in message and "method" in message:
            body = _to_json({"jsonrpc": "2.0", "id": message["id"], kind: value}).encode()
            self._output.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self._output.flush()


def _parse(parser: Handler, value: object) -> Any:
    try:
        return parser(value)
    except Exception:
        _log.exception("A message is malformed")
        raise _RefusalError(types.ErrorCodes.InvalidParams, "The parameters are malformed") from None


def _take_standard_streams() -> tuple[Inbox, BinaryIO]:
    """Moves the editor's pipes to where no library or child process finds them.

    A stray print would break the protocol. On Windows, a library that so much as looks at standard input as
    it loads would hang until the editor's next message.
    """
    reading, writing = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 0)
        os.dup2(nowhere.fileno(), 1)
    # Buffered, so that messages from two threads never interleave.
    return Inbox(reading), os.fdopen(writing, "wb")
