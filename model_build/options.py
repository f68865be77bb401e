"""What a build can be told."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_BLOCKLIST = Path(__file__).parent / "corpus" / "blocklist.txt"
METHODS = ("stupid", "fixed-backoff", "interpolated", "absolute", "katz", "kneser-ney")
MOST_WEIGHTS = 32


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
    blocklist: Path | None = DEFAULT_BLOCKLIST
    clean: bool = True
    memory: int = 1_000_000_000
    force: bool = False

    def min_counts(self, tokens: int) -> tuple[int, ...]:
        """One value for each order."""
        small, medium, large = (1,), (2, 1, 1, 1, 2), (2,)
        given = self.min_count or (small if tokens < 1_000_000 else medium if tokens < 8_000_000 else large)
        return (given + given[-1:] * self.order)[: self.order]

    def vocabulary_size(self) -> int:
        return self.vocabulary or min(100_000, self.max_size // 50)
