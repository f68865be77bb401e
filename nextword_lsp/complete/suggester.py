"""Ranks, spells and filters the words for one word start. The list and ghost text both draw on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import chain
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.filter import Filter, Refusal, Slot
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

# Candidates beyond the length of the list, since some are marks and some will be refused.
_SPARE_CANDIDATES = 14
# The letters needed before a typed word is offered again with other capitals. Fewer are more often the start
# of another word than a name.
_SHORTEST_RECASED = 4
# A correction counts as begun by the writer if this many of its first letters were typed.
_LETTERS_THAT_BEGIN = 3
# In a language with no model, a confidence is multiplied by uses / (uses + this), because a word that was
# seen once often returns with another ending.
_FOREIGN_PSEUDOCOUNT = 0.25
# The confidence that another word needs to be listed as an alternative for `worth.py`.
_LEAST_ALTERNATIVE = 0.005
# A factor that makes confidences too small for automatic ghost text, but keeps their order.
_MUTED = 1e-6


class Choice(NamedTuple):
    """A candidate as it would be written at the cursor."""

    word: int
    text: str
    confidence: float  # with nothing typed, this also counts the chance that a mark comes first
    refusal: Refusal | None = None
    alternatives: Sequence[tuple[str, float]] = ()  # for ghost text: other likely words and their confidences


class NextTokenGuess(NamedTuple):
    """What is likely to come after a finished word."""

    word: Choice | None
    mark: Choice | None
    space: float  # the probability that no mark comes next


class WordSuggester:
    """The suggestions for one word start. It is made at the word's first key, and serves all its letters."""

    def __init__(
        self, cursor: Cursor, prediction: Prediction, ranker: Ranker, speller: Speller, filter: Filter
    ) -> None:
        self.prediction, self._cursor, self._speller, self._filter = prediction, cursor, speller, filter
        self._lexicon, self._ranker = cursor.lexicon, ranker
        self._ending = speller.mixture.lead.language.possessive
        self._corrector = Corrector(cursor, speller, prediction.mix)

    def suggest(self, typed: str, limit: int, slot: Slot = Slot.LIST) -> list[Choice]:
        """Returns words that start with `typed` and words that it may be a typo for, in one ranking."""
        room = max(CANDIDATES, limit + _SPARE_CANDIDATES)
        candidates = candidates_for(typed, room, self.prediction.mix, self._lexicon)
        if self._cursor.learned and self._speller.mixture.is_unknown_language:
            ranked = self._rank_own_first(candidates, typed, room)
        else:
            ranked = self._rank(candidates, typed)
        allowed = _allowed(self._judged(ranked, typed, slot))
        if not typed:
            return _distinct(self._with_safe_first(allowed), limit)
        completions = _distinct(_unfinished(allowed, typed), limit)
        if not completions and (possessive := self._possessive(typed)):
            return possessive
        # Completions and corrections compete by their scores. `fitting` is the score of all completions
        # together, and the ranker's confidences divide it among them.
        fitting = candidates.total if completions else 0
        are_all_names = typed.islower() and not any(some.text[0].islower() for some in completions)
        if not (corrections := self._corrector.while_typing(typed, 0 if are_all_names else fitting)):
            return completions
        total = fitting + sum(correction.score for correction in corrections)
        completions = [some._replace(confidence=some.confidence * fitting / total) for some in completions]
        corrected = self._spell_corrections(corrections, typed, total)
        return _distinct(merge(completions, corrected, key=lambda choice: -choice.confidence), limit)

    def correct(self, typed: str, limit: int, only_if_wrong: bool) -> list[Choice]:
        """Returns the words that may be meant by a finished word, best first."""
        corrections = self._corrector.of_finished(typed, only_if_wrong)
        total = sum(correction.score for correction in corrections)
        return _distinct(self._spell_corrections(corrections, typed, total), limit)

    def likeliest(self, typed: str, least_confidence: float) -> Choice | None:
        """Returns the word that `typed` will probably become, for ghost text. It may be `typed` itself."""
        candidates, confidences = self._for_ghost(typed)
        spelled = self._spelled(candidates, confidences, typed, least_confidence)
        choice = next(_allowed(self._judged(spelled, typed, Slot.GHOST)), None)
        # Ghost text only adds letters, so it cannot supply the capital that "wednes" lacks.
        if not (choice and choice.text.startswith(typed)):
            return None
        return self._with_alternatives(choice, candidates, confidences)

    def best_guess(self, typed: str) -> Choice | None:
        """Returns the likeliest word for ghost text, even if the filter refuses it."""
        return next(self._judged(self._spelled(*self._for_ghost(typed), typed), typed, Slot.GHOST), None)

    @cached_property
    def next_token(self) -> NextTokenGuess:
        candidates, confidences = self._for_ghost("")
        marks = [
            Choice(word, self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if word in self._lexicon.symbols
        ]
        spelled = self._spelled(candidates, confidences, "")
        if word := next(_allowed(self._judged(spelled, "", Slot.GHOST)), None):
            right_case = self._speller.case_confidence(word.word, self.prediction.capital_share(word.word))
            word = word._replace(confidence=word.confidence * right_case)
            word = self._with_alternatives(word, candidates, confidences)
        likeliest_mark = max(marks, key=lambda mark: mark.confidence, default=None)
        return NextTokenGuess(word, likeliest_mark, 1 - sum(mark.confidence for mark in marks))

    def draw(self, chance: "np.random.Generator") -> Choice | None:
        """Samples a word in proportion to its score in the mix."""
        candidates = self.prediction.mix.candidates("", len(self._lexicon))
        weights = candidates.scores.astype(np.float64)
        # This is the exponential race, a form of the Gumbel-max trick. Sorting by it samples without
        # replacement, so the next word is still a fair draw if the first is refused.
        race = weights / chance.exponential(size=len(weights))
        return next(_allowed(self._judged(self._spelled(candidates, race, ""), "", Slot.LIST)), None)

    def _judged(self, choices: Iterable[Choice], typed: str, slot: Slot) -> Iterator[Choice]:
        for choice in choices:
            refusal = self._filter.judge_word(choice.text, typed, slot, choice.confidence)
            yield choice._replace(refusal=refusal) if refusal else choice

    def _with_safe_first(self, choices: Iterator[Choice]) -> Iterator[Choice]:
        """Moves up the best word that the filter allows at the top. With no such word, there is no list."""
        passed_over: list[Choice] = []
        for choice in choices:
            if not self._filter.judge_word(choice.text, "", Slot.FIRST, choice.confidence):
                return chain([choice], passed_over, choices)
            passed_over.append(choice)
        return iter(())

    def _rank(self, candidates: Candidates, typed: str) -> Iterator[Choice]:
        return self._spelled(candidates, self.prediction.confidences(self._ranker, candidates, typed), typed)

    def _rank_own_first(self, candidates: Candidates, typed: str, limit: int) -> Iterator[Choice]:
        """Ranks for a language with no model: the writer's words, then the model's once a letter is typed."""
        uses = self._cursor.all_uses
        words = self._lexicon.starting_with(search_key(typed)) if typed else (uses > 0).nonzero()[0]
        words = np.union1d(words, candidates.words)
        own = self.prediction.mix.best_of(words[uses.take(words, mode="clip") > 0], limit)
        yield from self._rank(own._replace(total=candidates.total), typed)
        if typed:
            yield from self._rank(candidates, typed)

    def _for_ghost(self, typed: str) -> tuple[Candidates, Floats]:
        """Returns the candidates for ghost text with their confidences.

        All are muted after a misspelling. In a language with no model, those that the writer has never used
        are muted.
        """
        candidates = candidates_for(typed, CANDIDATES, self.prediction.mix, self._lexicon)
        confidences = self.prediction.confidences(self._ranker, candidates, typed)
        if self._speller.follows_misspelling:
            return candidates, confidences * _MUTED
        if not self._speller.mixture.is_unknown_language:
            return candidates, confidences
        uses = self._cursor.all_uses.take(candidates.words, mode="clip")
        return candidates, confidences * np.maximum(uses / (uses + _FOREIGN_PSEUDOCOUNT), _MUTED)

    def _spelled(
        self, candidates: Candidates, confidences: Floats, typed: str, least: float = 0
    ) -> Iterator[Choice]:
        """Yields the candidates that are words, as they would be written here, best first."""
        lexicon, speller, folded = self._lexicon, self._speller, fold(typed)
        order = (-confidences).argsort(kind="stable")
        for word, confidence in zip(
            candidates.words[order].tolist(), confidences[order].tolist(), strict=True
        ):
            if confidence < least:
                return
            if word in lexicon.symbols or not has_accents_of(lexicon.folded(word), folded):
                continue
            capital_share = None if typed else self.prediction.capital_share(word)
            if text := speller.spell(word, typed, capital_share=capital_share):
                if "'" in text and (owner := unknown_owner(text, typed, self._ending, speller.is_known)):
                    yield Choice(word, owner, confidence)
                yield Choice(word, text, confidence)

    def _with_alternatives(self, choice: Choice, candidates: Candidates, confidences: Floats) -> Choice:
        alternatives = [
            (self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if confidence > _LEAST_ALTERNATIVE and word != choice.word and word not in self._lexicon.symbols
        ]
        return choice._replace(alternatives=alternatives)

    def _spell_corrections(self, corrections: list[Correction], typed: str, total: float) -> Iterator[Choice]:
        for word, score, _, more in corrections:
            text = self._speller.spell(word, typed, is_typo=True)
            if not text or fold(text + more) == fold(typed):
                continue
            # The filter shows a rare word of another file once its first letters are typed. Letters that
            # merely resemble them must not count.
            is_begun = search_key(text)[:_LETTERS_THAT_BEGIN] == search_key(typed)[:_LETTERS_THAT_BEGIN]
            if not self._filter.judge_word(text + more, typed if is_begun else typed[:1], Slot.LIST):
                yield Choice(word, text + more, score / total)

    def _possessive(self, typed: str) -> list[Choice]:
        text = possessive_of(typed, self._ending, self._speller.is_known)
        owner = self._lexicon.find(fold(typed[:-1]))
        if not (owner and text) or self._filter.judge_word(text, typed, Slot.LIST):
            return []
        return [Choice(owner, text, 1)]


def _allowed(choices: Iterable[Choice]) -> Iterator[Choice]:
    return (choice for choice in choices if not choice.refusal)


def _unfinished(choices: Iterable[Choice], typed: str) -> Iterator[Choice]:
    """Leaves out the word that is already typed, unless it is the likeliest and has other capitals."""
    folded = fold(typed)
    for at, choice in enumerate(choices):
        corrects_case = at == 0 and choice.text != typed and len(typed) >= _SHORTEST_RECASED
        if fold(choice.text) != folded or corrects_case:
            yield choice


def _distinct(choices: Iterable[Choice], limit: int) -> list[Choice]:
    found: dict[str, Choice] = {}
    for choice in choices:
        found.setdefault(choice.text, choice)
        if len(found) == limit:
            break
    return list(found.values())
