"""Times the network beside llama.cpp, on one thread each, with 8-bit weights from the same checkpoint.

uv run --with gguf python -m benchmarks.network CHECKPOINT_FOLDER LLAMA_CPP_BIN_FOLDER
"""

import json
import os
import re
import subprocess
import time
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

from nextword_lsp.neural.format import read_manifest
from nextword_lsp.neural.install.checkpoint import Shape, Tensors, read_shape
from nextword_lsp.neural.install.folder import install_network
from nextword_lsp.neural.run.runtime import KeyValueCache, Runtime
from nextword_lsp.neural.run.window import PASS_TOKENS

_COLD = 512  # pieces in a cold window, and before the steps
_STEPS = 32
_REPEATS = 3
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("checkpoint", type=_FOLDER)
@click.argument("programs", type=_FOLDER)
def main(checkpoint: Path, programs: Path) -> None:
    with TemporaryDirectory() as scratch:
        network, gguf_file = Path(scratch, "network"), Path(scratch, "network.gguf")
        install_network(str(checkpoint), network, lambda action, share: None)
        _write_gguf(checkpoint, gguf_file)
        ours = _time_ours(network, read_shape(checkpoint))
        theirs = _time_llama_cpp(programs, gguf_file)
        build = _describe_build(programs, gguf_file)
    click.echo(f"{'ms':<20} {'nextword':>9} {'llama.cpp':>9} {'ratio':>6}")
    for name, our, their in zip((f"{_COLD} pieces from cold", "one more piece"), ours, theirs, strict=True):
        click.echo(f"{name:<20} {1000 * our:9.1f} {1000 * their:9.1f} {their / our:6.1f}")
    click.echo(build)


def _time_ours(network: Path, shape: Shape) -> tuple[float, float]:
    """Like llama-bench, it reads random pieces."""
    cache = KeyValueCache(Runtime(network, read_manifest(network)), 1 + _COLD + _STEPS)
    subwords = np.random.default_rng(0).integers(shape.vocabulary_size, size=_COLD + _STEPS).tolist()
    colds, steps = [], []
    for _ in range(_REPEATS):
        cache.subwords.clear()
        started = time.perf_counter()
        for start in range(0, _COLD, PASS_TOKENS):
            cache.read(
                subwords[start : start + PASS_TOKENS],
                [PASS_TOKENS - 1] if start + PASS_TOKENS == _COLD else [],
            )
        filled = time.perf_counter()
        for subword in subwords[_COLD:]:
            cache.read([subword], [0])
        colds.append(filled - started)
        steps.append((time.perf_counter() - filled) / _STEPS)
    return median(colds), median(steps)


def _time_llama_cpp(programs: Path, gguf_file: Path) -> tuple[float, float]:
    """The better of its two kinds of attention."""

    def seconds(*options: str) -> float:
        common = f"-t 1 -r {_REPEATS} -fa 0,1 --no-warmup -o json".split()
        runs = json.loads(_run(programs / "llama-bench", "-m", gguf_file, *common, *options).stdout)
        return float(min(median(run["samples_ns"]) for run in runs)) / 1e9

    cold = seconds("-p", str(_COLD), "-n", "0")
    return cold, seconds("-p", "0", "-n", str(_STEPS), "-d", str(_COLD)) / _STEPS


def _describe_build(programs: Path, gguf_file: Path) -> str:
    # It prints its instruction sets before it finds that it has no text to read.
    log = _run(programs / "llama-perplexity", "-m", gguf_file, "-t", "1", "--no-warmup").stderr
    line = re.search(r"system_info:.*", log)
    if not line:
        return "llama.cpp did not say which instruction sets it uses."
    features = re.findall(r"\b([A-Z][A-Z0-9_]+) = 1", line[0])
    is_tuned = bool({"AVX2", "DOTPROD"} & set(features))
    verdict = "" if is_tuned else " With neither AVX2 nor DOTPROD, it is not tuned for a recent processor."
    return f"llama.cpp is built with {', '.join(features)}.{verdict}"


def _run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    one_thread = {**os.environ, "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return subprocess.run(command, env=one_thread, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def _write_gguf(checkpoint: Path, path: Path) -> None:
    """For timing only: it has no tokenizer, and its heads are not in llama.cpp's order."""
    gguf: Any = import_module("gguf")  # only this benchmark needs it
    shape = read_shape(checkpoint)
    tensors = Tensors(checkpoint, shape)
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(shape.vocabulary_size)
    writer.add_context_length(shape.positions)
    writer.add_block_count(shape.layers)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.inner_width)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.key_heads)
    writer.add_layer_norm_rms_eps(shape.epsilon)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, shape.layers)
    q8_0 = gguf.GGMLQuantizationType.Q8_0
    for layer, sizes in shape.tensor_shapes().items():
        tensor, name = tensors.read(layer), f"{names.get_name(layer)}.weight"
        if len(sizes) == 1:
            writer.add_tensor(name, tensor)
        else:
            writer.add_tensor(name, gguf.quantize(tensor, q8_0), raw_dtype=q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
