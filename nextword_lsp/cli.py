"""The `nextword` command."""

import json
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from nextword_lsp import ModelError, Predictor, Suggestion, __version__

BUILDER_COMMANDS = {
    "build": "Build a model from folders and files of text.",
    "evaluate": "Measure models on text that they were not built from.",
    "export": "Write a model in the ARPA format.",
    "inspect": "Describe a model.",
    "train": "Train the ranker that orders suggestions.",
}
_NOTHING = "No suggestions."


class _Commands(click.Group):
    """Loads a builder command only when it is run, because its libraries are slow to import, and optional."""

    is_listing = False

    def list_commands(self, ctx: click.Context) -> list[str]:
        self.is_listing = True
        return [*self.commands, *BUILDER_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in BUILDER_COMMANDS:
            return super().get_command(ctx, cmd_name)
        if self.is_listing:
            return click.Command(cmd_name, help=BUILDER_COMMANDS[cmd_name])
        command: click.Command = getattr(import_module("model_build.cli"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        self.is_listing = False
        try:
            return super().invoke(ctx)
        except ModelError as error:
            raise click.ClickException(str(error)) from None
        except ModuleNotFoundError as error:
            if ctx.invoked_subcommand == "serve":
                raise
            advice = "In nextword's folder, run: pip install '.[build]'  (the extra nextword-lsp[build])"
            raise click.ClickException(f"This command needs {error.name}. {advice}") from None
        except KeyboardInterrupt:
            click.echo("Error: interrupted", err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="nextword")
def main() -> None:
    """Offline predictive text for Markdown."""


@main.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always pass it
def serve() -> None:
    """Run the language server on standard input and output."""
    from nextword_lsp.lsp.server import create_server

    create_server().serve()


def _query_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option(
            "--table", is_flag=True, help="Every candidate, with its probability, n-gram and count."
        ),
        click.option("--top", type=click.IntRange(1), help="How many words to print.  [default: 5]"),
        click.option("--model", type=Path, help="The model file.  [default: your own, else the shipped one]"),
        click.argument("text"),
    ):
        command = option(command)
    return command


@main.command()
@_query_options
@click.option("--phrase", is_flag=True, help="Continue the text by --top words.")
@click.option("--sample", is_flag=True, help="Draw each word by its probability.")
@click.option("--seed", type=click.IntRange(0), help="Makes --sample repeatable.")
def predict(
    text: str,
    model: Path | None,
    top: int | None,
    table: bool,
    as_json: bool,
    phrase: bool,
    sample: bool,
    seed: int | None,
) -> None:
    """Print the likeliest next words.

    Example: nextword predict "go to the"
    """
    if table and (phrase or sample):
        raise click.UsageError("--table cannot be combined with --phrase or --sample")
    predictor = Predictor(model)
    if not (phrase or sample):
        _print(predictor.predict(text, top or (None if table else 5)), table, as_json)
    elif (words := predictor.phrase(text, top or (5 if phrase else 1), sample, seed)) or as_json:
        click.echo(json.dumps({"phrase": words}, ensure_ascii=False) if as_json else words)
    else:
        click.echo(_NOTHING, err=True)


@main.command()
@_query_options
def complete(text: str, model: Path | None, top: int | None, table: bool, as_json: bool) -> None:
    """Print the likeliest completions of the last word.

    Example: nextword complete "go to the sta"
    """
    _print(Predictor(model).complete(text, top or (None if table else 5)), table, as_json)


def _print(suggestions: Sequence[Suggestion], table: bool, as_json: bool) -> None:
    if as_json:
        records = [
            {"word": word, "probability": p, "ngram": ngram, "count": n} for word, p, ngram, n in suggestions
        ]
        click.echo(json.dumps(records, ensure_ascii=False))
    elif not suggestions:
        click.echo(_NOTHING, err=True)
    elif table:
        rows = [f"{word:<20} {p:>11.3g} {count:>9}  {ngram}" for word, p, ngram, count in suggestions]
        click.echo("\n".join([f"{'word':<20} {'probability':>11} {'count':>9}  n-gram", *rows]))
    else:
        click.echo("\n".join(suggestion.word for suggestion in suggestions))
