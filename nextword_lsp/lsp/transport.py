"""Runs pygls on standard input and output, quickly, and without ever logging the writer's text."""

import gc
import logging
import sys
import traceback
from collections.abc import Callable
from threading import Event
from typing import Any

from pygls.exceptions import JsonRpcInternalError, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter, run
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

Handler = Callable[[Any], Any]
_log = logging.getLogger(__name__)


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.own_handlers: dict[str, Handler] = {}

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcInvalidParams as error:
            # pygls would leave the editor waiting.
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        """Our own handlers replace pygls's copy of each document, and skip its futures on every keystroke."""
        handler = self.own_handlers.get(getattr(message, "method", ""))
        if not handler or self._shutdown:
            super().handle_message(message)
        elif not hasattr(message, "id"):
            handler(message.params)
        else:
            try:
                result = handler(message.params)
            except Exception:
                self._send_response(message.id, error=JsonRpcInternalError().to_response_error())
                raise
            self._send_response(message.id, result)


class QuietServer(LanguageServer):
    protocol: Protocol

    def on(self, method: str, handler: Handler, options: object = None) -> None:
        """Runs `handler` after whatever pygls does itself."""
        self.feature(method, options)(lambda params: handler(params))

    def own(self, method: str, handler: Handler, options: object = None) -> None:
        """Runs `handler` in place of whatever pygls does itself."""
        self.on(method, handler, options)
        self.protocol.own_handlers[method] = handler

    def report_server_error(self, error: Exception, source: object) -> None:
        """By default this is a pop-up on every keystroke."""
        _log.error("A message could not be handled", exc_info=error)

    def serve(self) -> None:
        logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)  # it logs whole messages
        handler = logging.StreamHandler()
        handler.setFormatter(_TextlessFormatter())
        logging.basicConfig(handlers=[handler])
        # Collections would pause typing, and opening a long document makes many objects that are not garbage.
        gc.freeze()
        gc.set_threshold(100_000)
        sys.setswitchinterval(0.0001)  # so that a request does not wait for the background thread
        # Buffered, so that messages from two threads never interleave.
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            self.protocol.set_writer(StdoutWriter(output))
            # The blocking loop answers three times as fast as pygls's asyncio one.
            run(Event(), sys.stdin.buffer, self.protocol, error_handler=self.report_server_error)


class _TextlessFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """An exception's message may quote the document, so only its type and place are kept."""
        return "".join([*traceback.format_tb(ei[2]), ei[0].__name__])
