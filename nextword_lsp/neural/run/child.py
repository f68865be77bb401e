"""The process that holds the network. It ends when its input does, as when the server is killed."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO

from nextword_lsp.model.reader import ModelError
from nextword_lsp.neural.format import unusable
from nextword_lsp.neural.run.messages import Loaded, Strings, Texts, receive, send


def main(folder: Path) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    try:
        _serve(folder, answers)
    except ModelError as error:
        send(answers, error)
    except Exception as error:
        send(answers, unusable(folder, _cause(error)))
    os._exit(1)


def _cause(error: Exception) -> str:
    if isinstance(error, ImportError):
        return (
            f"{error.name or 'a library'}, from the extra nextword-lsp[neural], is missing or does not load"
        )
    if isinstance(error, MemoryError) or "alloc" in str(error).lower():
        return "there is not enough memory"
    return f"it failed with {type(error).__name__}"  # the error's own words might quote the text


def _serve(folder: Path, answers: IO[bytes]) -> None:
    from nextword_lsp.neural.run.reader import Reader
    from nextword_lsp.neural.run.runtime import Brake, Interrupted

    reader = Reader(folder)
    requests: SimpleQueue[object] = SimpleQueue()
    brake = Brake()

    def listen() -> None:
        try:
            while True:
                requests.put(receive(sys.stdin.buffer))
                brake.pull()
        finally:
            os._exit(0)

    # Not sooner: on Windows, loading a library hangs while another thread reads the standard input.
    Thread(target=listen, daemon=True).start()
    send(answers, Loaded())
    while True:
        match requests.get():
            case Texts(texts, is_patient):
                send(answers, reader.answer_soon(texts, is_patient))
            case Strings(strings):
                send(answers, reader.first_pieces(strings))
        brake.release()
        if requests.empty():
            with suppress(Interrupted):
                reader.catch_up(brake)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
