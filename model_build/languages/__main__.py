"""Builds the models of the shipped languages other than English. The data card gives the command."""

from pathlib import Path

import click

from model_build.command import builder_command, user_path
from model_build.corpus.read import find_sources
from model_build.languages.recipe import RECIPES, build_language
from model_build.sizes import format_size
from nextword_lsp.languages.location import LANGUAGES


@builder_command
@click.argument("corpora", type=user_path)
@click.option("-o", "--output", type=user_path, default=str(LANGUAGES), metavar="FOLDER")
def main(corpora: Path, output: Path) -> None:
    """Build a model from each language's folder in CORPORA."""
    models = {code: output / f"{code}.sqlite" for code in RECIPES}
    for code, model in models.items():
        build_language(code, find_sources([corpora / code]), model)
        click.echo(f"Wrote {model}: {format_size(model.stat().st_size)}")


if __name__ == "__main__":
    main()
