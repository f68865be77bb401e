"""What all the builder's commands share: path arguments, error reporting, and cleaning up when stopped."""

import ctypes
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from model_build.options import BuildError

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # No system has all of them.
_CONSOLE_CLOSED = 2  # CTRL_CLOSE_EVENT
_CLEANUP_SECONDS = 5  # the most that Windows allows


def user_path(text: str) -> Path:
    """Expands a leading `~`, which shells on Windows leave to the program."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for "~draft.md")


def output_path(text: str) -> Path:
    """Parses the name of a file to write. It checks the text, because a `Path` drops a trailing slash."""
    if text == "-":
        raise click.BadParameter("expected the name of a file; this cannot be written to standard output")
    if os.path.basename(text) in ("", ".", ".."):  # noqa: PTH119
        raise click.BadParameter("expected the name of a file, not of a folder")
    return user_path(text)


inputs_argument = click.argument("inputs", nargs=-1, required=True, type=user_path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace the output even if it is of another kind.")


def builder_command(function: Callable[..., None]) -> click.Command:
    """Makes a Click command that cleans up when it is stopped, and reports a `BuildError` in one line."""

    @wraps(function)
    def run(**arguments: Any) -> None:
        try:
            with _interrupt_on_stop_signals():
                function(**arguments)
        except BuildError as error:
            raise click.ClickException(click.format_filename(str(error))) from None
        except MemoryError:
            raise click.ClickException("the machine ran out of memory") from None

    return click.command()(run)


@contextmanager
def _interrupt_on_stop_signals() -> Iterator[None]:
    """Turns every request to stop into a `KeyboardInterrupt`, so that temporary files are removed."""
    known = [getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name)]
    # A signal that is being ignored, as under nohup, stays ignored.
    signals = [number for number in known if signal.getsignal(number) != signal.SIG_IGN]

    def stop(*_: object) -> None:
        # A second signal must not interrupt the cleanup.
        for number in signals:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    with ExitStack() as restore:
        for number in signals:
            restore.callback(signal.signal, number, signal.signal(number, stop))
        if sys.platform == "win32":
            handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
            restore.callback(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)
        yield


def _on_console_event(event: int) -> bool:
    """Delays the end of the process when its console window is closed on Windows.

    Windows calls this on a separate thread, and ends the process as soon as it returns. The sleep gives the
    main thread time to clean up.
    """
    if event == _CONSOLE_CLOSED:
        signal.raise_signal(signal.SIGTERM)
        time.sleep(_CLEANUP_SECONDS)
    return False
