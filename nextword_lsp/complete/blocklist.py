"""The words and phrases that the writer never wants to be offered."""

from collections.abc import Iterable

import regex

from nextword_lsp.text.tokens import fold, normalize

_WORD = regex.compile(r"\p{L}(?:\+\+|#)|[\p{L}\p{M}\p{N}\u200c\u200d]+(?:'[\p{L}\p{M}]+)*+")
_POSSESSIVE = regex.compile(r"(?<!\b(?:it|he|she|let|that|there|here|what|who))'s\b")
_CHARACTERS_A_WORD = 50  # with the markup around it


class Blocklist:
    """An entry is blocked at its last word, so the other words of a phrase are still offered."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        words = {entry: _words(entry) for entry in entries if entry.strip()}
        self.unusable = [entry for entry in words if not _is_usable(entry, words[entry])]
        self._entries = {words[entry] for entry in words if entry not in self.unusable}
        self._lengths = {len(entry) for entry in self._entries}

    def forbids(self, before: str, text: str) -> bool:
        """Whether `text`, which starts a word, would finish an entry when written after `before`."""
        if not self._entries:
            return False
        earlier = _words(before[-_CHARACTERS_A_WORD * max(self._lengths) :])
        words = earlier + _words(text)
        ends = range(len(earlier) + 1, len(words) + 1)
        return any(words[:end][-length:] in self._entries for end in ends for length in self._lengths)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_POSSESSIVE.sub("", fold(normalize(text)))))


def _is_usable(entry: str, words: tuple[str, ...]) -> bool:
    """A pattern such as "syn*" would block less than was meant."""
    return bool(words) and not any(symbol in _WORD.sub("", entry) for symbol in "*+^$\\|[{")
