"""A character n-gram model of a language's words: how likely is a string as a word that the model lacks?

A right word such as "thresholded" is built from letter sequences that other words have, and a typo such as
"chnages" is not. `mistakes.py` and autocorrect weigh this against the probability that another word was
meant.
"""

from collections.abc import Iterator, Sequence
from math import log
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.model.format import Ints

_ORDER = 5  # characters
_TABLE_BITS = 19  # The counts take 2 MB.
_HASH_MULTIPLIER = np.uint32(2654435761)  # from Knuth's multiplicative hashing
_SMOOTHING = 8.0  # the weight of the next shorter context, in counts
_ALPHABET_SIZE = 40  # characters in the uniform distribution that the smoothing starts from
_COUNTED_AT_ONCE = 4096  # words. More would raise the peak of memory.
_START, _END = "^" * (_ORDER - 1), "$"
_models = WeakKeyDictionary[LinkedModel, "LetterModel"]()


class LetterModel:
    """Hashed n-gram counts with Dirichlet smoothing. Each word counts once, however common it is."""

    def __init__(self, words: Sequence[str]) -> None:
        self._counts = np.zeros(1 << _TABLE_BITS, np.float32)
        self._characters = sum(map(len, words)) + len(words)
        for start in range(0, len(words), _COUNTED_AT_ONCE):
            for buckets in _buckets(words[start : start + _COUNTED_AT_ONCE]):
                np.add.at(self._counts, buckets, np.float32(1))

    def log_probability(self, word: str) -> float:
        """Returns the natural logarithm of the probability of the word's characters and its end."""
        probabilities = np.full(len(word) + 1, 1 / _ALPHABET_SIZE)
        shorter = np.full(len(word) + 2, self._characters, np.float64)
        for buckets in _buckets([word]):
            # Collisions only add to a count, and no n-gram is commoner than its last or first characters.
            counts = np.minimum(self._counts[buckets[len(_START) - 1 :]], shorter)
            seen = np.minimum(counts[1:], shorter[:-1])
            probabilities = (seen + _SMOOTHING * probabilities) / (shorter[:-1] + _SMOOTHING)
            shorter = counts
        return sum(map(log, probabilities.tolist()))


def letter_model(model: LinkedModel) -> LetterModel:
    """Returns the character model of a word model. It is built on first use, and freed with that model."""
    if model not in _models:
        vocabulary = model.model.vocabulary
        _models[model] = LetterModel(vocabulary.all_folded()[vocabulary.first_word :])
    return _models[model]


def _buckets(words: Sequence[str]) -> Iterator[Ints]:
    """Yields, for n = 1, 2 and so on, the hash bucket of the n-gram that ends at each character."""
    text = _START + (_END + _START).join(words) + _END
    characters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    hashes = np.zeros_like(characters)
    for _ in range(_ORDER):
        hashes = (np.roll(hashes ^ hashes >> 15, 1) + characters) * _HASH_MULTIPLIER
        yield hashes >> (32 - _TABLE_BITS)
