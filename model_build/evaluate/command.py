"""The command line of `nextword evaluate`. It reads the inputs, and `measure.py` does the work."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from model_build.command import builder_command, inputs_argument, json_option
from model_build.corpus.read import find_sources, read_documents
from nextword_lsp.activity import USUAL_SPEED
from nextword_lsp.neural.options import network_options


@builder_command
@inputs_argument
@click.option(
    "--model", "models", type=Path, multiple=True, help="Ask this model alone. Repeat it to compare."
)
@click.option("--lines", is_flag=True, help="Each line is a document.")
@click.option("--words", type=click.IntRange(1), help="Measure on about this many words of each input.")
@click.option("--learn", is_flag=True, help="Learn from each document as it is typed, and use the ranker.")
@click.option(
    "--ranker", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="Weights for --learn."
)
@click.option(
    "--speed",
    type=click.IntRange(1, 300),
    default=USUAL_SPEED,
    show_default=True,
    help="The writer's words a minute.",
)
@network_options
@json_option
def evaluate(
    inputs: Sequence[Path],
    models: Sequence[Path],
    lines: bool,
    words: int | None,
    learn: bool,
    ranker: Path | None,
    speed: int,
    network: Path | None,
    as_json: bool,
) -> None:
    """Measure models on text that they were not built from. Several inputs also give their mean.

    Example: nextword evaluate test.txt --model a.sqlite --model b.sqlite
    """
    from model_build.evaluate.measure import Trial, compare, sample_words
    from model_build.evaluate.tables import print_comparison

    texts = {
        str(given): [
            document for source in find_sources([given]) for document in read_documents(source, lines)
        ]
        for given in inputs
    }
    if words:
        texts = {name: sample_words(documents, words) for name, documents in texts.items()}
    results = compare(models or [None], texts, Trial(learn, ranker, network, ghost=True, speed=speed))
    if as_json:
        click.echo(json.dumps(results, indent=2))
    else:
        print_comparison(results)
