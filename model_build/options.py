"""The options of a build with their defaults, and the error that every command reports to the user."""

import math
from dataclasses import dataclass
from pathlib import Path

METHODS = ("stupid", "fixed-backoff", "interpolated", "absolute", "katz", "kneser-ney")
# The number of distinct `--weight` values, whose index `ngram/count.py` packs into five bits.
MOST_WEIGHTS = 32
# Each pair is a number of tokens, and the minimum counts for a smaller text. A small text needs even the
# n-grams that it has only once.
_DEFAULT_MIN_COUNTS = ((1_000_000, (1,)), (8_000_000, (2, 1, 1, 1, 2)), (math.inf, (2,)))
_DEFAULT_VOCABULARY = 100_000
# By default a model has at most one word for each this many bytes, which leaves a small one room for n-grams.
_FILE_BYTES_PER_WORD = 50


class BuildError(Exception):
    """A problem that the user can fix, such as a bad input file. The message is one line."""


@dataclass(frozen=True)
class Options:
    """The options of a build, as docs/models.md describes them. `arguments.py` parses them."""

    order: int = 5
    smoothing: str = "kneser-ney"
    backoff_share: float = 0.8
    max_size: int = 40_000_000
    min_count: tuple[int, ...] = ()  # empty: chosen from the size of the text
    vocabulary: int | None = None  # None: chosen from max_size
    sample: float = 1.0
    seed: int = 0
    split: tuple[float, float, float] = (1.0, 0.0, 0.0)  # the shares of training, validation and test
    lines: bool = False
    weights: tuple[tuple[str, float], ...] = ()  # pairs of a file pattern and its weight
    blocklist: Path | None = None  # None: that of the text's language
    no_blocklist: bool = False
    clean: bool = True
    memory: int | None = None  # None: no limit
    force: bool = False

    def min_counts(self, tokens: int) -> tuple[int, ...]:
        """Returns the minimum count of each order for a text of this many tokens. The last value repeats."""
        given = self.min_count or next(counts for below, counts in _DEFAULT_MIN_COUNTS if tokens < below)
        return tuple(given[min(at, len(given) - 1)] for at in range(self.order))

    def vocabulary_size(self) -> int:
        return self.vocabulary or min(_DEFAULT_VOCABULARY, self.max_size // _FILE_BYTES_PER_WORD)
