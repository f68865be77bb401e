"""Keeps a sliding context window on the end of a text that is being edited.

Reading a token costs a step of the network, so the window reuses as much of its key-value cache as still
matches the text. When the cache is full, it slides: the oldest tokens are dropped.
"""

from collections.abc import Sequence

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.run.runtime import Interrupter, KeyValueCache, Runtime

PASS_TOKENS = 64  # The most tokens in one forward pass. More are no faster, and need more memory.
# A text that was cut from a longer one, perhaps inside a word, may be tokenized differently at its start.
# This many of its first tokens are therefore not compared with the cache.
_UNSTABLE_START_TOKENS = 8


class ContextWindow:
    """A context window that holds at least the last `least` tokens of a text, and fewer than `capacity`."""

    def __init__(self, runtime: Runtime, least: int, capacity: int) -> None:
        self._cache = KeyValueCache(runtime, capacity)
        self._least = least
        # It starts with more than the least, so that going back a little in the text needs no reading.
        self._initial_length = least + least // 4
        self._most_tokens = capacity - 1
        self._pass_length = min(PASS_TOKENS, self._most_tokens - self._initial_length)
        self._text: list[int] = []
        # The index in the text of the cache's first token. It is negative if the text's start has been cut
        # off.
        self._start = 0
        # After a slide, the cached keys and values still depend on tokens that were dropped.
        self._has_slid = False

    @property
    def unread(self) -> int:
        """The number of tokens at the end of the text that are not in the cache."""
        return len(self._text) - self._end

    @property
    def _end(self) -> int:
        return self._start + len(self._cache.subwords)

    def set_text(self, text: list[int]) -> None:
        """Switches to a text, and keeps as much of the cache as matches it.

        The last token is always left unread, because the forward pass that reads it gives the answer.
        """
        self._text = text
        best_start, best_kept = max(0, len(text) - self._initial_length), 0
        for start in (self._start, 0, self._locate()):
            kept = self._count_reusable(start)
            if kept and start + kept > best_start + best_kept:
                best_start, best_kept = start, kept
        self._start = best_start
        del self._cache.subwords[best_kept:]
        if not best_kept:
            self._has_slid = False

    def answer(self, texts: Sequence[list[int]]) -> list[Floats]:
        """Returns the next-token distribution after each text. Each must extend the one before it."""
        self.set_text(texts[0])
        self._text = texts[-1]
        answers = [self._cache.first_answer for text in texts if not text]
        while self.unread:
            subwords = self._next_pass(self._pass_length)
            indices = [len(text) - 1 - self._end for text in texts]
            answers.extend(
                self._cache.read(subwords, [index for index in indices if 0 <= index < len(subwords)])
            )
        return answers

    def read(self, most: int, interrupter: Interrupter | None = None) -> None:
        """Reads up to `most` more tokens of the text into the cache."""
        stop = min(len(self._text), self._end + most)
        while self._end < stop:
            self._cache.read(self._next_pass(stop - self._end), [], interrupter)

    def make_room(self) -> None:
        """Slides the window if the next forward pass might not fit."""
        if len(self._cache.subwords) + self._pass_length > self._most_tokens:
            count = len(self._cache.subwords) - self._initial_length
            self._cache.drop_oldest(count)
            self._start += count
            self._has_slid = True

    def _next_pass(self, most: int) -> list[int]:
        """Returns the tokens for the next forward pass, and makes room for them."""
        subwords = self._text[self._end : self._end + min(most, self._pass_length)]
        if len(self._cache.subwords) + len(subwords) > self._most_tokens:
            self.make_room()
        return subwords

    def _count_reusable(self, start: int) -> int:
        """Returns how many cached tokens can stay, if the first of them is at index `start` of the text."""
        cached, text = self._cache.subwords, self._text
        is_whole_text = start == 0 and not self._has_slid
        if not is_whole_text and len(text) - max(start, 0) < self._least:
            return 0
        first = _UNSTABLE_START_TOKENS - start if start < 0 else 0
        stop = min(len(cached), len(text) - 1 - start)
        kept = next((index for index in range(first, stop) if cached[index] != text[start + index]), stop)
        # The cache may depend on earlier tokens that cannot be compared. A short match could then be a
        # coincidence, and would keep the context of another text.
        has_unchecked_past = start < 0 or self._has_slid
        return 0 if has_unchecked_past and kept - first < self._least // 4 else kept

    def _locate(self) -> int:
        """Returns the index at which the cache starts in a text whose own start has moved, or 0.

        It searches for the cache's third quarter, because older tokens may be cut off and newer ones edited.
        """
        cached, text = self._cache.subwords, self._text
        offset = len(cached) // 2
        sample = cached[offset : offset + len(cached) // 4]
        if not sample:
            return 0
        occurrences = (index for index, subword in enumerate(text) if subword == sample[0])
        starts = [index - offset for index in occurrences if text[index : index + len(sample)] == sample]
        # In a text that repeats itself, the best is the one that ends nearest to the text's end.
        return min(starts, key=lambda start: abs(start + len(cached) - len(text)), default=0)
