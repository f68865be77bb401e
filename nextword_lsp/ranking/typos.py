"""Keeps a writer's one-off typos from coming back as suggestions."""

from functools import cached_property, lru_cache

from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.reader import Model
from nextword_lsp.text.slips import one_slip_from
from nextword_lsp.text.tokens import search_key

_COMMON_WORDS = 8000
_TIMES_RARER = 300


class Typos:
    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon
        self._counts = model.unigrams.counts
        self.meant = lru_cache(maxsize=20_000)(self._find_meant)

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
