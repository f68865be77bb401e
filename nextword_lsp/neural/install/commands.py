"""Defines the `nextword neural` commands, which show the progress and the errors of `folder.py`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from nextword_lsp.neural.format import InstallError
from nextword_lsp.neural.install.folder import Progress, install_network, remove_network
from nextword_lsp.neural.install.pins import DEFAULT_CHECKPOINT
from nextword_lsp.neural.location import default_network

_folder_option = click.option(
    "-o",
    "--output",
    "folder",
    type=Path,
    metavar="DIR",
    help="The network's folder.  [default: nextword's own]",
)


@click.group()
def neural() -> None:
    """Install or remove the optional neural network."""


@neural.command()
@click.argument("source", metavar="[NAME_OR_FOLDER]", default=DEFAULT_CHECKPOINT)
@_folder_option
def install(source: str, folder: Path | None) -> None:
    """Fetch a pretrained network, and convert it to run on this machine.

    It is HuggingFaceTB/SmolLM2-135M (269 MB), unless you name HuggingFaceTB/SmolLM2-360M (724 MB), which is
    better and slower, or another Llama-style checkpoint on the Hugging Face hub or in a folder.

    Example: nextword neural install HuggingFaceTB/SmolLM2-360M
    """
    target = folder or default_network()
    with _stopping_cleanly(), _showing_progress() as progress:
        install_network(source, target, progress)
        progress("Converting", 1)
    click.echo(f"Installed {source} in {target}")
    if folder:
        click.echo(f"To use it, set nextword.neuralPath to {folder.absolute()}")


@neural.command()
@_folder_option
def remove(folder: Path | None) -> None:
    """Delete an installed network."""
    target = folder or default_network()
    with _stopping_cleanly():
        was_there = remove_network(target)
    click.echo(f"Removed {target}" if was_there else f"There is no network in {target}")


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Treats SIGTERM like Ctrl+C, so that cleanup runs, and turns an `InstallError` into one line."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except InstallError as error:
        raise click.ClickException(" ".join(str(error).splitlines())) from None
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    """Shows a progress bar on a terminal, and elsewhere a line such as "Downloading 42%" for each change."""
    is_terminal = sys.stderr.isatty()
    with click.progressbar(length=100, file=sys.stderr, hidden=not is_terminal, show_eta=False) as bar:
        shown = None

        def show(action: str, share: float) -> None:
            nonlocal shown
            percent = int(100 * share)
            if percent == shown:
                return
            shown = percent
            if is_terminal:
                bar.label = action
                bar.update(percent - bar.pos)
            else:
                click.echo(f"{action} {percent}%", err=True)

        yield show
