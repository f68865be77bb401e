"""Connects the server to one child process, and kills the child if it hangs. `network.py` uses it."""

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
# A child counts as suspended if it owes a reply and uses no CPU time for this many ticks. Even on a busy
# machine it would get a little. Counting ticks, unlike reading a clock, ignores the time that the machine is
# asleep.
_MOST_IDLE_TICKS = 5
_MOST_IDLE_TICKS_WHILE_LOADING = 30  # A virus scanner may block the reading of a file.


class Connection:
    """A child process with its pipes, and a watchdog thread that calls `on_end` when the child has ended.

    Only one thread may send requests, but any may call `kill`. A request raises `ModelError` if the child
    fails, ends or is suspended.
    """

    def __init__(self, folder: Path, on_end: Callable[[], None]) -> None:
        self._folder = folder
        self._child = start_module("nextword_lsp.neural.run.child", folder)
        self._ticks_allowed = 0  # It is 0 unless a reply is owed.
        self._is_stopped = False
        Thread(target=self._watch, args=[on_end], name="network watch", daemon=True).start()

    @property
    def has_ended(self) -> bool:
        return self._child.poll() is not None

    def wait_until_loaded(self) -> Loaded:
        loaded: Loaded = self._exchange(None, _MOST_IDLE_TICKS_WHILE_LOADING)
        return loaded

    def ask(self, request: Texts | Strings) -> Any:
        return self._exchange(request, _MOST_IDLE_TICKS)

    def failure(self) -> ModelError:
        """Returns the error for a child that has ended without sending one."""
        how = "stopped" if self._is_stopped else "ended, perhaps for lack of memory"
        return unusable(self._folder, f"its process was {how}")

    def kill(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._child:  # Leaving the block closes the pipes and waits for the exit.
            pass

    def _exchange(self, request: Texts | Strings | None, ticks_allowed: int) -> Any:
        """Sends the request, if there is one, and waits for the next message."""
        assert self._child.stdin and self._child.stdout
        self._ticks_allowed = ticks_allowed
        if request:
            with suppress(OSError):  # If the child has ended, its last message may say why.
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
        used, idle_ticks = None, 0
        while not self.has_ended:
            time.sleep(TICK_SECONDS)
            ticks_allowed = self._ticks_allowed
            before, used = used, _cpu_seconds(self._child.pid) if ticks_allowed else None
            idle_ticks = idle_ticks + 1 if used is not None and used == before else 0
            if idle_ticks >= ticks_allowed > 0:
                self._is_stopped = True
                self.kill()
        on_end()


def _cpu_seconds(pid: int) -> float | None:
    """Returns the CPU time that a process and its children have used, or None if it is not known."""
    with suppress(Exception):  # The process may be gone, and psutil is optional.
        import psutil

        process = psutil.Process(pid)  # On Windows, it may be a launcher whose child does the work.
        times = [each.cpu_times() for each in (process, *process.children())]
        return sum(each.user + each.system for each in times)
    return None
