"""Collects the training examples of one task. `pipeline.py` runs this in worker processes."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from model_build.corpus.read import Source, read_documents
from model_build.train.examples import Examples, find_target, verbatim_example, word_examples
from model_build.train.writers import SimulatedWriter
from nextword_lsp.complete.completer import Completer
from nextword_lsp.languages.models import Models, raise_error
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.neural.source import NetworkSource, text_of
from nextword_lsp.ranking.ranker import Ranker

if TYPE_CHECKING:
    from nextword_lsp.neural.run.local import LocalNetwork

# The names of the ranker's jobs, each of which has its own perceptron. They are stored in the ranker file,
# where verbatim matches are called "echoes".
WORDS = "words"
VERBATIM_MATCHES = "echoes"


class _SessionSize(NamedTuple):
    """The size of one typing session."""

    tokens: int  # how many tokens are sampled as examples
    characters: int  # the most characters that are typed


_PLAIN_SESSION = _SessionSize(150, 15_000)  # few tokens, so that the examples come from many texts
_NETWORK_SESSION = _SessionSize(400, 4000)  # the network must read the whole text, so more is taken from less


class Task(NamedTuple):
    """A source to type as if it were one writer's work, and the models to predict it with."""

    source: Source
    models: Sequence[Path]
    tokens: int  # how many tokens to sample in all
    network: Path | None = None


def collect(task: Task) -> dict[str, list[Examples]]:
    """Simulates typing sessions until the task has enough tokens.

    Returns the examples for each job, in groups that each come from one session.
    """
    passages = list(read_documents(task.source))
    if not passages:
        return {}
    # The seed depends only on the task, so the examples do not depend on which worker runs it.
    rng = random.Random(str([task.source.name, bool(task.network), *(path.name for path in task.models)]))
    lexicon = Lexicon()
    models = Models(lexicon, raise_error)
    models.choose(task.models, [])
    network = _load(task.network) if task.network else None
    completer = Completer(models, Ranker({}, Path()), NetworkSource(network, lexicon) if network else None)
    writer, size = SimulatedWriter(lexicon, passages, rng), _NETWORK_SESSION if network else _PLAIN_SESSION
    collected, tokens = defaultdict[str, list[Examples]](list), 0
    while tokens < task.tokens:
        session = writer.start_session(size.characters, has_text_above=not network)
        moments = list(writer.type(session, size.tokens))
        targets = list(filter(None, map(find_target, moments)))
        tokens += max(len(targets), size.tokens // 10)  # the minimum ends the loop on a text without words
        if network:
            network.prepare([text_of(target.cursor) for target in targets])
        words = [example for target in targets for example in word_examples(completer, target, rng)]
        matches = list(filter(None, map(verbatim_example, moments)))
        for job, examples in ((WORDS, words), (VERBATIM_MATCHES, matches)):
            collected[job] += Examples.by_features(examples)
    return collected


def _load(folder: Path) -> "LocalNetwork":
    from nextword_lsp.neural.run.local import LocalNetwork  # its libraries are optional

    return LocalNetwork(folder)
