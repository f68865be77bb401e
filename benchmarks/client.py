"""A small LSP client that treats a server as a black box, and costs little time itself."""

import json
import os
import re
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

Json = dict[str, Any]
NEXTWORD = [sys.executable, "-m", "nextword_lsp"]
SERVER = [*NEXTWORD, "serve"]
EMPTY_SERVER = [sys.executable, str(Path(__file__).with_name("empty_server.py"))]
TYPED_PART = re.compile(r"(?:[^\W\d_]+(?:['’][^\W\d_]*)*)?\Z")
_CAPABILITIES = {"window": {"workDoneProgress": True}, "workspace": {"configuration": True}}


@contextmanager
def serving(command: list[str] = SERVER, root: Path | None = None, **settings: Any) -> Iterator["Client"]:
    with TemporaryDirectory() as home:
        environment = os.environ | {"XDG_DATA_HOME": home}  # so that the shipped model is used
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, env=environment) as process:
            try:
                yield Client(process, root, settings)
            finally:
                process.kill()


class Client:
    def __init__(self, process: subprocess.Popen[bytes], root: Path | None, settings: Json) -> None:
        assert process.stdin and process.stdout
        self.process, self._input, self._output = psutil.Process(process.pid), process.stdin, process.stdout
        self._settings, self._folder = settings, root or Path("/unsaved")
        self._unread, self._last_id, self._version, self._typed = b"", 0, 0, 0
        self._document, self._line, self._column = {"uri": ""}, 0, 0
        self.works_begun = self.works_ended = 0
        self.messages: list[str] = []
        start = {
            "rootUri": root and root.as_uri(),
            "capabilities": _CAPABILITIES,
            "initializationOptions": settings,
        }
        self._request("initialize", start)
        self._notify("initialized", {})

    def settle(self) -> None:
        """Waits until all progress has ended and the server is quiet."""
        while self._receive(300 if self.works_begun > self.works_ended else 1):
            pass

    def open(self, name: str, before: str = "", after: str = "") -> None:
        """Closes the open document, and opens one with the cursor between `before` and `after`."""
        if self._document["uri"]:
            self._notify("textDocument/didClose", {"textDocument": self._document})
        self._document, self._line, self._column, self._typed = (
            {"uri": (self._folder / name).as_uri()},
            0,
            0,
            0,
        )
        self._advance(before)
        opened = self._document | {"languageId": "markdown", "version": self._version, "text": before + after}
        self._notify("textDocument/didOpen", {"textDocument": opened})

    def save(self) -> None:
        self._notify("textDocument/didSave", {"textDocument": self._document})

    def type(self, keys: str) -> None:
        self._version += 1
        change = {"range": dict.fromkeys(("start", "end"), self._cursor()), "text": keys}
        document = self._document | {"version": self._version}
        self._notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        self._advance(keys)

    def words(self) -> list[str]:
        result = self._request(
            "textDocument/completion", {"textDocument": self._document, "position": self._cursor()}
        )
        return [
            item["textEdit"]["newText"] for item in sorted(result["items"], key=lambda item: item["sortText"])
        ]

    def inline(self) -> str:
        where = {"textDocument": self._document, "position": self._cursor(), "context": {"triggerKind": 2}}
        return "".join(
            item["insertText"] for item in self._request("textDocument/inlineCompletion", where)[:1]
        )

    def suggest(self, text: str) -> list[str]:
        self.type(text[self._typed :])
        return self.words()

    def ghost(self, text: str) -> str:
        self.type(text[self._typed :])
        return self.inline()

    def time_keys(self, keys: str, is_ghost: bool = False) -> list[float]:
        """The seconds from each key to its answer."""
        seconds = []
        for key in keys:
            started = time.perf_counter()
            self.type(key)
            _ = self.inline() if is_ghost else self.words()
            seconds.append(time.perf_counter() - started)
        return seconds

    def peak_megabytes(self) -> float:
        return (
            int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024
        )

    def _cursor(self) -> Json:
        return {"line": self._line, "character": self._column}

    def _advance(self, text: str) -> None:
        _, newline, last = text.rpartition("\n")
        self._column = len(last.encode("utf-16-le")) // 2 + (0 if newline else self._column)
        self._line, self._typed = self._line + text.count("\n"), self._typed + len(text)

    def _notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def _request(self, method: str, params: Json) -> Any:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        while message := self._receive(60):
            if "method" not in message:
                return message["result"]
        raise TimeoutError(f"no answer to {method}")

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        data = memoryview(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        while data:
            data = data[self._input.write(data) :]

    def _receive(self, timeout: float) -> Json | None:
        while True:
            head, found, rest = self._unread.partition(b"\r\n\r\n")
            if found and len(rest) >= (size := int(head.split()[1])):
                self._unread = rest[size:]
                return self._react(json.loads(rest[:size]))
            if not select.select([self._output], [], [], timeout)[0]:
                return None
            if not (chunk := self._output.read(1 << 16)):
                raise ConnectionError("the server closed its output")
            self._unread += chunk

    def _react(self, message: Json) -> Json:
        method = message.get("method")
        if method == "$/progress":
            self.works_begun += message["params"]["value"]["kind"] == "begin"
            self.works_ended += message["params"]["value"]["kind"] == "end"
        elif method == "window/showMessage":
            self.messages.append(message["params"]["message"])
        elif method and "id" in message:
            self._send(
                {"id": message["id"], "result": [self._settings] if "configuration" in method else None}
            )
        return message
