"""Tracks which rows of a document have changed since some earlier state, and which rows they replaced.

`RowReader` uses this to find the rows to parse again, and `Document` to find the outdated parts of its index.
"""

from collections.abc import Iterator
from typing import NamedTuple

_MOST_RUNS = 64  # At this many runs, all are merged into one, so that a replace-all takes linear time.


class _Run(NamedTuple):
    """A range of consecutive changed rows, in the current row numbers."""

    start: int
    end: int
    growth: int  # The number of rows that it has gained, which is negative if it has lost some.


class Changes(NamedTuple):
    """An immutable list of the changed ranges of rows, in document order."""

    runs: tuple[_Run, ...] = ()

    @property
    def are_scattered(self) -> bool:
        """Whether the runs are close to being merged into one, so that the index should be rebuilt."""
        return len(self.runs) > _MOST_RUNS * 3 // 4

    def after(self, first: int, removed: int, added: int) -> "Changes":
        """Returns these changes plus one in which `added` rows replaced `removed` rows at row `first`."""
        growth, runs = added - removed, self.runs
        keeps_apart = len(runs) < _MOST_RUNS
        above = [run for run in runs if keeps_apart and run.end < first]
        below = [run for run in runs if keeps_apart and run.start > first + removed]
        touched = runs[len(above) : len(runs) - len(below)]
        start = min([first, *(run.start for run in touched)])
        end = max([first + removed, *(run.end for run in touched)])
        merged = _Run(start, end + growth, growth + sum(run.growth for run in touched))
        moved = [_Run(run.start + growth, run.end + growth, run.growth) for run in below]
        return Changes((*above, merged, *moved))

    def new_rows(self) -> list[range]:
        """Returns the changed rows, in the current row numbers."""
        return [range(run.start, run.end) for run in self.runs]

    def old_rows(self) -> Iterator[range]:
        """Yields the rows that were replaced, in the row numbers of the earlier state."""
        shift = 0
        for start, end, growth in self.runs:
            yield range(start - shift, end - shift - growth)
            shift += growth
