"""The quality of built models: by method, by size and by language."""

import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.editor import NEXTWORD
from benchmarks.figures import Figures, Rows
from benchmarks.parallel import side_by_side
from benchmarks.writers import Writer
from model_build.corpus.read import Passage, find_sources, read_documents
from model_build.evaluate.measure import Trial, measure, sample_words
from model_build.languages.recipe import RECIPES, build_language
from model_build.options import METHODS
from nextword_lsp.languages.names import NAMES
from nextword_lsp.ranking.ranker import Layers, Ranker, shipped_ranker

_SIZES = (1, 3, 10, 40)  # MB
_UNPRUNED = ("--min-count", 1, "--max-size", "100MB")
_SHOWN = ("perplexity", "unknown", "top1", "top3", "score", "saved@3", "size_mb")


def methods(lines: Path) -> Rows:
    """`lines` holds train.* and test.* files, with one document a line."""
    texts = [_read(path, by_line=True) for path in sorted(lines.glob("test.*"))]
    with TemporaryDirectory() as folder:
        runs = {}
        for method in METHODS:
            model = Path(folder, method)
            _build(model, *sorted(lines.glob("train.*")), "--lines", "--smoothing", method, *_UNPRUNED)
            runs[method] = [partial(_measure, model, text, Trial()) for text in texts]
        yield from side_by_side(runs)


def sizes(corpus: Path, writers: Sequence[Writer]) -> Rows:
    texts = [sample_words(_read(writer.folder), 4000) for writer in writers]
    with TemporaryDirectory() as folder:
        model = Path(folder, "model")
        for size in _SIZES:
            _build(model, corpus, "--max-size", f"{size}MB")
            yield f"{size} MB", _with_learning(model, texts)
        _build(model, corpus, "--max-size", "10MB", "--smoothing", "stupid")
        yield "10 MB, stupid backoff", _with_learning(model, texts)


def languages(corpora: Path) -> Rows:
    """Each shipped recipe, built without its news and its FLORES articles, and measured on those."""
    with TemporaryDirectory() as folder:
        for code in RECIPES:
            sources, model = find_sources([corpora / code]), Path(folder, code)
            held_out = [source for source in sources if "ntrex" in source.name or "flores" in source.name]
            build_language(code, [source for source in sources if source not in held_out], model)
            texts = [sample_words(_read(source.path), 2000) for source in held_out]
            yield NAMES[code], _with_learning(model, texts)


def _with_learning(model: Path, texts: Sequence[Sequence[Passage]]) -> Figures:
    idle_ranker = model.with_name("idle.npz")
    _save_idle_ranker(idle_ranker)
    trials = {"alone": Trial(), "mixed": Trial(ranker=idle_ranker), "ranked": Trial(learn=True)}
    runs = {name: [partial(_measure, model, text, trial) for text in texts] for name, trial in trials.items()}
    rows = dict(side_by_side(runs))
    return rows["alone"] | {f"{name}_saved@3": rows[name]["saved@3"] for name in ("mixed", "ranked")}


def _save_idle_ranker(path: Path) -> None:
    """Last layers of zeros leave the mix's order, and so show what the real ranker adds."""
    weights = {}
    for job, (names, parameters) in shipped_ranker().layers.items():
        *earlier, last_weights, last_bias = parameters
        weights[job] = Layers(names, [*earlier, np.zeros_like(last_weights), np.zeros_like(last_bias)])
    Ranker(weights, path).save(path)


def _measure(model: Path, text: Sequence[Passage], trial: Trial) -> Figures:
    figures = measure(model, text, trial)
    return {name: figures[name] for name in _SHOWN if figures[name] is not None}


def _build(model: Path, *arguments: object) -> None:
    command = [*NEXTWORD, "build", *map(str, arguments), "-o", str(model)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def _read(path: Path, by_line: bool = False) -> list[Passage]:
    return [passage for source in find_sources([path]) for passage in read_documents(source, by_line)]
