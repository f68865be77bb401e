"""The main program of the child process that runs the network. `connection.py` is the server's end.

It exits when its input closes, so it does not outlive a server that is killed.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO

from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import unusable
from nextword_lsp.neural.libraries import describe_import_error
from nextword_lsp.neural.run.messages import Loaded, Strings, Texts, receive, send


def main(folder: Path) -> None:
    """Serves requests until the input closes. A failure is sent to the server as a `ModelError`."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get mixed with the answers.
    try:
        _serve(folder, answers)
    except ModelError as error:
        send(answers, error)
    except Exception as error:
        send(answers, unusable(folder, _cause(error)))
    os._exit(1)


def _cause(error: Exception) -> str:
    if isinstance(error, ImportError):
        return describe_import_error(error)
    if isinstance(error, MemoryError) or "alloc" in str(error).lower():
        return "there is not enough memory"
    return f"it failed with {type(error).__name__}"  # The error's own message might quote the writer's text.


def _serve(folder: Path, answers: IO[bytes]) -> None:
    """Answers each request, and uses the pauses for background work, which the next request interrupts."""
    from nextword_lsp.neural.run.inference import Inference
    from nextword_lsp.neural.run.runtime import Interrupted, Interrupter

    inference = Inference(folder)
    requests: SimpleQueue[object] = SimpleQueue()
    interrupter = Interrupter()

    def listen() -> None:
        try:
            while True:
                requests.put(receive(sys.stdin.buffer))
                interrupter.interrupt()
        finally:
            os._exit(0)

    # This must come after the imports. On Windows, loading a library hangs while another thread reads the
    # standard input.
    Thread(target=listen, daemon=True).start()
    send(answers, Loaded(inference.measure_step()))
    while True:
        match requests.get():
            case Texts(texts, is_patient):
                send(answers, inference.answer_soon(texts, is_patient))
            case Strings(strings):
                send(answers, inference.first_subwords(strings))
        interrupter.reset()
        if requests.empty():
            with suppress(Interrupted):
                inference.catch_up(interrupter)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
