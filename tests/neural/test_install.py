"""Installing and removing a network from a local checkpoint."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest
from checkpoint import make_checkpoint, make_network, subword_of
from safetensors.numpy import load_file, save_file

from nextword_lsp.neural.format import CONTENTS, MANIFEST, WEIGHTS
from nextword_lsp.neural.install.scratch import scratch_folder
from nextword_lsp.neural.libraries import NEURAL_LIBRARIES
from nextword_lsp.neural.location import default_network
from nextword_lsp.neural.run.inference import Inference


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def favourite_of(folder):
    return Inference(folder).answer(["Thank"])[0].argmax()


@pytest.fixture
def source(tmp_path):
    return make_checkpoint(tmp_path / "source", favourite=" z")


def test_install_and_remove_in_the_default_folder(nextword, source, tmp_path, monkeypatch):
    monkeypatch.setattr("nextword_lsp.neural.location.user_data_path", lambda *_, **__: tmp_path / "nextword")
    output = nextword("neural", "install", source)
    shares = list(map(int, re.findall(r"(\d+)%$", output, re.MULTILINE)))
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == 100
    assert names(default_network()) == sorted([*CONTENTS, MANIFEST])
    assert favourite_of(default_network()) == subword_of(" z")
    assert "Removed" in nextword("neural", "remove") and not default_network().parent.exists()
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
    assert favourite_of(folder) == subword_of(" z")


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
    assert favourite_of(folder) == subword_of(" a") and names(tmp_path) == ["old", "old.checkpoint", "source"]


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


def test_a_typo_in_a_path_is_not_taken_for_a_name_on_the_hub(nextword, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "neither a folder nor a name" in nextword("neural", "install", "source/typo", status=1)


def test_the_working_folder_can_hold_the_network(nextword, source, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    nextword("neural", "install", source, "-o", ".")
    assert favourite_of(Path()) == subword_of(" z")
    nextword("neural", "remove", "-o", ".")
    assert names(tmp_path / "here") == []


def test_a_full_disk_is_named_and_nothing_stays(nextword, source, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    assert "disk is too full" in nextword("neural", "install", source, "-o", tmp_path / "a" / "b", status=1)
    assert names(tmp_path) == ["source"]


def run_command(preamble, *arguments):
    program = f"import sys; {preamble}; from nextword_lsp.cli import main; main()"
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)


def test_remove_needs_no_optional_library_and_clears_abandoned_scratch_but_not_one_in_use(tmp_path):
    folder = make_network(tmp_path / "network")
    (tmp_path / ".nextword-network-draft-a").mkdir()
    (tmp_path / ".nextword-network-draft-a" / WEIGHTS).touch()
    without = f"sys.modules.update(dict.fromkeys({(*NEURAL_LIBRARIES, 'filelock', 'psutil')}))"
    with scratch_folder(folder) as busy:
        assert "Removed" in run_command(without, "neural", "remove", "-o", folder).stdout
        assert names(tmp_path) == [busy.name, "network.checkpoint"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("DLL load failed while importing onnxruntime_pybind11_state", "Visual C++ Redistributable"),
        ("dlopen: Symbol not found\n  (built for macOS 13.4 which is newer than running OS)", "macOS 13.4"),
    ],
)
def test_a_library_that_does_not_load_is_explained_in_one_line(source, tmp_path, words, cause):
    (tmp_path / "onnxruntime.py").write_text(f"raise ImportError({words!r})")
    preamble = f"sys.path.insert(0, {str(tmp_path)!r})"
    [line] = run_command(preamble, "neural", "install", source, "-o", tmp_path / "new").stderr.splitlines()
    assert cause in line
