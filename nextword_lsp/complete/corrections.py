"""Finds what a slip was meant to be, and keeps a writer's one-off typos from coming back."""

from functools import cached_property, lru_cache

import numpy as np

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Ints
from nextword_lsp.model.reader import Model
from nextword_lsp.text.slips import one_slip_from
from nextword_lsp.text.tokens import fold, is_term, search_key

_COMMON_WORDS = 8000
_TIMES_RARER = 300


class Corrector:
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon
        self._counts = model.unigrams.counts
        self._meant = lru_cache(maxsize=20_000)(self._find_meant)

    def near_misses(self, key: str) -> Ints:
        """The words that start with something one slip from `key`."""
        lexicon, vocabulary = self._lexicon, self._model.vocabulary
        new_keys = sorted(search_key(lexicon.folded(word)) for word in lexicon.new_starting_with(key[0]))
        slips = [*one_slip_from(key, vocabulary.keys, vocabulary.first_word), *one_slip_from(key, new_keys)]
        found = [lexicon.starting_with(meant) for meant, _ in slips]
        return np.unique(np.concatenate([np.empty(0, np.intp), *found]))

    def is_typo(self, word: int, text: str, typed: str) -> bool:
        """Of a word that the writer has used once."""
        if not (meant := self._meant(word)):
            return False
        # A rare word or a name may be just what it seems, so it is only kept out of the other's way.
        return meant.startswith(search_key(typed)) or (word >= self._lexicon.known and text.islower())

    def may_repeat(self, form: str, is_habit: bool) -> bool:
        """Whether ghost text may copy this word from the writer's own text."""
        word = self._lexicon.find(fold(form))
        return is_habit or not (word is None or is_term(fold(form)) or self._meant(word))

    @cached_property
    def _common(self) -> tuple[list[str], list[int]]:
        vocabulary = self._model.vocabulary
        counts = self._counts * ~vocabulary.hidden
        commonest = counts.argpartition(-min(_COMMON_WORDS, len(counts)))[-_COMMON_WORDS:]
        words = sorted(commonest[counts[commonest] > 1].tolist())
        return [vocabulary.keys[word] for word in words], counts[words].tolist()

    def _find_meant(self, word: int) -> str:
        """The search key of a far commoner word that is one slip away, if there is one."""
        least = int(self._counts[word]) * _TIMES_RARER if word < len(self._counts) else 0
        if least > self._counts[0] / 50:
            return ""
        keys, counts = self._common
        key = search_key(self._lexicon.folded(word))
        found = [(counts[at], meant) for meant, at in one_slip_from(key, keys) if keys[at] == meant]
        # An ending added to a common word is more often a real form of it than a slip.
        found = [(count, meant) for count, meant in found if meant != key[:-1] or key[-2:-1] == key[-1]]
        count, meant = max(found, default=(0, ""))
        return meant if count > least else ""
