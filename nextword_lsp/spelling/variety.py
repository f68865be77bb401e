"""Chooses between the American and the British spelling of a word, as this writer would."""

from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.varieties import Sign, Variant, Variety
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.library import Library
from nextword_lsp.model.format import Floats, Ints

_SENTENCE_TOKENS = 60  # the document's library leaves out the sentence that is being typed
_WORKSPACE_VOTES = 1.5  # so that one quoted word in a document does not outvote the whole workspace
_TELLING_LETTERS = 4  # with fewer, "sk" and "air" are not yet the writer's choice of a spelling
# The votes of each sign for British: on -ize against -ise, and on all other pairs.
_VOTES = {
    Sign.AMERICAN: (-0.3, -1.0),
    Sign.BRITISH: (0.3, 1.0),
    Sign.IZE: (-1.0, -0.3),
    Sign.ISE: (1.0, 0.6),
}
_voters = WeakKeyDictionary[LinkedModel, tuple[Ints, Floats]]()


class VarietyChooser:
    """For one place. Only words in lower case vote, as one with a capital may be a name."""

    def __init__(self, cursor: Cursor, model: LinkedModel, setting: Variety | None) -> None:
        self._cursor, self._model, self._setting = cursor, model, setting

    def is_unwanted(self, folded: str) -> bool:
        """Whether the setting rules a spelling out."""
        variant = self._setting and self._model.language.find_variant(folded)
        return bool(variant and variant.other and variant.variety is not self._setting)

    def choose(self, folded: str, variant: Variant, key: str, name: str | None) -> str | None:
        """The spelling to offer for a word after the letters `key`. None if it is not the writer's.

        A `name` is offered as it is spelled, if the letters allow.
        """
        if name and name.startswith(key):
            return name
        wanted = self._setting or self._judge(folded, variant)
        if not variant.other:
            is_spelled_out = len(key) >= len(folded) - 1
            return folded if wanted is not Variety.AMERICAN or is_spelled_out else None
        own, other = folded, variant.other
        if wanted is not variant.variety and (wanted or self._is_lacking(folded)):
            own, other = other, own
        if own.startswith(key) or not other.startswith(key):
            return own
        if wanted and len(key) < _TELLING_LETTERS:
            return None
        return own if self._setting else other

    def _is_lacking(self, folded: str) -> bool:
        """With nothing else to go by, the model's own spelling is offered."""
        place = self._model.place(self._cursor.lexicon.find(folded) or 0)
        return place is not None and self._model.model.vocabulary.folded(place) != folded

    def _judge(self, folded: str, variant: Variant) -> Variety | None:
        """By the document before the workspace, and by this very word before the rest."""
        if not (learned := self._cursor.learned):
            return None
        kind = 0 if variant.sign in (Sign.IZE, Sign.ISE) else 1
        words = [word for word in map(self._cursor.lexicon.find, (folded, variant.other)) if word]
        own = self._votes_of(words)
        in_sentence = np.array([self._sentence.count(word) for word in words])
        if votes := (np.maximum(_lower_uses(learned.document, words), in_sentence) @ own)[kind]:
            return _winner(votes)
        here, elsewhere = self._all_votes[:, kind].tolist()
        votes = (_lower_uses(learned.workspace, words) @ own)[kind] or elsewhere
        return _winner(here + min(_WORKSPACE_VOTES, max(-_WORKSPACE_VOTES, votes)))

    @cached_property
    def _all_votes(self) -> Floats:
        """Of the document and of the workspace."""
        assert self._cursor.learned
        if self._model not in _voters:
            found = [word for word in map(self._cursor.lexicon.find, self._model.language.variants()) if word]
            _voters[self._model] = np.array(found, np.intp), self._votes_of(found)
        words, votes = _voters[self._model]
        here, elsewhere = (_lower_uses(library, words) for library in self._cursor.learned)
        all_votes: Floats = np.stack([np.maximum(here, np.isin(words, self._sentence)), elsewhere]) @ votes
        return all_votes

    @cached_property
    def _sentence(self) -> list[int]:
        return [word for word, spelling in self._cursor.tokens[-_SENTENCE_TOKENS:].pairs() if not spelling]

    def _votes_of(self, words: Iterable[int]) -> Floats:
        variants = map(self._model.language.find_variant, map(self._cursor.lexicon.folded, words))
        return np.array([_VOTES[variant.sign] if variant else (0, 0) for variant in variants]).reshape(-1, 2)


def _lower_uses(library: Library, words: Ints | list[int]) -> Floats:
    uses, raised_uses = library.counts
    return uses.take(words, mode="clip") - raised_uses.take(words, mode="clip")


def _winner(votes: float) -> Variety | None:
    return None if not votes else Variety.BRITISH if votes > 0 else Variety.AMERICAN
