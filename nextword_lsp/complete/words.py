"""The words that are worth offering after one context, ranked and spelled."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.blocking import Blocklist
from nextword_lsp.complete.corrections import Corrector
from nextword_lsp.complete.spelling import Speller
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.features import Features
from nextword_lsp.ranking.mix import CANDIDATES, Candidates
from nextword_lsp.ranking.prediction import Prediction
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.text.casing import Capitals
from nextword_lsp.text.tokens import fold, is_term, search_key

_SPARE_CANDIDATES = 14  # for the marks, and for words that prove not to be worth offering
_BLOCKED_REACH = 200  # characters of the line above, where a blocked phrase may have begun
_SHORTEST_SLIP = 4  # letters. Fewer are one slip from too many words
_LETTERS_OF_A_STRANGER = 3  # typed, before a word that might be an unlabelled secret is offered


class Choice(NamedTuple):
    word: int
    text: str
    confidence: float  # with nothing typed, this also counts the chance that a mark comes first


class Outlook(NamedTuple):
    """What is likely to come after a finished word."""

    word: Choice | None
    mark: Choice | None
    space: float  # the chance that no mark does


class Words:
    def __init__(
        self,
        prediction: Prediction,
        lexicon: Lexicon,
        ranker: Ranker,
        speller: Speller,
        corrector: Corrector,
        blocklist: Blocklist,
    ) -> None:
        self.prediction, self._lexicon, self._ranker = prediction, lexicon, ranker
        self._speller, self._corrector, self._blocklist = speller, corrector, blocklist
        self._learned = prediction.context.learned
        self._before = prediction.context.above[-_BLOCKED_REACH:] + prediction.context.line
        self._outlook: Outlook | None = None

    def suggest(self, typed: str, limit: int) -> list[Choice]:
        """Words that start with `typed` or, if there are none, with something one slip from it."""
        mix, key, room = self.prediction.mix, search_key(typed), max(CANDIDATES, limit + _SPARE_CANDIDATES)
        candidates = mix.candidates(key, room)
        longer = (choice for choice in self._rank(candidates, typed) if fold(choice.text) != fold(typed))
        choices = list(islice(longer, limit))
        if choices or len(key) < _SHORTEST_SLIP or self._is_whole_word(candidates, typed):
            return choices
        candidates = mix.best_of(self._corrector.near_misses(key), room)
        return list(islice(self._rank(candidates, typed, is_slip=True), limit))

    def likeliest(self, typed: str, least_confidence: float) -> Choice | None:
        """The word that `typed` will become, for ghost text. It may be finished already."""
        candidates = self.prediction.mix.candidates(search_key(typed))
        choice = next(self._rank(candidates, typed, least_confidence), None)
        return choice if choice and _joins_up(typed, choice.text) else None

    def outlook(self) -> Outlook:
        if not self._outlook:
            candidates = self.prediction.mix.candidates("")
            confidences = self._confidences(candidates, "")
            marks = [
                Choice(word, self._lexicon.folded(word), confidence)
                for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
                if not self._lexicon.is_word(word)
            ]
            self._outlook = Outlook(
                next(self._choose(candidates, confidences, ""), None),
                max(marks, key=lambda mark: mark.confidence, default=None),
                1 - sum(mark.confidence for mark in marks),
            )
        return self._outlook

    def draw(self, chance: np.random.Generator) -> Choice | None:
        """A word, by its share of the mix."""
        mix = self.prediction.mix
        candidates = mix.candidates("", len(self._lexicon))
        weights = candidates.scores.astype(np.float64)
        # The largest of these is a draw by weight, and the next largest is the draw if that is not offered.
        luck = weights / chance.exponential(size=len(weights))
        return next(self._choose(candidates, luck, ""), None)

    def may_offer(self, word: int, text: str, typed: str) -> bool:
        """The rules for a word from any source."""
        if self._blocklist.forbids(self._before, text):
            return False
        if not self._learned:
            return True
        in_workspace, here = self._learned.workspace.count(word)[0], self._learned.document.count(word)[0]
        if in_workspace + here > 1:
            return True
        here = max(here, len(self._speller.recent_uses(word)))
        if in_workspace + here != 1:
            return True
        is_new = word >= self._lexicon.known
        if is_new and (is_term(fold(text)) or (not here and len(typed) < _LETTERS_OF_A_STRANGER)):
            return False
        return not self._corrector.is_typo(word, text, typed)

    def describe(self, candidates: Candidates, typed: str) -> Features:
        """What the ranker sees."""
        return self.prediction.describe(candidates, typed, self._expects_capital)

    @property
    def _expects_capital(self) -> bool:
        return self._speller.capitals is not Capitals.AS_SPELLED

    def _confidences(self, candidates: Candidates, typed: str) -> Floats:
        if not len(candidates.words):
            return candidates.scores
        return self.prediction.confidences(self._ranker, candidates, typed, self._expects_capital)

    def _rank(
        self, candidates: Candidates, typed: str, least: float = 0, is_slip: bool = False
    ) -> Iterator[Choice]:
        return self._choose(candidates, self._confidences(candidates, typed), typed, least, is_slip)

    def _choose(
        self, candidates: Candidates, confidences: Floats, typed: str, least: float = 0, is_slip: bool = False
    ) -> Iterator[Choice]:
        """The words that are worth offering, best first."""
        lexicon, folded = self._lexicon, fold(typed)
        # After a slip, only the case of the first letter is known to be meant.
        typed_case = typed[:1] if is_slip and not typed.isupper() else typed
        for at in (-confidences).argsort(kind="stable").tolist():
            word, confidence = candidates.words.item(at), confidences.item(at)
            if confidence < least:
                return
            if lexicon.is_word(word) and (is_slip or _has_accents_of(lexicon.folded(word), folded)):
                text = self._speller.spell(word, typed_case)
                if self.may_offer(word, text, typed):
                    yield Choice(word, text, confidence)

    def _is_whole_word(self, candidates: Candidates, typed: str) -> bool:
        word = self._lexicon.find(fold(typed))
        return word is not None and (word < self._lexicon.known or word in candidates.words)


def _has_accents_of(word: str, typed: str) -> bool:
    """Letters typed without an accent match any, but an accent that was typed is meant."""
    if typed.isascii() or word.startswith(typed):
        return True
    return all(mine in (theirs, search_key(theirs)) for mine, theirs in zip(typed, word, strict=False))


def _joins_up(typed: str, word: str) -> bool:
    """Ghost text only adds letters. The first may lack its capital, but "Nas" does not go on as "NASA"."""
    head, rest = word[: len(typed)], word[len(typed) :]
    return fold(head) == fold(typed) and not (rest[:1].isupper() and head[1:] != typed[1:])
