"""What the server tells the editor unasked: messages, progress and its status."""

from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from threading import Lock, get_ident

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from nextword_lsp.engine import Status

STATUS = "nextword/status"
_REPLY_SECONDS = 5
_PERCENT_A_STEP = 5  # each step is a message


class Messenger:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.shows_progress = self.shows_status = False
        self._noticed: set[str] = set()
        self._tokens = count()
        self._bars: dict[int, tuple[str | None, int]] = {}  # by thread: the token, and the percentage shown
        self._sent: dict[str, object] = {}
        self._engine_status, self._settings_problem = Status("", "", False), ""
        self._lock = Lock()

    def warn(self, message: str) -> None:
        self._server.window_show_message(
            types.ShowMessageParams(types.MessageType.Warning, f"nextword: {message}")
        )

    def notice(self, message: str) -> None:
        if message not in self._noticed:
            self._noticed.add(message)
            self.warn(message)

    def status(self, status: Status) -> None:
        self._engine_status = status
        self._send_status()

    def settings_problem(self, problem: str) -> None:
        """A new one gets a message. It is also the status's error while the engine has none."""
        if problem and problem != self._settings_problem:
            self.warn(problem)
        self._settings_problem = problem
        self._send_status()

    def progress(self, share: float | None) -> None:
        """Only for background threads: it waits for a reply, which the main one has to read."""
        bars, thread = self._server.work_done_progress, get_ident()
        if thread not in self._bars:
            self._bars[thread] = self._begin(), 0
        token, shown = self._bars[thread]
        percentage = int((share or 0) * 100) // _PERCENT_A_STEP * _PERCENT_A_STEP
        if share is None:
            del self._bars[thread]
            if token:
                bars.end(token, types.WorkDoneProgressEnd())
        elif token and percentage > shown:
            self._bars[thread] = token, percentage
            bars.report(token, types.WorkDoneProgressReport(percentage=percentage))
        self._send_status()

    def _send_status(self) -> None:
        with self._lock:
            status: dict[str, object] = {
                "model": self._engine_status.model,
                "error": self._engine_status.error or self._settings_problem,
                "indexing": bool(self._bars),
                "neural": self._engine_status.neural,
                "languages": list(self._engine_status.languages),
                "summary": self._engine_status.summary,
            }
            if self.shows_status and status != self._sent:
                self._sent = status
                self._server.protocol.notify(STATUS, status)

    def _begin(self) -> str | None:
        if self.shows_progress:
            token, bars = f"nextword-{next(self._tokens)}", self._server.work_done_progress
            with suppress(TimeoutError, JsonRpcException, CancelledError):  # a shutdown cancels the request
                wanted = types.WorkDoneProgressCreateParams(token)
                self._server.window_work_done_progress_create(wanted).result(_REPLY_SECONDS)
                bars.begin(token, types.WorkDoneProgressBegin("nextword: reading your text", percentage=0))
                return token
        return None
