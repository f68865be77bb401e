"""Runs the steps of training the ranker: build the models, collect examples, fit, and write the file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, is_zipfile

from model_build.corpus.read import input_paths
from model_build.options import BuildError
from model_build.output import FileKind, replacing
from model_build.progress import Stages
from model_build.train.casting import Casting
from model_build.train.collect import VERBATIM_MATCHES, WORDS, Task, collect
from model_build.train.examples import Examples
from model_build.train.fit import fit_layers, mean_loss, random_layers
from model_build.workers import worker_pool
from nextword_lsp.ranking.ranker import Layers, Ranker

_HIDDEN_UNITS = {WORDS: (128, 48), VERBATIM_MATCHES: (32, 16)}  # the size of each hidden layer
_EPOCHS = 4
_VALIDATION_INTERVAL = 40  # one group of examples in this many is held out for validation


class Loss(NamedTuple):
    """One job's validation loss, in nats, before and after fitting."""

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


def train_ranker(casting: Casting, output: Path, stage: Stages) -> list[Loss]:
    """Trains a ranker, writes it to `output`, and returns the validation loss of each job."""
    if not (casting.corpus and casting.writers):
        raise BuildError("training needs files to hold out, and other files to build a model from")
    inputs = input_paths([*casting.corpus, *casting.writers], casting.options)
    with replacing(output, _RANKER, inputs, casting.options.force) as draft:
        tasks = list(casting.tasks(draft.parent, stage))
        layers, losses = fit_all(collect_all(tasks, stage), casting.options.seed, stage)
        Ranker(layers, output).save(draft)
    return losses


def collect_all(tasks: Sequence[Task], stage: Stages) -> dict[str, list[Examples]]:
    """Runs the tasks in worker processes, and returns each job's examples, grouped by typing session."""
    advance, sessions = stage("Typing"), defaultdict[str, list[Examples]](list)
    with worker_pool() as pool:
        for collected in pool.map(collect, tasks):
            for job, examples in collected.items():
                sessions[job] += examples
            advance(1 / len(tasks))
    if min(len(sessions[WORDS]), len(sessions[VERBATIM_MATCHES])) < 2:
        raise BuildError("the held-out files have too few words to train on")
    return sessions


def fit_all(
    sessions: dict[str, list[Examples]], seed: int, stage: Stages
) -> tuple[dict[str, Layers], list[Loss]]:
    """Returns each job's fitted perceptron and validation loss. It empties `sessions` to save memory.

    Whole groups are held out for validation, because the examples of one session resemble each other.
    """
    layers, losses = {}, []
    for job, hidden_units in _HIDDEN_UNITS.items():
        training = sessions.pop(job)
        names = tuple(dict.fromkeys(name for part in training for name in part.names))
        validation = Examples.joined(training[::_VALIDATION_INTERVAL], names)
        del training[::_VALIDATION_INTERVAL]
        examples = Examples.joined(training, names)
        start = random_layers(examples, hidden_units, seed)
        layers[job] = fit_layers(examples, start, _EPOCHS, seed, stage(f"Fitting {job}"))
        before, after = mean_loss(validation, start), mean_loss(validation, layers[job])
        losses.append(Loss(job, len(validation.sizes), before, after))
    return layers, losses
