"""Defines the command-line options that choose the network, for every command that can use it."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from nextword_lsp.neural.location import default_network


def network_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which gets them as one argument, `network`: a folder, or None."""

    @click.option("--neural", is_flag=True, help="Use the installed network.")
    @click.option("--neural-path", type=Path, metavar="FOLDER", help="Use the network in this folder.")
    @wraps(command)
    def run(neural: bool, neural_path: Path | None, **arguments: Any) -> None:
        network = neural_path or (default_network() if neural else None)
        command(network=network and network.expanduser(), **arguments)

    return run
