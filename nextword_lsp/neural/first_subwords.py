"""Maps each word of the lexicon to the first two subword tokens ("pieces") that the network writes it with.

With the first, one forward pass scores every word. The second tells apart the words that share a first.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from nextword_lsp.languages.linked import LinkedModel
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.vocabulary import UNKNOWN_ID
from nextword_lsp.neural.format import NO_SUBWORD
from nextword_lsp.text.tokens import BOUNDARY, CLOSING_QUOTE, CODE, NUMBER, OPENING_QUOTE, capitalize

_LEAST_LOWER_SHARE = 0.02  # any name may turn up in lower case
_NEW_WORD_LOWER_SHARE = 0.5
_STRINGS_A_WORD = 4
# How a token that is not a word starts, after a word. Others stand for themselves, with no space.
_SYMBOL_STRINGS = {
    BOUNDARY: "\nA",
    NUMBER: " 1",
    CODE: " `",
    OPENING_QUOTE: ' "',
    CLOSING_QUOTE: '"',
    "(": " (",
}


class SubwordPredictor(Protocol):
    @property
    def first_subwords(self) -> Ints:
        """The rows of `Splitter.first_pieces` for the strings that were added, as far as they are known."""

    def add_strings(self, strings: Iterable[str]) -> None: ...

    def next_subwords(self, text: str, wait_seconds: float) -> Floats | None: ...

    def prepare(self, texts: Sequence[str], wait_seconds: float) -> None: ...


class WordSubwords(NamedTuple):
    """Each has a column for each word, with a row for lower case and a row for its capitalized spelling."""

    first: Ints
    second: Ints  # `NO_PIECE` for a word of one piece
    letters: Ints  # in the first piece


class FirstSubwords:
    """Keeps the network's table of pieces in step with the lexicon, which only grows."""

    def __init__(self, network: SubwordPredictor, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        self.lower_shares: Floats = np.zeros(0, np.float32)
        self._subwords: Ints = np.zeros((len(WordSubwords._fields), _STRINGS_A_WORD, 0), np.int32)
        self.continuations: Ints = np.zeros(0, np.intp)  # the pieces that go on with some word

    def send_new_words(self, model: LinkedModel) -> None:
        """The model knows their usual capitals."""
        words = range(len(self.lower_shares), len(self._lexicon))
        if not words:
            return
        places = model.places.take(np.arange(words.start, words.stop), mode="clip")
        shares = model.model.vocabulary.lower_shares.take(places).clip(_LEAST_LOWER_SHARE, 1)
        shares[places == UNKNOWN_ID] = _NEW_WORD_LOWER_SHARE
        shares[[word - words.start for word in self._lexicon.symbols if word in words]] = 1
        self.lower_shares = np.append(self.lower_shares, shares)
        self._network.add_strings(string for word in words for string in self._strings_of(word, model))

    def subwords(self, after_space: bool) -> WordSubwords:
        """For as many words as the network has split yet."""
        table = self._network.first_subwords
        columns = len(table) // _STRINGS_A_WORD
        if columns != self._subwords.shape[-1]:
            by_word = table[: columns * _STRINGS_A_WORD].reshape(columns, _STRINGS_A_WORD, -1)
            self._subwords = np.ascontiguousarray(by_word.T)
            seconds = np.bincount(WordSubwords(*self._subwords).second.ravel())
            seconds[NO_SUBWORD] = 0
            self.continuations = seconds.nonzero()[0]
        return WordSubwords(*(self._subwords[:, :2] if after_space else self._subwords[:, 2:]))

    def spelling(self, word: int, is_capitalized: bool, model: LinkedModel) -> str:
        """The one that was split."""
        return self._strings_of(word, model)[2 + is_capitalized]

    def _strings_of(self, word: int, model: LinkedModel) -> Sequence[str]:
        lower, vocabulary = self._lexicon.folded(word), model.model.vocabulary
        if not self._lexicon.is_word(word):
            symbol = _SYMBOL_STRINGS.get(lower, lower)
            return symbol, symbol, symbol.lstrip(" "), symbol.lstrip(" ")
        place = model.place(word)
        is_name = place and vocabulary.lower_shares[place] < 0.5 and vocabulary.folded(place) == lower
        capitalized = vocabulary.spelling(place) if place and is_name else capitalize(lower)
        return f" {lower}", f" {capitalized}", lower, capitalized
