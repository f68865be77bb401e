"""Shows the progress of each stage: as bars on a terminal, or as lines for another program to read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

# A function that starts a stage with a title. It returns another, which is called with each further share of
# the stage that is done. The shares add up to 1.
Stages = Callable[[str], Callable[[float], None]]


def silent_stages(title: str) -> Callable[[float], None]:
    """Shows nothing."""
    return lambda share: None


def printed_stages(title: str) -> Callable[[float], None]:
    """Prints a line such as "Reading 42%" whenever the percentage changes."""
    done, shown = 0.0, None

    def advance(share: float) -> None:
        nonlocal done, shown
        done += share
        percent = min(round(100 * done), 100)
        if percent != shown:
            shown = percent
            click.echo(f"{title} {percent}%", err=True)

    advance(0)
    return advance


@contextmanager
def progress_bars() -> Iterator[Stages]:
    """Yields a `Stages` that draws a bar for each stage on standard error, if that is a terminal."""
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
