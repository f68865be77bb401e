"""One child process's share of the training examples."""

import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from model_build.corpus.read import Source, read_documents
from model_build.train.examples import Example, Examples, echo_example, find_target, word_examples
from model_build.train.writers import Writer
from nextword_lsp.complete.completer import Completer
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.ranker import Ranker

# The ranker's jobs. Each has weights of its own.
WORDS = "words"
ECHOES = "echoes"

_TOKENS_IN_A_SITTING = 150  # few, so that the examples come from many texts
_LONGEST_TYPED = 15_000  # characters


class Task(NamedTuple):
    source: Source
    by_line: bool
    model: Path
    tokens: int
    seed: str


def collect(task: Task) -> dict[str, list[Examples]]:
    """For each job, the examples of each sitting."""
    passages = list(read_documents(task.source, task.by_line))
    if not passages:
        return {}
    chance = random.Random(f"{task.seed} {task.source.name}")
    completer = Completer(Model(task.model), Ranker({}, Path()))
    writer, collected = Writer(completer.lexicon, passages, chance), defaultdict[str, list[Examples]](list)
    for _ in range(max(1, task.tokens // _TOKENS_IN_A_SITTING)):
        found: dict[str, list[Example]] = {WORDS: [], ECHOES: []}
        for moment in writer.type(writer.sit_down(_LONGEST_TYPED), _TOKENS_IN_A_SITTING):
            if example := echo_example(moment):
                found[ECHOES].append(example)
            if target := find_target(moment):
                found[WORDS] += word_examples(completer, target, chance)
        for job, examples in found.items():
            if examples:
                collected[job].append(Examples.of(examples))
    return collected
