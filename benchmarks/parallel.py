"""Runs that measure quality alone may share the machine."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, islice
from operator import call

from benchmarks.figures import Figures, Rows, summarize, without_times
from model_build.workers import worker_pool

Run = Callable[[], Figures]


def side_by_side(runs: Mapping[str, Sequence[Run]]) -> Rows:
    """A row for each name, which sums up its runs."""
    with worker_pool() as pool:
        results = pool.map(call, chain.from_iterable(runs.values()))
        for name, some in runs.items():
            yield name, without_times(summarize(list(islice(results, len(some)))))
