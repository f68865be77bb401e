"""Measures a model on text. docs/models.md defines the figures."""

import math
import random
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any
from zipfile import is_zipfile

import numpy as np
import psutil

from model_build.corpus.read import Passage
from model_build.evaluate.replay import replay
from model_build.options import BuildError
from model_build.workers import call_in_child
from nextword_lsp.completer import Completer
from nextword_lsp.learning.index import TextIndex
from nextword_lsp.learning.lexicon import SPELLING_BITS
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import UNKNOWN_ID
from nextword_lsp.ranking.prediction import Context
from nextword_lsp.ranking.ranker import load_ranker
from nextword_lsp.text.prose import extract_prose
from nextword_lsp.text.tokens import fold

Figures = dict[str, Any]
PERPLEXITY_COUNTS = "words, punctuation, numbers and the end of each block, but not unknown tokens"
NO_PERPLEXITY = "stupid backoff gives scores that are not probabilities"
_LIST_SIZES = (1, 3, 5)
# Never offered, but a writer still has to type them.
_HANDLE = re.compile(r"(?<!\S)[@#]([^\W\d_]+)\b")


def sample_words(documents: Sequence[Passage], words: int) -> list[Passage]:
    """Random documents, the same ones each time. None gives more than a quarter of the words."""
    sample, left = [], words
    for text, syntax, file_name in random.Random(0).sample(documents, len(documents)):
        pieces = text.split(" ", words // 4 + 1)[: words // 4 + 1]
        sample.append(Passage(" ".join(pieces), syntax, file_name))
        if (left := left - len(pieces)) <= 0:
            break
    return sample


def compare(
    models: Sequence[Path], texts: Mapping[str, Sequence[Passage]], learn: bool, ranker: Path | None
) -> list[Figures]:
    if ranker and not is_zipfile(ranker):
        raise BuildError(f"{ranker} was not written by nextword train")
    results = []
    for path, is_stupid in [(path, Model(path).info["smoothing"] == "stupid") for path in models]:
        by_text = {}
        for name, documents in texts.items():
            # In a fresh process, so that the memory is this model's alone.
            by_text[name] = call_in_child(measure, path, documents, learn, ranker)
            if not by_text[name]:
                raise BuildError(f"{name} has no words to measure on")
        note = {"no_perplexity": NO_PERPLEXITY} if is_stupid else {"perplexity_counts": PERPLEXITY_COUNTS}
        results.append({"model": str(path), **_mean(list(by_text.values())), **note, "texts": by_text})
    return results


def measure(
    path: Path, documents: Iterable[Passage], learn: bool = False, ranker: Path | None = None
) -> Figures:
    """Empty if the documents have no words."""
    completer = Completer(Model(path), load_ranker(ranker) if ranker else None)
    typist, workspace = _Typist(completer), TextIndex([]) if learn else None
    texts = [extract_prose(*document) for document in documents]
    process, memory = psutil.Process(), 0
    for prose in texts:
        for handle in _HANDLE.findall(prose):
            typist.counts.update(words=1, unknown=1, keys=len(handle) + 1)
        for context, token in replay(completer.lexicon, completer.lexicon.encode(prose), workspace):
            typist.type_word(context(), token)
        memory = max(memory, process.memory_info().rss)
    if not typist.seconds:
        return {}
    counts, perplexities = typist.counts, _perplexities(completer, texts)
    return {
        "words": counts["words"],
        "unknown": 100 * counts["unknown"] / counts["words"],
        "perplexity": perplexities and perplexities[-1],
        "perplexity_by_order": perplexities,
        "top1": 100 * counts["top1"] / counts["words"],
        "top3": 100 * counts["top3"] / counts["words"],
        "score": 100 * counts["points"] / (3 * counts["words"]),
        **{f"saved@{size}": 100 * counts[f"saved@{size}"] / counts["keys"] for size in _LIST_SIZES},
        **{f"p{share}_ms": 1000 * float(np.percentile(typist.seconds, share)) for share in (50, 99)},
        "peak_memory_mb": memory / 1e6,
        "size_mb": path.stat().st_size / 1e6,
    }


class _Typist:
    """A word costs its letters and a space. Picking it from the list costs one key."""

    def __init__(self, completer: Completer) -> None:
        self._completer = completer
        self.counts = Counter[str]()
        self.seconds: list[float] = []

    def type_word(self, context: Context, token: int) -> None:
        word, waiting = self._completer.lexicon.form(token), list(_LIST_SIZES)
        is_unknown = token >> SPELLING_BITS >= len(self._completer.model.vocabulary)
        self.counts.update(words=1, unknown=is_unknown, keys=len(word) + 1)
        for typed in range(len(word)):
            started = time.perf_counter()
            offered = [
                choice.text for choice in self._completer.suggest(context, word[:typed], max(_LIST_SIZES))
            ]
            self.seconds.append(time.perf_counter() - started)
            if not typed:
                first = list(map(fold, offered[:3]))
                rank = first.index(fold(word)) if fold(word) in first else 3
                self.counts.update(top1=rank < 1, top3=rank < 3, points=3 - rank)
            while waiting and word in offered[: waiting[-1]]:
                self.counts[f"saved@{waiting.pop()}"] += len(word) - typed
            if not waiting:
                return


def _perplexities(completer: Completer, texts: Iterable[str]) -> list[float] | None:
    """With the context cut to no token, to one, and so on."""
    model = completer.model
    if model.info["smoothing"] == "stupid":
        return None
    sums, tokens = [0.0] * model.order, 0
    for prose in texts:
        words = completer.lexicon.model_words(prose).tolist()
        for at in range(1, len(words)):
            if words[at] != UNKNOWN_ID:
                tokens += 1
                matched = model.match(words[max(0, at - model.order) : at])
                for length in range(model.order):
                    sums[length] -= math.log(model.look_up(matched[:length], words[at]).probability)
    return [math.exp(total / tokens) for total in sums]


def _mean(rows: Sequence[Figures]) -> Figures:
    def mean(values: Sequence[Any]) -> Any:
        if isinstance(values[0], list):
            return list(map(fmean, zip(*values, strict=True)))
        return None if values[0] is None else fmean(values)

    means = {name: mean([row[name] for row in rows]) for name in rows[0]}
    return means | {
        "words": sum(row["words"] for row in rows),
        "peak_memory_mb": max(row["peak_memory_mb"] for row in rows),
    }
