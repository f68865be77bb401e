"""Renders a model's report as one self-contained HTML page, from the statistics stored in the model."""

import io
from pathlib import Path
from typing import Any

import matplotlib
from jinja2 import Environment
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from model_build.inspect.summary import file_name, kept_ngrams, summarize
from nextword_lsp.model.reader import Model

_TEMPLATE = Path(__file__).with_name("report.html")
_RANK, _TIMES_SEEN, _SHARE_COVERED = range(3)  # the columns of a point on a curve
_MIN_FONT_SIZE, _MAX_FONT_SIZE = 0.85, 4.0  # in the word cloud, in em
_BLACK = "#000000"


def render_report(model: Model) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    template = environment.from_string(_TEMPLATE.read_text("utf-8"))
    with model.reporting_damage():
        corpus = model.info["corpus"]
        orders = corpus["orders"]
        return template.render(
            name=file_name(model),
            summary=summarize(model),
            inputs=corpus["inputs"],
            distinct_words=corpus["distinct_words"],
            is_cleaned=model.info["options"].get("clean"),
            words=corpus.get("words"),  # Models of the first release lack this entry.
            orders=[order | {"kept": kept} for order, kept in zip(orders, kept_ngrams(model), strict=True)],
            cloud=_word_cloud(orders[0]["top"]),
            frequency=_plot(orders, _TIMES_SEEN, "times seen", "log"),
            coverage=_plot(orders, _SHARE_COVERED, "share of all occurrences", "linear"),
        )


def _word_cloud(words: list[tuple[str, int]]) -> list[tuple[str, int, float]]:
    """Returns the words in alphabetical order, each with its count and its font size."""
    most = max((count for _, count in words), default=1)
    growth = _MAX_FONT_SIZE - _MIN_FONT_SIZE
    in_order = sorted(words, key=lambda entry: entry[0].casefold())
    return [(word, count, _MIN_FONT_SIZE + growth * (count / most) ** 0.5) for word, count in in_order]


def _plot(orders: list[dict[str, Any]], column: int, label: str, scale: str) -> str:
    """Returns an SVG plot of one column of each order's curve against rank."""
    figure = Figure(figsize=(4.6, 3.4), layout="constrained")
    axes = figure.subplots()
    for length, order in enumerate(orders, 1):
        if curve := order["curve"]:
            ranks = [float(point[_RANK]) for point in curve]
            axes.plot(ranks, [float(point[column]) for point in curve], label=f"{length}-grams")
    axes.set(xscale="log", yscale=scale, xlabel="n-grams, commonest first", ylabel=label)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter(PercentFormatter(1) if column == _SHARE_COVERED else EngFormatter(sep=""))
    axes.tick_params(which="minor", labelbottom=False, labelleft=False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)

    file = io.StringIO()
    no_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    with matplotlib.rc_context({"svg.hashsalt": label}):  # Without a salt, the SVG's ids are random.
        figure.savefig(file, format="svg", transparent=True, metadata=no_metadata)
    svg = file.getvalue().replace(_BLACK, "currentColor")  # The plot then follows the page's theme.
    return svg[svg.index("<svg") :]
