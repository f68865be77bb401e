"""One child process's share of the training examples."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from model_build.corpus.read import Source, read_documents
from model_build.train.examples import Examples, find_target, verbatim_example, word_examples
from model_build.train.writers import Writer
from nextword_lsp.complete.completer import Completer
from nextword_lsp.languages.models import Models, raise_error
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.neural.source import NetworkSource, text_of
from nextword_lsp.ranking.ranker import Ranker

if TYPE_CHECKING:
    from nextword_lsp.neural.run.local import LocalNetwork

# The ranker's jobs. Each has layers of its own.
WORDS = "words"
VERBATIM_MATCHES = "echoes"


class _Pace(NamedTuple):
    tokens: int  # that are sampled in one sitting
    characters: int  # that are typed in it


_PLAIN_PACE = _Pace(150, 15_000)  # few tokens, so that the examples come from many texts
_NETWORK_PACE = _Pace(400, 4000)  # the network must read the whole text, so more is taken from less


class Task(NamedTuple):
    """A source plays a writer, with some models open."""

    source: Source
    models: Sequence[Path]
    tokens: int
    network: Path | None = None


def collect(task: Task) -> dict[str, list[Examples]]:
    """For each job, the examples of each sitting."""
    passages = list(read_documents(task.source))
    if not passages:
        return {}
    chance = random.Random(str([task.source.name, bool(task.network), *(path.name for path in task.models)]))
    lexicon = Lexicon()
    models = Models(lexicon, raise_error)
    models.choose(task.models, [])
    network = _load(task.network) if task.network else None
    completer = Completer(models, Ranker({}, Path()), NetworkSource(network, lexicon) if network else None)
    writer, pace = Writer(lexicon, passages, chance), _NETWORK_PACE if network else _PLAIN_PACE
    collected, tokens = defaultdict[str, list[Examples]](list), 0
    while tokens < task.tokens:
        sitting = writer.sit_down(pace.characters, has_text_above=not network)
        moments = list(writer.type(sitting, pace.tokens))
        targets = list(filter(None, map(find_target, moments)))
        tokens += max(len(targets), pace.tokens // 10)
        if network:
            network.prepare([text_of(target.cursor) for target in targets])
        words = [example for target in targets for example in word_examples(completer, target, chance)]
        matches = list(filter(None, map(verbatim_example, moments)))
        for job, examples in ((WORDS, words), (VERBATIM_MATCHES, matches)):
            collected[job] += Examples.by_features(examples)
    return collected


def _load(folder: Path) -> "LocalNetwork":
    from nextword_lsp.neural.run.local import LocalNetwork  # its libraries are optional

    return LocalNetwork(folder)
