"""Shows the progress of each stage: as bars on a terminal, or as lines for another program to read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

# Starts a stage with a title, and returns a function that adds a share of it as done.
Stages = Callable[[str], Callable[[float], None]]


def silent_stages(title: str) -> Callable[[float], None]:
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
