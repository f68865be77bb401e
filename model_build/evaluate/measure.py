"""Measures a model on text. docs/measuring.md defines the figures."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import psutil

from model_build.corpus.read import Passage
from model_build.evaluate.editor import EngineEditor
from model_build.evaluate.numbering import number_prose, number_token
from model_build.evaluate.typed import prose_words
from model_build.evaluate.typist import GhostTypist, ListTypist
from model_build.options import BuildError
from model_build.workers import call_in_child
from nextword_lsp.activity import USUAL_SPEED
from nextword_lsp.languages.location import default_model
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import UNKNOWN_ID
from nextword_lsp.ranking.ranker import RankerError, load_ranker
from nextword_lsp.settings import LONGEST_NEURAL_WAIT, Settings
from nextword_lsp.text.prose import LINE_END, extract_prose
from nextword_lsp.text.tokens import normalize

Figures = dict[str, Any]
PERPLEXITY_COUNTS = "words, punctuation, numbers and the end of each block, but not unknown tokens"
NO_PERPLEXITY = "stupid backoff gives scores that are not probabilities"


class Trial(NamedTuple):
    """What a model is measured with."""

    learn: bool = False
    ranker: Path | None = None
    network: Path | None = None
    ghost: bool = False  # also measure ghost text, which takes longer than the list
    speed: float = USUAL_SPEED


def sample_words(passages: Sequence[Passage], words: int) -> list[Passage]:
    """Random passages, the same ones each time. None gives more than a quarter of the words."""
    sample, left, most = [], words, words // 4 + 1
    for passage in random.Random(0).sample(passages, len(passages)):
        pieces = passage.text.split(" ", most)[:most]
        sample.append(passage._replace(text=" ".join(pieces)))
        left -= len(pieces)
        if left <= 0:
            break
    return sample


def compare(
    models: Sequence[Path | None], texts: Mapping[str, Sequence[Passage]], trial: Trial
) -> list[Figures]:
    for path in filter(None, models):
        Model(path).close()  # so that a bad one is named before any work
    results = []
    for model in models:
        by_text = {}
        for name, passages in texts.items():
            try:
                by_text[name] = call_in_child(measure, model, passages, trial)  # so the memory is its own
            except RankerError as error:
                raise BuildError(str(error)) from None
            if not by_text[name]:
                raise BuildError(f"{name} has no words to measure on")
        mean = _mean(list(by_text.values()))
        note = (
            {"perplexity_counts": PERPLEXITY_COUNTS}
            if mean["perplexity"]
            else {"no_perplexity": NO_PERPLEXITY}
        )
        results.append({**mean, **note, "texts": by_text})
    return results


def measure(path: Path | None, passages: Iterable[Passage], trial: Trial = Trial()) -> Figures:  # noqa: B008
    """Empty if the passages have no words.

    Without a path, the models follow the language. A model's own figures are then those of the one that knows
    most of the words.
    """
    passages = [passage._replace(text=_as_typed(passage.text)) for passage in passages]
    words = [word[0] for passage in passages for word in prose_words(passage.text)]
    if not words:
        return {}
    editor = EngineEditor(_settings(path, trial), load_ranker(trial.ranker) if trial.ranker else None)
    typing = _type(editor, passages, trial)
    used = [path] if path else [default_model(), *editor.shipped_models_used()]
    unknown = {model: _count_unknown(model, words) for model in map(Model, dict.fromkeys(used))}
    model = min(unknown, key=unknown.__getitem__)
    perplexities = _perplexities(model, passages)
    return {
        "model": str(model.path),
        "words": len(words),
        "unknown": 100 * unknown[model] / len(words),
        "perplexity": perplexities and perplexities[-1],
        "perplexity_by_order": perplexities,
        **typing,
        "size_mb": model.path.stat().st_size / 1e6,
    }


def _count_unknown(model: Model, words: Iterable[str]) -> int:
    return sum(number_token(model.vocabulary, word) == UNKNOWN_ID for word in words)


def _as_typed(text: str) -> str:
    return normalize(LINE_END.sub("\n", text))


def _settings(path: Path | None, trial: Trial) -> Settings:
    return Settings(
        model_path=str(path.resolve()) if path else "",
        built_in_models=() if path else Settings.built_in_models,
        typing_speed=trial.speed,
        learn_from="document" if trial.learn or trial.ranker or trial.network else "nothing",
        neural=trial.network is not None,
        neural_path=str(trial.network.resolve()) if trial.network else "",
        neural_wait=LONGEST_NEURAL_WAIT,
    )


def _type(editor: EngineEditor, passages: Sequence[Passage], trial: Trial) -> Figures:
    listing, ghosting = ListTypist(), GhostTypist(speed=trial.speed)
    process, memory = psutil.Process(), 0
    for passage in passages:
        for typist in (listing, ghosting) if trial.ghost else (listing,):
            editor.open(passage)
            typist.type(editor, passage.text)
        family = [process, *process.children()] if trial.network else [process]
        memory = max(memory, sum(member.memory_info().rss for member in family))
    editor.close()
    ghost_figures = ghosting.figures() if trial.ghost else {}
    return {
        **listing.figures(),
        **{f"ghost_{name}": value for name, value in ghost_figures.items()},
        "peak_memory_mb": memory / 1e6,
    }


def _perplexities(model: Model, passages: Iterable[Passage]) -> list[float] | None:
    """With the context cut to no token, to one, and so on."""
    if model.info["smoothing"] == "stupid":
        return None
    sums, tokens = [0.0] * model.order, 0
    for passage in passages:
        words = number_prose(model.vocabulary, extract_prose(*passage)).tolist()
        for at in range(1, len(words)):
            if words[at] != UNKNOWN_ID:
                tokens += 1
                matched = model.match(words[max(0, at - model.order) : at])
                for length in range(model.order):
                    sums[length] -= math.log(model.look_up(matched[:length], words[at]).probability)
    return [math.exp(total / tokens) for total in sums] if tokens else None


def _mean(rows: Sequence[Figures]) -> Figures:
    def mean(values: Sequence[Any]) -> Any:
        if None in values:
            return None
        if isinstance(values[0], str):
            return ", ".join(dict.fromkeys(values))
        if isinstance(values[0], list):  # up to the lowest order among the models
            return list(map(fmean, zip(*values, strict=False)))
        return fmean(values)

    means = {name: mean([row[name] for row in rows]) for name in rows[0]}
    return means | {
        "words": sum(row["words"] for row in rows),
        "peak_memory_mb": max(row["peak_memory_mb"] for row in rows),
    }
