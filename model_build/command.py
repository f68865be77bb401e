"""What all the builder's commands share."""

import signal
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from model_build.options import BuildError

inputs_argument = click.argument("inputs", nargs=-1, required=True, type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace the output even if it is of another kind.")


def builder_command(function: Callable[..., None]) -> click.Command:
    """A command that cleans up when it is stopped, and reports a `BuildError` in one line."""

    @wraps(function)
    def run(**arguments: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl+C
        try:
            function(**arguments)
        except BuildError as error:
            raise click.ClickException(str(error)) from None

    return click.command()(run)
