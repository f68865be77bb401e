"""Measures a model on text: keystroke savings, latency, memory and perplexity.

docs/measuring.md defines the figures.
"""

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
    """The conditions of a measurement: which parts of the server are on, and how fast the writer types."""

    learn: bool = False
    ranker: Path | None = None
    network: Path | None = None
    ghost: bool = False  # whether to measure ghost text too, which takes longer than the list
    speed: float = USUAL_SPEED  # words a minute


def sample_words(passages: Sequence[Passage], words: int) -> list[Passage]:
    """Returns random passages of about `words` words in all, the same ones each time.

    A long passage is cut short, so that none gives more than a quarter of the words.
    """
    sample, remaining, max_per_passage = [], words, words // 4 + 1
    for passage in random.Random(0).sample(passages, len(passages)):
        kept = passage.text.split(" ", max_per_passage)[:max_per_passage]
        sample.append(passage._replace(text=" ".join(kept)))
        remaining -= len(kept)
        if remaining <= 0:
            break
    return sample


def compare(
    models: Sequence[Path | None], texts: Mapping[str, Sequence[Passage]], trial: Trial
) -> list[Figures]:
    """Returns each model's mean figures, with those of each text under "texts".

    A model of None stands for the built-in models.
    """
    for path in filter(None, models):
        Model(path).close()  # This reports a bad model before any time is spent on the others.
    results = []
    for model in models:
        by_text = {}
        for name, passages in texts.items():
            try:
                # A new process for each measurement keeps their memory figures apart.
                by_text[name] = call_in_child(measure, model, passages, trial)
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
    """Returns the figures of one model on one text, or nothing if the text has no words.

    Without a path, the engine chooses among the built-in models by language. Unknown words, perplexity and
    size are then those of the model that knows most of the text's words.
    """
    passages = [passage._replace(text=_normalize_text(passage.text)) for passage in passages]
    words = [word[0] for passage in passages for word in prose_words(passage.text)]
    if not words:
        return {}
    editor = EngineEditor(_settings(path, trial), load_ranker(trial.ranker) if trial.ranker else None)
    typing_figures = _simulate_typing(editor, passages, trial)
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
        **typing_figures,
        "size_mb": model.path.stat().st_size / 1e6,
    }


def _count_unknown(model: Model, words: Iterable[str]) -> int:
    return sum(number_token(model.vocabulary, word) == UNKNOWN_ID for word in words)


def _normalize_text(text: str) -> str:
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


def _simulate_typing(editor: EngineEditor, passages: Sequence[Passage], trial: Trial) -> Figures:
    """Types every passage with the list, and again with ghost text if the trial asks for it."""
    list_typist, ghost_typist = ListTypist(), GhostTypist(speed=trial.speed)
    process, memory = psutil.Process(), 0
    for passage in passages:
        for typist in (list_typist, ghost_typist) if trial.ghost else (list_typist,):
            editor.open(passage)
            typist.type(editor, passage.text)
        # The network runs in a child process.
        processes = [process, *process.children()] if trial.network else [process]
        memory = max(memory, sum(member.memory_info().rss for member in processes))
    editor.close()
    ghost_figures = ghost_typist.figures() if trial.ghost else {}
    return {
        **list_typist.figures(),
        **{f"ghost_{name}": value for name, value in ghost_figures.items()},
        "peak_memory_mb": memory / 1e6,
    }


def _perplexities(model: Model, passages: Iterable[Passage]) -> list[float] | None:
    """Returns the perplexity with the model limited to order 1, to order 2, and so on.

    It returns None for stupid backoff, whose scores are not probabilities, and for a text with no known
    token.
    """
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
    """Averages the figures of several texts. Words are summed instead, and peak memory is the maximum."""

    def mean(values: Sequence[Any]) -> Any:
        if None in values:
            return None
        if isinstance(values[0], str):
            return ", ".join(dict.fromkeys(values))
        # Perplexities by order are averaged up to the lowest order among the models.
        if isinstance(values[0], list):
            return list(map(fmean, zip(*values, strict=False)))
        return fmean(values)

    means = {name: mean([row[name] for row in rows]) for name in rows[0]}
    return means | {
        "words": sum(row["words"] for row in rows),
        "peak_memory_mb": max(row["peak_memory_mb"] for row in rows),
    }
