"""A small LSP client that treats a server as a black box, and costs little time itself."""

import json
import re
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.figures import MEGABYTE

Json = dict[str, Any]

_CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "workspace": {"configuration": True, "didChangeWatchedFiles": {"dynamicRegistration": True}},
}
_CHUNK_BYTES = 1 << 16
_ANSWER_SECONDS = 60
_WORK_SECONDS = 300
_QUIET_SECONDS = 1  # the server announces its work sooner than this


class Client:
    def __init__(self, process: subprocess.Popen[bytes], root: Path | None, settings: Json) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = psutil.Process(process.pid), process.stdin, process.stdout
        self.settings = settings
        self._unread, self._last_id = b"", 0
        self._held: bytearray | None = None
        self.works_begun = self.works_ended = 0
        self._warnings: list[str] = []
        self._uses_network = False
        root_uri, options = root and root.as_uri(), settings | {"status": True}
        self.request(
            "initialize",
            {"rootUri": root_uri, "capabilities": _CAPABILITIES, "initializationOptions": options},
        )
        self.notify("initialized", {})

    def notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Any:
        return self.answer_to(self.ask(method, params))

    def ask(self, method: str, params: Json) -> int:
        """Returns the request's id without waiting."""
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def answer_to(self, request_id: int) -> Any:
        """Answers to earlier requests are dropped."""
        while message := self._receive(_ANSWER_SECONDS):
            if "method" not in message and message["id"] == request_id:
                if "error" in message:
                    raise RuntimeError(message["error"]["message"])
                return message["result"]
        raise TimeoutError("the server did not answer")

    @contextmanager
    def holding(self) -> Iterator[bytearray]:
        """Collects the block's messages for `write`, so that making them is not timed."""
        self._held = bytearray()
        yield self._held
        self._held = None

    def write(self, messages: bytes | bytearray) -> None:
        rest = memoryview(messages)
        while rest:
            rest = rest[self._input.write(rest) :]

    def configure(self, **changes: Any) -> None:
        self.settings = self.settings | changes
        self.notify("workspace/didChangeConfiguration", {"settings": None})

    def settle(self) -> None:
        """Waits until all progress has ended and the server is quiet."""
        while self._receive(_WORK_SECONDS if self.works_begun > self.works_ended else _QUIET_SECONDS):
            pass

    def check_settings_held(self) -> None:
        """The server goes on without a setting or a network that it cannot use, but a benchmark must not."""
        if self._warnings:
            raise RuntimeError(self._warnings[0])
        if "neuralPath" in self.settings and not self._uses_network:
            raise RuntimeError("the server is not using the network")

    def cpu_seconds(self) -> float:
        times = [member.cpu_times() for member in self._family()]
        return sum(used.user + used.system for used in times)

    def megabytes(self) -> float:
        return sum(member.memory_info().rss for member in self._family()) / MEGABYTE

    def peak_megabytes(self) -> float:
        statuses = "".join(Path(f"/proc/{member.pid}/status").read_text() for member in self._family())
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+) kB", statuses))) * 1024 / MEGABYTE

    def _family(self) -> list[psutil.Process]:
        return [self._process, *self._process.children(recursive=True)]

    def _send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        framed = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        if self._held is None:
            self.write(framed)
        else:
            self._held += framed

    def _receive(self, timeout: float) -> Json | None:
        while True:
            head, found, rest = self._unread.partition(b"\r\n\r\n")
            if found and len(rest) >= (size := int(head.split()[1])):
                self._unread = rest[size:]
                message: Json = json.loads(rest[:size])
                self._react(message)
                return message
            if not select.select([self._output], [], [], timeout)[0]:
                return None
            if not (chunk := self._output.read(_CHUNK_BYTES)):
                raise ConnectionError("the server closed its output")
            self._unread += chunk

    def _react(self, message: Json) -> None:
        method = message.get("method")
        if method == "$/progress":
            kind = message["params"]["value"]["kind"]
            self.works_begun += kind == "begin"
            self.works_ended += kind == "end"
        elif method == "window/showMessage":
            self._warnings.append(message["params"]["message"])
        elif method == "nextword/status":
            self._uses_network = message["params"].get("neural", False)
        elif method and "id" in message:
            result = [self.settings] if method == "workspace/configuration" else None
            self._send({"id": message["id"], "result": result})
