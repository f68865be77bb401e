"""Which rows of a document have changed since some moment, and which rows they replaced."""

from collections.abc import Iterator
from typing import NamedTuple

_MOST_RUNS = 64  # beyond this they become one, so that a replace-all stays linear


class _Run(NamedTuple):
    start: int
    end: int
    growth: int  # how many more rows it has than it had


class Changes(NamedTuple):
    runs: tuple[_Run, ...] = ()

    @property
    def are_scattered(self) -> bool:
        """Whether it is time to start afresh, before the runs become one."""
        return len(self.runs) > _MOST_RUNS * 3 // 4

    def after(self, first: int, removed: int, added: int) -> "Changes":
        """With one more change: at row `first`, `added` rows took the place of `removed` ones."""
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
        return [range(run.start, run.end) for run in self.runs]

    def old_rows(self) -> Iterator[range]:
        """The rows that were replaced, as they were numbered then."""
        shift = 0
        for start, end, growth in self.runs:
            yield range(start - shift, end - shift - growth)
            shift += growth
