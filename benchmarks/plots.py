"""The plots in the docs. They have no background, and their colours show on both white and black."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.figures import Figures

_DOCS = Path(__file__).parent.parent / "docs"
_GREY = "#797979"
_STYLE = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), _GREY),
    "axes.prop_cycle": "cycler(color=['#2f7bd9', '#c9621a'], marker=['o', 's'])",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": _GREY,
    "grid.alpha": 0.2,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "nextword",  # so that the same figures give the same file
}
_LABEL_OFFSETS = ((-15, 6), (5, -11))  # in points: above the first curve, and below the second


def draw_confidences(curves: Mapping[str, Mapping[float, Figures]], default: float) -> None:
    with _plot("ghost.svg") as axes:
        for (label, rows), offset in zip(curves.items(), _LABEL_OFFSETS, strict=True):
            points = {value: (row["wrong"], row["saved"]) for value, row in rows.items()}
            [line] = axes.plot(*zip(*points.values(), strict=True), label=label)
            for value, point in points.items():
                weight = "bold" if value == default else "normal"
                axes.annotate(
                    str(value),
                    point,
                    offset,
                    textcoords="offset points",
                    color=line.get_color(),
                    weight=weight,
                )
        axes.set(xlabel="wrong ghosts in 100 words", ylabel="keystrokes saved, %")
        axes.set_title("by ghostConfidence, with the default in bold", fontsize="medium")
        axes.margins(x=0.06, y=0.1)


def draw_sizes(rows: Mapping[int, Figures]) -> None:
    sizes = list(rows)
    with _plot("size.svg") as axes:
        for name, label in (("ranked_saved@3", "learning from the document"), ("saved@3", "model alone")):
            axes.plot(sizes, [row[name] for row in rows.values()], label=label)
        axes.set(xscale="log", xlabel="model size, MB", ylabel="keystrokes saved by a list of 3, %")
        axes.set_xticks(sizes, map(str, sizes))


@contextmanager
def _plot(name: str) -> Iterator[Axes]:
    with style.context(_STYLE):
        figure = Figure(figsize=(6.4, 3.8), layout="constrained")
        axes = figure.subplots()
        yield axes
        axes.legend(loc="lower right")
        figure.savefig(_DOCS / name, transparent=True, metadata={"Date": None, "Creator": None})
