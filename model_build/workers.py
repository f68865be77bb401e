"""Child processes for the builder.

Each has a pipe of its own, so a killed one is noticed at once. The standard pools share one pipe, and
wait for ever if a child dies while it writes there.
"""

import ctypes
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import wait
from operator import call
from threading import Thread
from typing import Any, TypeVar

from model_build.options import BuildError

WORKERS = min(os.cpu_count() or 1, 4)

Item = TypeVar("Item")
Result = TypeVar("Result")
_Pipe = Any  # its class depends on the system


class WorkerPool:
    def __init__(self, pipes: list[_Pipe]) -> None:
        self._idle = pipes
        self._busy: dict[_Pipe, int] = {}  # the number of the item that each is working on

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in order. Items are taken only as children come free."""
        results: dict[int, Result] = {}
        wanted = 0
        for number, item in enumerate(items):
            if not self._idle:
                results |= self._collect()
            self._start(number, function, item)
            while wanted in results:
                yield results.pop(wanted)
                wanted += 1
        while self._busy or results:
            while wanted not in results:
                results |= self._collect()
            yield results.pop(wanted)
            wanted += 1

    def _start(self, number: int, function: Callable[[Item], Result], item: Item) -> None:
        pipe = self._idle.pop()
        with _noticing_death():
            pipe.send((function, item))
        self._busy[pipe] = number

    def _collect(self) -> dict[int, Any]:
        """Waits for the next child to finish."""
        pipe: _Pipe = wait(list(self._busy))[0]
        with _noticing_death():
            result, error = pipe.recv()
        if error is not None:
            raise error
        self._idle.append(pipe)
        return {self._busy.pop(pipe): result}


@contextmanager
def worker_pool(size: int = WORKERS) -> Iterator[WorkerPool]:
    """The children end with the block, however it ends."""
    context, pipes = multiprocessing.get_context("spawn"), []
    with ExitStack() as cleanup:
        for _ in range(size):
            ours, theirs = context.Pipe()
            cleanup.enter_context(ours)
            child = context.Process(target=_serve, args=(theirs,), daemon=True)
            with theirs, _ignoring_ctrl_c():
                child.start()
            cleanup.callback(child.join)
            cleanup.callback(child.kill)
            pipes.append(ours)
        yield WorkerPool(pipes)


def call_in_child(function: Callable[..., Result], *arguments: Any) -> Result:
    """One call in a fresh process."""
    with worker_pool(1) as pool:
        [result] = pool.map(call, [partial(function, *arguments)])
    return result


@contextmanager
def _noticing_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise BuildError("a worker process was killed, perhaps for lack of memory") from None


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Children inherit this from their first moment, so Ctrl+C is reported once, by the parent."""
    with ExitStack() as restore:
        if sys.platform == "win32":
            set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
            set_handler(None, True)
            restore.callback(set_handler, None, False)
        else:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _serve(pipe: _Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            function, item = pipe.recv()
            pipe.send(_outcome(function, item))


def _outcome(function: Callable[[Item], Result], item: Item) -> tuple[Result | None, Exception | None]:
    try:
        return function(item), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback cannot be sent
        return None, error


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
