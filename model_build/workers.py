"""Child processes for the builder."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.pool import Pool

WORKERS = min(os.cpu_count() or 1, 4)


@contextmanager
def worker_pool(size: int = WORKERS) -> Iterator[Pool]:
    # Children inherit this, so that Ctrl+C is reported once, by the parent.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        pool = multiprocessing.get_context("spawn").Pool(size)
    finally:
        signal.signal(signal.SIGINT, handler)
    with pool:
        yield pool
