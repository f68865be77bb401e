"""`nextword train`."""

from collections.abc import Sequence
from pathlib import Path

import click

from model_build.arguments import build_options
from model_build.command import builder_command, inputs_argument
from model_build.corpus.read import find_sources
from model_build.options import Options
from nextword_lsp.neural.options import network_options


@builder_command
@inputs_argument
@click.option("-o", "--output", type=Path, required=True, help="The weights file to write.")
@click.option(
    "--hold-out", multiple=True, metavar="GLOB", help="Files that play writers.  [default: every fifth]"
)
@click.option(
    "--words", type=click.IntRange(1), default=300_000, show_default=True, help="Words to train on."
)
@network_options
@build_options
def train(
    inputs: Sequence[Path],
    output: Path,
    hold_out: Sequence[str],
    words: int,
    network: Path | None,
    options: Options,
) -> None:
    """Train the ranker on files that are held out of a temporary model, built from the others.

    Example: nextword train corpus -o nextword_lsp/data/ranker.npz
    """
    from model_build.progress import progress_bars
    from model_build.train.pipeline import train_ranker

    with progress_bars() as stages:
        losses = train_ranker(find_sources(inputs), hold_out, words, network, output, options, stages)
    for job, examples, before, after in losses:
        click.echo(f"Validation loss for {job}: {after:.4f}, from {before:.4f}, on {examples:,} examples")
    click.echo(f"Wrote {output}")
