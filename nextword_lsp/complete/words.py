"""The words that are worth offering at one place, ranked and spelled. It serves each letter of the word."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.fitting import candidates_for, has_accents_of
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.privacy.gate import Gate
from nextword_lsp.ranking.mix import CANDIDATES, Candidates
from nextword_lsp.ranking.prediction import Prediction
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.spelling.corrections import Correction
from nextword_lsp.spelling.possessives import possessive_of, unknown_owner
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import fold, is_term, search_key

_SPARE_CANDIDATES = 14  # for the marks, and for words that prove not to be worth offering
_SHORTEST_MENDED = 4  # letters. Fewer are more often the start of another word than a name
_FAINT = 1e-4  # the share of the mix below which the words that fit may not be what was meant
_TELLING_LENGTH = 6  # a listed misspelling this long is corrected even if it starts a common word
_PLACE_OF_A_CORRECTION = 2
_SLIP_CHANCE = 1e-3  # of a correction's score, against a word that is being typed rightly
_FOREIGN_CAUTION = 0.25  # uses. A foreign word that was seen once often returns with another ending
_FAINT_RIVAL = 0.005
_MUTED = 1e-6  # times a confidence: too little for ghost text, but still in order


class Choice(NamedTuple):
    word: int
    text: str
    confidence: float  # with nothing typed, this also counts the chance that a mark comes first
    rivals: Sequence[tuple[str, float]] = ()  # for ghost text: the other likely words, with their confidences


class Outlook(NamedTuple):
    """What is likely to come after a finished word."""

    word: Choice | None
    mark: Choice | None
    space: float  # the chance that no mark does


class Words:
    def __init__(
        self,
        cursor: Cursor,
        prediction: Prediction,
        ranker: Ranker,
        speller: Speller,
        gate: Gate,
        has_advice: bool,
    ) -> None:
        """`has_advice` says that the network had a part in the prediction."""
        self.cursor, self.prediction, self.speller, self.gate = cursor, prediction, speller, gate
        self.has_advice, self._lexicon, self._ranker = has_advice, cursor.lexicon, ranker
        speller.capital_share = prediction.capital_share if has_advice else None

    def suggest(self, typed: str, limit: int) -> list[Choice]:
        """Words that start with `typed`, and corrections where there are none or it is a misspelling."""
        if not (typed or self.gate.lets_models_volunteer):
            return []
        room = max(CANDIDATES, limit + _SPARE_CANDIDATES)
        candidates = candidates_for(typed, room, self.prediction.mix, self._lexicon)
        if self.cursor.learned and self.speller.is_foreign:
            ranked = self._rank_own_first(candidates, typed, room)
        else:
            ranked = self._rank(candidates, typed)
        choices = _distinct(_unfinished(ranked, typed), limit)
        if not choices:
            return self._possessive(typed) or self.correct(typed, limit, is_finished=False)
        is_faint = candidates.total < _FAINT * self.prediction.mix.total
        if not (is_faint or len(typed) >= _TELLING_LENGTH) or not self.speller.is_misspelled(fold(typed)):
            return choices
        # "wich" starts Wichita, but is far more often "which". "recipie" may be either.
        listed = self.speller.corrector.listed(search_key(typed), self.prediction.mix.scores)
        is_likelier = bool(listed) and listed[0].score * _SLIP_CHANCE > candidates.total
        at = 0 if is_likelier else _PLACE_OF_A_CORRECTION
        return _distinct([*choices[:at], *self._spell_corrections(listed, typed), *choices[at:]], limit)

    def correct(self, typed: str, limit: int, is_finished: bool) -> list[Choice]:
        """What may be meant by letters that are not a known word."""
        folded, speller = fold(typed), self.speller
        if is_term(folded) or (speller.is_known(folded) and not speller.is_misspelled(folded)):
            return []
        scores = self.prediction.mix.scores
        corrections = speller.corrector.search(search_key(typed), scores, speller.is_english, is_finished)
        if speller.is_foreign:
            corrections = [found for found in corrections if self.cursor.uses(found.word)]
        return _distinct(_unfinished(self._spell_corrections(corrections, typed), typed), limit)

    def likeliest(self, typed: str, least_confidence: float) -> Choice | None:
        """The word that `typed` will become, for ghost text. It may be finished already."""
        candidates, confidences = self._for_ghost(typed)
        choice = next(self._choose(candidates, confidences, typed, least_confidence), None)
        # Ghost text only adds letters, so it cannot mend "wednes" or "postg".
        if not (choice and choice.text.startswith(typed) and self.gate.lets_models_volunteer):
            return None
        return self._with_rivals(choice, candidates, confidences)

    @cached_property
    def outlook(self) -> Outlook:
        if not self.gate.lets_models_volunteer:
            return Outlook(None, None, 1)
        candidates, confidences = self._for_ghost("")
        marks = [
            Choice(word, self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if word in self._lexicon.symbols
        ]
        if word := next(self._choose(candidates, confidences, "", is_ghost=True), None):
            word = word._replace(confidence=word.confidence * self.speller.case_confidence(word.word))
            word = self._with_rivals(word, candidates, confidences)
        likeliest_mark = max(marks, key=lambda mark: mark.confidence, default=None)
        return Outlook(word, likeliest_mark, 1 - sum(mark.confidence for mark in marks))

    def draw(self, chance: "np.random.Generator") -> Choice | None:
        """A word, by its share of the mix."""
        candidates = self.prediction.mix.candidates("", len(self._lexicon))
        weights = candidates.scores.astype(np.float64)
        # The largest of these is a draw by weight, and the next largest is the draw if that is not offered.
        luck = weights / chance.exponential(size=len(weights))
        return next(self._choose(candidates, luck, ""), None) if self.gate.lets_models_volunteer else None

    def _rank(self, candidates: Candidates, typed: str) -> Iterator[Choice]:
        return self._choose(candidates, self.prediction.confidences(self._ranker, candidates, typed), typed)

    def _rank_own_first(self, candidates: Candidates, typed: str, limit: int) -> Iterator[Choice]:
        """For a foreign text. The model's words follow the writer's, and only once a letter is typed."""
        uses = self.cursor.all_uses
        words = self._lexicon.starting_with(search_key(typed)) if typed else (uses > 0).nonzero()[0]
        words = np.union1d(words, candidates.words)
        own = self.prediction.mix.best_of(words[uses.take(words, mode="clip") > 0], limit)
        yield from self._rank(own._replace(total=candidates.total), typed)
        if typed:
            yield from self._rank(candidates, typed)

    def _for_ghost(self, typed: str) -> tuple[Candidates, Floats]:
        """Ghost text does not go on after a misspelling, and in a foreign text has only own words."""
        candidates = candidates_for(typed, CANDIDATES, self.prediction.mix, self._lexicon)
        confidences = self.prediction.confidences(self._ranker, candidates, typed)
        if self.speller.follows_misspelling:
            return candidates, confidences * _MUTED
        if not self.speller.is_foreign:
            return candidates, confidences
        uses = self.cursor.all_uses.take(candidates.words, mode="clip")
        return candidates, confidences * np.maximum(uses / (uses + _FOREIGN_CAUTION), _MUTED)

    def _choose(
        self,
        candidates: Candidates,
        confidences: Floats,
        typed: str,
        least: float = 0,
        is_ghost: bool = False,
    ) -> Iterator[Choice]:
        """The words that are worth offering, best first."""
        lexicon, speller, folded = self._lexicon, self.speller, fold(typed)
        order = (-confidences).argsort(kind="stable")
        for word, confidence in zip(
            candidates.words[order].tolist(), confidences[order].tolist(), strict=True
        ):
            if confidence < least:
                return
            if word in lexicon.symbols or not has_accents_of(lexicon.folded(word), folded):
                continue
            if (text := speller.spell(word, typed)) and self.gate.allows(text, typed, confidence * is_ghost):
                if "'" in text and (owner := unknown_owner(text, typed, speller.is_known)):
                    yield Choice(word, owner, confidence)
                yield Choice(word, text, confidence)

    def _with_rivals(self, choice: Choice, candidates: Candidates, confidences: Floats) -> Choice:
        rivals = [
            (self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if confidence > _FAINT_RIVAL and word != choice.word and word not in self._lexicon.symbols
        ]
        return choice._replace(rivals=rivals)

    def _spell_corrections(self, corrections: list[Correction], typed: str) -> Iterator[Choice]:
        total = sum(correction.score for correction in corrections)
        for word, score, more in corrections:
            text = self.speller.spell(word, typed, is_slip=True)
            if text and self.gate.allows(text + more, typed):
                yield Choice(word, text + more, score / total)

    def _possessive(self, typed: str) -> list[Choice]:
        text, owner = possessive_of(typed, self.speller.is_known), self._lexicon.find(fold(typed[:-1]))
        return [Choice(owner, text, 1)] if owner and text and self.gate.allows(text, typed) else []


def _unfinished(choices: Iterable[Choice], typed: str) -> Iterator[Choice]:
    """What is typed already is not offered, unless it is the likeliest word and lacks its capitals."""
    folded = fold(typed)
    for at, choice in enumerate(choices):
        mends_case = at == 0 and choice.text != typed and len(typed) >= _SHORTEST_MENDED
        if fold(choice.text) != folded or mends_case:
            yield choice


def _distinct(choices: Iterable[Choice], limit: int) -> list[Choice]:
    found: dict[str, Choice] = {}
    for choice in choices:
        found.setdefault(choice.text, choice)
        if len(found) == limit:
            break
    return list(found.values())
