"""Keeps a cache on the end of a text that changes, reading as little of it again as it can."""

from collections.abc import Sequence

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.run.runtime import Cache, Interrupter, Runtime

PASS = 64  # pieces read at once: more are no quicker, and need more memory
_SEAM = 8  # a text that is cut out of a longer one, perhaps inside a word, may start with other pieces


class Window:
    """Sees at least the last `least` pieces of a text, and fewer than `capacity`."""

    def __init__(self, runtime: Runtime, least: int, capacity: int) -> None:
        self._cache = Cache(runtime, capacity)
        self._least = least
        self._fresh = least + least // 4  # what it starts with, so that going back a little costs nothing
        self._room = capacity - 1
        self._pass = min(PASS, self._room - self._fresh)
        self._text: list[int] = []
        self._start = 0  # the index in the text of the cache's first piece; negative if it was cut off
        self._has_slid = False  # if so, the cache bears traces of pieces before its first

    @property
    def unread(self) -> int:
        return len(self._text) - self._end

    @property
    def _end(self) -> int:
        return self._start + len(self._cache.subwords)

    def aim(self, text: list[int]) -> None:
        """Turns to a text. Its last piece is left unread, because reading it gives the answer."""
        self._text = text
        best_start, best_kept = max(0, len(text) - self._fresh), 0
        for start in (self._start, 0, self._locate()):
            kept = self._reusable(start)
            if kept and start + kept > best_start + best_kept:
                best_start, best_kept = start, kept
        self._start = best_start
        del self._cache.subwords[best_kept:]
        if not best_kept:
            self._has_slid = False

    def answer(self, texts: Sequence[list[int]]) -> list[Floats]:
        """The next piece's probabilities after each text. Each must begin with the one before it."""
        self.aim(texts[0])
        self._text = texts[-1]
        answers = [self._cache.first_answer for text in texts if not text]
        while self.unread:
            subwords = self._next_pass(self._pass)
            indices = [len(text) - 1 - self._end for text in texts]
            answers.extend(
                self._cache.read(subwords, [index for index in indices if 0 <= index < len(subwords)])
            )
        return answers

    def read(self, most: int, interrupter: Interrupter | None = None) -> None:
        """Reads up to `most` more pieces of the text."""
        stop = min(len(self._text), self._end + most)
        while self._end < stop:
            self._cache.read(self._next_pass(stop - self._end), [], interrupter)

    def make_room(self) -> None:
        """Slides if the next pass might not fit."""
        if len(self._cache.subwords) + self._pass > self._room:
            count = len(self._cache.subwords) - self._fresh
            self._cache.drop_oldest(count)
            self._start += count
            self._has_slid = True

    def _next_pass(self, most: int) -> list[int]:
        subwords = self._text[self._end : self._end + min(most, self._pass)]
        if len(self._cache.subwords) + len(subwords) > self._room:
            self.make_room()
        return subwords

    def _reusable(self, start: int) -> int:
        """How many of the cache's pieces can stay, if its first stands at `start` in the text."""
        held, text = self._cache.subwords, self._text
        is_whole_text = start == 0 and not self._has_slid
        if not is_whole_text and len(text) - max(start, 0) < self._least:
            return 0
        first = _SEAM - start if start < 0 else 0
        stop = min(len(held), len(text) - 1 - start)
        kept = next((index for index in range(first, stop) if held[index] != text[start + index]), stop)
        # What came before the matching pieces cannot be checked, so a chance match must not keep it.
        has_unchecked_past = start < 0 or self._has_slid
        return 0 if has_unchecked_past and kept - first < self._least // 4 else kept

    def _locate(self) -> int:
        """Where the cache starts in a text whose own start has moved, or 0.

        It looks for pieces from the cache's third quarter: older ones may be cut off, and newer ones edited.
        """
        held, text = self._cache.subwords, self._text
        offset = len(held) // 2
        sample = held[offset : offset + len(held) // 4]
        if not sample:
            return 0
        places = (index for index, subword in enumerate(text) if subword == sample[0])
        starts = [index - offset for index in places if text[index : index + len(sample)] == sample]
        # In a text that repeats itself, the best is the one that ends nearest to the text's end.
        return min(starts, key=lambda start: abs(start + len(held) - len(text)), default=0)
