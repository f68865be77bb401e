"""Turns the cursors of a simulated writer into training examples.

An example is the features that the ranker would see in the server, and the index of the right candidate.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.train.writers import Moment
from nextword_lsp.complete.completer import Completer
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.features import Features
from nextword_lsp.ranking.verbatim import find_verbatim_matches, next_unit
from nextword_lsp.text.tokens import BOUNDARY, CODE, fold, is_word, normalize, search_key, split_chunk
from nextword_lsp.text.typing import WORD_GOES_ON

NONE = -1  # the answer when no candidate is right
# The probability of keeping an example, by the number of letters typed. The last serves all longer prefixes.
# It must not depend on the word, or the ranker's probabilities would be biased.
_SAMPLED_PREFIXES = (1, 0.9, 0.7, 0.5, 0.35, 0.25)

Example = tuple[Features, int]


class Examples(NamedTuple):
    """Many examples with the same feature names, packed into arrays."""

    names: tuple[str, ...]  # the names of the features
    features: Floats  # one row for each candidate of each example
    sizes: Ints  # the number of candidates in each example
    answers: Ints  # the index of each example's right candidate, or `NONE`

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Examples":
        """Packs examples that have the same feature names. There must be at least one."""
        rows = [features.values.T for features, _ in examples]
        sizes, answers = np.array(list(map(len, rows))), np.array([answer for _, answer in examples])
        return cls(examples[0][0].names, np.concatenate(rows, dtype=np.float16), sizes, answers)

    @classmethod
    def by_features(cls, examples: Sequence[Example]) -> list["Examples"]:
        """Packs examples into one group for each set of feature names, which depends on the sources."""
        kinds = dict.fromkeys(features.names for features, _ in examples)
        return [cls.of([example for example in examples if example[0].names == names]) for names in kinds]

    @classmethod
    def joined(cls, parts: list["Examples"], names: tuple[str, ...]) -> "Examples":
        """Joins groups of examples into one. A feature that a group lacks is zero.

        This empties `parts` as it goes, so that the features are never in memory twice.
        """
        sizes = np.concatenate([part.sizes for part in parts])
        answers = np.concatenate([part.answers for part in parts])
        end = int(sizes.sum())
        features = np.zeros((end, len(names)), np.float16)
        while parts:
            part = parts.pop()
            features[end - len(part.features) : end, list(map(names.index, part.names))] = part.features
            end -= len(part.features)
        return cls(names, features, sizes, answers)


class Target(NamedTuple):
    """A cursor at the start of a token, and the token that the ranker should predict there."""

    cursor: Cursor
    form: str  # the token that came next


def find_target(moment: Moment) -> Target | None:
    """Returns the token to predict, or None if none starts here or the server would not predict one."""
    token = moment.token
    cursor = moment.cursor.at_next_word if token and not moment.cursor.term else None
    if not (cursor and cursor.learned):
        return None
    follows_word = cursor.before != moment.cursor.before
    if token.isspace():
        return Target(cursor, BOUNDARY) if follows_word else None
    # A letter stands in for the word before, because a quotation mark that touches a word is a closing one.
    forms = (
        split_chunk(f"a{token}")[1:] if follows_word and len(token) == 1 else split_chunk(token.split()[0])
    )
    if not forms or (follows_word and is_word(forms[0])):
        return None
    return Target(cursor, forms[0] if len(forms) == 1 and "`" not in token else CODE)


def word_examples(completer: Completer, target: Target, rng: random.Random) -> Iterator[Example]:
    """Yields examples for a random sample of the target's prefixes, from no letters to the whole word."""
    prediction, form = completer.context_at(target.cursor).words.prediction, normalize(target.form)
    right = target.cursor.lexicon.find(fold(form))
    for length in range(len(form) + 1 if is_word(form) else 1):
        if rng.random() < _SAMPLED_PREFIXES[min(length, len(_SAMPLED_PREFIXES) - 1)]:
            candidates = prediction.mix.candidates(search_key(form[:length]))
            if ids := candidates.words.tolist():
                yield prediction.describe(candidates, form[:length]), _index_of(right, ids)


def verbatim_example(moment: Moment) -> Example | None:
    """Returns an example of ranking verbatim matches, or None inside a word or where there are no matches."""
    cursor = moment.cursor
    if not cursor.learned or (cursor.typed and WORD_GOES_ON.match(moment.upcoming)):
        return None
    found = find_verbatim_matches(cursor.learned, cursor.above, cursor.verbatim_before, cursor.term)
    if not found:
        return None
    units = [match.unit for match in found.matches]
    return found.features, _index_of(next_unit(moment.upcoming, cursor.term), units)


def _index_of(right: object, candidates: Sequence[object]) -> int:
    return candidates.index(right) if right in candidates else NONE
