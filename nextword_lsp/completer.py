"""Turns a context and the letters typed so far into suggestions."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from nextword_lsp.learning.lexicon import SPELLING_BITS, Lexicon
from nextword_lsp.model.reader import Model
from nextword_lsp.ranking.evidence import MODEL, SOURCES
from nextword_lsp.ranking.mix import CANDIDATES, Candidates
from nextword_lsp.ranking.prediction import Context, Prediction
from nextword_lsp.ranking.ranker import Ranker, load_ranker
from nextword_lsp.ranking.typos import Typos
from nextword_lsp.text.slips import one_slip_from
from nextword_lsp.text.tokens import fold, search_key, split_chunk

_SHORTEST_SLIP = 4
_LONGEST_PHRASE = 6
_PHRASE_CONFIDENCE = 0.62


class Choice(NamedTuple):
    word: int
    text: str
    confidence: float
    source: str


class Completer:
    def __init__(self, model: Model, ranker: Ranker | None = None) -> None:
        self.model, self.lexicon, self._ranker = model, Lexicon(model.vocabulary), ranker
        self._typos = Typos(model, self.lexicon)
        # The current word, and the next one if ghost text looked ahead.
        self.predict = lru_cache(maxsize=2)(self._predict)
        self._sure_word = lru_cache(maxsize=_LONGEST_PHRASE + 2)(self._find_sure_word)
        self.block(())

    def block(self, words: Iterable[str]) -> None:
        tokens = [split_chunk(word.strip()) for word in words if word.strip()]
        forms = [found[0] + ending for found in tokens if len(found) == 1 for ending in ("", "'s")]
        self._blocked = np.array([self.lexicon.number(form) >> SPELLING_BITS for form in forms], np.intp)
        self.predict.cache_clear()
        self._sure_word.cache_clear()

    def suggest(self, context: Context, typed: str, limit: int) -> list[Choice]:
        """Words that start with `typed` or, if there are none, with something one slip from it."""
        prediction, key = self.predict(context), search_key(typed)
        candidates = prediction.mix.candidates(key, max(CANDIDATES, limit + 4))
        choices = list(islice(self._choose(prediction, candidates, typed), limit))
        if choices or len(key) < _SHORTEST_SLIP or self._is_whole_word(candidates, typed):
            return choices
        keys = {
            meant
            for keys, start in self.lexicon.sorted_keys()
            for meant, _ in one_slip_from(key, keys, start)
        }
        candidates = prediction.mix.candidates_among(sorted(keys), max(CANDIDATES, limit + 4))
        return list(islice(self._choose(prediction, candidates, typed, is_slip=True), limit))

    def continue_text(self, context: Context, typed: str, least_confidence: float) -> list[Choice]:
        """The best word, if it is likely enough, and any after it that are nearly sure to follow."""
        prediction = self.predict(context)
        candidates = prediction.mix.candidates(search_key(typed))
        phrase = list(islice(self._choose(prediction, candidates, typed, least_confidence), 1))
        confidence = phrase[0].confidence if phrase else 0
        needed = max(least_confidence, _PHRASE_CONFIDENCE**2)
        # Looking ahead costs as much as a new word, so it is not done when it is unlikely to help.
        while len(phrase) < _LONGEST_PHRASE and confidence * 0.8 > needed:
            context = self.extend(context, phrase[-1].text)
            choice = self._sure_word(context)
            if not choice or (confidence := confidence * choice.confidence) < needed:
                break
            phrase.append(choice)
        return phrase

    def extend(self, context: Context, word: str) -> Context:
        return context._replace(tokens=context.tokens + self.lexicon.encode(word))

    def _predict(self, context: Context) -> Prediction:
        return Prediction(self.model, self.lexicon, context, self._blocked)

    def _find_sure_word(self, context: Context) -> Choice | None:
        """Its confidence also counts the chance that punctuation comes first."""
        prediction = self.predict(context)
        if (share := prediction.mix.word_share) < _PHRASE_CONFIDENCE:
            return None
        choice = next(
            self._choose(prediction, prediction.mix.candidates(""), "", _PHRASE_CONFIDENCE / share), None
        )
        return choice and choice._replace(confidence=choice.confidence * share)

    def _is_whole_word(self, candidates: Candidates, typed: str) -> bool:
        return self.lexicon.find(fold(typed)) in candidates.words.tolist() or (
            self.model.vocabulary.find(fold(typed)) is not None
        )

    def _choose(
        self,
        prediction: Prediction,
        candidates: Candidates,
        typed: str,
        least: float = 0,
        is_slip: bool = False,
    ) -> Iterator[Choice]:
        """The candidates worth offering, best first."""
        if not len(candidates.words):
            return
        support = None
        if prediction.learned:
            features, support = prediction.describe(candidates, typed)
            confidences = (self._ranker or load_ranker()).confidences(features)
        else:
            confidences = candidates.scores / candidates.total
        folded = fold(typed)
        for at in (-confidences).argsort(kind="stable").tolist():
            word, confidence = int(candidates.words[at]), float(confidences[at])
            if confidence < least:
                return
            lower = self.lexicon.folded(word)
            if lower != folded and (is_slip or _has_accents_of(lower, folded)):
                text = prediction.speller.spell(word, typed[:1] if is_slip and not typed.isupper() else typed)
                if not self._is_typo(prediction, word, text, typed):
                    yield Choice(
                        word, text, confidence, MODEL if support is None else SOURCES[support[:, at].argmax()]
                    )

    def _is_typo(self, prediction: Prediction, word: int, text: str, typed: str) -> bool:
        if not prediction.is_one_off(word) or not (meant := self._typos.meant(word)):
            return False
        # A rare word or a name may be just what it seems, so it is only kept out of the other's way.
        return meant.startswith(search_key(typed)) or (word >= len(self.model.vocabulary) and text.islower())


def _has_accents_of(word: str, typed: str) -> bool:
    """Letters typed without an accent match any, but an accent that was typed is meant."""
    if typed.isascii() or word.startswith(typed):
        return True
    return all(mine in (theirs, search_key(theirs)) for mine, theirs in zip(typed, word, strict=False))
