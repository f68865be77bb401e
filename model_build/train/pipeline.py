"""Trains the ranker on sources that its temporary models have not seen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, is_zipfile

from model_build.corpus.read import Source, input_paths
from model_build.ngram.pipeline import build_model
from model_build.options import BuildError, Options
from model_build.output import FileKind, replacing
from model_build.progress import Stages
from model_build.train.collect import ECHOES, WORDS, WORDS_WITH_NETWORK, Task, collect
from model_build.train.examples import Examples
from model_build.train.fit import fit_weights, mean_loss, random_weights
from model_build.workers import worker_pool
from nextword_lsp.ranking.ranker import Ranker, Weights

# Users' models are often far smaller than ours, and keep what was seen once. So the ranker meets models
# of these shares of the text, each for this share of the words.
_SMALL_MODELS = {0.05: 0.12, 0.004: 0.12}
_WHOLE = "whole.sqlite"
_NETWORK_SHARE = 0.55  # of the words are typed again with the network, which is several times slower
_HIDDEN_UNITS = {WORDS: (128, 48), ECHOES: (32, 16)}
_EPOCHS = 4
_VALIDATION_SITTINGS = 20  # one in this many is not trained on


class Loss(NamedTuple):
    """On examples that were not trained on."""

    job: str
    examples: int
    before: float
    after: float


def _is_ranker(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return all(name.endswith(".npy") for name in archive.namelist())


_RANKER = FileKind("a ranker", _is_ranker)


def train_ranker(
    sources: Sequence[Source],
    hold_out: Sequence[str],
    words: int,
    network: Path | None,
    output: Path,
    options: Options,
    stage: Stages,
) -> list[Loss]:
    matching = [source for source in sources if any(fnmatch(source.name, pattern) for pattern in hold_out)]
    writers = matching if hold_out else sources[1::5]
    if not 0 < len(writers) < len(sources):
        raise BuildError("training needs files to hold out, and other files to build a model from")
    with replacing(output, _RANKER, input_paths(sources, options), options.force) as draft:
        rest = [source for source in sources if source not in writers]
        tasks = [
            Task(
                writer,
                options.lines,
                model,
                int(words * share / len(writers)),
                f"{options.seed} {model.name}",
            )
            for model, share in _build_models(rest, draft.parent, options, stage)
            for writer in writers
        ]
        if network:
            tasks += [
                task._replace(tokens=int(task.tokens * _NETWORK_SHARE), network=network)
                for task in tasks
                if task.model.name == _WHOLE
            ]
        weights, losses = fit_all(collect_all(tasks, stage), options.seed, stage)
        Ranker(weights, output).save(draft)
    return losses


def collect_all(tasks: Sequence[Task], stage: Stages) -> dict[str, list[Examples]]:
    advance, sittings = stage("Typing"), defaultdict[str, list[Examples]](list)
    with worker_pool() as pool:
        for collected in pool.map(collect, tasks):
            for job, examples in collected.items():
                sittings[job] += examples
            advance(1 / len(tasks))
    if min(len(sittings[WORDS]), len(sittings[ECHOES])) < 2:
        raise BuildError("the held-out files have too few words to train on")
    return sittings


def fit_all(
    sittings: dict[str, list[Examples]], seed: int, stage: Stages
) -> tuple[dict[str, Weights], list[Loss]]:
    weights: dict[str, Weights] = {}
    losses = []
    for job in (WORDS, ECHOES, WORDS_WITH_NETWORK):
        if len(training := sittings.pop(job, [])) < 2:
            continue
        validation = Examples.joined(training[::_VALIDATION_SITTINGS])
        del training[::_VALIDATION_SITTINGS]
        examples = Examples.joined(training)
        training.clear()
        # The network has fewer examples, so its weights start from what is known without it.
        start = (
            weights[WORDS]
            if job == WORDS_WITH_NETWORK
            else random_weights(examples, _HIDDEN_UNITS[job], seed)
        )
        weights[job] = fit_weights(examples, start, _EPOCHS, seed, stage(f"Fitting {job}"))
        before, after = mean_loss(validation, start), mean_loss(validation, weights[job])
        losses.append(Loss(job, len(validation.sizes), before, after))
    return weights, losses


def _build_models(
    sources: Sequence[Source], folder: Path, options: Options, stage: Stages
) -> Iterator[tuple[Path, float]]:
    """Each model, with the share of the words that are typed with it."""
    whole = folder / _WHOLE
    build_model(sources, whole, options, stage)
    words_left = 1.0
    for sample, words in _SMALL_MODELS.items():
        small, small_options = folder / f"{sample}.sqlite", replace(options, min_count=())
        try:
            build_model(sources, small, replace(small_options, sample=options.sample * sample), stage)
        except BuildError:
            continue  # the text is small already, and so little of it is nothing
        words_left -= words
        yield small, words
    yield whole, words_left
