"""Progress bars, one for each stage."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

# Starts a stage with a title, and returns a function that adds a share of it as done.
Stages = Callable[[str], Callable[[float], None]]


def silent_stages(title: str) -> Callable[[float], None]:
    return lambda share: None


@contextmanager
def progress_bars() -> Iterator[Stages]:
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, refresh_per_second=4, disable=not console.is_terminal) as bars:

        def finish() -> None:
            for task in bars.task_ids:
                bars.update(task, completed=1)

        def start(title: str) -> Callable[[float], None]:
            finish()
            return partial(bars.advance, bars.add_task(title, total=1))

        yield start
        finish()
