"""What a build can be told."""

import math
from dataclasses import dataclass
from pathlib import Path

METHODS = ("stupid", "fixed-backoff", "interpolated", "absolute", "katz", "kneser-ney")
MOST_WEIGHTS = 32
# Below so many tokens, these minimum counts. A small text cannot spare what it has only once.
_MIN_COUNTS = ((1_000_000, (1,)), (8_000_000, (2, 1, 1, 1, 2)), (math.inf, (2,)))
_USUAL_VOCABULARY = 100_000
_FILE_BYTES_PER_WORD = 50  # so that a small model has room for n-grams too


class BuildError(Exception):
    """Something that the user can put right. The message is one line."""


@dataclass(frozen=True)
class Options:
    order: int = 5
    smoothing: str = "kneser-ney"
    backoff_share: float = 0.8
    max_size: int = 40_000_000
    min_count: tuple[int, ...] = ()  # empty: chosen from the size of the text
    vocabulary: int | None = None  # None: chosen from max_size
    sample: float = 1.0
    seed: int = 0
    split: tuple[float, float, float] = (1.0, 0.0, 0.0)
    lines: bool = False
    weights: tuple[tuple[str, float], ...] = ()
    blocklist: Path | None = None  # None: that of the text's language
    no_blocklist: bool = False
    clean: bool = True
    memory: int | None = None  # None: no limit
    force: bool = False

    def min_counts(self, tokens: int) -> tuple[int, ...]:
        """One value for each order."""
        given = self.min_count or next(counts for below, counts in _MIN_COUNTS if tokens < below)
        return tuple(given[min(at, len(given) - 1)] for at in range(self.order))

    def vocabulary_size(self) -> int:
        return self.vocabulary or min(_USUAL_VOCABULARY, self.max_size // _FILE_BYTES_PER_WORD)
