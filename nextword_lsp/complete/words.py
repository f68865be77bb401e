"""The words that are worth offering after one context, ranked and spelled."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nextword_lsp.languages.english import POSSESSIVE, find_misspelling
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats
from nextword_lsp.privacy.blocking import Blocklist
from nextword_lsp.ranking.features import Features
from nextword_lsp.ranking.mix import CANDIDATES, Candidates
from nextword_lsp.ranking.prediction import Prediction
from nextword_lsp.ranking.ranker import Ranker
from nextword_lsp.spelling.corrections import Correction, Corrector
from nextword_lsp.spelling.speller import Speller
from nextword_lsp.text.casing import Capitals
from nextword_lsp.text.hangul import is_hangul, passes_through
from nextword_lsp.text.tokens import fold, is_term, search_key

_SPARE_CANDIDATES = 14  # for the marks, and for words that prove not to be worth offering
_BLOCKED_REACH = 200  # characters of the line above, where a blocked phrase may have begun
_WORDS_TO_COMPOSE = 300  # are tried against a Korean syllable that is not finished
_SHORTEST_MENDED = 4  # letters. Fewer are more often the start of another word than a name
_FAINT = 1e-4  # the share of the mix below which the words that fit may not be what was meant
_TELLING_LENGTH = 6  # a listed misspelling this long is corrected even if it starts a common word
_PLACE_OF_A_CORRECTION = 2
_SLIP_CHANCE = 1e-3  # of a correction's score, against a word that is being typed rightly
_FOREIGN_CAUTION = 0.25  # uses. A foreign word that was seen once often returns with another ending
_FAINT_RIVAL = 0.005
_MUTED = 1e-6  # times a confidence: too little for ghost text, but still in order
_LETTERS_OF_A_STRANGER = 3  # typed, before a word that might be an unlabelled secret is offered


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
        """Words that start with `typed`, and corrections where there are none or it is a misspelling."""
        room = max(CANDIDATES, limit + _SPARE_CANDIDATES)
        candidates = self._candidates(typed, room)
        if self._learned and self._speller.is_foreign:
            ranked = self._rank_own_first(candidates, typed, room)
        else:
            ranked = self._rank(candidates, typed)
        choices = _distinct(self._with_owners(_unfinished(ranked, typed), typed), limit)
        if not choices:
            return self._possessive(typed) or self.correct(typed, limit, is_finished=False)
        is_faint = candidates.total < _FAINT * self.prediction.mix.total
        if not (is_faint or len(typed) >= _TELLING_LENGTH) or not self.is_misspelled(fold(typed)):
            return choices
        # "wich" starts Wichita, but is far more often "which". "recipie" may be either.
        listed = self._corrector.listed(search_key(typed), self.prediction.mix.scores)
        is_likelier = bool(listed) and listed[0].score * _SLIP_CHANCE > candidates.total
        at = 0 if is_likelier else _PLACE_OF_A_CORRECTION
        return _distinct([*choices[:at], *self._spell_corrections(listed, typed), *choices[at:]], limit)

    def correct(self, typed: str, limit: int, is_finished: bool) -> list[Choice]:
        """What may be meant by letters that are not a known word."""
        folded = fold(typed)
        if is_term(folded) or (self._is_known(folded) and not self.is_misspelled(folded)):
            return []
        scores, is_english = self.prediction.mix.scores, self._speller.is_english
        corrections = self._corrector.search(search_key(typed), scores, is_english, is_finished)
        if self._speller.is_foreign:
            corrections = [found for found in corrections if self._speller.uses(found.word)]
        return _distinct(_unfinished(self._spell_corrections(corrections, typed), typed), limit)

    def likeliest(self, typed: str, least_confidence: float) -> Choice | None:
        """The word that `typed` will become, for ghost text. It may be finished already."""
        candidates = self._candidates(typed, CANDIDATES)
        if not len(candidates.words):
            return None
        confidences = self._for_ghost(candidates, self._confidences(candidates, typed))
        choices = self._choose(candidates, confidences, typed, least_confidence)
        choice = next(self._with_owners(choices, typed), None)
        # Ghost text only adds letters, so it cannot mend "wednes" or "postg".
        if not (choice and choice.text.startswith(typed)):
            return None
        return self._with_rivals(choice, candidates, confidences)

    def outlook(self) -> Outlook:
        if not self._outlook:
            candidates = self.prediction.mix.candidates("")
            confidences = self._for_ghost(candidates, self._confidences(candidates, ""))
            marks = [
                Choice(word, self._lexicon.folded(word), confidence)
                for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
                if not self._lexicon.is_word(word)
            ]
            if word := next(self._choose(candidates, confidences, ""), None):
                word = word._replace(confidence=word.confidence * self._speller.case_confidence(word.word))
                word = self._with_rivals(word, candidates, confidences)
            self._outlook = Outlook(
                word,
                max(marks, key=lambda mark: mark.confidence, default=None),
                1 - sum(mark.confidence for mark in marks),
            )
        return self._outlook

    def draw(self, chance: "np.random.Generator") -> Choice | None:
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
        if not self._learned or sum(library.count(word)[0] for library in self._learned) > 1:
            return True
        if self._speller.uses(word) != 1:
            return True
        if word >= self._lexicon.known:
            if self._has_used_other_form(word):
                return True
            is_from_elsewhere = self._learned.workspace.count(word)[0]
            if is_term(fold(text)) or (is_from_elsewhere and len(typed) < _LETTERS_OF_A_STRANGER):
                return False
        return self._speller.is_foreign or not self._corrector.is_typo(word, text, typed)

    def is_misspelled(self, folded: str) -> bool:
        if (word := self._lexicon.find(folded)) is not None:
            return self._speller.is_misspelled(word)
        return find_misspelling(folded) is not None and self._speller.is_english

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

    def _candidates(self, typed: str, limit: int) -> Candidates:
        mix, key = self.prediction.mix, search_key(typed)
        if not is_hangul(typed[-1:]):
            return mix.candidates(key, limit)
        near = mix.candidates(key[:-1], _WORDS_TO_COMPOSE).words.tolist()
        fitting = [word for word in near if passes_through(self._lexicon.folded(word), typed)]
        return mix.best_of(sorted({*fitting, *self._lexicon.starting_with(key).tolist()}), limit)

    def _rank(self, candidates: Candidates, typed: str) -> Iterator[Choice]:
        return self._choose(candidates, self._confidences(candidates, typed), typed)

    def _rank_own_first(self, candidates: Candidates, typed: str, limit: int) -> Iterator[Choice]:
        """For a foreign text. The model's words follow the writer's, and only once a letter is typed."""
        uses = self._speller.all_uses
        words = self._lexicon.starting_with(search_key(typed)) if typed else (uses > 0).nonzero()[0]
        words = np.union1d(words, candidates.words)
        own = self.prediction.mix.best_of(words[uses.take(words, mode="clip") > 0], limit)
        yield from self._rank(own._replace(total=candidates.total), typed)
        if typed:
            yield from self._rank(candidates, typed)

    def _for_ghost(self, candidates: Candidates, confidences: Floats) -> Floats:
        """Ghost text does not go on after a misspelling, and in a foreign text has only own words."""
        [(last, _)] = self.prediction.context.tokens[-1:].pairs()
        if self._speller.is_misspelled(last):
            return confidences * _MUTED
        if not self._speller.is_foreign:
            return confidences
        uses = self._speller.all_uses.take(candidates.words, mode="clip")
        return confidences * np.maximum(uses / (uses + _FOREIGN_CAUTION), _MUTED)

    def _choose(
        self, candidates: Candidates, confidences: Floats, typed: str, least: float = 0
    ) -> Iterator[Choice]:
        """The words that are worth offering, best first."""
        lexicon, folded = self._lexicon, fold(typed)
        for at in (-confidences).argsort(kind="stable").tolist():
            word, confidence = candidates.words.item(at), confidences.item(at)
            if confidence < least:
                return
            if lexicon.is_word(word) and _has_accents_of(lexicon.folded(word), folded):
                text = self._speller.spell(word, typed)
                if text and self.may_offer(word, text, typed):
                    yield Choice(word, text, confidence)

    def _with_rivals(self, choice: Choice, candidates: Candidates, confidences: Floats) -> Choice:
        rivals = [
            (self._lexicon.folded(word), confidence)
            for word, confidence in zip(candidates.words.tolist(), confidences.tolist(), strict=True)
            if confidence > _FAINT_RIVAL and word != choice.word and self._lexicon.is_word(word)
        ]
        return choice._replace(rivals=rivals)

    def _spell_corrections(self, corrections: list[Correction], typed: str) -> Iterator[Choice]:
        total = sum(correction.score for correction in corrections)
        for word, score, more in corrections:
            text = self._speller.spell(word, typed, is_slip=True)
            if text and self.may_offer(word, text + more, typed):
                yield Choice(word, text + more, score / total)

    def _with_owners(self, choices: Iterable[Choice], typed: str) -> Iterator[Choice]:
        """A name that is known only through its possessive comes before that."""
        for choice in choices:
            if choice.text.endswith(POSSESSIVE) and choice.word >= self._lexicon.known:
                owner = choice.text.removesuffix(POSSESSIVE)
                if len(owner) > len(typed) and not self._is_known(fold(owner)):
                    yield choice._replace(text=owner)
            yield choice

    def _possessive(self, typed: str) -> list[Choice]:
        """Of a name that is typed up to its apostrophe."""
        owner = typed.removesuffix("'")
        word = self._lexicon.find(fold(owner))
        if owner == typed or owner.islower() or word is None or not self._is_known(fold(owner)):
            return []
        text = owner + POSSESSIVE
        return [Choice(word, text, 1)] if self.may_offer(word, text, typed) else []

    def _has_used_other_form(self, word: int) -> bool:
        """A name and its possessive count as one word."""
        folded = self._lexicon.folded(word)
        owner = folded.removesuffix(POSSESSIVE)
        other = self._lexicon.find(folded + POSSESSIVE if owner == folded else owner)
        return other is not None and self._speller.uses(other) > 0

    def _is_known(self, folded: str) -> bool:
        """To the model, or from the writer's text."""
        word = self._lexicon.find(folded)
        return word is not None and (word < self._lexicon.known or self._speller.uses(word) > 0)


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


def _has_accents_of(word: str, typed: str) -> bool:
    """Letters typed without an accent match any, but an accent that was typed is meant."""
    if typed.isascii() or word.startswith(typed) or is_hangul(typed[-1]):
        return True
    # The sigma at the end of what is typed need not be the word's last letter.
    pairs = zip(typed.replace("ς", "σ"), word, strict=False)
    return all(mine in (theirs, search_key(theirs)) for mine, theirs in pairs)
