"""The `nextword train` command, which sorts its inputs into roles and calls `pipeline.py`."""

from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

import click

from model_build.arguments import build_options
from model_build.command import builder_command, inputs_argument, output_path, user_path
from model_build.corpus.read import find_sources
from model_build.options import Options
from nextword_lsp.neural.options import network_options


@builder_command
@inputs_argument
@click.option("-o", "--output", type=output_path, required=True, help="The weights file to write.")
@click.option(
    "--hold-out", multiple=True, metavar="GLOB", help="Inputs that play writers.  [default: every fifth]"
)
@click.option(
    "--writers", "more_writers", multiple=True, type=user_path, help="More files that play writers."
)
@click.option(
    "--languages", type=user_path, help="A folder with a folder of sources for each other language."
)
@click.option(
    "--words", type=click.IntRange(1), default=500_000, show_default=True, help="Words to train on."
)
@network_options
@build_options
def train(
    inputs: Sequence[Path],
    output: Path,
    hold_out: Sequence[str],
    more_writers: Sequence[Path],
    languages: Path | None,
    words: int,
    network: Path | None,
    options: Options,
) -> None:
    """Train the ranker on files that are held out of a temporary model, built from the others.

    Example: nextword train corpus -o nextword_lsp/data/ranker.npz
    """
    from model_build.progress import progress_bars
    from model_build.train.casting import Casting
    from model_build.train.pipeline import train_ranker

    sources = find_sources(inputs)
    matching = [source for source in sources if any(fnmatch(source.name, pattern) for pattern in hold_out)]
    held_out = matching if hold_out else sources[1::5]
    corpus = [source for source in sources if source not in held_out]
    writers = [*held_out, *(find_sources(more_writers) if more_writers else [])]
    folders = sorted(filter(Path.is_dir, languages.glob("*"))) if languages else []
    with progress_bars() as stages:
        losses = train_ranker(Casting(corpus, writers, folders, network, words, options), output, stages)
    for job, examples, before, after in losses:
        click.echo(f"Validation loss for {job}: {after:.4f}, from {before:.4f}, on {examples:,} examples")
    click.echo(f"Wrote {output}")
