"""The network's latest answers."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence

from nextword_lsp.model.format import Floats

_SPARE = 16  # besides the largest batch: enough for the phrase before, and the words around it


class Answers:
    """Forgets those that have not been asked for the longest."""

    def __init__(self) -> None:
        self._by_text: OrderedDict[str, Floats] = OrderedDict()
        self._capacity = _SPARE

    def get(self, text: str) -> Floats | None:
        if text in self._by_text:
            self._by_text.move_to_end(text)
        return self._by_text.get(text)

    def unknown(self, texts: Sequence[str]) -> list[str]:
        """Those that have no answer yet. There will be room to keep them all."""
        self._capacity = max(self._capacity, len(texts) + _SPARE)
        return [text for text in dict.fromkeys(texts) if self.get(text) is None]

    def keep(self, texts: Sequence[str], answers: Iterable[Floats]) -> None:
        for text, answer in zip(texts, answers, strict=True):
            answer.flags.writeable = False  # callers share it
            self._by_text[text] = answer
        while len(self._by_text) > self._capacity:
            self._by_text.popitem(last=False)
