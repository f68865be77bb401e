"""The command line and the Python API."""

import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.editor import EMPTY_SERVER, NEXTWORD
from benchmarks.figures import MEGABYTE, Figures, Rows, seconds_of
from benchmarks.inputs import document, keys_to_type
from nextword_lsp import Predictor
from nextword_lsp.languages.location import SHIPPED_MODEL

_LAUNCHES = 5
_SECONDS_BETWEEN_SAMPLES = 0.05


def queries(corpus: Path) -> Rows:
    """Each call has a context that is new to the process."""
    words = keys_to_type(corpus, 20_000).split()
    endings = [" ".join(words[at : at + 8]) for at in range(0, 2000, 10)]
    long_text = document(corpus, 1_000_000)
    run = partial(subprocess.run, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    yield "empty pygls server, start and exit", {"ms": _median_ms([partial(run, EMPTY_SERVER)] * _LAUNCHES)}
    for command in ("predict", "complete", "predict --phrase", "predict --sample", "predict --table"):
        arguments = [*NEXTWORD, *command.split(), "--model", str(SHIPPED_MODEL)]
        launches = [partial(run, [*arguments, text]) for text in endings[:_LAUNCHES]]
        yield f"nextword {command}", {"ms": _median_ms(launches)}
    yield "Predictor()", {"ms": _median_ms([partial(Predictor, SHIPPED_MODEL)] * _LAUNCHES)}
    for name in ("predict", "complete", "phrase"):
        method = getattr(Predictor(SHIPPED_MODEL), name)
        short = _median_ms(partial(method, text) for text in endings[20:])
        long = _median_ms(partial(method, long_text + text) for text in endings[:20])
        yield f"Predictor.{name}", {"ms": short, "after_1_MB_ms": long}


def builds(corpus: Path) -> Rows:
    with TemporaryDirectory() as folder:
        model, text = Path(folder, "model"), Path(folder, "text.txt")
        text.write_text(keys_to_type(corpus, 60_000), "utf-8")
        yield "build, 10,000 words", _watch("build", text, "-o", model)
        for share in (0.1, 1):
            options = ("--sample", share, "--min-count", 2, "--memory", "1GB")
            yield f"build, {share:.0%} of the corpus", _watch("build", corpus, "-o", model, *options)
        yield "evaluate 10,000 words", _watch("evaluate", text, "--model", model)
        yield "inspect --html", _watch("inspect", model, "--html", Path(folder, "report"))


def exports() -> Rows:
    """Of the shipped model."""
    for format_ in ("arpa", "sqlite"):
        with TemporaryDirectory() as folder:
            yield format_, _watch("export", SHIPPED_MODEL, "--format", format_, "-o", Path(folder, "export"))


def _median_ms(calls: Iterable[Callable[[], object]]) -> float:
    return 1000 * median(map(seconds_of, calls))


def _watch(*arguments: object) -> Figures:
    """Memory is summed over the command and its children."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen([*NEXTWORD, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):  # one of them has just ended
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(_SECONDS_BETWEEN_SAMPLES)
        if process.wait():
            raise RuntimeError(f"nextword {arguments[0]} failed")
    return {"seconds": time.perf_counter() - started, "peak_MB": peak / MEGABYTE}
