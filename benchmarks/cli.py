"""Runs the benchmarks. docs/benchmarks.md explains them, and has the current figures."""

import time
from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import Any

import click

from benchmarks import (
    autocorrect,
    commands,
    keystrokes,
    languages,
    learning,
    models,
    neural,
    quality,
    recordings,
    server,
    spelling,
)
from benchmarks.figures import Rows
from benchmarks.writers import read_writer

# A section's parameters are named for the inputs that it needs.
_SECTIONS: list[Callable[..., Rows]] = [
    recordings.replay,
    quality.typing,
    quality.peers,
    spelling.corrections,
    autocorrect.autocorrect,
    languages.abroad,
    server.answers,
    server.recorded_edits,
    server.start,
    server.endurance,
    keystrokes.documents,
    keystrokes.edits,
    keystrokes.bursts,
    learning.workspaces,
    learning.tabs,
    learning.events,
    learning.unknown_words,
    neural.network_typing,
    neural.network_pace,
    neural.network_jumps,
    neural.network_start,
    commands.queries,
    commands.builds,
    commands.exports,
    models.methods,
    models.sizes,
    models.languages,
]
_BY_NAME = {section.__name__: section for section in _SECTIONS}
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("writers", nargs=-1, type=_FOLDER)
@click.option("--repeats", type=_FOLDER, help="A writer's folder whose files share many lines.")
@click.option("--recordings", type=_FOLDER, help="Recordings of people writing, key by key.")
@click.option("--corpus", type=_FOLDER, help="At least 25 million words of text, to cut large inputs from.")
@click.option("--network", type=_FOLDER, help="An installed network.")
@click.option("--lines", type=_FOLDER, help="train.* and test.* files, with one document a line.")
@click.option("--corpora", type=_FOLDER, help="A folder of text for each shipped language but English.")
@click.option("--misspellings", type=_FILE, help="Lines of a misspelling, a tab and its correction.")
@click.option("--typos", type=_FILE, help="Lines of a typo, the meant word and the text before, with tabs.")
@click.option("--files", type=click.IntRange(1), help="Type only this many files of each writer.")
@click.option("--characters", type=click.IntRange(1), help="Type only this much of each file.")
@click.option(
    "--only", type=click.Choice(_BY_NAME), multiple=True, help="[default: all that have their inputs]"
)
def main(only: Sequence[str], files: int | None, characters: int | None, **inputs: Any) -> None:
    """Measure nextword. WRITERS are folders of Markdown, each with a TYPED.txt of files to type."""
    try:
        inputs["writers"] = [read_writer(folder).cut(files, characters) for folder in inputs["writers"]]
        if inputs["repeats"]:
            inputs["repeats"] = read_writer(inputs["repeats"]).cut(files, characters)
    except OSError as error:
        raise click.FileError(error.filename, error.strerror) from None
    for name in only:
        if missing := _missing(name, inputs):
            raise click.UsageError(f"{name} needs {' and '.join(missing)}")
    for name in only or [name for name in _BY_NAME if not _missing(name, inputs)]:
        _run(name, inputs)


def _missing(name: str, inputs: dict[str, Any]) -> list[str]:
    parameters = signature(_BY_NAME[name]).parameters.values()
    return [each.name for each in parameters if each.default is each.empty and not inputs[each.name]]


def _run(name: str, inputs: dict[str, Any]) -> None:
    section, started = _BY_NAME[name], time.monotonic()
    click.echo(f"\n{name}")
    for label, figures in section(**{needed: inputs[needed] for needed in signature(section).parameters}):
        click.echo(f"  {label:<38}" + "  ".join(f"{key} {value:.2f}" for key, value in figures.items()))
    click.echo(f"  (took {time.monotonic() - started:.0f} s)")
