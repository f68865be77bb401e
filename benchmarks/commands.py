"""The command line and the Python API."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.client import EMPTY_SERVER, NEXTWORD
from benchmarks.inputs import keys_to_type, paragraphs, take
from benchmarks.typist import Figures, Rows
from nextword_lsp import Predictor
from nextword_lsp.model.location import SHIPPED_MODEL


def _median_ms(*calls: Callable[[], object]) -> float:
    seconds = []
    for call in calls:
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    return 1000 * median(seconds)


def queries(corpus: Path) -> Rows:
    """Each call has a context that is new to the process."""
    words = keys_to_type(corpus, 20_000).split()
    endings = [" ".join(words[at : at + 8]) for at in range(0, 2000, 10)]
    long_text = "\n\n".join(take(paragraphs(corpus), 1_000_000)) + "\n\n"
    run = partial(subprocess.run, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    yield "empty pygls server, start and exit", {"ms": _median_ms(*[partial(run, EMPTY_SERVER)] * 5)}
    for command in ("predict", "complete", "predict --phrase", "predict --sample", "predict --table"):
        calls = (
            partial(run, [*NEXTWORD, *command.split(), text, "--model", SHIPPED_MODEL])
            for text in endings[:5]
        )
        yield f"nextword {command}", {"ms": _median_ms(*calls)}
    yield "Predictor()", {"ms": _median_ms(*[partial(Predictor, SHIPPED_MODEL)] * 5)}
    for name in ("predict", "complete", "phrase"):
        method = getattr(Predictor(SHIPPED_MODEL), name)
        short = _median_ms(*(partial(method, text) for text in endings[20:]))
        long = _median_ms(*(partial(method, long_text + text) for text in endings[:20]))
        yield f"Predictor.{name}", {"ms": short, "after_1_MB_ms": long}


def builds(corpus: Path) -> Rows:
    with TemporaryDirectory() as folder:
        small, whole, text = Path(folder, "small"), Path(folder, "whole"), Path(folder, "text.txt")
        text.write_text(keys_to_type(corpus, 60_000), "utf-8")
        yield "build, 10,000 words", _watch("build", text, "-o", small)
        for share in (0.1, 0.5, 1):
            options = ("--sample", share, "--min-count", 2, "--memory", "1GB")
            yield f"build, {share:.0%} of the corpus", _watch("build", corpus, "-o", whole, *options)
        for name, model in (("small model", small), ("whole corpus", whole)):
            yield f"evaluate 10,000 words, {name}", _watch("evaluate", text, "--model", model)
            yield f"inspect --html, {name}", _watch("inspect", model, "--html", Path(folder, "report"))
            yield f"export, {name}", _watch("export", model, "-o", Path(folder, "arpa"))


def _watch(*arguments: object) -> Figures:
    """Memory is summed over the command and its children, twenty times a second."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*NEXTWORD, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(member.memory_info().rss for member in (process, *process.children())))
            time.sleep(0.05)
        if process.wait():
            raise RuntimeError(f"nextword {arguments[0]} failed")
    return {"seconds": time.perf_counter() - started, "peak_MB": peak / 2**20}
