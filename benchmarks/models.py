"""The quality of built models: by method, by size and by language."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure

from benchmarks.client import NEXTWORD
from benchmarks.languages import LANGUAGES
from benchmarks.typist import Figures, Rows
from model_build.options import METHODS
from nextword_lsp.ranking.ranker import Ranker, load_ranker

PLOT = Path(__file__).parent.parent / "docs" / "size.svg"
_SIZES = (1, 3, 10, 40)
_SHOWN = ("perplexity", "unknown", "top1", "top3", "score", "saved@3", "size_mb")


def methods(lines: Path) -> Rows:
    """`lines` holds train.* and test.* files, with one document a line."""
    with TemporaryDirectory() as folder:
        model = Path(folder, "model")
        for method in METHODS:
            options = (
                "--lines",
                "--smoothing",
                method,
                "--min-count",
                1,
                "--max-size",
                "100MB",
            )  # no pruning
            _run("build", *sorted(lines.glob("train.*")), *options, "-o", model)
            yield method, _evaluate(model, *sorted(lines.glob("test.*")), "--lines")


def sizes(corpus: Path, writers: Sequence[Path]) -> Rows:
    """Also draws the plot in the docs."""
    rows = []
    with TemporaryDirectory() as folder:
        model, texts = Path(folder, "model"), (*writers, "--words", 4000)
        for size in _SIZES:
            _run("build", corpus, "--max-size", f"{size}MB", "-o", model)
            rows.append(_with_learning(model, *texts))
            yield f"{size} MB", rows[-1]
        _run("build", corpus, "--max-size", "10MB", "--smoothing", "stupid", "-o", model)
        yield "10 MB, stupid backoff", _with_learning(model, *texts)
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for key, label in (("ranked_saved@3", "learning from the document"), ("saved@3", "model alone")):
        axes.plot(_SIZES, [row[key] for row in rows], marker="o", label=label)
    axes.set(xscale="log", xlabel="model size, MB", ylabel="keystrokes saved by a list of 3, %")
    axes.set_xticks(_SIZES, map(str, _SIZES))
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    figure.savefig(PLOT, metadata={"Date": None})


def languages() -> Rows:
    """A tenth of each source file is held out, as one document."""
    for language, read_files in LANGUAGES.items():
        with TemporaryDirectory() as folder:
            train, test, model = (Path(folder, name) for name in ("train.jsonl", "test.jsonl", "model"))
            files = [(blocks, len(blocks) * 9 // 10) for blocks in read_files()]
            for path, parts in (
                (train, [blocks[:cut] for blocks, cut in files]),
                (test, [blocks[cut:] for blocks, cut in files]),
            ):
                path.write_text("".join(json.dumps({"text": "\n\n".join(part)}) + "\n" for part in parts))
            _run("build", train, "--no-blocklist", "-o", model)
            words = sum(row[3] for row in json.loads(_run("inspect", model, "--json"))["corpus"]["inputs"])
            yield language, {"trained_on": words, **_with_learning(model, test, "--words", 15_000)}


def _with_learning(model: Path, *arguments: object) -> Figures:
    """A ranker of zeros leaves the mix's order, and so shows what the real one adds."""
    zeros = model.with_name("zeros.npz")
    Ranker([np.zeros_like(load_ranker().layers[0][0][:1]), np.zeros((1, 1))]).save(zeros)
    return _evaluate(model, *arguments) | {
        "mixed_saved@3": _evaluate(model, *arguments, "--ranker", zeros)["saved@3"],
        "ranked_saved@3": _evaluate(model, *arguments, "--learn")["saved@3"],
    }


def _evaluate(model: Path, *arguments: object) -> Figures:
    [result] = json.loads(_run("evaluate", *arguments, "--model", model, "--json"))
    return {key: result[key] for key in _SHOWN if result[key] is not None}


def _run(*arguments: object) -> bytes:
    return subprocess.check_output([*NEXTWORD, *map(str, arguments)])
