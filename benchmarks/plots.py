"""The plot in the docs. It has no background, and its colours show on both white and black."""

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
