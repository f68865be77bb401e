"""The `nextword` command. Each subcommand imports what it needs only when it runs, to start quickly."""

import io
import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import click

import nextword_lsp
from nextword_lsp.neural.libraries import NEURAL_LIBRARIES, describe_import_error
from nextword_lsp.neural.options import network_options


class _Optional(NamedTuple):
    """A command whose libraries are slow to import, and come with an extra."""

    module: str
    extra: str
    summary: str  # empty for a maintainer's command, which the help leaves out


OPTIONAL_COMMANDS = {
    "build": _Optional("model_build.cli", "build", "Build a model from folders and files of text."),
    "evaluate": _Optional(
        "model_build.cli", "build", "Measure models on text that they were not built from."
    ),
    "export": _Optional("model_build.cli", "build", "Write a model as ARPA text or as plain SQLite tables."),
    "inspect": _Optional("model_build.cli", "build", "Describe a model."),
    "train": _Optional("model_build.cli", "build", ""),
    "neural": _Optional("nextword_lsp.neural.install.commands", "neural", "Install or remove the network."),
}
BUILDER_COMMANDS = [
    name for name, each in OPTIONAL_COMMANDS.items() if each.extra == "build" and each.summary
]
# Our matrices are tiny. A pool of threads would only slow numpy's import and spin while idle.
_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_USUAL_TOP = 5
_NOTHING = "No suggestions."


class _Commands(click.Group):
    """Sets up the process, loads a command only when it is run, and turns known errors into one line."""

    is_listing = False

    def main(self, *arguments: Any, **options: Any) -> Any:
        for variable in _BLAS_THREADS:
            os.environ.setdefault(variable, "1")
        # Redirected output is otherwise in the local code page on Windows.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # On Windows, click would turn a text or a pattern with * in it into file names.
        return super().main(*arguments, **options, windows_expand_args=False)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self.is_listing = True
        return [*self.commands, *OPTIONAL_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (optional := OPTIONAL_COMMANDS.get(cmd_name)):
            return super().get_command(ctx, cmd_name)
        if self.is_listing:
            return click.Command(cmd_name, help=optional.summary, hidden=not optional.summary)
        command: click.Command = getattr(import_module(optional.module), cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        ctx.invoked_subcommand = args[0]  # click sets it only once the command has been imported
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        self.is_listing = False
        try:
            return super().invoke(ctx)
        except nextword_lsp.ModelError as error:
            raise click.ClickException(str(error)) from None
        except ModuleNotFoundError as error:
            if not (extra := _extra_with(error.name, ctx.invoked_subcommand)):
                raise
            raise click.ClickException(_describe_missing(error.name, extra)) from None
        except ImportError as error:
            raise click.ClickException(describe_import_error(error)) from None
        except KeyboardInterrupt:
            click.echo("Error: interrupted", err=True)
            ctx.exit(130)


def _extra_with(library: str | None, command: str | None) -> str | None:
    """Returns the name of the package extra that would supply a missing library, or None."""
    if library in NEURAL_LIBRARIES:  # builder commands may ask for the network too
        return "neural"
    return OPTIONAL_COMMANDS[command].extra if command in OPTIONAL_COMMANDS else None


def _describe_missing(library: str | None, extra: str) -> str:
    if library == "onnxruntime" and find_spec("onnx"):  # the extra is installed, and has left it out
        return (
            "ONNX Runtime has no wheel for this Python or machine, so nextword goes on without the network."
        )
    advice = f'In nextword\'s folder, run: pip install ".[{extra}]"'
    return f"This command needs {library}, from the extra nextword-lsp[{extra}]. {advice}"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(nextword_lsp.__version__, prog_name="nextword")
def main() -> None:
    """Offline predictive text for Markdown."""


@main.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors always pass it
def serve() -> None:
    """Run the language server on standard input and output."""
    from nextword_lsp.lsp.process import setting_up

    with setting_up():
        from nextword_lsp.lsp.server import run_server
    run_server()


_model_option = click.option(
    "--model", type=Path, help="Ask this model file alone.  [default: your own and the built-in ones]"
)


@main.command("try")
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@_model_option
@click.option("--neural-path", type=Path, metavar="FOLDER", help="Use the network in this folder.")
def try_(folders: Sequence[Path], model: Path | None, neural_path: Path | None) -> None:
    """Write in the terminal, with ghost text and the list.

    It learns from the Markdown files in FOLDERS, and uses the network if that is installed. Nothing is saved.

    Example: nextword try ~/notes
    """
    from nextword_lsp.model.reader import Model
    from nextword_lsp.settings import Settings
    from nextword_lsp.terminal import run_prompt

    if model:
        Model(model.expanduser()).close()  # the engine would only warn, and go on without it
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise click.ClickException('nextword try needs a terminal. In a script, use: nextword predict "TEXT"')
    settings = Settings(model_path=_as_setting(model), neural_path=_as_setting(neural_path))
    if model:
        settings = replace(settings, built_in_models=())
    run_prompt(settings, [folder.resolve() for folder in folders])


@main.command()
@click.argument("text")
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--settings", "section", default="{}", metavar="JSON", help="Settings, as in the editor.")
def explain(text: str, folders: Sequence[Path], section: str) -> None:
    """Say why there is no ghost text at the end of TEXT.

    It learns from the Markdown files in FOLDERS, as the editor would from its workspace.

    Example: nextword explain "We went to the " ~/notes
    """
    from nextword_lsp.explain import explain_text
    from nextword_lsp.settings import LONGEST_NEURAL_WAIT, parse_settings

    try:
        settings, problem = parse_settings({"neuralWait": LONGEST_NEURAL_WAIT, **json.loads(section)})
    except (ValueError, TypeError):
        raise click.BadParameter(
            'it must be a JSON object, such as {"typingSpeed": 60}.', param_hint="--settings"
        ) from None
    if problem:
        raise click.BadParameter(problem, param_hint="--settings")
    real_folders = [folder.resolve() for folder in folders]
    click.echo(explain_text(text, settings, real_folders, warn=lambda message: click.echo(message, err=True)))


def _as_setting(path: Path | None) -> str:
    """Makes a path absolute, because a relative one in a setting would start at the first folder."""
    return str(path.expanduser().absolute()) if path else ""


def _query_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the argument and the options that `predict` and `complete` share."""
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
        click.option(
            "--table", is_flag=True, help="Every candidate, with its probability, n-gram and count."
        ),
        click.option("--top", type=click.IntRange(1), help="How many words to print.  [default: 5]"),
        network_options,
        _model_option,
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
    network: Path | None,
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
    predictor = nextword_lsp.Predictor(model, network or False)
    if not (phrase or sample):
        _print(predictor.predict(text, _how_many(top, table)), table, as_json)
        return
    words = predictor.phrase(text, top or (_USUAL_TOP if phrase else 1), sample, seed)
    if as_json:
        click.echo(json.dumps({"phrase": words}, ensure_ascii=False))
    else:
        click.echo(words or _NOTHING, err=not words)


@main.command()
@_query_options
def complete(
    text: str,
    model: Path | None,
    network: Path | None,
    top: int | None,
    table: bool,
    as_json: bool,
) -> None:
    """Print the likeliest completions of the last word.

    Example: nextword complete "go to the sta"
    """
    predictor = nextword_lsp.Predictor(model, network or False)
    _print(predictor.complete(text, _how_many(top, table)), table, as_json)


def _how_many(top: int | None, table: bool) -> int | None:
    """Returns how many suggestions to print, or None for all."""
    return top or (None if table else _USUAL_TOP)


def _print(suggestions: Sequence["nextword_lsp.Suggestion"], table: bool, as_json: bool) -> None:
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
