"""Suggestions for a string, for the command line and for Python programs."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_lsp.completer import Choice, Completer
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import SPELLING_BITS
from nextword_lsp.model.location import default_model
from nextword_lsp.model.reader import Model
from nextword_lsp.offers import Scene, make_scene
from nextword_lsp.text.blocks import Syntax


class Suggestion(NamedTuple):
    word: str
    probability: float  # among the words that could be offered here
    ngram: str  # the longest n-gram of the model that ends in the word
    times_seen: int  # that n-gram's count in the model's text


class Predictor:
    """Predicts from a model alone. The text is Markdown, so there are no suggestions inside code."""

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        """Raises `ModelError` if the model cannot be used."""
        self._completer = Completer(Model(default_model() if model is None else Path(model).expanduser()))

    def predict(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """The likeliest words after `text`, whose last word is taken as finished. None gives all."""
        return self.complete(_finished(text), top)

    def complete(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """The likeliest completions of the word that `text` ends in."""
        if top is not None and top < 1:
            raise ValueError("top must be at least 1")
        if not (scene := self._look_at(text)):
            return []
        choices = self._completer.suggest(
            scene.context, scene.cursor.typed, top or len(self._completer.lexicon)
        )
        return [self._describe(scene, choice) for choice in choices]

    def phrase(self, text: str, words: int = 5, sample: bool = False, seed: int | None = None) -> str:
        """Continues `text` with the likeliest word each time, or with words drawn by their probability."""
        if not (scene := self._look_at(_finished(text))):
            return ""
        completer, context, phrase = self._completer, scene.context, list[str]()
        chance = np.random.default_rng(seed) if sample else None
        for _ in range(words):
            if not (best := completer.suggest(context, "", 1)):
                break
            prediction = completer.predict(context)
            phrase.append(
                prediction.speller.spell(prediction.mix.draw(chance), "") if chance else best[0].text
            )
            context = completer.extend(context, phrase[-1])
        return scene.restyle(" ".join(phrase))

    def _look_at(self, text: str) -> Scene | None:
        document = Document(text, Syntax.MARKDOWN, self._completer.lexicon.encode)
        found = document.look_at(document.buffer.end())
        return found and make_scene(self._completer.lexicon, *found, workspace=None)

    def _describe(self, scene: Scene, choice: Choice) -> Suggestion:
        prediction, lexicon = self._completer.predict(scene.context), self._completer.lexicon
        match = self._completer.model.look_up(prediction.matched, choice.word)
        before = (prediction.tokens[len(prediction.tokens) + 1 - match.order :] >> SPELLING_BITS).tolist()
        ngram = " ".join(map(lexicon.folded, lexicon.for_model([*before, choice.word])))
        return Suggestion(scene.restyle(choice.text), choice.confidence, ngram, match.times_seen)


def _finished(text: str) -> str:
    return text if not text or text[-1] in "-—/([“" or text[-1].isspace() else text + " "
