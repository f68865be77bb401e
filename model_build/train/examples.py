"""Records what the ranker would see at a writer's moments, with the right answers."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from model_build.train.writers import Moment
from nextword_lsp.complete.completer import Completer
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.ranking.context import Context
from nextword_lsp.ranking.echo import find_echoes, next_unit
from nextword_lsp.ranking.features import Features
from nextword_lsp.text.tokens import BOUNDARY, CODE, fold, is_word, normalize, search_key, split_chunk

NONE = -1  # the answer when no candidate is right
# By the number of letters typed. It must not depend on the word, or confidences would be skewed.
_SAMPLED_PREFIXES = (1, 0.9, 0.7, 0.5, 0.35, 0.25)

Example = tuple[Features, int]


class Examples(NamedTuple):
    names: tuple[str, ...]
    features: Floats  # one row for each candidate of each example
    sizes: Ints  # candidates in each example
    answers: Ints  # the right one among them

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Examples":
        """There must be some."""
        rows = [features.values.T for features, _ in examples]
        sizes, answers = np.array(list(map(len, rows))), np.array([answer for _, answer in examples])
        return cls(examples[0][0].names, np.concatenate(rows, dtype=np.float16), sizes, answers)

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(parts[0].names, *map(np.concatenate, zip(*(part[1:] for part in parts), strict=True)))


class Target(NamedTuple):
    context: Context
    form: str  # the token that came next


def find_target(moment: Moment) -> Target | None:
    """None if no token starts here, or if the server would not predict one."""
    spot, token = moment.spot, moment.token
    found = spot.at_next_word() if token and not spot.split.term else None
    if not (found and found[1].learned):
        return None
    space, spot = found
    if token.isspace():
        return Target(spot.context, BOUNDARY) if space else None
    # A letter stands in for the word before, because a quote that touches one closes.
    forms = split_chunk(f"a{token}")[1:] if space and len(token) == 1 else split_chunk(token.split()[0])
    if not forms or (space and is_word(forms[0])):
        return None
    return Target(spot.context, forms[0] if len(forms) == 1 and "`" not in token else CODE)


def word_examples(completer: Completer, target: Target, chance: random.Random) -> Iterator[Example]:
    words, form = completer.words_after(target.context), normalize(target.form)
    right = completer.lexicon.find(fold(form))
    for length in range(len(form) + 1 if is_word(form) else 1):
        if chance.random() < _SAMPLED_PREFIXES[min(length, len(_SAMPLED_PREFIXES) - 1)]:
            candidates = words.prediction.mix.candidates(search_key(form[:length]))
            if numbers := candidates.words.tolist():
                yield words.describe(candidates, form[:length]), _place_of(right, numbers)


def echo_example(moment: Moment) -> Example | None:
    spot, split = moment.spot, moment.spot.split
    is_inside_word = spot.cursor and spot.cursor.typed and moment.upcoming[:1].isalnum()
    if is_inside_word or not spot.learned:
        return None
    if not (found := find_echoes(spot.learned, spot.above, split.verbatim_before, split.term)):
        return None
    units = [echo.unit for echo in found.echoes]
    return found.features, _place_of(next_unit(moment.upcoming, split.term), units)


def _place_of(right: object, candidates: Sequence[object]) -> int:
    return candidates.index(right) if right in candidates else NONE
