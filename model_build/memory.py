"""Shares out `--memory`, and refuses a figure that cannot be met.

The model never depends on the figure, so nothing is dropped to meet it. The numbers here are fitted to
the peaks of builds of 1 to 45 million words, and rounded up.
"""

import math
from itertools import count
from typing import NamedTuple

from model_build.options import BuildError
from model_build.workers import WORKERS

_MB = 1_000_000
_AIM = 1000 * _MB  # without a limit
_LIBRARIES = 155 * _MB  # with the vocabulary and one batch of work
_PER_FORM = 300  # for each different spelling, until the vocabulary is chosen
_BESIDE_A_DOCUMENT = 110 * _MB
_PER_CHARACTER = 35  # of one document, which is read whole
_PER_COUNTED_NGRAM = 43
_PER_WRITTEN_NGRAM = 28  # on top of that
_FILE_BYTES_PER_NGRAM = 6
_PER_WORKER = 130 * _MB
_ADVICE_STEP = 50 * _MB


class Memory(NamedTuple):
    limit: int | None
    max_size: int  # of the model

    @property
    def workers(self) -> int:
        """How many children can tokenize. The parent takes as much as one of them."""
        return min(WORKERS, ((self.limit or _AIM) - _LIBRARIES) // _PER_WORKER - 1)

    def holds(self, ngrams: int) -> bool:
        written = min(ngrams, self.max_size // _FILE_BYTES_PER_NGRAM)
        needed = _LIBRARIES + ngrams * _PER_COUNTED_NGRAM + written * _PER_WRITTEN_NGRAM
        return not self.limit or needed <= self.limit

    def check_ngrams(self, ngrams: int) -> None:
        if not self.holds(ngrams):
            limits = count(_ADVICE_STEP, _ADVICE_STEP)
            needed = next(limit for limit in limits if self._replace(limit=limit).holds(ngrams))
            raise BuildError(
                f"these {ngrams:,} n-grams need {_as_option(needed)}; "
                "a higher --min-count or a lower --order makes fewer"
            )

    def check_document(self, name: str, characters: int) -> None:
        needed = _BESIDE_A_DOCUMENT + characters * _PER_CHARACTER
        if self.limit and needed > self.limit:
            raise BuildError(f"{name} needs {_as_option(needed)}, unless it is cut into smaller documents")

    def check_forms(self, forms: int) -> None:
        if self.limit and _LIBRARIES + forms * _PER_FORM > self.limit:
            raise BuildError(f"the text has over {forms:,} different words, which need a higher --memory")


def _as_option(needed: int) -> str:
    rounded = math.ceil(needed / _ADVICE_STEP) * _ADVICE_STEP
    return f"--memory {rounded // _MB}MB"
