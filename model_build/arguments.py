"""Declares and parses the command-line options that `build` and `train` share, into an `Options`.

Click reports a parser's `ValueError` as a usage error.
"""

import math
import re
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from model_build.command import force_option, user_path
from model_build.options import METHODS, MOST_WEIGHTS, Options
from model_build.sizes import format_size, parse_size
from nextword_lsp.model.format import HIGHEST_ORDER, LARGEST_VOCABULARY

_MIN_MEMORY_BYTES = 200_000_000


def _parse_memory(text: str) -> int:
    size = parse_size(text)
    if size < _MIN_MEMORY_BYTES:
        raise ValueError(f"the least is {format_size(_MIN_MEMORY_BYTES)}")
    return size


def _parse_min_counts(text: str) -> tuple[int, ...]:
    if re.fullmatch(r"\d+(, ?\d+)*", text):
        counts = [int(count) for count in text.split(",")]
        # An n-gram is kept only with its prefix, so counts cannot fall. The first is the vocabulary's.
        if min(counts) >= 1 and counts[1:] == sorted(counts[1:]):
            return tuple(counts)
    raise ValueError("expected a count such as 2, or counts that never fall after order 2, such as 1,1,2,2,3")


def _parse_split(text: str) -> tuple[float, ...]:
    if re.fullmatch(r"[\d.]+/[\d.]+/[\d.]+", text):
        percentages = [float(part) for part in text.split("/")]
        if percentages[0] and math.isclose(sum(percentages), 100):
            return tuple(percentage / 100 for percentage in percentages)
    raise ValueError("expected training, validation and test percentages that add up to 100, such as 90/5/5")


def _parse_share(text: str) -> float:
    share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    if not 0 < share <= 1:
        raise ValueError("expected a share above 0 and up to 1")
    return share


def _parse_weight(text: str) -> tuple[str, float]:
    pattern, _, weight = text.rpartition("=")
    if not pattern or not 0.01 <= float(weight) <= 100:
        raise ValueError("expected a file pattern and a weight from 0.01 to 100, such as 'blog*=2'")
    return pattern, float(weight)


_OPTIONS = (
    click.option(
        "--order",
        type=click.IntRange(1, HIGHEST_ORDER),
        help=f"The longest n-gram.  [default: {Options.order}]",
    ),
    click.option("--smoothing", type=click.Choice(METHODS), help=f"[default: {Options.smoothing}]"),
    click.option(
        "--backoff-share",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help=f"What each order takes in fixed-backoff.  [default: {Options.backoff_share}]",
    ),
    click.option("--max-size", type=parse_size, metavar="SIZE", help="Prune to fit this.  [default: 40MB]"),
    click.option(
        "--min-count",
        type=_parse_min_counts,
        metavar="N[,N...]",
        help="Keep n-grams seen this often: one value, or one for each order.  [default: by text size]",
    ),
    click.option(
        "--vocabulary",
        type=click.IntRange(1, LARGEST_VOCABULARY),
        help="Keep this many of the commonest words.  [default: 100000, or fewer in a small model]",
    ),
    click.option(
        "--sample", type=_parse_share, metavar="SHARE", help="Use this share of the documents, such as 0.1."
    ),
    click.option("--seed", type=click.IntRange(0), help="For --sample and --split.  [default: 0]"),
    click.option(
        "--split", type=_parse_split, metavar="90/5/5", help="Training, validation and test, by document."
    ),
    click.option("--lines", is_flag=True, help="Each line is a document."),
    click.option(
        "--weight",
        "weights",
        type=_parse_weight,
        multiple=True,
        metavar="GLOB=X",
        help="Count these files X times.",
    ),
    click.option(
        "--blocklist",
        type=user_path,
        metavar="FILE",
        help="Words never to offer.  [default: profanity and slurs of the text's language]",
    ),
    click.option("--no-blocklist", is_flag=True, help="Offer every word."),
    click.option(
        "--clean/--no-clean",
        default=True,
        help="In English text, correct misspellings and pool British and American spellings."
        "  [default: clean]",
    ),
    click.option(
        "--memory",
        type=_parse_memory,
        metavar="SIZE",
        help="Stay within this, or stop and say what is needed.",
    ),
    force_option,
)


def build_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, and passes them to it as one `options` argument."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {field.name: arguments.pop(field.name) for field in fields(Options)}
        options = Options(**{name: value for name, value in given.items() if value is not None})
        if options.no_blocklist and options.blocklist:
            raise click.UsageError("--blocklist and --no-blocklist contradict each other")
        if len(options.min_count) > options.order:
            raise click.UsageError(f"--min-count has more values than the {options.order} orders")
        # The default weight of 1 needs a place too.
        if len({weight for _, weight in options.weights}) >= MOST_WEIGHTS:
            raise click.UsageError(f"--weight takes at most {MOST_WEIGHTS - 1} different weights")
        command(options=options, **arguments)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run
