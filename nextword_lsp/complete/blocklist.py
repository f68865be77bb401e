"""The setting `blockedWords`: the words and phrases that `filter.py` never lets through."""

from collections.abc import Iterable

import regex

from nextword_lsp.text.tokens import fold, normalize

_WORD = regex.compile(r"\p{L}(?:\+\+|#)|[\p{L}\p{M}\p{N}\u200c\u200d]+(?:'[\p{L}\p{M}]+)*+")
# Blocking a name also blocks its possessive. Contractions such as "it's" are words of their own.
_POSSESSIVE = regex.compile(r"(?<!\b(?:it|he|she|let|that|there|here|what|who))'s\b")
# How far back to look for each word of a phrase. It leaves room for markup around the word.
_CHARACTERS_A_WORD = 50


class Blocklist:
    """The blocked entries. Only the last word of a phrase is refused, so its other words are offered."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        words = {entry: _words(entry) for entry in entries if entry.strip()}
        self.unusable = [entry for entry in words if not _is_usable(entry, words[entry])]
        self._entries = {words[entry] for entry in words if entry not in self.unusable}
        self._lengths = {len(entry) for entry in self._entries}

    def forbids(self, before: str, text: str) -> bool:
        """Returns whether `text`, which starts a word, would finish an entry when written after `before`."""
        if not self._entries:
            return False
        earlier = _words(before[-_CHARACTERS_A_WORD * max(self._lengths) :])
        words = earlier + _words(text)
        ends = range(len(earlier) + 1, len(words) + 1)
        return any(words[:end][-length:] in self._entries for end in ends for length in self._lengths)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_POSSESSIVE.sub("", fold(normalize(text)))))


def _is_usable(entry: str, words: tuple[str, ...]) -> bool:
    """Rejects patterns such as "syn*", which would be read as a word and block less than was meant."""
    return bool(words) and not any(symbol in _WORD.sub("", entry) for symbol in "*+^$\\|[{")
