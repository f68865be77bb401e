"""A model's report, as one HTML page that loads nothing."""

import io
from pathlib import Path
from typing import Any

from jinja2 import Environment
from matplotlib.figure import Figure

from model_build.inspect.summary import summarize
from nextword_lsp.model.reader import Model

_TEMPLATE = Path(__file__).with_name("report.html")


def render_report(model: Model) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    template = environment.from_string(_TEMPLATE.read_text("utf-8"))
    with model.reporting_damage():
        corpus = model.info["corpus"]
        orders, words = corpus["orders"], corpus["orders"][0]["top"]
        most = max((count for _, count in words), default=1)
        return template.render(
            name=model.path.name,
            summary=summarize(model),
            inputs=corpus["inputs"],
            orders=[order | {"kept": kept} for order, kept in zip(orders, model.info["ngrams"], strict=True)],
            cloud=[(word, count, 0.8 + 3.6 * (count / most) ** 0.5) for word, count in sorted(words)],
            frequency=_plot(orders, 1, "times seen", "log"),
            coverage=_plot(orders, 2, "share of the text covered", "linear"),
        )


def _plot(orders: list[dict[str, Any]], column: int, label: str, scale: str) -> str:
    figure = Figure(figsize=(5.2, 3.6), layout="constrained")
    axes = figure.subplots()
    for length, order in enumerate(orders, 1):
        ranks, values = ([float(point[at]) for point in order["curve"]] for at in (0, column))
        axes.plot(ranks, values, label=f"{length}-grams")
    axes.set(xscale="log", yscale=scale, xlabel="n-grams, commonest first", ylabel=label)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return svg.getvalue()[svg.getvalue().index("<svg") :]
