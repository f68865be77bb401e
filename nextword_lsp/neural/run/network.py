"""The server's side of the network. It asks a child process, and never waits longer than it is told to.

The child is ended after a long time without requests, to free its memory, and the next request starts
another.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from threading import Condition, Thread

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import unusable
from nextword_lsp.neural.run.answers import AnswerCache
from nextword_lsp.neural.run.connection import Connection
from nextword_lsp.neural.run.messages import Strings, Texts

IDLE_SECONDS = 600.0  # How long the child is kept without a request.
_KEYSTROKE_SECONDS = 0.2  # An answer that takes longer is too late even for the next keystroke.
_PATIENT_SECONDS = 0.3  # A wait of this length is enough for an answer after a jump to other text.
_STRINGS_PER_REQUEST = 4096


class Network:
    """A `SubwordPredictor` whose own thread talks to the child, one request at a time.

    That thread also makes the callbacks. `progress` gets 0 when loading starts, and None when the child has
    loaded and has tokenized all the strings. `report` gets one message if the network fails, and there are no
    answers after that.
    """

    def __init__(
        self, folder: Path, report: Callable[[str], None], progress: Callable[[float | None], None]
    ) -> None:
        # The array is replaced when it grows and is never modified, so it can be read without the lock.
        self.first_subwords: Ints = np.zeros((0, 3), np.int32)
        self._folder = folder.absolute()
        self._report = report
        self._progress = progress
        self._is_loading = False
        self._changed = Condition()  # It guards all the fields below.
        self._answers = AnswerCache()
        self._strings: deque[Iterator[str]] = deque()
        self._queued: Texts | None = None
        self._being_answered: list[str] = []
        self._child: Connection | None = None
        self._longest_wait = 0.0
        self._is_loaded = False
        self._is_closed = False
        Thread(target=self._work, name="network", daemon=True).start()

    @property
    def is_in_use(self) -> bool:
        """True until the network fails or is closed, even while it is loading or has no child process."""
        return not self._is_closed

    def next_subwords(self, text: str, wait_seconds: float) -> Floats | None:
        """Returns the probability of each subword token to follow the text, or None if it is late."""
        with self._changed:
            self.prepare([text], wait_seconds)
            return self._answers.get(text)

    def prepare(self, texts: Sequence[str], wait_seconds: float) -> None:
        """Requests the answers for these texts, and waits for them for at most `wait_seconds`.

        Texts that each extend the one before share a forward pass. The request replaces a queued one that has
        not been started, unless all its texts are already queued or being answered.
        """
        is_patient = wait_seconds >= _PATIENT_SECONDS
        with self._changed:
            if self._is_closed:
                return
            self._longest_wait = max(self._longest_wait, wait_seconds)
            wanted = [text for text in self._answers.unknown(texts) if text not in self._being_answered]
            if not set(wanted) <= set(self._queued.texts if self._queued else ()):
                self._queued = Texts(wanted, is_patient)
                self._changed.notify_all()
            if self._is_loaded or is_patient:
                self._changed.wait_for(
                    lambda: self._is_closed or not self._answers.unknown(texts), wait_seconds
                )

    def add_strings(self, strings: Iterable[str]) -> None:
        """Has the strings' rows appended to `first_subwords` before any later text is answered.

        Another thread iterates over the strings, so they must not change. A generator saves memory.
        """
        with self._changed:
            if not self._is_closed:
                self._strings.append(iter(strings))
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._answers = AnswerCache()
            self._strings.clear()
            if self._child:
                self._child.kill()
            self._changed.notify_all()

    def _work(self) -> None:
        """The main loop of the thread. It starts a new child whenever there is a request and no child."""
        try:
            while True:
                self._run_child()
                with self._changed:
                    self._changed.wait_for(lambda: self._queued or self._is_closed)
                    if self._is_closed:
                        return
        except Exception as error:
            was_closed = self._is_closed
            self.close()
            if not was_closed:
                failure = error if isinstance(error, ModelError) else unusable(self._folder, _cause(error))
                self._report(f"{failure} Suggestions go on without it.")
        finally:
            self._set_loading(False)

    def _run_child(self) -> None:
        """Starts a child and serves requests with it, until it has long been idle or the network closes."""
        self._set_loading(True)
        child = Connection(self._folder, on_end=self._wake)
        try:
            with self._changed:
                self._child = child
                if self._is_closed:
                    return
            step_seconds = child.wait_until_loaded().step_seconds
            self._send_strings(child)
            self._is_loaded = True
            self._set_loading(False)
            while self._wait_for_work(child):
                if self._answer(child):
                    self._check_speed(step_seconds)
        finally:
            self._is_loaded = False
            child.close()

    def _check_speed(self, step_seconds: float) -> None:
        """Raises `ModelError` if the network is too slow for any wait that the writer has allowed."""
        if step_seconds > max(_KEYSTROKE_SECONDS, self._longest_wait):
            cause = f"this processor is too slow ({1000 * step_seconds:.0f} ms a word, more than neuralWait)"
            raise unusable(self._folder, cause)

    def _set_loading(self, is_loading: bool) -> None:
        if is_loading != self._is_loading:
            self._is_loading = is_loading
            self._progress(0.0 if is_loading else None)

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _wait_for_work(self, child: Connection) -> bool:
        """Returns False if no work came in `IDLE_SECONDS`. Raises `ModelError` if the child has ended."""

        def has_work_or_ended() -> bool:
            return bool(self._queued or self._strings or child.has_ended)

        with self._changed:
            is_needed = self._changed.wait_for(has_work_or_ended, IDLE_SECONDS)
        if child.has_ended:
            raise child.failure()
        return is_needed

    def _answer(self, child: Connection) -> bool:
        """Sends the queued work to the child. Returns whether it included texts, and not only strings."""
        with self._changed:
            request, self._queued = self._queued, None
            self._being_answered = request.texts if request else []
        self._send_strings(child)
        if request:
            answers = child.ask(request)
            with self._changed:
                self._being_answered = []
                self._answers.keep(request.texts, answers)
                self._changed.notify_all()
        return request is not None

    def _send_strings(self, child: Connection) -> None:
        parts = [self.first_subwords]
        while self._strings:
            strings = self._strings.popleft()
            while batch := list(islice(strings, _STRINGS_PER_REQUEST)):
                parts.append(child.ask(Strings(batch)))
        if len(parts) > 1:
            self.first_subwords = np.concatenate(parts)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"its process could not run ({error.strerror})"
    return f"it failed with {type(error).__name__}"
