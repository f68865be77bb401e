"""Finds what a slip was meant to be, and keeps a writer's one-off typos from coming back."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages import english
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.shapes import LENGTH
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.model.vocabulary import prefix_range
from nextword_lsp.spelling.slips import is_within, letter_sets, one_slip_from
from nextword_lsp.text.tokens import is_term, search_key

# How likely the letters are if a word was meant, beside one slip in a finished word.
_LISTED = 30.0
_START_OF_A_LISTED = 1.0
_ONE_SLIP = 1.0
_ONE_SLIP_SO_FAR = 0.1
_TWO_SLIPS = 0.01
_SOUNDS_ALIKE = 10.0  # times as likely: most misspellings are in vowels and in doubled letters
_SHORTEST_SLIP = 4  # letters. Fewer are one slip from too many words
_SHORTEST_TWO_SLIPS = 5
_MOST_LISTED = 12
_MOST_COMPARED = 40
# A slip makes at most two differences in a word's length and its set of letters.
_MOST_DIFFERENCES = 4
_PROMISE_OF_A_DIFFERENCE = 0.05
_MOST_OWN_WORDS = 300  # beyond these, only those that share two letters are searched
_UNSOUNDED = re.compile(r"(?<!^)[aeiouyh]|(.)(?=\1)")

# A word that the writer has used once is a typo if one of the commonest words is near, and far commoner.
_COMMON_WORDS = 8000
_TIMES_RARER = 300
_COMMONEST_SHARE = 0.02  # no word but the very commonest is used more than this, for each block


class Correction(NamedTuple):
    word: int
    score: float  # the word's score, weighed by how likely the slip is
    more: str = ""  # the rest of a correction that is several words, as " lot" is


class Corrector:
    def __init__(self, model: Model, words: Ints, lexicon: Lexicon) -> None:
        """`words` has the number of each of the model's words."""
        self._model, self._words, self._lexicon = model, words, lexicon
        self._counts = model.unigrams.counts
        self._meant = lru_cache(maxsize=20_000)(self._find_meant)
        self._letter_sets = lru_cache(maxsize=40)(self._find_letter_sets)

    def listed(self, key: str, scores: Floats) -> list[Correction]:
        """What a well-known misspelling of English stands for, best first."""
        misspelling = english.find_misspelling(key)
        return _best_first(self._look_up(misspelling.meant if misspelling else (), scores, _LISTED))

    def search(self, key: str, scores: Floats, is_english: bool, is_finished: bool) -> list[Correction]:
        """All that `key` may stand for, or may be the start of, best first."""
        found = self.listed(key, scores) if is_english else []
        if len(key) < _SHORTEST_SLIP:
            return found
        if is_english and not is_finished:
            for misspelling in islice(english.misspellings_starting_with(key), _MOST_LISTED):
                found += self._look_up(misspelling.meant, scores, _START_OF_A_LISTED)
        for meant, words in self._one_slip_from(key):
            found += self._weigh(key, [meant] if meant else [], scores, _ONE_SLIP)
            if not is_finished:
                words = _best_of(words, scores)
                found += map(Correction, words.tolist(), (scores[words] * _ONE_SLIP_SO_FAR).tolist())
        if len(key) >= _SHORTEST_TWO_SLIPS:
            found += self._weigh(key, self._two_slips_from(key, scores), scores, _TWO_SLIPS)
        return _best_first(found)

    def is_typo(self, folded: str, text: str, typed: str) -> bool:
        """Of a word that the writer has used once."""
        if not (meant := self._meant(folded)):
            return False
        # A rare word or a name may be just what it seems, so it is only kept out of the other's way.
        return meant.startswith(search_key(typed)) or (
            text.islower() and self._model.vocabulary.find(folded) is None
        )

    def may_repeat(self, folded: str) -> bool:
        """Whether ghost text may copy a word that the writer has used once."""
        return not (is_term(folded) or self._meant(folded))

    def _look_up(self, texts: Iterable[str], scores: Floats, weight: float) -> Iterator[Correction]:
        for text in texts:
            _, space, more = text.partition(" ")
            words = [self._lexicon.find(part) or len(scores) for part in text.split()]
            score = float(scores.take(words, mode="clip").min())
            yield Correction(words[0], score * weight, space + more)

    def _weigh(self, key: str, words: Iterable[int], scores: Floats, weight: float) -> Iterator[Correction]:
        for word in words:
            is_alike = _sound(search_key(self._lexicon.folded(word))) == _sound(key)
            score = float(scores.take(word, mode="clip"))
            yield Correction(word, score * weight * (_SOUNDS_ALIKE if is_alike else 1))

    def _one_slip_from(self, key: str) -> Iterator[tuple[int | None, Ints]]:
        """For each slip, the word that mending it makes, if any, and the words that start so."""
        keys = self._lexicon.sorted_keys
        for meant, first in one_slip_from(key, keys):
            words = self._lexicon.sorted_words[slice(*prefix_range(keys, meant, first))]
            yield (int(words[0]) if keys[first] == meant else None), words
        own = self._own_words(key)
        own_keys = sorted(own)
        for meant, first in one_slip_from(key, own_keys):
            words = np.array([own[form] for form in own_keys[slice(*prefix_range(own_keys, meant, first))]])
            yield own.get(meant), words

    def _two_slips_from(self, key: str, scores: Floats) -> list[int]:
        """Or more, if they sound alike. Only the most promising words with its first letter are compared."""
        first, letters = self._letter_sets(key[0])
        lengths = self._lexicon.shapes[LENGTH, self._words[first : first + len(letters)]].astype(np.int16)
        differences = np.bitwise_count(letters ^ letter_sets([key])[0]) + np.abs(lengths - len(key))
        near = (differences <= _MOST_DIFFERENCES).nonzero()[0]
        promise = scores[self._words[near + first]] * _PROMISE_OF_A_DIFFERENCE ** differences[near]
        nearest = near[np.argsort(-promise, kind="stable")[:_MOST_COMPARED]] + first
        keys = {int(self._words[at]): self._model.vocabulary.keys[at] for at in nearest.tolist()}
        keys |= {word: own_key for own_key, word in self._own_words(key).items()}
        sound = _sound(key)
        return [word for word, other in keys.items() if is_within(2, key, other) or _sound(other) == sound]

    def _own_words(self, key: str) -> dict[str, int]:
        """The writer's new words that start as `key` does, by their search keys."""
        words = self._lexicon.unsorted_starting_with(key[0])
        if len(words) > _MOST_OWN_WORDS:
            words = self._lexicon.unsorted_starting_with(key[:2])[-_MOST_OWN_WORDS:]
        return {search_key(self._lexicon.folded(word)): word for word in words.tolist()}

    def _find_letter_sets(self, letter: str) -> tuple[int, Ints]:
        """The first of the model's words that start with a letter, and the letters in each."""
        vocabulary = self._model.vocabulary
        first, end = prefix_range(vocabulary.keys, letter, vocabulary.first_word)
        return first, letter_sets(vocabulary.keys[first:end])

    @cached_property
    def _common(self) -> tuple[list[str], list[int]]:
        vocabulary = self._model.vocabulary
        counts = self._counts * ~vocabulary.hidden
        commonest = counts.argpartition(-min(_COMMON_WORDS, len(counts)))[-_COMMON_WORDS:]
        words = sorted(commonest[counts[commonest] > 1].tolist())
        return [vocabulary.keys[word] for word in words], counts[words].tolist()

    def _find_meant(self, folded: str) -> str:
        """The search key of a far commoner word that is one slip away, if there is one."""
        word = self._model.vocabulary.find(folded)
        least = int(self._counts[word]) * _TIMES_RARER if word else 0
        if least > self._counts[0] * _COMMONEST_SHARE:
            return ""
        keys, counts = self._common
        key = search_key(folded)
        found = [(counts[at], meant) for meant, at in one_slip_from(key, keys) if keys[at] == meant]
        # An ending added to a common word is more often a real form of it than a slip.
        found = [(count, meant) for count, meant in found if meant != key[:-1] or key[-2:-1] == key[-1]]
        count, meant = max(found, default=(0, ""))
        return meant if count > least else ""


def _sound(key: str) -> str:
    return _UNSOUNDED.sub("", key)


def _best_of(words: Ints, scores: Floats) -> Ints:
    """Those with the highest scores."""
    words = words[words < len(scores)]
    return words[np.argsort(-scores[words], kind="stable")[:_MOST_COMPARED]]


def _best_first(corrections: Iterable[Correction]) -> list[Correction]:
    return sorted((found for found in corrections if found.score), key=lambda found: -found.score)
