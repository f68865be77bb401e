"""Trains the ranker on sources that a temporary model has not seen."""

from collections.abc import Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import numpy as np

from model_build.corpus.read import Source, input_paths, read_documents
from model_build.ngram.pipeline import build_model
from model_build.options import BuildError, Options
from model_build.output import FileKind, replacing
from model_build.progress import Stages
from model_build.train.examples import Examples, collect_examples
from model_build.train.fit import fit_ranker
from model_build.workers import worker_pool
from nextword_lsp.completer import Completer
from nextword_lsp.model.reader import Model

_EPOCHS = 3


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
    output: Path,
    options: Options,
    stage: Stages,
) -> None:
    matching = [source for source in sources if any(fnmatch(source.name, pattern) for pattern in hold_out)]
    writers = matching if hold_out else sources[1::5]
    if not 0 < len(writers) < len(sources):
        raise BuildError("training needs files to hold out, and other files to build a model from")
    with replacing(output, _RANKER, input_paths(sources, options), options.force) as draft:
        model = draft.with_name("model.sqlite")
        build_model([source for source in sources if source not in writers], model, options, stage)
        advance, collected = stage("Typing"), []
        with worker_pool() as pool:
            for examples in pool.map(partial(_play_writer, model, words // len(writers), options), writers):
                collected += [examples] if examples else []
                advance(1 / len(writers))
        if not collected:
            raise BuildError("the held-out files have no words to train on")
        examples = Examples(*map(np.concatenate, zip(*collected, strict=True)))
        collected.clear()
        fit_ranker(examples, _EPOCHS, options.seed, stage("Fitting")).save(draft)


def _play_writer(model: Path, words: int, options: Options, source: Source) -> Examples | None:
    return collect_examples(
        Completer(Model(model)), list(read_documents(source, options.lines)), words, options.seed
    )
