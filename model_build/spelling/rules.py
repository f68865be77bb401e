"""Estimates the probabilities of substring rewrites, such as "ph" typed as "f", after Brill and Moore (2000).

A *run* is a substring of up to `LONGEST_RUN` letters. `nextword_lsp/spelling/rewrites.py` applies the rules.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from model_build.spelling.mistakes import Mistake
from nextword_lsp.spelling.rewrites import END, LONGEST_RUN, START, Rewrites, number_of

_MIN_RULE_COUNT = 4
# A rule that only the other kind of mistake has gets this count, out of at least this many uses of its run.
_UNSEEN_COUNT, _MIN_UNSEEN_USES = 0.1, 1000
# Each run is taken to have been typed correctly this many more times, so a rare run's rules are not cheap.
_PRIOR_USES = 30


def count_rewrites(kinds: Sequence[Sequence[Mistake]]) -> Rewrites:
    """Returns the rules, each with a cost for each kind of mistake: typos, and phonetic spellings.

    A rule's probability is its count divided by the number of times that its run occurs in the intended
    words.
    """
    rule_counts = [Counter(rule for mistake in mistakes for rule in _rules_in(mistake)) for mistakes in kinds]
    run_counts = [
        Counter(run for mistake in mistakes for run in _runs_in(mistake.meant)) for mistakes in kinds
    ]
    rules = list(
        {rule for counts in rule_counts for rule, count in counts.items() if count >= _MIN_RULE_COUNT}
    )
    rules.sort(key=lambda rule: (number_of(rule.typed), number_of(rule.meant)))
    uses = np.array([[counts[rule.meant] for counts in run_counts] for rule in rules])
    counts = np.array([[counts[rule] for counts in rule_counts] for rule in rules])
    probabilities = np.where(
        counts, counts / (uses + _PRIOR_USES), _UNSEEN_COUNT / np.maximum(uses, _MIN_UNSEEN_USES)
    )
    typed, meant = np.array([list(map(number_of, rule)) for rule in rules], np.uint16).T
    return Rewrites(typed, meant, -np.log(probabilities).astype(np.float16))


def _rules_in(mistake: Mistake) -> set[Mistake]:
    """Returns every pair of aligned runs in which the typed and the intended word differ."""
    columns = list(_align(START + mistake.typed + END, START + mistake.meant + END))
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


def _align(typed: str, meant: str) -> Iterator[tuple[str, str]]:
    """Yields the columns of a Levenshtein alignment. An insertion or a deletion has "" on one side."""
    for step in Levenshtein.opcodes(typed, meant):
        typed_part, meant_part = typed[step.src_start : step.src_end], meant[step.dest_start : step.dest_end]
        yield from (
            (typed_part[at : at + 1], meant_part[at : at + 1])
            for at in range(max(len(typed_part), len(meant_part)))
        )


def _runs_in(word: str) -> Iterator[str]:
    """Yields all the runs of a word, with the empty ones between letters, where insertions happen."""
    word = START + word + END
    return (word[at : at + size] for size in range(LONGEST_RUN + 1) for at in range(len(word) - size + 1))
