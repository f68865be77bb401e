"""Runs the benchmarks. docs/benchmarks.md explains them, and has the current figures."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from benchmarks import commands, server, typist

_ON_THE_CORPUS = (
    server.start,
    server.documents,
    server.workspaces,
    server.endurance,
    commands.queries,
    commands.builds,
)
_NAMES = ["typing", *(benchmark.__name__ for benchmark in _ON_THE_CORPUS)]
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("writers", nargs=-1, type=_FOLDER)
@click.option("--corpus", type=_FOLDER, help="At least 25 million words of text, to cut large inputs from.")
@click.option("--only", type=click.Choice(_NAMES), multiple=True)
def main(writers: Sequence[Path], corpus: Path | None, only: Sequence[str]) -> None:
    """Time nextword. WRITERS are folders of Markdown, each with a TYPED.txt that lists the files to type."""
    runs = {"typing": partial(typist.typing, writers)} if writers else {}
    runs |= {benchmark.__name__: partial(benchmark, corpus) for benchmark in _ON_THE_CORPUS} if corpus else {}
    if not runs or set(only) - set(runs):
        raise click.UsageError("typing needs WRITERS, and the other benchmarks need --corpus")
    for title in only or runs:
        click.echo(f"\n{title}")
        for name, figures in runs[title]():
            click.echo(f"  {name:<38}" + "  ".join(f"{key} {value:.2f}" for key, value in figures.items()))


if __name__ == "__main__":
    main()
