"""The real server as an editor for the typist."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.client import Client, Json
from model_build.evaluate.typist import place_after
from nextword_lsp.activity import USUAL_SPEED
from nextword_lsp.lsp.convert import WIDTHS
from nextword_lsp.text.buffer import Place

NEXTWORD = [sys.executable, "-m", "nextword_lsp"]
SERVER = [*NEXTWORD, "serve"]
EMPTY_SERVER = [sys.executable, str(Path(__file__).with_name("empty_server.py"))]
LIST, GHOST = KINDS = ("list", "ghost")

_width = WIDTHS["utf-16"]
# A simulated typist never pauses, and presses keys as fast as they are answered. The server would measure
# that speed and hold back most ghost text, so it is told a person's speed instead.
_SIMULATED_TYPIST = {"ghostPause": 0, "typingSpeed": USUAL_SPEED}
_START = Place(0, 0)
_AUTOMATIC = {"triggerKind": 2}


@contextmanager
def serving(command: list[str] = SERVER, root: Path | None = None, **settings: Any) -> Iterator["Editor"]:
    with TemporaryDirectory() as home:
        environment = os.environ | {"XDG_DATA_HOME": home}  # so that no installed model or network is used
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, env=environment) as process:
            try:
                yield Editor(Client(process, root, _SIMULATED_TYPIST | settings), root or Path(home))
            finally:
                process.kill()


class Editor:
    def __init__(self, client: Client, folder: Path) -> None:
        self.client, self._folder = client, folder
        self._tabs: list[Tab] = []

    def open(self, name: str, before: str = "", after: str = "") -> "Tab":
        """Closes all other documents. The cursor is between `before` and `after`."""
        while self._tabs:
            self._tabs.pop().close()
        return self.open_beside(name, before, after)

    def open_beside(self, name: str, before: str = "", after: str = "") -> "Tab":
        self._tabs.append(Tab(self.client, self._folder / name, before, after))
        return self._tabs[-1]


class Tab:
    def __init__(self, client: Client, path: Path, before: str, after: str) -> None:
        self.cursors = [end_of(before)]  # requests are for the first
        self._client, self._document, self._version = client, {"uri": path.as_uri()}, 0
        opened = {**self._document, "languageId": "markdown", "version": 0, "text": before + after}
        client.notify("textDocument/didOpen", {"textDocument": opened})

    def close(self) -> None:
        self._client.notify("textDocument/didClose", {"textDocument": self._document})

    def save(self) -> None:
        self._client.notify("textDocument/didSave", {"textDocument": self._document})

    def type(self, keys: str) -> None:
        """Inserts the keys at each cursor. Several cursors need different lines, and take no line break."""
        positions = map(_position, self.cursors)
        self._send_changes([{"range": {"start": at, "end": at}, "text": keys} for at in positions])
        self.cursors = [place_after(cursor, keys, _width) for cursor in self.cursors]

    def replace(self, start: Place, end: Place, text: str) -> None:
        """Replaces a span, and leaves one cursor after the new text."""
        self._send_changes([{"range": {"start": _position(start), "end": _position(end)}, "text": text}])
        self.cursors = [place_after(start, text, _width)]

    def ask(self, kind: str) -> int:
        """Returns the request's id without waiting."""
        where = {"textDocument": self._document, "position": _position(self.cursors[0])}
        if kind == LIST:
            return self._client.ask("textDocument/completion", where)
        return self._client.ask("textDocument/inlineCompletion", {**where, "context": _AUTOMATIC})

    def words(self) -> list[str]:
        items = self._client.answer_to(self.ask(LIST))["items"]
        return [item["label"] for item in sorted(items, key=lambda item: item["sortText"])]

    def ghost(self) -> str:
        items = self._client.answer_to(self.ask(GHOST))
        return str(items[0]["insertText"]) if items else ""

    def press(self, keys: str, kind: str = LIST) -> float:
        """The seconds from one edit to its answer."""
        started = time.perf_counter()
        self.type(keys)
        self._client.answer_to(self.ask(kind))
        return time.perf_counter() - started

    def press_each(self, keys: Iterable[str], kind: str = LIST) -> list[float]:
        return [self.press(key, kind) for key in keys]

    def _send_changes(self, changes: list[Json]) -> None:
        self._version += 1
        document = {**self._document, "version": self._version}
        self._client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})


def end_of(text: str) -> Place:
    """Returns the LSP position, in UTF-16 code units, at the end of a text."""
    return place_after(_START, text, _width)


def paragraph_ends(text: str) -> list[Place]:
    return [Place(at, _width(line)) for at, line in enumerate(text.split("\n")) if line]


def _position(place: Place) -> Json:
    return {"line": place.line, "character": place.column}
