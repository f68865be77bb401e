"""Sends what the server tells the editor of its own accord: warnings, progress and its status."""

from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from threading import Lock, get_ident

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from nextword_lsp.engine import Status

STATUS = "nextword/status"
_REPLY_SECONDS = 5  # How long to wait for the editor to create a progress bar.
_PERCENT_PER_REPORT = 5  # Progress is rounded down to this, which limits the number of messages.


class Messenger:
    """Turns the engine's reports into LSP notifications. It is called from several threads.

    `shows_progress` and `shows_status` say what the editor can display. The status is a notification of our
    own, which our plugins ask for.
    """

    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self.shows_progress = self.shows_status = False
        self._shown_notices: set[str] = set()
        self._tokens = count()
        # Maps a thread's id to its progress bar: the bar's token, and the percentage last shown.
        self._bars: dict[int, tuple[str | None, int]] = {}
        self._last_status: dict[str, object] = {}
        self._engine_status, self._settings_problem = Status("", "", False), ""
        self._lock = Lock()

    def warn(self, message: str) -> None:
        self._server.window_show_message(
            types.ShowMessageParams(types.MessageType.Warning, f"nextword: {message}")
        )

    def notice(self, message: str) -> None:
        """Shows a warning, unless the same one has been shown before."""
        if message not in self._shown_notices:
            self._shown_notices.add(message)
            self.warn(message)

    def status(self, status: Status) -> None:
        self._engine_status = status
        self._send_status()

    def settings_problem(self, problem: str) -> None:
        """Warns of a new problem in the settings. The status shows it too, unless the engine has an error."""
        if problem and problem != self._settings_problem:
            self.warn(problem)
        self._settings_problem = problem
        self._send_status()

    def progress(self, share: float | None) -> None:
        """Reports how much of this thread's job is done, from 0 to 1, or None when the job has ended.

        Call it only from a background thread: it waits for a reply that the main thread has to read.
        """
        bars, thread = self._server.work_done_progress, get_ident()
        if thread not in self._bars:
            self._bars[thread] = self._begin_progress(), 0
        token, shown = self._bars[thread]
        percentage = int((share or 0) * 100) // _PERCENT_PER_REPORT * _PERCENT_PER_REPORT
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
            if self.shows_status and status != self._last_status:
                self._last_status = status
                self._server.protocol.notify(STATUS, status)

    def _begin_progress(self) -> str | None:
        """Creates a progress bar and returns its token, or None if the editor does not provide one."""
        if self.shows_progress:
            token, bars = f"nextword-{next(self._tokens)}", self._server.work_done_progress
            with suppress(TimeoutError, JsonRpcException, CancelledError):  # A shutdown cancels the request.
                params = types.WorkDoneProgressCreateParams(token)
                self._server.window_work_done_progress_create(params).result(_REPLY_SECONDS)
                bars.begin(token, types.WorkDoneProgressBegin("nextword: reading your text", percentage=0))
                return token
        return None
