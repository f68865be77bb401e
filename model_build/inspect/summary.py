"""Summarizes a model in a few labelled lines, for `nextword inspect` and the top of its report."""

import click

from model_build.sizes import format_size
from nextword_lsp.model.reader import Model


def file_name(model: Model) -> str:
    return click.format_filename(model.path.name)


def kept_ngrams(model: Model) -> list[int]:
    """Returns, for each order, how many of the text's n-grams the model has.

    The file also has unigrams that the text never used, such as special tokens, and those are not counted.
    """
    orders = zip(model.info["ngrams"], model.info["corpus"]["orders"], strict=True)
    return [min(stored, order["distinct"]) for stored, order in orders]


def summarize(model: Model) -> dict[str, str]:
    with model.reporting_damage():
        info, corpus = model.info, model.info["corpus"]
        _, documents, lines, words = zip(*corpus["inputs"], strict=True)
        kept = len(model.vocabulary) - model.vocabulary.first_word
        ngrams = [f"{count:,} of order {order}" for order, count in enumerate(kept_ngrams(model), 1)]
        options = [
            f"{name.replace('_', '-')} {_format_option(value)}"
            for name, value in info["options"].items()
            if value
        ]
        return {
            "file": f"{file_name(model)}, {format_size(model.path.stat().st_size)}, format {model.version}",
            "method": f"{info['smoothing']}, order {model.order}",
            "vocabulary": f"{kept:,} of {corpus['distinct_words']:,} words",
            "n-grams": ", ".join(ngrams),
            "text": f"{sum(words):,} words in {sum(lines):,} lines and {sum(documents):,} documents",
            "options": "; ".join(options),
            "built by": info["built_by"],
        }


def _format_option(value: object, separator: str = ", ") -> str:
    """Formats an option's value as on the command line. A nested list is a pattern and its weight."""
    if isinstance(value, list):
        return separator.join(_format_option(item, "=") for item in value)
    return str(value)
