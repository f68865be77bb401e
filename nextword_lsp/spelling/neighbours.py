"""Candidate generation for the noisy channel: shortlists the words that look or sound like the letters.

Every word has a small bit signature, like a Bloom filter of its letters and its sounds. All signatures are
compared at once with numpy, and edit distances are computed only for the best. `channel.py` scores the rest.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from jellyfish import metaphone
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from nextword_lsp.model.format import Floats, Ints

_SKETCHED_AT_ONCE = 1024  # words, which take about a millisecond
_ROOM = 2000  # spare rows, so that a new word does not cause the arrays to be copied
_COMPARED = 1500  # words that pass the comparison of signatures
_KEPT = 150  # words that pass the comparison of edit distances
# Costs are added to the negative natural logarithm of a word's prior. These are for a typed letter that the
# word lacks, a typed pair of sounds that it lacks, a letter or pair that only the word has, each letter by
# which it is longer or shorter, and a different first sound.
_LETTER_LACKING, _PAIR_LACKING, _SPARE, _LONGER, _SHORTER, _OTHER_START = 4, 3, 2, 1, 3, 4
_MORE_TO_COME = 10  # the most that extra letters cost if the word may be unfinished
# The costs of one edit to the letters, of one edit to the sounds, and of matching only a prefix.
_LETTER_EDIT, _SOUND_EDIT, _UNFINISHED = 2.7, 2.7, 5.0


def sound_of(key: str) -> str:
    """Returns the Metaphone code of a word. A word in another script stands for its own sound."""
    return metaphone(key) or key


# Each further letter of a word compares mostly the same words again.
_cached_sound_of = lru_cache(maxsize=2 * _COMPARED)(sound_of)


class Neighbours:
    """An index of similar words, with a signature of 10 bytes for each. `keys` may be appended to."""

    def __init__(self, keys: Sequence[str]) -> None:
        self.keys = keys
        self._sketched = 0
        self._sketches = [np.zeros(0, column.dtype) for column in _sketch([""])]

    def find(self, typed: str, chances: Floats, may_go_on: bool) -> Ints:
        """Returns the indexes of the most promising keys. A key whose prior in `chances` is 0 is left out."""
        self._sketch_up_to(len(chances))
        with np.errstate(divide="ignore"):
            rarity: Floats = -np.log(chances)
        words = _least(rarity + self._rough_costs(typed, len(chances), may_go_on), _COMPARED)
        keys = [self.keys[word] for word in words.tolist()]
        sound, sounds = sound_of(typed), list(map(_cached_sound_of, keys))
        costs = _edit_costs(typed, keys, sound, sounds)
        if may_go_on:
            starts, first_sounds = [key[: len(typed)] for key in keys], [it[: len(sound)] for it in sounds]
            costs = np.minimum(costs, _edit_costs(typed, starts, sound, first_sounds) + _UNFINISHED)
        return words[_least(costs + rarity[words], _KEPT)]

    def index_some(self) -> bool:
        """Computes one batch of the signatures that `find` will need. Returns False if few are missing."""
        if is_behind := len(self.keys) - self._sketched >= _SKETCHED_AT_ONCE:
            self._sketch_up_to(self._sketched + _SKETCHED_AT_ONCE)
        return is_behind

    def _rough_costs(self, typed: str, count: int, may_go_on: bool) -> Ints:
        """Estimates the distance from `typed` to each of the first `count` keys from their signatures."""
        letters, pairs, lengths, starts = (column[:count] for column in self._sketches)
        [my_letters], [my_pairs], [my_length], [my_start] = _sketch([typed])
        spare = np.bitwise_count(letters & ~my_letters) + np.bitwise_count(pairs & ~my_pairs)
        beyond = spare * np.uint16(_SPARE) + (np.maximum(lengths, my_length) - my_length) * _LONGER
        costs: Ints = (
            np.bitwise_count(my_letters & ~letters) * _LETTER_LACKING
            + np.bitwise_count(my_pairs & ~pairs) * _PAIR_LACKING
            + (my_length - np.minimum(lengths, my_length)) * np.uint16(_SHORTER)
            + (starts != my_start) * np.uint8(_OTHER_START)
            + (np.minimum(beyond, _MORE_TO_COME) if may_go_on else beyond)
        )
        return costs

    def _sketch_up_to(self, count: int) -> None:
        if count > len(self._sketches[0]):
            self._sketches = [np.resize(column, len(self.keys) + _ROOM) for column in self._sketches]
        while (start := self._sketched) < count:
            self._sketched = min(count, start + _SKETCHED_AT_ONCE)
            for column, part in zip(self._sketches, _sketch(self.keys[start : self._sketched]), strict=True):
                column[start : self._sketched] = part


def _sketch(keys: Sequence[str]) -> list[Ints]:
    """Returns the signatures as four columns: letter bits, sound pair bits, length and first sound."""
    letters, starts = _joined(keys)
    sounds, sound_starts = _joined([sound_of(key) + " " for key in keys])
    pairs = (sounds * 7 + np.roll(sounds, 1) * 19) * (sounds != ord(" ")) * (sounds != 0)
    return [
        np.bitwise_or.reduceat((letters != 0) << letters % 32, starts),
        np.bitwise_or.reduceat((pairs != 0) << pairs % 31, sound_starts),
        np.diff(starts, append=len(letters)).clip(max=255).astype(np.uint8),
        sounds[sound_starts + 1].astype(np.uint8),
    ]


def _joined(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Returns the code points of all texts, with a zero before each, and the offsets of those zeros."""
    codes = np.frombuffer("\0".join(["", *texts]).encode("utf-32-le", "replace"), np.uint32)
    return codes, np.cumsum([0, *(len(text) + 1 for text in texts[:-1])])


def _edit_costs(typed: str, keys: list[str], sound: str, sounds: list[str]) -> Floats:
    costs: Floats = _LETTER_EDIT * cdist([typed], keys, scorer=OSA.distance)[0]
    costs += _SOUND_EDIT * cdist([sound], sounds, scorer=OSA.distance)[0]
    return costs


def _least(costs: Floats, count: int) -> Ints:
    """Returns the indexes of the `count` lowest finite costs. Ties go to the earlier index."""
    most = np.partition(costs, count)[count] if len(costs) > count else np.inf
    places = ((costs <= most) & np.isfinite(costs)).nonzero()[0]
    return places[costs[places].argsort(kind="stable")[:count]]
