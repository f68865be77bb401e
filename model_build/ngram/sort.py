"""Sorts pairs of 64-bit keys with DuckDB, on disk if need be."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import duckdb

from model_build.options import BuildError
from nextword_lsp.model.format import Ints

_BYTES_PER_THREAD = 100_000_000  # with less, the threads run out of memory


def sort_pairs(
    batches: Iterable[tuple[Ints, Ints]], batch_size: int, memory: int, scratch: Path
) -> Iterator[tuple[Ints, Ints]]:
    with duckdb.connect(
        config={"memory_limit": f"{memory}B", "temp_directory": str(scratch / "sort")}
    ) as engine:
        try:
            [(cores,)] = engine.sql("select current_setting('threads')").fetchall()
            threads = max(1, min(cores, memory // _BYTES_PER_THREAD))
            engine.execute(f"set threads = {threads}; set enable_progress_bar = false")
            engine.execute("create table pairs (first ubigint, second ubigint)")
            total = 0
            for first, second in batches:
                engine.register("batch", {"first": first, "second": second})
                engine.execute("insert into pairs from batch")
                total += len(first)
            # Without pyarrow, a result can be fetched only whole, so it is stored and read in ranges.
            engine.execute("create table sorted as from pairs order by first, second; drop table pairs")
            for start in range(0, total, batch_size):
                query = f"from sorted where rowid >= {start} and rowid < {start + batch_size}"
                columns = engine.execute(query).fetchnumpy()
                yield columns["first"], columns["second"]
        except duckdb.OutOfMemoryException:
            raise BuildError(
                "counting ran out of memory or of disk space; free some, or raise --memory"
            ) from None
        except (duckdb.Error, RuntimeError) as error:
            if "interrupt" in str(error).lower():  # DuckDB catches Ctrl+C, and raises errors of its own
                raise KeyboardInterrupt from None
            raise BuildError(f"counting failed: {str(error).splitlines()[0]}") from None
