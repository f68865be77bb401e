"""Counts how runs of letters are rewritten in mistakes, after Brill and Moore (2000)."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from model_build.spelling.mistakes import Mistake
from nextword_lsp.spelling.rewrites import END, LONGEST_RUN, START, Rewrites, number_of

_LEAST_COUNT = 4
_UNSEEN_COUNT = 0.1  # of a rule that only the other kind of mistake has
_CAUTION = 30  # uses of a run that are taken to have been right, so that a rare run's rules are not cheap


def count_rewrites(kinds: Sequence[Sequence[Mistake]]) -> Rewrites:
    seen = [Counter(rule for mistake in mistakes for rule in _rules_in(mistake)) for mistakes in kinds]
    runs = [Counter(run for mistake in mistakes for run in _runs_in(mistake.meant)) for mistakes in kinds]
    rules = list({rule for counts in seen for rule, count in counts.items() if count >= _LEAST_COUNT})
    rules.sort(key=lambda rule: (number_of(rule.typed), number_of(rule.meant)))
    uses = np.array([[counts[rule.meant] for counts in runs] for rule in rules])
    counts = np.array([[counts[rule] for counts in seen] for rule in rules])
    chances = np.where(counts, counts / (uses + _CAUTION), _UNSEEN_COUNT / np.maximum(uses, 1000))
    typed, meant = np.array([list(map(number_of, rule)) for rule in rules], np.uint16).T
    return Rewrites(typed, meant, -np.log(chances).astype(np.float16))


def _rules_in(mistake: Mistake) -> set[Mistake]:
    """Each stretch of the two words, side by side, that holds a difference."""
    columns = list(_side_by_side(START + mistake.typed + END, START + mistake.meant + END))
    rules = set()
    for start in range(len(columns)):
        typed = meant = ""
        for more_typed, more_meant in columns[start:]:
            typed, meant = typed + more_typed, meant + more_meant
            if max(len(typed), len(meant)) > LONGEST_RUN:
                break
            if typed != meant:
                rules.add(Mistake(typed, meant))
    return rules


def _side_by_side(typed: str, meant: str) -> Iterator[tuple[str, str]]:
    for step in Levenshtein.opcodes(typed, meant):
        mine, theirs = typed[step.src_start : step.src_end], meant[step.dest_start : step.dest_end]
        yield from ((mine[at : at + 1], theirs[at : at + 1]) for at in range(max(len(mine), len(theirs))))


def _runs_in(word: str) -> Iterator[str]:
    word = START + word + END
    return (word[at : at + size] for size in range(LONGEST_RUN + 1) for at in range(len(word) - size + 1))
