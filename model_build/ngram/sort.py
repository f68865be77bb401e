"""Sorts pairs of 64-bit keys with DuckDB, on disk if need be."""

from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import click
import duckdb
import numpy as np

from model_build.options import BuildError
from nextword_lsp.model.format import Ints

Pairs = tuple[Ints, Ints]

_BYTES_PER_THREAD = 100_000_000  # with less, the threads run out of memory


def sort_pairs(
    batches: Iterable[Pairs], batch_size: int, memory: int, scratch: Path
) -> Generator[Pairs, None, None]:
    if click.format_filename(scratch) != str(scratch):
        raise BuildError(f"cannot count in {scratch.parent}: its path is not UTF-8; choose another --output")
    try:
        with duckdb.connect(
            config={"memory_limit": f"{memory}B", "temp_directory": str(scratch / "sort")}
        ) as engine:
            [(cores,)] = engine.sql("select current_setting('threads')").fetchall()
            threads = max(1, min(cores, memory // _BYTES_PER_THREAD))
            engine.execute(f"set threads = {threads}; set enable_progress_bar = false")
            engine.execute("create table pairs (first ubigint, second ubigint)")
            total = 0
            for first, second in _joining_small(batches, batch_size):
                engine.register("batch", {"first": first, "second": second})
                engine.execute("insert into pairs from batch")
                total += len(first)
            # Only pyarrow could stream the result, and it has no wheel for Windows on Arm.
            engine.execute("create table sorted as from pairs order by first, second; drop table pairs")
            for start in range(0, total, batch_size):
                query = f"from sorted where rowid >= {start} and rowid < {start + batch_size}"
                columns = engine.execute(query).fetchnumpy()
                yield np.asarray(columns["first"]), np.asarray(columns["second"])
    except duckdb.OutOfMemoryException:
        raise BuildError(
            "counting ran out of memory or of disk space; free some, or raise --memory"
        ) from None
    except (duckdb.Error, RuntimeError) as error:
        if "interrupt" in str(error).lower():  # DuckDB catches Ctrl+C, and raises errors of its own
            raise KeyboardInterrupt from None
        raise BuildError(f"counting failed: {str(error).splitlines()[0]}") from None


def join_pairs(batches: Iterable[Pairs]) -> Pairs:
    firsts, seconds = zip(*batches, strict=True)
    return np.concatenate(firsts), np.concatenate(seconds)


def _joining_small(batches: Iterable[Pairs], batch_size: int) -> Iterator[Pairs]:
    """Each insert has a fixed cost, which thousands of short notes should not pay one by one."""
    waiting, length = [], 0
    for batch in batches:
        waiting.append(batch)
        length += len(batch[0])
        if length >= batch_size:
            yield join_pairs(waiting)
            waiting, length = [], 0
    if waiting:
        yield join_pairs(waiting)
