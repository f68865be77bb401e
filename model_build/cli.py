"""The builder's commands. Each imports its own libraries, so that none waits for another's."""

import json
import signal
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from model_build.arguments import Size, build_options, inputs_argument
from model_build.corpus.read import find_sources, read_documents
from model_build.options import BuildError, Options
from model_build.output import replacing
from nextword_lsp.model.location import default_model
from nextword_lsp.model.reader import Model

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_model_argument = click.argument("model", type=Path, required=False)


def _command(function: Callable[..., None]) -> click.Command:
    @wraps(function)
    def run(**arguments: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl+C
        try:
            function(**arguments)
        except BuildError as error:
            raise click.ClickException(str(error)) from None

    return click.command()(run)


@_command
@inputs_argument
@click.option("-o", "--output", type=Path, required=True, help="The model file to write.")
@build_options
def build(inputs: Sequence[Path], output: Path, options: Options) -> None:
    """Build a model from folders, Markdown, plain text and JSON Lines, also as .gz or .xz.

    Example: nextword build ~/notes -o notes.sqlite --max-size 10MB
    """
    from model_build.evaluate.measure import measure
    from model_build.evaluate.tables import print_figures
    from model_build.ngram.pipeline import build_model
    from model_build.progress import progress_bars

    with progress_bars() as stages:
        test = build_model(find_sources(inputs), output, options, stages)
    ngrams = sum(Model(output).info["ngrams"])
    click.echo(f"Wrote {output}: {ngrams:,} n-grams, {Size.format(output.stat().st_size)}")
    if options.split[2] and (figures := measure(output, test)):
        del figures["peak_memory_mb"]  # it would be the build's
        print_figures({"test split": figures})
    elif options.split[2]:
        click.echo("The test split has no words: there are too few documents. --lines makes each line one.")


@_command
@inputs_argument
@click.option("--model", "models", type=Path, multiple=True, help="Repeat it to compare models.")
@click.option("--lines", is_flag=True, help="Each line is a document.")
@click.option("--words", type=click.IntRange(1), help="Measure on about this many words of each input.")
@click.option("--learn", is_flag=True, help="Learn from each document as it is typed, and use the ranker.")
@click.option(
    "--ranker", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Weights for --learn."
)
@_json_option
def evaluate(
    inputs: Sequence[Path],
    models: Sequence[Path],
    lines: bool,
    words: int | None,
    learn: bool,
    ranker: Path | None,
    as_json: bool,
) -> None:
    """Measure models on text that they were not built from. Several inputs also give their mean.

    Example: nextword evaluate test.txt --model a.sqlite --model b.sqlite
    """
    from model_build.evaluate.measure import compare, sample_words
    from model_build.evaluate.tables import print_comparison

    texts = {
        str(given): [
            document for source in find_sources([given]) for document in read_documents(source, lines)
        ]
        for given in inputs
    }
    if words:
        texts = {name: sample_words(documents, words) for name, documents in texts.items()}
    results = compare(models or [default_model()], texts, learn or bool(ranker), ranker)
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        print_comparison(results)


@_command
@_model_argument
@click.option("--html", type=Path, help="Write a report to this file, as one self-contained page.")
@_json_option
def inspect(model: Path | None, html: Path | None, as_json: bool) -> None:
    """Describe MODEL, or the default model.

    Example: nextword inspect notes.sqlite --html report.html
    """
    from model_build.inspect.summary import summarize

    opened = Model(model or default_model())
    if html:
        from model_build.inspect.report import render_report

        with replacing(html, [opened.path]) as draft:
            draft.write_text(render_report(opened), "utf-8")
    if as_json:
        click.echo(json.dumps(opened.info, indent=2))
    else:
        click.echo("\n".join(f"{name:<12} {value}" for name, value in summarize(opened).items()))


@_command
@_model_argument
@click.option("-o", "--output", type=Path, required=True, help="The ARPA file to write.")
def export(model: Path | None, output: Path) -> None:
    """Write MODEL, or the default model, in the ARPA format.

    Example: nextword export notes.sqlite -o notes.arpa
    """
    from model_build.inspect.arpa import arpa_lines

    opened = Model(model or default_model())
    with replacing(output, [opened.path]) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(arpa_lines(opened))


@_command
@inputs_argument
@click.option("-o", "--output", type=Path, required=True, help="The weights file to write.")
@click.option(
    "--hold-out", multiple=True, metavar="GLOB", help="Files that play writers.  [default: every fifth]"
)
@click.option(
    "--words", type=click.IntRange(1), default=300_000, show_default=True, help="Words to train on."
)
@build_options
def train(
    inputs: Sequence[Path], output: Path, hold_out: Sequence[str], words: int, options: Options
) -> None:
    """Train the ranker on files that are held out of a temporary model, built from the others.

    Example: nextword train corpus -o nextword_lsp/data/ranker.npz
    """
    from model_build.progress import progress_bars
    from model_build.train.pipeline import train_ranker

    with progress_bars() as stages:
        train_ranker(find_sources(inputs), hold_out, words, output, options, stages)
    click.echo(f"Wrote {output}")
