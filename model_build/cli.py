"""The builder's commands, which `nextword_lsp/cli.py` loads on demand.

Each command imports its heavy libraries only when it runs, so that the others start quickly.
"""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from model_build.arguments import build_options
from model_build.command import (
    builder_command,
    force_option,
    inputs_argument,
    json_option,
    output_path,
    user_path,
)
from model_build.corpus.read import find_sources
from model_build.evaluate.command import evaluate
from model_build.options import Options
from model_build.output import ARPA, REPORT, TABLES, replacing
from model_build.sizes import format_size
from model_build.train.command import train
from nextword_lsp.languages.location import default_model
from nextword_lsp.model.reader import Model

__all__ = ["build", "evaluate", "export", "inspect", "train"]

_model_argument = click.argument("model", type=user_path, required=False)


@builder_command
@inputs_argument
@click.option(
    "-o", "--output", type=output_path, metavar="FILE", required=True, help="The model file to write."
)
@build_options
@click.option("--progress", is_flag=True, help="Print progress as lines of text, in place of bars.")
def build(inputs: Sequence[Path], output: Path, options: Options, progress: bool) -> None:
    """Build a model from folders, Markdown, plain text and JSON Lines, also as .gz or .xz.

    Example: nextword build ~/papers -o papers.sqlite --max-size 10MB
    """
    from model_build.evaluate.measure import measure
    from model_build.evaluate.tables import print_figures
    from model_build.inspect.summary import kept_ngrams
    from model_build.ngram.pipeline import build_model
    from model_build.progress import printed_stages, progress_bars

    with nullcontext(printed_stages) if progress else progress_bars() as stages:
        test = build_model(find_sources(inputs), output, options, stages)
    ngrams, size = sum(kept_ngrams(Model(output))), format_size(output.stat().st_size)
    click.echo(f"Wrote {click.format_filename(output)}: {ngrams:,} n-grams, {size}")
    if options.split[2] and (figures := measure(output, test)):
        del figures["peak_memory_mb"]  # This process also ran the build, so the figure would mislead.
        print_figures({"test split": figures})
    elif options.split[2]:
        click.echo("The test split has no words: there are too few documents. --lines makes each line one.")


@builder_command
@_model_argument
@click.option(
    "--html",
    type=output_path,
    metavar="FILE",
    help="Write a report to this file, as one self-contained page.",
)
@force_option
@json_option
def inspect(model: Path | None, html: Path | None, force: bool, as_json: bool) -> None:
    """Describe MODEL, or the default model.

    Example: nextword inspect notes.sqlite --html report.html
    """
    from model_build.inspect.summary import summarize

    opened = Model(model or default_model())
    if html:
        from model_build.inspect.report import render_report

        with replacing(html, REPORT, [opened.path], force) as draft:
            draft.write_text(render_report(opened), "utf-8")
    if as_json:
        click.echo(json.dumps(opened.info, indent=2))
    else:
        click.echo("\n".join(f"{name:<12} {value}" for name, value in summarize(opened).items()))


@builder_command
@_model_argument
@click.option("-o", "--output", type=output_path, metavar="FILE", required=True, help="The file to write.")
@click.option("--format", "format_", type=click.Choice(["arpa", "sqlite"]), default="arpa", show_default=True)
@force_option
def export(model: Path | None, output: Path, format_: str, force: bool) -> None:
    """Write MODEL, or the default model, as ARPA text or as plain SQLite tables.

    Example: nextword export notes.sqlite --format sqlite -o tables.db
    """
    from model_build.inspect.arpa import write_arpa
    from model_build.inspect.tables import write_tables

    kind, write = (ARPA, write_arpa) if format_ == "arpa" else (TABLES, write_tables)
    opened = Model(model or default_model())
    with replacing(output, kind, [opened.path], force) as draft:
        write(opened, draft)
