"""The words that typed letters may be a mistake for: how likely is each here, and how likely the mistake?"""

from collections.abc import Iterator
from typing import NamedTuple

from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.ranking.mix import Mix
from nextword_lsp.spelling.mistakes import (
    CLEARLY,
    LETTER_WEIGHT,
    PERHAPS,
    is_real,
    is_vouched_for,
    suspicion_of,
)
from nextword_lsp.spelling.search import search
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import fold, is_term, is_unspaced, search_key

_UNLIKELY = 1e-4  # the share of the mix below which the words that fit may not be what was meant
_SHORTEST = 3  # letters
_FAR_FETCHED = -4.5  # a likelihood's logarithm, less what the number of letters excuses
_OUTSHONE = 1e-4  # times the best score
_OUT_OF_CONTEXT = 0.6  # of a correction's chance: people who make mistakes also put words in unusual places
# Likelihoods, beside 1 for the first letters of a word. A writer who looks at the list has often finished.
_MISTAKE = 50  # times the channel's
_WHOLE_WORD, _FOR_EACH_LETTER_LESS = 6, 0.35  # fewer letters are more often the right start of a word
_NO_APOSTROPHE = 0.05
_NO_SPACE = 0.01
_LETTERS_AFTER_APOSTROPHE = (1, 2)


class Correction(NamedTuple):
    word: int
    score: float  # the word's score in the mix, times the likelihood of the letters
    more: str = ""  # the rest of a correction that is two words, as " lot" is


class Corrector:
    """For the place where a word starts. Its answers have the best first."""

    def __init__(self, cursor: Cursor, speller: Speller, mix: Mix) -> None:
        self._cursor, self._lexicon, self._speller, self._mix = cursor, cursor.lexicon, speller, mix

    def while_typing(self, typed: str, fitting: float) -> list[Correction]:
        """`fitting` is the score of the words that start with the letters."""
        is_unlikely = fitting < _UNLIKELY * self._mix.total and len(typed) >= _SHORTEST
        if is_unlikely and not self._is_right(typed):
            key, folded = search_key(typed), self._lexicon.folded
            found = self._search(typed, may_go_on=True)
            # The ranker knows better of those that the letters begin.
            return [some for some in found if not search_key(folded(some.word))[:-1].startswith(key)]
        return self._with_apostrophe(fold(typed))

    def of_finished(self, typed: str, only_if_wrong: bool) -> list[Correction]:
        """`only_if_wrong` is for a word that the writer has not asked about."""
        folded, blend = fold(typed), self._speller.blend
        if self._is_right(typed) or (only_if_wrong and is_real(folded, blend, self._lexicon)):
            least = self._score(self._lexicon.find(folded)) if only_if_wrong else 0
            return [found for found in self._with_apostrophe(folded) if found.score > least]
        if only_if_wrong and not (self._speller.has_model and self._is_suspect(typed)):
            return []
        return self._search(typed, may_go_on=False)

    def _is_suspect(self, typed: str) -> bool:
        suspicion = suspicion_of(fold(typed), self._speller.blend, self._lexicon)
        return suspicion > (PERHAPS if typed.islower() else CLEARLY)

    def _is_right(self, typed: str) -> bool:
        """A word that a model vouches for, or a name or term of the writer's."""
        folded, blend = fold(typed), self._speller.blend
        if is_term(folded) or is_unspaced(folded):
            return True
        if not (word := self._lexicon.find(folded)):
            return False
        if self._cursor.uses(word):
            return not self._speller.is_misspelled(word)
        return is_vouched_for(word, typed, blend)

    def _search(self, typed: str, may_go_on: bool) -> list[Correction]:
        key, chances = search_key(typed), self._mix.scores
        if not self._speller.has_model:
            uses = self._cursor.all_uses[: len(chances)]
            chances = chances[: len(uses)] * (uses > 0)
        own = self._lexicon.find(fold(typed))
        weight = _MISTAKE * _FOR_EACH_LETTER_LESS ** max(0, _WHOLE_WORD - len(key))
        least = 10 ** (_FAR_FETCHED - LETTER_WEIGHT * len(key))
        found = [
            Correction(word, self._chance(word) * likelihood * weight)
            for word, likelihood in search(key, self._lexicon, chances, may_go_on)
            if likelihood > least and self._lexicon.is_word(word) and word != own
        ]
        if self._speller.has_model:
            found += self._with_space(fold(typed))
        found.sort(key=lambda some: (-some.score, self._lexicon.folded(some.word)))
        return [some for some in found if some.score > _OUTSHONE * found[0].score]

    def _with_apostrophe(self, folded: str) -> list[Correction]:
        """The one correction that a real word gets. An accent needs none, as letters without it fit."""
        found = []
        for count in _LETTERS_AFTER_APOSTROPHE:
            word = self._lexicon.find(f"{folded[:-count]}'{folded[-count:]}")
            if word and (score := self._score(word)):
                found.append(Correction(word, score * _NO_APOSTROPHE))
        return sorted(found, key=lambda some: -some.score)

    def _with_space(self, folded: str) -> Iterator[Correction]:
        """Two words that the model has seen together."""
        model = self._speller.blend.lead
        for at in range(1, len(folded)):
            first, second = self._lexicon.find(folded[:at]), self._lexicon.find(folded[at:])
            if first and second and model.place(first) and model.place(second) and self._score(second):
                match = model.look_up([first], second)
                if match.order > 1 and (text := self._speller.spell(second, folded[at:])):
                    yield Correction(first, self._score(first) * match.probability * _NO_SPACE, f" {text}")

    def _chance(self, word: int) -> float:
        alone = float(self._speller.blend.lead.alone.take(word, mode="clip")) * self._mix.total
        return _OUT_OF_CONTEXT * alone + (1 - _OUT_OF_CONTEXT) * self._score(word)

    def _score(self, word: int | None) -> float:
        return float(self._mix.scores.take(word, mode="clip")) if word else 0
