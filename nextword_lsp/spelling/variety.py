"""Chooses between two spellings of a word, such as "color" and "colour", as this writer would.

Each use of a spelling that only one variety has is a vote for that variety. The speller asks here about every
suggestion that has such a spelling.
"""

from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.languages.varieties import HABITS, Variant, Variety
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.text.tokens import search_key

_SENTENCE_TOKENS = 60  # read directly, because the document's index omits the sentence being typed
# The most votes that the workspace has. One quoted word in a document does not outvote it, but two words do.
_WORKSPACE_VOTES = 1.5
_TELLING_LETTERS = 4  # with fewer, "sk" and "air" are not yet the writer's choice of a spelling
# For each model, the ids of the words that vote, and their votes. A "habit" is a family of spellings that is
# decided on its own, and the sign of a vote says which variety it is for.
_voters = WeakKeyDictionary[LinkedModel, tuple[Ints, Floats]]()


class VarietyChooser:
    """Decides which variety the writer follows at one cursor."""

    def __init__(self, cursor: Cursor, model: LinkedModel, setting: Variety | None) -> None:
        """The setting counts only if it names a variety of the model's language."""
        self._cursor, self._model, self._language = cursor, model, model.language
        self._setting = setting if setting in self._language.varieties else None

    def is_unwanted(self, folded: str) -> bool:
        """Returns whether the setting rules a spelling out."""
        variant = self._setting and self._language.find_variant(folded)
        return bool(variant and variant.other and variant.variety is not self._setting)

    def choose(self, folded: str, variant: Variant, typed: str, name: str | None) -> str | None:
        """Returns the spelling to offer after the folded letters `typed`, or None if the writer would not use
        it.

        `name` is the word's spelling in a name, which is kept if the letters allow.
        """
        if name and not self._language.names_vary and _starts_with(name, typed):
            return name
        wanted = self._setting or self._judge(folded, variant)
        if not variant.other:
            is_spelled_out = len(typed) >= len(folded) - 1
            return folded if wanted in (None, variant.variety) or is_spelled_out else None
        own, other = folded, variant.other
        if wanted is not variant.variety and (wanted or self._is_lacking(folded)):
            own, other = other, own
        if _starts_with(own, typed) or not _starts_with(other, typed):
            return own
        if wanted and len(typed) < _TELLING_LETTERS:
            return None
        return own if self._setting else other

    def _is_lacking(self, folded: str) -> bool:
        """Returns whether the model has only the other spelling, which is offered if there are no votes."""
        place = self._model.place(self._cursor.lexicon.find(folded) or 0)
        return place is not None and self._model.model.vocabulary.folded(place) != folded

    def _judge(self, folded: str, variant: Variant) -> Variety | None:
        """Returns the writer's variety for this word, or None if the votes do not tell.

        The document's votes count before the workspace's, and this word's before those of other words.
        """
        if not (learned := self._cursor.learned):
            return None
        habit = variant.sign.habit
        words = [word for word in map(self._cursor.lexicon.find, (folded, variant.other)) if word]
        own = self._votes_of(words)
        in_sentence = np.array([self._sentence.count(word) for word in words])
        if votes := (np.maximum(self._uses(learned.document, words), in_sentence) @ own)[habit]:
            return self._winner(votes)
        here, elsewhere = self._all_votes[:, habit].tolist()
        votes = (self._uses(learned.workspace, words) @ own)[habit] or elsewhere
        return self._winner(here + min(_WORKSPACE_VOTES, max(-_WORKSPACE_VOTES, votes)))

    @cached_property
    def _all_votes(self) -> Floats:
        """The votes on each habit: a row for the document, and one for the workspace."""
        assert self._cursor.learned
        if self._model not in _voters:
            found = [word for word in map(self._cursor.lexicon.find, self._language.variants()) if word]
            _voters[self._model] = np.array(found, np.intp), self._votes_of(found)
        words, votes = _voters[self._model]
        here, elsewhere = (self._uses(index, words) for index in self._cursor.learned)
        all_votes: Floats = np.stack([np.maximum(here, np.isin(words, self._sentence)), elsewhere]) @ votes
        return all_votes

    @cached_property
    def _sentence(self) -> list[int]:
        """The last words that may vote."""
        pairs = self._cursor.tokens[-_SENTENCE_TOKENS:].pairs()
        return [word for word, has_capitals in pairs if self._language.names_vary or not has_capitals]

    def _uses(self, index: SegmentedIndex, words: Ints | list[int]) -> Floats:
        """Counts the uses that vote. In most languages a capitalized use may be a name, so it is left out."""
        all_uses, capitalized = index.counts
        uses: Floats = all_uses.take(words, mode="clip")
        return uses if self._language.names_vary else uses - capitalized.take(words, mode="clip")

    def _votes_of(self, words: Iterable[int]) -> Floats:
        variants = map(self._language.find_variant, map(self._cursor.lexicon.folded, words))
        votes = [variant.sign.votes if variant else (0,) * HABITS for variant in variants]
        return np.array(votes).reshape(-1, HABITS)

    def _winner(self, votes: float) -> Variety | None:
        return self._language.varieties[int(votes > 0)] if votes else None


def _starts_with(spelling: str, typed: str) -> bool:
    """Returns whether the spelling starts with the letters, which may be typed without their accents."""
    return len(typed) <= len(spelling) and all(
        letter in (own, search_key(own)) for letter, own in zip(typed, spelling, strict=False)
    )
