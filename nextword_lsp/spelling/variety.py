"""Chooses between the American and the British spelling of a word, as this writer would."""

import numpy as np

from nextword_lsp.languages.english import Sign, Variant, Variety
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.packed import NO_TOKENS
from nextword_lsp.model.format import Ints
from nextword_lsp.ranking.context import Context

_USES_ASKED = 8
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


class VarietyChooser:
    """For one context."""

    def __init__(self, lexicon: Lexicon, context: Context, setting: Variety | None) -> None:
        self._lexicon, self._context, self._setting = lexicon, context, setting

    def choose(self, folded: str, variant: Variant, key: str, is_english: bool) -> str | None:
        """The spelling to offer for a word after the letters `key`. None if it is not the writer's."""
        wanted = self._setting if is_english and self._setting else self._judge(folded, variant, is_english)
        if not variant.other:
            is_spelled_out = len(key) >= len(folded) - 1
            return folded if wanted is not Variety.AMERICAN or is_spelled_out else None
        own, other = folded, variant.other
        if wanted and wanted is not variant.variety:
            own, other = other, own
        if own.startswith(key) or not other.startswith(key):
            return own
        if wanted and len(key) < _TELLING_LETTERS:
            return None
        return own if is_english and self._setting else other

    def _judge(self, folded: str, variant: Variant, is_english: bool) -> Variety | None:
        """By the document before the workspace, and by this very word before the rest."""
        if not (learned := self._context.learned):
            return None
        words = {word for form in (folded, variant.other) if form and (word := self._lexicon.find(form))}
        recent = self._context.tokens[-_SENTENCE_TOKENS:]
        here = NO_TOKENS.join(learned.document.latest_uses(word, _USES_ASKED)[0] for word in words)
        here += NO_TOKENS.join(recent.at((recent.words() == word).nonzero()[0]) for word in words)
        if votes := _count_votes(here.count_signs(), variant):
            return _winner(votes)
        elsewhere = NO_TOKENS.join(learned.workspace.latest_uses(word, _USES_ASKED)[0] for word in words)
        votes = _count_votes(elsewhere.count_signs(), variant)
        if not is_english:
            return _winner(votes)
        votes = votes or _count_votes(learned.workspace.signs, variant)
        votes = min(_WORKSPACE_VOTES, max(-_WORKSPACE_VOTES, votes))
        signs_here = np.maximum(learned.document.signs, recent.count_signs())
        return _winner(votes + _count_votes(signs_here, variant))


def _count_votes(signs: Ints, variant: Variant) -> float:
    """Above zero for British."""
    kind = 0 if variant.sign in (Sign.IZE, Sign.ISE) else 1
    return sum(signs.item(sign) * votes[kind] for sign, votes in _VOTES.items())


def _winner(votes: float) -> Variety | None:
    return None if not votes else Variety.BRITISH if votes > 0 else Variety.AMERICAN
