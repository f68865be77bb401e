"""Prints the figures of `measure.py` as a table in the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from model_build.evaluate.measure import NO_PERPLEXITY, PERPLEXITY_COUNTS, Figures

_LABELS = {
    "unknown": "unknown words, %",
    "top1": "top-1, %",
    "top3": "top-3, %",
    "score": "3-2-1 score",
    **{f"saved@{size}": f"keystrokes saved@{size}, %" for size in (1, 3, 5)},
    "ghost_time": "ghost text: modelled time saved, %",
    "ghost_saved": "  keystrokes saved, %",
    "ghost_wrong": "  wrong in 100 words",
    "ghost_right": "  right, %",
    "ghost_per_tab": "  keys saved by a Tab",
    "p50_ms": "median latency, ms",
    "p99_ms": "p99 latency, ms",
    "peak_memory_mb": "peak memory, MB",
    "size_mb": "model size, MB",
}


def print_comparison(results: Sequence[Figures]) -> None:
    """Prints a column for each text if there is one model, and else a column of means for each model."""
    texts = results[0]["texts"]
    if len(results) == 1 and len(texts) > 1:
        print_figures({**texts, "mean": results[0]})
    else:
        print_figures({result["model"]: result for result in results})


def print_figures(columns: Mapping[str, Figures]) -> None:
    """Prints a table with a column for each entry, and a note on what perplexity counts."""
    headers = (Column(Text(name), justify="right", overflow="fold") for name in columns)
    table, rows = Table(Column("", no_wrap=True), *headers, box=box.SIMPLE_HEAD), list(columns.values())
    table.add_row("words", *(f"{row['words']:,}" for row in rows))
    table.add_row(
        "perplexity", *(f"{row['perplexity']:.1f}" if row["perplexity"] else "none" for row in rows)
    )
    by_order = [row["perplexity_by_order"] or [] for row in rows]
    for at in range(max(map(len, by_order))):
        table.add_row(
            f"  up to order {at + 1}", *(f"{values[at]:.1f}" if values[at:] else "" for values in by_order)
        )
    for name, label in _LABELS.items():
        if name in rows[0]:
            table.add_row(label, *(f"{row[name]:.2f}" for row in rows))
    console = Console(highlight=False)
    console.print(table)
    if any(by_order):
        console.print(f"Perplexity counts {PERPLEXITY_COUNTS}.", soft_wrap=True)
    if not all(by_order):
        console.print(f"No perplexity: {NO_PERPLEXITY}.", soft_wrap=True)
