"""The words that are worth offering at one place, ranked and spelled. It serves each letter of the word."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.filter import Gate
from nextword_lsp.complete.fitting import candidates_for, has_accents_of
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.model.format import Floats
from nextword_lsp.ranking.mix import CANDIDATES, Candidates
from nextword_lsp.ranking.prediction import Prediction
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.spelling.corrections import Correction, Corrector
from nextword_lsp.spelling.possessives import possessive_of, unknown_owner
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.tokens import fold, search_key

_SPARE_CANDIDATES = 14  # for the marks, and for words that prove not to be worth offering
_SHORTEST_MENDED = 4  # letters. Fewer are more often the start of another word than a name
_BEGINNING = 3  # letters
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
        self._ending = speller.blend.lead.language.possessive
        self._corrector = Corrector(cursor, speller, prediction.mix)
        speller.capital_share = prediction.capital_share if has_advice else None

    def suggest(self, typed: str, limit: int) -> list[Choice]:
        """Words that start with `typed` and words that it may be a mistake for, in one ranking."""
        if not (typed or self.gate.lets_models_volunteer):
            return []
        room = max(CANDIDATES, limit + _SPARE_CANDIDATES)
        candidates = candidates_for(typed, room, self.prediction.mix, self._lexicon)
        if self.cursor.learned and self.speller.is_foreign:
            ranked = self._rank_own_first(candidates, typed, room)
        else:
            ranked = self._rank(candidates, typed)
        completions = _distinct(_unfinished(ranked, typed), limit)
        if not typed:
            return self._with_safe_first(completions)
        if not completions and (possessive := self._possessive(typed)):
            return possessive
        # The words that fit have this score between them, and the ranker has shared it out.
        fitting = candidates.total if completions else 0
        are_all_names = typed.islower() and not any(some.text[0].islower() for some in completions)
        if not (corrections := self._corrector.while_typing(typed, 0 if are_all_names else fitting)):
            return completions
        total = fitting + sum(correction.score for correction in corrections)
        completions = [some._replace(confidence=some.confidence * fitting / total) for some in completions]
        corrected = self._spell_corrections(corrections, typed, total)
        return _distinct(merge(completions, corrected, key=lambda choice: -choice.confidence), limit)

    def correct(self, typed: str, limit: int, only_if_wrong: bool) -> list[Choice]:
        """What may be meant by a finished word."""
        corrections = self._corrector.of_finished(typed, only_if_wrong)
        total = sum(correction.score for correction in corrections)
        return _distinct(self._spell_corrections(corrections, typed, total), limit)

    def likeliest(self, typed: str, least_confidence: float) -> Choice | None:
        """The word that `typed` will become, for ghost text. It may be finished already."""
        if not self.gate.lets_models_volunteer:
            return None
        candidates, confidences = self._for_ghost(typed)
        choice = next(self._choose(candidates, confidences, typed, least_confidence), None)
        # Ghost text only adds letters, so it cannot mend "wednes" or "postg".
        if not (choice and choice.text.startswith(typed)):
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

    def _with_safe_first(self, choices: list[Choice]) -> list[Choice]:
        """The first is held to the rules of ghost text, so that picking again and again recites nothing."""
        first = next((some for some in choices if self.gate.allows(some.text, "", some.confidence)), None)
        return [first, *(some for some in choices if some is not first)] if first else []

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
                if "'" in text and (owner := unknown_owner(text, typed, self._ending, speller.is_known)):
                    yield Choice(word, owner, confidence)
                yield Choice(word, text, confidence)

    def _with_rivals(self, choice: Choice, candidates: Candidates, confidences: Floats) -> Choice:
        rivals = [
            (self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if confidence > _FAINT_RIVAL and word != choice.word and word not in self._lexicon.symbols
        ]
        return choice._replace(rivals=rivals)

    def _spell_corrections(self, corrections: list[Correction], typed: str, total: float) -> Iterator[Choice]:
        for word, score, more in corrections:
            text = self.speller.spell(word, typed, is_slip=True)
            if not text or fold(text + more) == fold(typed):
                continue
            # Letters that do not begin the word must not draw it out of another file.
            is_begun = search_key(text)[:_BEGINNING] == search_key(typed)[:_BEGINNING]
            if self.gate.allows(text + more, typed if is_begun else typed[:1]):
                yield Choice(word, text + more, score / total)

    def _possessive(self, typed: str) -> list[Choice]:
        text = possessive_of(typed, self._ending, self.speller.is_known)
        owner = self._lexicon.find(fold(typed[:-1]))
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
