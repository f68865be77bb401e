"""The server's side of the network: asks a child process, and never waits longer than it is told to."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from subprocess import Popen
from threading import Condition, Thread
from typing import Any

import numpy as np

from nextword_lsp.model.format import Floats, Ints
from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import unusable
from nextword_lsp.neural.process import start_module
from nextword_lsp.neural.run.answers import Answers
from nextword_lsp.neural.run.messages import Strings, Texts, receive, send

IDLE_SECONDS = 600.0
_PATIENT_SECONDS = 0.3  # a wait that covers a jump
_STRINGS_AT_ONCE = 4096


class Network:
    """A thread of its own talks to the child, one request at a time, and calls `report` and `progress`.

    `progress` gets 0 when loading starts, and None when the child is loaded and has answered for all strings.
    `report` gets one message if the network fails. There are no answers after that.
    """

    def __init__(
        self, folder: Path, report: Callable[[str], None], progress: Callable[[float | None], None]
    ) -> None:
        self.first_pieces: Ints = np.zeros(0, np.int32)  # replaced when it grows, never changed
        self._folder = folder.absolute()
        self._report = report
        self._progress = progress
        self._is_loading = False
        self._changed = Condition()  # guards all that follows
        self._answers = Answers()
        self._strings: deque[Iterator[str]] = deque()
        self._queued: Texts | None = None
        self._being_answered: list[str] = []
        self._child: Popen[bytes] | None = None
        self._is_loaded = False
        self._is_over = False
        Thread(target=self._work, name="network", daemon=True).start()

    @property
    def is_in_use(self) -> bool:
        """True from the start until it fails or is closed, also while it loads or rests."""
        return not self._is_over

    def next_pieces(self, text: str, wait_seconds: float) -> Floats | None:
        """The probability of each piece to follow the text, if it is known in time."""
        with self._changed:
            self.prepare([text], wait_seconds)
            return self._answers.get(text)

    def prepare(self, texts: Sequence[str], wait_seconds: float) -> None:
        """Has these answered for `next_pieces`: in one pass, if each goes on from the one before.

        They displace a request that has not been started, unless they are all under way already.
        """
        is_patient = wait_seconds >= _PATIENT_SECONDS
        with self._changed:
            if self._is_over:
                return
            wanted = [text for text in self._answers.unknown(texts) if text not in self._being_answered]
            if not set(wanted) <= set(self._queued.texts if self._queued else ()):
                self._queued = Texts(wanted, is_patient)
                self._changed.notify_all()
            if self._is_loaded or is_patient:
                self._changed.wait_for(
                    lambda: self._is_over or not self._answers.unknown(texts), wait_seconds
                )

    def add_strings(self, strings: Iterable[str]) -> None:
        """Has their first pieces appended to `first_pieces`, before any later question is answered.

        The strings are taken on another thread, so they must not change. A generator saves memory.
        """
        with self._changed:
            if not self._is_over:
                self._strings.append(iter(strings))
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_over = True
            self._answers = Answers()
            self._strings.clear()
            if self._child:
                self._child.kill()
            self._changed.notify_all()

    def _work(self) -> None:
        try:
            while True:
                self._use_a_child()
                with self._changed:
                    self._changed.wait_for(lambda: self._queued or self._is_over)
                    if self._is_over:
                        return
        except Exception as error:
            was_closed = self._is_over
            self.close()
            if not was_closed:
                failure = error if isinstance(error, ModelError) else unusable(self._folder, _cause(error))
                self._report(f"{failure} Suggestions go on without it.")
        finally:
            self._set_loading(False)

    def _use_a_child(self) -> None:
        """Returns after a long time with no question, or on closing."""
        self._set_loading(True)
        child = start_module("nextword_lsp.neural.run.child", self._folder)
        try:
            with self._changed:
                self._child = child
                if self._is_over:
                    return
            Thread(target=self._wake_at_exit, args=[child], daemon=True).start()
            _ask(child, None)
            self._send_strings(child)
            self._is_loaded = True
            self._set_loading(False)
            while self._wait_for_work(child):
                self._answer(child)
        finally:
            self._is_loaded = False
            child.kill()
            with suppress(OSError), child:  # closes the pipes, and waits
                pass

    def _set_loading(self, is_loading: bool) -> None:
        if is_loading != self._is_loading:
            self._is_loading = is_loading
            self._progress(0.0 if is_loading else None)

    def _wake_at_exit(self, child: Popen[bytes]) -> None:
        child.wait()
        with self._changed:
            self._changed.notify_all()

    def _wait_for_work(self, child: Popen[bytes]) -> bool:
        def has_news() -> bool:
            return bool(self._queued or self._strings or child.returncode is not None)

        with self._changed:
            is_needed = self._changed.wait_for(has_news, IDLE_SECONDS)
        if child.returncode is not None:
            raise EOFError
        return is_needed

    def _answer(self, child: Popen[bytes]) -> None:
        with self._changed:
            request, self._queued = self._queued, None
            self._being_answered = request.texts if request else []
        self._send_strings(child)
        if request:
            answers = _ask(child, request)
            with self._changed:
                self._being_answered = []
                self._answers.keep(request.texts, answers)
                self._changed.notify_all()

    def _send_strings(self, child: Popen[bytes]) -> None:
        parts = [self.first_pieces]
        while self._strings:
            strings = self._strings.popleft()
            while batch := list(islice(strings, _STRINGS_AT_ONCE)):
                parts.append(_ask(child, Strings(batch)))
        if len(parts) > 1:
            self.first_pieces = np.concatenate(parts)


def _ask(child: Popen[bytes], request: Texts | Strings | None) -> Any:
    assert child.stdin and child.stdout
    if request:
        with suppress(OSError):  # the child has ended, and may have said why
            send(child.stdin, request)
    answer = receive(child.stdout)
    if isinstance(answer, ModelError):
        raise answer
    return answer


def _cause(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "its process was ended, perhaps for lack of memory"
    if isinstance(error, OSError):
        return f"its process could not run ({error.strerror})"
    return f"it failed with {type(error).__name__}"
