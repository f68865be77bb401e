import hashlib
import json
import os
import re
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ml_dtypes
import numpy as np
import pytest
from checkpoint import make_checkpoint, make_network, piece_of
from filelock import FileLock
from safetensors.numpy import load_file, save_file

from nextword_lsp.neural.format import CONTENTS, MANIFEST, WEIGHTS
from nextword_lsp.neural.location import default_network
from nextword_lsp.neural.run.reader import Reader

PINNED = "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"
LONG = 60  # seconds; only a failing test waits this long


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def favourite_of(folder):
    return Reader(folder).answer(["Thank"])[0].argmax()


@pytest.fixture
def source(tmp_path):
    return make_checkpoint(tmp_path / "source", favourite=" z")


def test_install_and_remove_in_the_default_folder(nextword, source):
    output = nextword("neural", "install", source)
    shares = list(map(int, re.findall(r"(\d+)%$", output, re.MULTILINE)))
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 100
    assert names(default_network()) == sorted([*CONTENTS, MANIFEST])
    assert favourite_of(default_network()) == piece_of(" z")
    assert "Removed" in nextword("neural", "remove") and not default_network().exists()
    assert "no network" in nextword("neural", "remove")


def test_shards_of_bfloat16_replace_a_damaged_network(nextword, source, tmp_path):
    shards = {}
    for name, tensor in load_file(source / "model.safetensors").items():
        shards[name] = f"part{len(shards)}.safetensors"
        save_file({name: tensor.astype(ml_dtypes.bfloat16)}, source / shards[name])
    (source / "model.safetensors").unlink()
    (source / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    folder = make_network(tmp_path / "réseau à moi", favourite=" a")
    (folder / MANIFEST).unlink()
    (folder / ".DS_Store").touch()
    nextword("neural", "install", source, "-o", folder)
    assert favourite_of(folder) == piece_of(" z")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"architectures": ["GPT2LMHeadModel"]}, "GPT2LMHeadModel"),
        ({"architectures": None, "model_type": "mamba"}, "mamba"),
        ({"rope_scaling": {"rope_type": "yarn"}}, "yarn"),
        ({"hidden_act": "gelu"}, "gelu"),
        ({"attention_bias": True}, "attention_bias"),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"hidden_size": "wide"}, "hidden_size"),
        ({"bos_token_id": 9999}, "bos_token_id"),
        ({"num_key_value_heads": 3}, "num_key_value_heads"),
        ({"vocab_size": 100}, "tokenizer.json has"),
        ({"num_hidden_layers": 3}, "no tensor model.layers.2"),
        ({"intermediate_size": 64}, "gate_proj.weight has the shape"),
    ],
)
def test_what_cannot_run_is_refused_by_name_and_the_old_network_stays(
    nextword, source, tmp_path, change, cause
):
    config = source / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    folder = make_network(tmp_path / "old", favourite=" a")
    assert cause in nextword("neural", "install", source, "-o", folder, status=1).splitlines()[-1]
    assert favourite_of(folder) == piece_of(" a") and names(tmp_path) == ["old", "old.checkpoint", "source"]


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_cut_or_missing_file_is_named(nextword, source, tmp_path, name):
    (source / name).write_bytes((source / name).read_bytes()[:-9])
    assert name in nextword("neural", "install", source, "-o", tmp_path / "new", status=1)
    (source / name).rename(source / "pytorch_model.bin")
    assert f"{name} is missing" in nextword("neural", "install", source, "-o", tmp_path / "new", status=1)
    assert names(tmp_path) == ["source"]


@pytest.mark.parametrize(
    ("gains", "cause"), [(np.full(64, np.nan, "f4"), "finite"), (np.ones(64, "i1"), "I8")]
)
def test_unusable_numbers_are_refused(nextword, source, tmp_path, gains, cause):
    tensors = load_file(source / "model.safetensors") | {"model.norm.weight": gains}
    save_file(tensors, source / "model.safetensors")
    assert cause in nextword("neural", "install", source, "-o", tmp_path / "new", status=1)


def test_a_folder_that_holds_anything_else_is_left_alone(nextword, source, tmp_path):
    folder = make_network(tmp_path / "notes")
    (folder / "diary.md").write_text("Dear diary")
    before = sorted(tmp_path.rglob("*"))
    for target, cause in (
        (folder, "diary.md"),
        (source, "config.json"),
        (folder / "diary.md", "not a folder"),
    ):
        assert cause in nextword("neural", "install", source, "-o", target, status=1)
        assert cause in nextword("neural", "remove", "-o", target, status=1)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_slip_in_a_path_is_not_taken_for_a_name_on_the_hub(nextword, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "neither a folder nor a name" in nextword("neural", "install", "source/typo", status=1)


def test_abandoned_drafts_are_cleared_but_not_one_in_use(nextword, tmp_path):
    abandoned, busy = tmp_path / ".nextword-network-draft-a", tmp_path / ".nextword-network-draft-b"
    for draft in (abandoned, busy):
        draft.mkdir()
        (draft / WEIGHTS).touch()
    with FileLock(busy / "lock"):
        nextword("neural", "remove", "-o", tmp_path / "network")
    assert names(tmp_path) == [busy.name]


class Hub(BaseHTTPRequestHandler):
    """Serves one checkpoint under every name. With `stall` set, the weights stop half-way."""

    def do_GET(self):
        hub = self.server
        hub.paths.append(self.path)
        if self.path.startswith("/api/"):
            files = [{"rfilename": name} for name in names(hub.folder)]
            body = json.dumps({"id": "a/b", "sha": PINNED, "siblings": files}).encode()
        else:
            body = (hub.folder / self.path.rpartition("/")[2]).read_bytes()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", PINNED)
        self.end_headers()
        if self.command == "GET" and hub.stall and self.path.endswith(".safetensors"):
            self.wfile.write(body[: len(body) // 2])
            hub.stall.set()
            self.rfile.read()
        elif self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


@pytest.fixture
def hub(source, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.paths, server.stall = source, [], None
        home = {"HF_HOME": str(tmp_path / "home"), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        command = [sys.executable, "-m", "nextword_lsp", "neural", "install", "-o", tmp_path / "data" / "net"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= home | {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        server.install = lambda: subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


def test_the_default_comes_from_the_hub_once_at_its_pinned_revision(hub, source, tmp_path):
    (source / "modeling.py").touch()
    assert "Downloading 90%" in hub.install().communicate()[1]
    assert favourite_of(tmp_path / "data" / "net") == piece_of(" z")
    assert all("HuggingFaceTB/SmolLM2-135M" in path and PINNED in path for path in hub.paths)
    assert not any(path.endswith(".py") for path in hub.paths)
    assert names(tmp_path / "data") == ["net"] and not list(tmp_path.glob("home/**/*.safetensors"))
    hub.paths.clear()
    assert "100%" in hub.install().communicate()[1] and not hub.paths


def test_no_weights_are_fetched_for_an_unknown_architecture(hub, source):
    (source / "config.json").write_text('{"architectures": ["BertModel"]}')
    assert "BertModel" in hub.install().communicate()[1].splitlines()[-1]
    assert not any(path.endswith(".safetensors") for path in hub.paths)


@pytest.mark.parametrize("way", ["terminate", "kill"])
def test_a_download_that_is_ended_leaves_nothing(hub, tmp_path, way):
    hub.stall = threading.Event()
    with hub.install() as process:
        assert hub.stall.wait(LONG) and names(tmp_path / "data")
        getattr(process, way)()
        assert "Traceback" not in process.communicate()[1]
    deadline = time.monotonic() + LONG
    while names(tmp_path / "data") and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not names(tmp_path / "data")
