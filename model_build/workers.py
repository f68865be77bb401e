"""A pool of worker processes that notices when one of them is killed.

Each worker has its own pipe, which closes when it dies. The standard library's pools share one pipe, and can
wait for ever if a worker is killed while it writes there, as happens when memory runs out.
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
_Pipe = Any  # The class of a connection depends on the operating system.


class WorkerPool:
    """Hands items to idle workers, one at a time. `worker_pool` makes one."""

    def __init__(self, pipes: list[_Pipe]) -> None:
        self._idle = pipes
        self._busy: dict[_Pipe, int] = {}  # the number of the item that each is working on

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yields the results in order. It reads `items` lazily, as workers become idle."""
        results: dict[int, Result] = {}
        next_result = 0
        for number, item in enumerate(items):
            if not self._idle:
                results |= self._collect()
            self._start(number, function, item)
            while next_result in results:
                yield results.pop(next_result)
                next_result += 1
        while self._busy or results:
            while next_result not in results:
                results |= self._collect()
            yield results.pop(next_result)
            next_result += 1

    def _start(self, number: int, function: Callable[[Item], Result], item: Item) -> None:
        pipe = self._idle.pop()
        with _reporting_killed_worker():
            pipe.send((function, item))
        self._busy[pipe] = number

    def _collect(self) -> dict[int, Any]:
        """Waits for a worker to finish, and returns its result by item number, or raises its error."""
        pipe: _Pipe = wait(list(self._busy))[0]
        with _reporting_killed_worker():
            result, error = pipe.recv()
        if error is not None:
            raise error
        self._idle.append(pipe)
        return {self._busy.pop(pipe): result}


@contextmanager
def worker_pool(size: int = WORKERS) -> Iterator[WorkerPool]:
    """Starts the workers, and kills them when the block ends, however it ends."""
    context, pipes = multiprocessing.get_context("spawn"), []
    with ExitStack() as cleanup:
        for _ in range(size):
            parent_end, child_end = context.Pipe()
            cleanup.enter_context(parent_end)
            child = context.Process(target=_run_worker, args=(child_end,), daemon=True)
            with child_end, _ignoring_ctrl_c():
                child.start()
            cleanup.callback(child.join)
            cleanup.callback(child.kill)
            pipes.append(parent_end)
        yield WorkerPool(pipes)


def call_in_child(function: Callable[..., Result], *arguments: Any) -> Result:
    """Calls a function in a new process, and returns its result."""
    with worker_pool(1) as pool:
        [result] = pool.map(call, [partial(function, *arguments)])
    return result


@contextmanager
def _reporting_killed_worker() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise BuildError("a worker process was killed, perhaps for lack of memory") from None


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Ignores Ctrl+C while a worker is started. The worker inherits that, so only the parent reports it."""
    with ExitStack() as restore:
        if sys.platform == "win32":
            set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
            set_handler(None, True)
            restore.callback(set_handler, None, False)
        else:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _run_worker(pipe: _Pipe) -> None:
    """The main loop of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # The parent has ended.
        while True:
            function, item = pipe.recv()
            pipe.send(_call_catching(function, item))


def _call_catching(function: Callable[[Item], Result], item: Item) -> tuple[Result | None, Exception | None]:
    """Returns the function's result or its exception, for the parent to raise."""
    try:
        return function(item), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback cannot be pickled.
        return None, error


def _exit_with_parent() -> None:
    """Ends this worker when its parent dies, even in the middle of an item."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
