"""Splits text into the subword tokens that the network reads, with the checkpoint's own tokenizer."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from nextword_lsp.model.format import Ints
from nextword_lsp.neural.format import NO_SUBWORD, InstallError

# These replacements make the tokens independent of a file's line endings, quote style and byte order mark.
_REPLACEMENTS = {"\r\n": "\n", "\r": "\n", "’": "'", "‘": "'", "“": '"', "”": '"', "\ufeff": ""}
_SURROGATE = re.compile("[\ud800-\udfff]")  # The tokenizer cannot encode lone surrogates.
_ANY_WORD = "a"


class SubwordTokenizer:
    """A subword tokenizer that normalizes its input. Raises `InstallError` if the file is not a tokenizer."""

    def __init__(self, path: Path) -> None:
        try:
            tokenizer = Tokenizer.from_file(path)
            tokenizer.padding = tokenizer.truncation = None
            self._tokenizer = tokenizer.compile()
        except ValueError as error:
            raise InstallError(f"{path.name} is not a tokenizer: {error}") from None
        self.vocabulary_size = self._tokenizer.get_vocab_size()
        self._letters_in = cache(self._count_letters)

    def split(self, text: str) -> list[int]:
        """Returns the tokens of a text, as they would be if a word followed it."""
        if text.endswith(("\n", "\r")):
            # A blank line is one token at the end of a text, but before a word the network learned it as two.
            return self._encode(text + _ANY_WORD)[:-1]
        return self._encode(text)

    def first_subwords(self, strings: Iterable[str]) -> Ints:
        """Returns a row for each string: its first token, its second, and the letter count of the first."""
        # Some tokenizers put a space before a text, so each string is split where it would stand: after a
        # word if it starts with a space, and otherwise at the start of a later line.
        after_word, after_line = len(self.split(_ANY_WORD)), len(self.split("\n"))
        splits = (
            self._encode(_ANY_WORD + string)[after_word:]
            if string.startswith(" ")
            else self._encode("\n" + string)[after_line:]
            for string in strings
        )
        pairs = ([*subwords, NO_SUBWORD, NO_SUBWORD][:2] for subwords in splits)
        rows = [(first, second, self._letters_in(first)) for first, second in pairs]
        return np.array(rows, np.int32).reshape(-1, 3)

    def _count_letters(self, subword: int) -> int:
        return len(self._tokenizer.decode([subword]).strip())

    def _encode(self, text: str) -> list[int]:
        if "\r" in text or not text.isascii():
            for original, replacement in _REPLACEMENTS.items():
                text = text.replace(original, replacement)
            text = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))
        # A writer's "<|endoftext|>" is text like any other.
        return self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
