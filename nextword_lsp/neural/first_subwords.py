"""Maps each word of the lexicon to the first two subword tokens that the network would write it with.

With the first token, one forward pass scores every word. The second tells apart the words that share a first
token. `source.py` uses this table to turn token probabilities into word probabilities.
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

_LEAST_LOWER_SHARE = 0.02  # Even a name may be written in lower case.
_NEW_WORD_LOWER_SHARE = 0.5  # For a word that the n-gram model lacks.
# A word is tokenized in lower case and capitalized, each with and without a space before it.
_STRINGS_PER_WORD = 4
# The text that stands for a symbol when it follows a word. Other symbols stand for themselves, with no space.
_SYMBOL_STRINGS = {
    BOUNDARY: "\nA",
    NUMBER: " 1",
    CODE: " `",
    OPENING_QUOTE: ' "',
    CLOSING_QUOTE: '"',
    "(": " (",
}


class SubwordPredictor(Protocol):
    """What `NetworkSource` needs of a network. `Network` and `LocalNetwork` in `run/` implement it."""

    @property
    def first_subwords(self) -> Ints:
        """A row for each added string that has been tokenized so far, with the fields of `WordSubwords`."""

    def add_strings(self, strings: Iterable[str]) -> None:
        """Has the strings tokenized, and their rows appended to `first_subwords`."""

    def next_subwords(self, text: str, wait_seconds: float) -> Floats | None:
        """Returns the probability of each subword token to follow the text, or None if it is late."""

    def prepare(self, texts: Sequence[str], wait_seconds: float) -> None:
        """Computes the answers for several texts together, for later calls of `next_subwords`."""


class WordSubwords(NamedTuple):
    """How each word starts. Each array has a column per word id, and rows for lower case and capitalized."""

    first: Ints
    second: Ints  # `NO_SUBWORD` for a word of one token.
    letters: Ints  # The number of letters in the first token.


class FirstSubwords:
    """Keeps the table of each word's first subword tokens in step with the lexicon, which only grows."""

    def __init__(self, network: SubwordPredictor, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        self.lower_shares: Floats = np.zeros(0, np.float32)  # How often each word is in lower case.
        self._subwords: Ints = np.zeros((len(WordSubwords._fields), _STRINGS_PER_WORD, 0), np.int32)
        self.continuations: Ints = np.zeros(0, np.intp)  # The tokens that come second in some word.

    def send_new_words(self, model: LinkedModel) -> None:
        """Has the lexicon's new words tokenized. The n-gram model gives their usual capitalization."""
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
        """Returns the table, for as many words as the network has tokenized so far."""
        table = self._network.first_subwords
        columns = len(table) // _STRINGS_PER_WORD
        if columns != self._subwords.shape[-1]:
            by_word = table[: columns * _STRINGS_PER_WORD].reshape(columns, _STRINGS_PER_WORD, -1)
            self._subwords = np.ascontiguousarray(by_word.T)
            uses_as_second = np.bincount(WordSubwords(*self._subwords).second.ravel())
            uses_as_second[NO_SUBWORD] = 0
            self.continuations = uses_as_second.nonzero()[0]
        return WordSubwords(*(self._subwords[:, :2] if after_space else self._subwords[:, 2:]))

    def spelling(self, word: int, is_capitalized: bool, model: LinkedModel) -> str:
        """Returns the spelling of a word that was tokenized, without the space before it."""
        return self._strings_of(word, model)[2 + is_capitalized]

    def _strings_of(self, word: int, model: LinkedModel) -> Sequence[str]:
        """Returns a word in lower case and capitalized after a space, and then both without the space."""
        lower, vocabulary = self._lexicon.folded(word), model.model.vocabulary
        if not self._lexicon.is_word(word):
            symbol = _SYMBOL_STRINGS.get(lower, lower)
            return symbol, symbol, symbol.lstrip(" "), symbol.lstrip(" ")
        place = model.place(word)
        is_name = place and vocabulary.lower_shares[place] < 0.5 and vocabulary.folded(place) == lower
        capitalized = vocabulary.spelling(place) if place and is_name else capitalize(lower)
        return f" {lower}", f" {capitalized}", lower, capitalized
