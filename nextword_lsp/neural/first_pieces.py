"""Which piece of the network's each word of the lexicon starts with."""

from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from nextword_lsp.languages.english import variants
from nextword_lsp.learning.lexicon import Lexicon
from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.text.tokens import BOUNDARY, CLOSING_QUOTE, CODE, NUMBER, OPENING_QUOTE, capitalize

_LEAST_LOWER_SHARE = 0.02  # any name may turn up in lower case
_NEW_WORD_LOWER_SHARE = 0.5
_STRINGS_A_FORM = 4
# How a token that is not a word starts, after a word. Others stand for themselves, with no space.
_SYMBOL_STRINGS = {
    BOUNDARY: "\nA",
    NUMBER: " 1",
    CODE: " `",
    OPENING_QUOTE: ' "',
    CLOSING_QUOTE: '"',
    "(": " (",
}


class PiecePredictor(Protocol):
    @property
    def first_pieces(self) -> Ints:
        """Of each string that was added, as far as they are known yet."""

    def add_strings(self, strings: Iterable[str]) -> None: ...

    def next_pieces(self, text: str, wait_seconds: float) -> Floats | None: ...


class FirstPieces:
    """It has a column for each form: first the other variety's spellings, and then every word."""

    def __init__(self, network: PiecePredictor, lexicon: Lexicon) -> None:
        self._network, self._lexicon = network, lexicon
        respelled = dict(self._respelled())
        self.respelled: Ints = np.array(list(respelled), np.intp)  # the words of the first columns
        self.lower_shares: Floats = np.zeros(0, np.float32)
        self._pieces: Ints = np.zeros((_STRINGS_A_FORM, 0), np.intp)
        self._words_sent = 0
        network.add_strings(
            string for form in respelled.values() for string in _strings(form, capitalize(form))
        )
        self.send_new_words()

    def send_new_words(self) -> None:
        if self._words_sent < len(self._lexicon):
            words = range(self._words_sent, len(self._lexicon))
            self._words_sent = words.stop
            self._network.add_strings(string for word in words for string in self._strings_of(word))

    def pieces(self, after_space: bool) -> Ints:
        """A row for lower case and one for a capital, as far as the network has answered."""
        table = self._network.first_pieces
        columns = len(table) // _STRINGS_A_FORM
        if columns != self._pieces.shape[1]:
            by_form = table[: columns * _STRINGS_A_FORM].reshape(columns, _STRINGS_A_FORM)
            self._pieces = np.ascontiguousarray(by_form.T)
            self.lower_shares = self._lower_shares(columns)
        return self._pieces[:2] if after_space else self._pieces[2:]

    def _lower_shares(self, columns: int) -> Floats:
        vocabulary = self._lexicon.vocabulary
        known = vocabulary.lower_shares.clip(_LEAST_LOWER_SHARE, 1)
        known[: vocabulary.first_word] = 1
        new = np.full(max(0, columns - len(self.respelled) - len(known)), _NEW_WORD_LOWER_SHARE, np.float32)
        return np.concatenate([known[self.respelled], known, new])

    def _respelled(self) -> Iterator[tuple[int, str]]:
        """The model's words that also stand for a spelling of the other variety."""
        for form in variants():
            word = self._lexicon.find(form)
            if word is not None and self._lexicon.folded(word) != form:
                yield word, form

    def _strings_of(self, word: int) -> Iterable[str]:
        lexicon = self._lexicon
        lower = lexicon.folded(word)
        if not lexicon.is_word(word):
            symbol = _SYMBOL_STRINGS.get(lower, lower)
            return symbol, symbol, symbol.lstrip(" "), symbol.lstrip(" ")
        is_name = word < lexicon.known and lexicon.vocabulary.lower_shares[word] < 0.5
        return _strings(lower, lexicon.vocabulary.spelling(word) if is_name else capitalize(lower))


def _strings(lower: str, raised: str) -> Iterable[str]:
    return f" {lower}", f" {raised}", lower, raised
