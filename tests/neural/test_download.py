"""`nextword neural install` against a hub of our own."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from checkpoint import make_checkpoint, subword_of
from support import eventually

from nextword_lsp.neural.format import checksum
from nextword_lsp.neural.install.pins import DEFAULT_CHECKPOINT, PINS
from nextword_lsp.neural.run.inference import Inference

LONG = 60  # seconds; only a failing test waits this long
WEIGHTS = "model.safetensors"


class Hub(ThreadingHTTPServer):
    """Serves one checkpoint under every name. The pins are changed to suit it."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.data = folder, folder / "data"
        self.source = make_checkpoint(folder / "source", favourite=" z")
        self.sha256 = {path.name: checksum(path) for path in self.source.iterdir()}
        self.paths = []
        self.refusal = lambda request: None  # an HTTP status
        self.stall = None  # an event; the weights then stop half-way
        self.is_socks = False

    def start(self, name=DEFAULT_CHECKPOINT, preamble="", **variables):
        program = f"""
from nextword_lsp.neural.install import download, pins
assert download.constants.HF_HUB_DISABLE_TELEMETRY
download.PAUSES = (0, 0)
for pin in pins.PINS.values():
    pin.sha256.update({self.sha256})
{preamble}
from nextword_lsp.cli import main
main()
"""
        kept = {k: v for k, v in os.environ.items() if not k.startswith("HF_") and "PROXY" not in k.upper()}
        ours = {"HF_HOME": str(self.folder / "home"), "HF_ENDPOINT": f"http://127.0.0.1:{self.server_port}"}
        direct = {} if "ALL_PROXY" in variables else {"NO_PROXY": "127.0.0.1"}  # the system may name a proxy
        command = [sys.executable, "-c", program, "neural", "install", name, "-o", self.data / "net"]
        return subprocess.Popen(
            command, env=kept | ours | direct | variables, stderr=subprocess.PIPE, text=True
        )

    def install(self, *arguments, **variables):
        output = self.start(*arguments, **variables).communicate()[1]
        assert "100%" in output and "Error" not in output, output
        assert Inference(self.data / "net").answer(["Thank"])[0].argmax() == subword_of(" z")
        return output

    def failure(self, *arguments, **variables):
        output = self.start(*arguments, **variables).communicate()[1]
        assert "Traceback" not in output and self.is_clean()
        return output.splitlines()[-1]

    def is_clean(self):
        return [path.name for path in self.folder.iterdir()] == ["source"]


class Handler(BaseHTTPRequestHandler):
    def handle(self):
        if self.server.is_socks:  # the hub is its own proxy, and expects a greeting and an IPv4 address
            for length, reply in ((3, b"\5\0"), (10, b"\5\0\0\1" + bytes(6))):
                assert self.rfile.read(length)[0] == 5
                self.wfile.write(reply)
        super().handle()

    def do_GET(self):
        hub = self.server
        hub.paths.append(self.path)
        if status := hub.refusal(self):
            self.send_error(status)
            return
        if self.path.startswith("/api/"):
            files = [{"rfilename": path.name} for path in hub.source.iterdir() if path.name != WEIGHTS]
            files.append(
                {"rfilename": WEIGHTS, "lfs": {"size": 1, "pointerSize": 1, "sha256": hub.sha256[WEIGHTS]}}
            )
            body = json.dumps({"id": "a/b", "sha": "a" * 40, "siblings": files}).encode()
        else:
            body = (hub.source / self.path.rpartition("/")[2]).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET" and hub.stall and self.path.endswith(WEIGHTS):
            self.wfile.write(body[: len(body) // 2])
            hub.stall.set()
            self.rfile.read()
        elif self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


@pytest.fixture
def hub(tmp_path):
    with Hub(tmp_path) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ["HuggingFaceTB/SmolLM2-135M", "HuggingFaceTB/SmolLM2-360M"])
def test_a_pinned_checkpoint_comes_once_at_its_revision(hub, name):
    (hub.source / "modeling.py").touch()
    assert "Downloading 90%" in hub.install(name)
    assert all(name in path and PINS[name].revision in path for path in hub.paths)
    assert not any(path.endswith(".py") for path in hub.paths)
    assert sorted(path.name for path in hub.folder.iterdir()) == ["data", "source"]
    hub.paths.clear()
    hub.install(name)
    assert not hub.paths


@pytest.mark.parametrize(
    ("name", "file"),
    [(DEFAULT_CHECKPOINT, WEIGHTS), (DEFAULT_CHECKPOINT, "tokenizer.json"), ("a/b", WEIGHTS)],
)
def test_a_corrupt_download_never_installs(hub, name, file):
    content = bytearray((hub.source / file).read_bytes())
    content[-400] ^= 1
    (hub.source / file).write_bytes(content)
    assert f"{file} arrived damaged" in hub.failure(name)


def test_no_weights_are_fetched_for_an_unknown_architecture(hub):
    (hub.source / "config.json").write_text('{"architectures": ["BertModel"]}')
    assert "BertModel" in hub.failure("a/b")
    assert not any(path.endswith(WEIGHTS) for path in hub.paths)


@pytest.mark.parametrize("needs_it", [False, True])
def test_a_token_is_used_unless_it_is_refused(hub, needs_it):
    hub.refusal = lambda request: ("Authorization" in request.headers) != needs_it and 401
    hub.install(HF_TOKEN="hf_madeup")


def test_a_hub_that_is_busy_once_at_each_request_is_asked_again(hub):
    statuses = {"/api/": 429, WEIGHTS: 503}

    def refusal(request):
        parts = [part for part in statuses if part in request.path and request.command == "GET"]
        return parts and statuses.pop(parts[0])

    hub.refusal = refusal
    hub.install()
    assert not statuses


@pytest.mark.parametrize(
    ("status", "cause"),
    [(503, "busy or down (HTTP 503)"), (401, "hf auth login"), (407, "proxy asks for a password")],
)
def test_a_lasting_refusal_is_named(hub, status, cause):
    hub.refusal = lambda request: status
    assert cause in hub.failure()


def test_a_socks_proxy_works_or_is_named(hub):
    hub.is_socks = True
    assert "proxy" in hub.failure(ALL_PROXY=f"socks4://127.0.0.1:{hub.server_port}")
    hub.install(ALL_PROXY=f"socks5://127.0.0.1:{hub.server_port}")


def test_no_connection_is_named(hub):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "check your connection" in hub.failure(HF_ENDPOINT=f"http://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
def test_a_file_that_cannot_be_written_is_not_blamed_on_the_connection(hub):
    line = hub.failure(
        preamble="import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99_000, 99_000))"
    )
    assert "File too large" in line and "connection" not in line


@pytest.mark.parametrize("way", ["terminate", "kill"])
def test_a_download_that_is_ended_leaves_nothing(hub, way):
    hub.stall = threading.Event()
    with hub.start() as process:
        assert hub.stall.wait(LONG) and not hub.is_clean()
        getattr(process, way)()
        assert "Traceback" not in process.communicate()[1]
    eventually(hub.is_clean)
