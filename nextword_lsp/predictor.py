"""Suggestions for a string, for the command line and for Python programs."""

from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.completer import Completer
from nextword_lsp.complete.phrases import carry_on, next_word
from nextword_lsp.complete.spot import Spot
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.library import Library
from nextword_lsp.model.location import default_model
from nextword_lsp.model.reader import Model
from nextword_lsp.neural.location import default_network
from nextword_lsp.text.markdown.blocks import Syntax


class Suggestion(NamedTuple):
    word: str
    probability: float  # among the words that could be offered here
    ngram: str  # the longest n-gram of the model that ends in the word
    times_seen: int  # that n-gram's count in the model's text


class Predictor:
    """Predicts from a model, and no files. The text is Markdown, so there are no suggestions inside code."""

    def __init__(
        self, model: str | PathLike[str] | None = None, neural: bool | str | PathLike[str] = False
    ) -> None:
        """`neural` adds the installed network, or that in a folder. Either may raise `ModelError`."""
        self._completer = Completer(Model(default_model() if model is None else Path(model).expanduser()))
        # The network's evidence is weighed by the ranker, which also learns from the text that is given.
        self._workspace = Library() if neural else None
        if neural:
            from nextword_lsp.neural.run.local import LocalNetwork  # its libraries are optional

            self._completer.use_network(
                LocalNetwork(default_network() if neural is True else Path(neural).expanduser())
            )

    def predict(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """The likeliest words after `text`, whose last word is taken as finished. None gives all."""
        return self.complete(_finished(text), top)

    def complete(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """The likeliest completions of the word that `text` ends in."""
        if top is not None and top < 1:
            raise ValueError("top must be at least 1")
        spot = self._look_at(text)
        if not (spot and spot.cursor):
            return []
        completer, typed = self._completer, spot.cursor.typed
        words = completer.words_after(spot.context)
        choices = words.suggest(typed, top or len(completer.lexicon))
        word_share = 1 if typed else words.outlook().space if spot.learned else words.prediction.word_share
        ngrams = completer.ngrams.ngrams(spot.context.tokens, [choice.word for choice in choices])
        return [
            Suggestion(spot.restyle(choice.text), choice.confidence / word_share, *ngram)
            for choice, ngram in zip(choices, ngrams, strict=True)
        ]

    def phrase(self, text: str, words: int = 5, sample: bool = False, seed: int | None = None) -> str:
        """Continues `text` with the likeliest word each time, or with words drawn by their probability."""
        choose = partial(next_word, self._completer, chance=np.random.default_rng(seed) if sample else None)
        steps = islice(carry_on(self._look_at(_finished(text)), choose), max(words, 0))
        return "".join(step.text for step in steps).lstrip()

    def _look_at(self, text: str) -> Spot | None:
        document = Document(text, Syntax.MARKDOWN, self._completer.lexicon.encode)
        sight = document.look_at(document.buffer.end())
        return sight and Spot(self._completer.lexicon, sight, self._workspace)


def _finished(text: str) -> str:
    return text if not text or text[-1] in "-—/([“" or text[-1].isspace() else text + " "
