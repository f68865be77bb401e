"""Chooses between the American and the British spelling of a word, as this writer would."""

from collections import Counter
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from nextword_lsp.languages.english import Sign, Variant, Variety, find_variant, variants
from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.library import Library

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
_library_uses = WeakKeyDictionary[Library, list[tuple[str, int]]]()


class VarietyChooser:
    """For one place in an English text."""

    def __init__(self, cursor: Cursor, model: LinkedModel, setting: Variety | None) -> None:
        self._cursor, self._model, self._setting = cursor, model, setting

    def choose(self, folded: str, variant: Variant, key: str) -> str | None:
        """The spelling to offer for a word after the letters `key`. None if it is not the writer's."""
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
        cursor = self._cursor
        if not (learned := cursor.learned):
            return None
        words = {word: form for form in (folded, variant.other) if (word := cursor.lexicon.find(form))}
        elsewhere = {form: learned.workspace.count(word)[0] for word, form in words.items()}
        here = {form: cursor.uses(word) - elsewhere[form] for word, form in words.items()}
        if votes := _count_votes(here.items(), variant):
            return _winner(votes)
        votes = _count_votes(elsewhere.items(), variant) or _count_votes(
            _uses_in(learned.workspace, cursor), variant
        )
        votes = min(_WORKSPACE_VOTES, max(-_WORKSPACE_VOTES, votes))
        sentence = Counter(map(cursor.lexicon.folded, cursor.tokens[-_SENTENCE_TOKENS:].words().tolist()))
        return _winner(
            votes
            + _count_votes((sentence | Counter(dict(_uses_in(learned.document, cursor)))).items(), variant)
        )


def _uses_in(library: Library, cursor: Cursor) -> list[tuple[str, int]]:
    """Of each spelling that shows a variety."""
    if library not in _library_uses:
        words = map(cursor.lexicon.folded, library.counts.uses.nonzero()[0].tolist())
        forms = variants().keys() & words
        _library_uses[library] = [(form, library.count(cursor.lexicon.find(form) or 0)[0]) for form in forms]
    return _library_uses[library]


def _count_votes(uses: Iterable[tuple[str, int]], variant: Variant) -> float:
    """Above zero for British."""
    kind = 0 if variant.sign in (Sign.IZE, Sign.ISE) else 1
    return sum(count * _VOTES[found.sign][kind] for form, count in uses if (found := find_variant(form)))


def _winner(votes: float) -> Variety | None:
    return None if not votes else Variety.BRITISH if votes > 0 else Variety.AMERICAN
