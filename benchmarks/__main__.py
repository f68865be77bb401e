"""Runs the benchmarks. docs/benchmarks.md explains them, and has the current figures."""

from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import Any

import click

from benchmarks import commands, models, server, typist

_TIMED: list[Callable[..., typist.Rows]] = [
    typist.typing,
    *(server.start, server.documents, server.workspaces, server.endurance),
    *(commands.queries, commands.builds),
]
_OF_MODELS: list[Callable[..., typist.Rows]] = [models.methods, models.sizes, models.languages]
_ALL = {run.__name__: run for run in _TIMED + _OF_MODELS}
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("writers", nargs=-1, type=_FOLDER)
@click.option("--corpus", type=_FOLDER, help="At least 25 million words of text, to cut large inputs from.")
@click.option(
    "--lines", type=_FOLDER, help="For methods: train.* and test.* files, with one document a line."
)
@click.option("--only", type=click.Choice(_ALL), multiple=True, help="[default: all but the last three]")
def main(only: Sequence[str], **folders: Any) -> None:
    """Measure nextword. WRITERS are folders of Markdown, each with a TYPED.txt of files to type."""
    runs = [_ALL[name] for name in only] or _TIMED
    for run in runs:
        if missing := [name for name in signature(run).parameters if not folders[name]]:
            raise click.UsageError(f"{run.__name__} needs {' and '.join(missing)}")
    for run in runs:
        click.echo(f"\n{run.__name__}")
        for name, figures in run(*(folders[name] for name in signature(run).parameters)):
            click.echo(f"  {name:<38}" + "  ".join(f"{key} {value:.2f}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
