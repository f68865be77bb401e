"""The server's connection to one child process."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import unusable
from nextword_lsp.neural.process import start_module
from nextword_lsp.neural.run.messages import Loaded, Strings, Texts, receive, send

TICK_SECONDS = 1.0
# A child that owes a reply, and uses no CPU at all for so many ticks, has been stopped. On a busy machine it
# would get a little. Counting ticks leaves out the time for which the whole machine sleeps.
_STILL_TICKS = 5
_STILL_TICKS_WHILE_LOADING = 30  # a virus scanner may hold a file back


class Connection:
    """One thread asks, and any may kill. A request raises `ModelError` if the child fails, ends or stops."""

    def __init__(self, folder: Path, on_end: Callable[[], None]) -> None:
        self._folder = folder
        self._child = start_module("nextword_lsp.neural.run.child", folder)
        self._ticks_allowed = 0  # while a reply is owed
        self._is_stopped = False
        Thread(target=self._watch, args=[on_end], name="network watch", daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def wait_until_loaded(self) -> Loaded:
        loaded: Loaded = self._exchange(None, _STILL_TICKS_WHILE_LOADING)
        return loaded

    def ask(self, request: Texts | Strings) -> Any:
        return self._exchange(request, _STILL_TICKS)

    def failure(self) -> ModelError:
        """Of a child that has ended without a word."""
        how = "stopped" if self._is_stopped else "ended, perhaps for lack of memory"
        return unusable(self._folder, f"its process was {how}")

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._child:  # closes the pipes, and waits
            pass

    def _exchange(self, request: Texts | Strings | None, ticks_allowed: int) -> Any:
        assert self._child.stdin and self._child.stdout
        self._ticks_allowed = ticks_allowed
        if request:
            with suppress(OSError):  # the child has ended, and may have said why
                send(self._child.stdin, request)
        try:
            reply = receive(self._child.stdout)
        except EOFError:
            raise self.failure() from None
        self._ticks_allowed = 0
        if isinstance(reply, ModelError):
            raise reply
        return reply

    def _watch(self, on_end: Callable[[], None]) -> None:
        used, still_ticks = None, 0
        while not self.has_ended:
            time.sleep(TICK_SECONDS)
            ticks_allowed = self._ticks_allowed
            before, used = used, _cpu_seconds(self._child.pid) if ticks_allowed else None
            still_ticks = still_ticks + 1 if used is not None and used == before else 0
            if still_ticks >= ticks_allowed > 0:
                self._is_stopped = True
                self.kill()
        on_end()


def _cpu_seconds(pid: int) -> float | None:
    with suppress(Exception):  # the process may be gone, and psutil is optional
        import psutil

        process = psutil.Process(pid)  # on Windows, it may be a launcher
        times = [each.cpu_times() for each in (process, *process.children())]
        return sum(each.user + each.system for each in times)
    return None
