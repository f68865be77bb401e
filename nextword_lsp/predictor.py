"""The Python API, which `nextword predict` and `nextword complete` also use.

It makes suggestions for a string with the server's `Completer`, but has no editor, settings or workspace.
"""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nextword_lsp.complete.completer import Completer
from nextword_lsp.languages.models import Models, raise_error
from nextword_lsp.languages.names import NAMES
from nextword_lsp.learning.cursor import Cursor
from nextword_lsp.learning.document import Document
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.learning.segmented_index import SegmentedIndex
from nextword_lsp.neural.location import default_network
from nextword_lsp.neural.source import NetworkSource
from nextword_lsp.text.markdown.blocks import Syntax


class Suggestion(NamedTuple):
    """A suggested word, with the model's evidence for it."""

    word: str
    probability: float  # among the words that could be offered here
    ngram: str  # the longest n-gram of the model that ends in the word
    times_seen: int  # that n-gram's count in the model's text


class Predictor:
    """A source of suggestions that reads no workspace. Its text is Markdown, so code gets no suggestions."""

    def __init__(
        self, model: str | PathLike[str] | None = None, neural: bool | str | PathLike[str] = False
    ) -> None:
        """Opens `model` alone if it is given, and otherwise the shipped model for the text's language.

        `neural` adds the installed network, or the one in a folder. Either argument may raise `ModelError`.
        """
        self._lexicon = Lexicon()
        models = Models(self._lexicon, raise_error)
        if model is None:
            models.choose([], list(NAMES))
        else:
            models.choose([Path(model).expanduser()], [])
        # The network's evidence is weighed by the ranker, which also learns from the text that is given.
        self._workspace = SegmentedIndex() if neural else None
        source = None
        if neural:
            from nextword_lsp.neural.run.local import LocalNetwork  # its libraries are optional

            network = LocalNetwork(default_network() if neural is True else Path(neural).expanduser())
            source = NetworkSource(network, self._lexicon)
        self._completer = Completer(models, network=source)

    def predict(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """Returns the likeliest words after `text`, whose last word is finished. `top=None` gives all."""
        return self.complete(_finished(text), top)

    def complete(self, text: str, top: int | None = 5) -> list[Suggestion]:
        """Returns the likeliest completions of the word that `text` ends in."""
        if top is not None and top < 1:
            raise ValueError("top must be at least 1")
        cursor = self._cursor_after(text)
        if not (cursor and cursor.takes_word):
            return []
        context = self._completer.context_at(cursor)
        words = context.words
        # Before the first letter, marks compete too. Dividing by the words' share leaves them out.
        if cursor.typed:
            word_share = 1.0
        elif cursor.learned:
            word_share = words.next_token.space
        else:
            word_share = words.prediction.word_share
        suggestions, mixture = [], context.mixture
        for word, spelled, confidence, *_ in words.suggest(cursor.typed, top or len(self._lexicon)):
            model, _ = mixture.model_with(word) or (mixture.lead, None)
            ngram = model.ngram(cursor.last_words, word)
            suggestions.append(Suggestion(cursor.restyle(spelled), confidence / word_share, *ngram))
        return suggestions

    def phrase(self, text: str, words: int = 5, sample: bool = False, seed: int | None = None) -> str:
        """Continues `text` with the likeliest word each time, or with words drawn by their probability."""
        generator = np.random.default_rng(seed) if sample else None
        cursor = self._cursor_after(_finished(text))
        found: list[str] = []
        while len(found) < words and cursor and (cursor := cursor.at_next_word):
            offered = self._completer.context_at(cursor).words
            if not (choice := offered.draw(generator) if generator else offered.next_token.word):
                break
            found.append(cursor.restyle(choice.text))
            cursor = cursor.after_typing(found[-1])
        return " ".join(found)

    def _cursor_after(self, text: str) -> Cursor | None:
        document = Document(text, Syntax.MARKDOWN, self._lexicon)
        return document.cursor_at(document.buffer.end(), self._workspace)


def _finished(text: str) -> str:
    """Adds a space to the text, unless a new word can already start at its end."""
    return text if not text or text[-1] in "-—/([“" or text[-1].isspace() else text + " "
