"""What every section yields, and the arithmetic that they share."""

import time
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

Figures = dict[str, float]
Rows = Iterator[tuple[str, Figures]]
MEGABYTE = 2**20


def seconds_of(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def summarize(rows: Sequence[Figures]) -> Figures:
    """The mean of each figure, but the highest peak of memory."""
    summary = {}
    for name in rows[0]:
        values = [row[name] for row in rows]
        summary[name] = max(values) if name == "peak_MB" else fmean(values)
    return summary


def without_times(figures: Figures) -> Figures:
    """For runs that shared the machine."""
    return {name: value for name, value in figures.items() if not name.endswith("_ms")}
