"""One child process's share of the training examples."""

import random
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from model_build.corpus.read import Source, read_documents
from model_build.train.examples import Examples, echo_example, find_target, word_examples
from model_build.train.writers import Writer
from nextword_lsp.complete.completer import Completer
from nextword_lsp.model.reader import Model
from nextword_lsp.neural.source import text_of
from nextword_lsp.ranking.ranker import Ranker

if TYPE_CHECKING:
    from nextword_lsp.neural.run.local import LocalNetwork

# The ranker's jobs. Each has weights of its own.
WORDS = "words"
ECHOES = "echoes"
WORDS_WITH_NETWORK = "words with the network"


class _Pace(NamedTuple):
    tokens: int  # that are sampled in one sitting
    characters: int  # that are typed in it


_PLAIN_PACE = _Pace(150, 15_000)  # few tokens, so that the examples come from many texts
_NETWORK_PACE = _Pace(400, 5500)  # the network must read the whole text, so more is taken from less


class Task(NamedTuple):
    source: Source
    by_line: bool
    model: Path
    tokens: int
    seed: str
    network: Path | None = None


def collect(task: Task) -> dict[str, list[Examples]]:
    """For each job, the examples of each sitting."""
    passages = list(read_documents(task.source, task.by_line))
    if not passages:
        return {}
    chance = random.Random(f"{task.seed} {task.source.name}")
    completer = Completer(Model(task.model), Ranker({}, Path()))
    network = _load(task.network) if task.network else None
    completer.use_network(network)
    writer, pace = Writer(completer.lexicon, passages, chance), _NETWORK_PACE if network else _PLAIN_PACE
    collected = defaultdict[str, list[Examples]](list)
    for _ in range(max(1, task.tokens // pace.tokens)):
        sitting = writer.sit_down(pace.characters, has_text_above=not network)
        moments = list(writer.type(sitting, pace.tokens))
        targets = list(filter(None, map(find_target, moments)))
        if network:
            network.prepare([text_of(target.context) for target in targets])
        words = [example for target in targets for example in word_examples(completer, target, chance)]
        echoes = [] if network else list(filter(None, map(echo_example, moments)))
        for job, examples in ((WORDS_WITH_NETWORK if network else WORDS, words), (ECHOES, echoes)):
            if examples:
                collected[job].append(Examples.of(examples))
    return collected


def _load(folder: Path) -> "LocalNetwork":
    from nextword_lsp.neural.run.local import LocalNetwork  # its libraries are optional

    return LocalNetwork(folder)
