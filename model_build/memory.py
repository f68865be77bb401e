"""Estimates the memory that a build needs, and stops the build if that is more than `--memory`.

The model never depends on the limit, so nothing is dropped to meet it. The constants are in bytes. They were
fitted to the peak memory of builds of 1 to 45 million words, and rounded up.
"""

import math
from itertools import count
from typing import NamedTuple

from model_build.options import BuildError
from model_build.workers import WORKERS

_MB = 1_000_000
_BASELINE = 155 * _MB  # the libraries, the vocabulary and one batch of work
_PER_FORM = 300  # for each distinct form of a token, until the vocabulary is chosen
_READING_BASELINE = 110 * _MB  # what is in use besides the document that is being read
_PER_CHARACTER = 35  # of one document, which is read whole
_PER_COUNTED_NGRAM = 43
_PER_WRITTEN_NGRAM = 28  # more, for each n-gram that goes into the file
_FILE_BYTES_PER_NGRAM = 6
_PER_WORKER = 130 * _MB
_ADVICE_STEP = 50 * _MB  # An error rounds the memory that it asks for up to a multiple of this.


class Memory(NamedTuple):
    """A build's memory limit. Each `check_` method raises a `BuildError` if the limit is too low."""

    limit: int | None  # in bytes, or None for no limit
    max_size: int  # of the model file, in bytes

    @property
    def workers(self) -> int:
        """How many worker processes may tokenize. The parent needs as much memory as one of them."""
        if not self.limit:
            return WORKERS
        return min(WORKERS, (self.limit - _BASELINE) // _PER_WORKER - 1)

    def holds(self, ngrams: int) -> bool:
        """Returns whether this many n-grams can be counted and written within the limit."""
        written = min(ngrams, self.max_size // _FILE_BYTES_PER_NGRAM)
        needed = _BASELINE + ngrams * _PER_COUNTED_NGRAM + written * _PER_WRITTEN_NGRAM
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
        needed = _READING_BASELINE + characters * _PER_CHARACTER
        if self.limit and needed > self.limit:
            raise BuildError(f"{name} needs {_as_option(needed)}, unless it is cut into smaller documents")

    def check_forms(self, forms: int) -> None:
        if self.limit and _BASELINE + forms * _PER_FORM > self.limit:
            raise BuildError(f"the text has over {forms:,} different words, which need a higher --memory")


def _as_option(needed: int) -> str:
    rounded = math.ceil(needed / _ADVICE_STEP) * _ADVICE_STEP
    return f"--memory {rounded // _MB}MB"
