"""Caches the network's latest answers, because all the keystrokes of a word ask about the same text."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence

from nextword_lsp.model.format import Floats

# The cache holds this many answers besides the largest batch: enough for the previous phrase and the words
# around it.
_SPARE_CAPACITY = 16


class AnswerCache:
    """A least-recently-used cache from a text to its next-token distribution."""

    def __init__(self) -> None:
        self._by_text: OrderedDict[str, Floats] = OrderedDict()
        self._capacity = _SPARE_CAPACITY

    def get(self, text: str) -> Floats | None:
        if text in self._by_text:
            self._by_text.move_to_end(text)
        return self._by_text.get(text)

    def unknown(self, texts: Sequence[str]) -> list[str]:
        """Returns the texts that have no answer yet, and grows the cache so that all their answers fit."""
        self._capacity = max(self._capacity, len(texts) + _SPARE_CAPACITY)
        return [text for text in dict.fromkeys(texts) if self.get(text) is None]

    def keep(self, texts: Sequence[str], answers: Iterable[Floats]) -> None:
        for text, answer in zip(texts, answers, strict=True):
            answer.flags.writeable = False  # Callers share the array.
            self._by_text[text] = answer
        while len(self._by_text) > self._capacity:
            self._by_text.popitem(last=False)
