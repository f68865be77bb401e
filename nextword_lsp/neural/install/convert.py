"""Converts a Llama-style checkpoint to an ONNX graph with 8-bit weights, which `run/runtime.py` runs.

The graph has these inputs and outputs:

- `pieces` has the new subword tokens.
- `length` is the number of tokens in the context window, including the new ones, and `last` is one less.
- `wanted` has the indices of the new tokens for which the output `probabilities` gets a next-token
  distribution.
- Each layer takes the cached keys and values of the earlier tokens, and appends those of the new ones in
  place.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.format import GRAPH, TOKENIZER, WEIGHTS, InstallError, Manifest, write_manifest
from nextword_lsp.neural.install.checkpoint import CONFIG, VOCABULARY, Shape, Tensors, read_shape
from nextword_lsp.neural.install.graph import Graph
from nextword_lsp.neural.run.runtime import write_packed
from nextword_lsp.neural.run.subwords import SubwordTokenizer

_WINDOW = 1024  # In tokens. A longer context window gains little, and each step attends to all of it.
_LEAST_WINDOW = 32  # In tokens. Below this, the short window of `run/inference.py` would be almost empty.
# How many times larger prepacking makes the weights file. It holds the weights twice, and tied embeddings
# once more.
_PACKED_GROWTH = 2.5
_HEAD_MULTIPLE = 16  # GroupQueryAttention applies RoPE only to heads whose width is a multiple of this.


def convert(checkpoint: Path, folder: Path, source: str, progress: Callable[[float], None]) -> None:
    """Writes a network's files into `folder`. `source` names the checkpoint in the manifest."""
    shape = read_shape(checkpoint)
    _check(checkpoint, shape)
    tensors = Tensors(checkpoint, shape)
    manifest = Manifest(
        source, min(_WINDOW, shape.positions), shape.opening_piece, _padded_frequencies(shape)
    )
    with TemporaryDirectory(dir=folder) as plain:
        with Path(plain, WEIGHTS).open("wb") as file:
            graph = Graph(file)
            _Llama(graph, shape, tensors, manifest).build(progress)
        Path(plain, GRAPH).write_bytes(graph.to_bytes())
        needed = _PACKED_GROWTH * Path(plain, WEIGHTS).stat().st_size
        if shutil.disk_usage(folder).free < needed:  # ONNX Runtime would fail without saying why.
            raise InstallError(f"the disk is too full: converting needs {needed / 1e6:.0f} MB more")
        write_packed(Path(plain), folder)
    # Only the constants are taken from the packed graph. Its nodes would not load in an older ONNX Runtime.
    graph.adopt_constants((folder / GRAPH).read_bytes())
    (folder / GRAPH).write_bytes(graph.to_bytes())
    shutil.copyfile(checkpoint / VOCABULARY, folder / TOKENIZER)
    write_manifest(folder, manifest)


def _check(checkpoint: Path, shape: Shape) -> None:
    if shape.positions < _LEAST_WINDOW:
        raise InstallError(f"max_position_embeddings is {shape.positions}, less than {_LEAST_WINDOW}")
    if shape.heads % shape.key_heads:
        raise InstallError("num_attention_heads is not a multiple of num_key_value_heads")
    if shape.head_width % 2:
        raise InstallError(f"head_dim is {shape.head_width}, which is not even")
    if not (checkpoint / VOCABULARY).is_file():
        raise InstallError(f"{VOCABULARY} is missing")
    size = SubwordTokenizer(checkpoint / VOCABULARY).vocabulary_size
    if size > shape.vocabulary_size:
        raise InstallError(f"{VOCABULARY} has {size} tokens, but {CONFIG} only {shape.vocabulary_size}")


def _padded_frequencies(shape: Shape) -> list[float]:
    """Returns the RoPE frequencies, with zeros for the dimensions that pad each head."""
    return shape.frequencies + [0.0] * (-shape.head_width % _HEAD_MULTIPLE // 2)


class _Llama:
    """Builds the graph of a Llama decoder. Its methods pass the names of graph values, not arrays."""

    def __init__(self, graph: Graph, shape: Shape, tensors: Tensors, manifest: Manifest) -> None:
        self._graph = graph
        self._shape = shape
        self._tensors = tensors
        self._padded_head_width = 2 * len(manifest.frequencies)
        angles = np.outer(np.arange(manifest.window), manifest.frequencies)
        self._rotation = graph.constant(np.cos(angles)), graph.constant(np.sin(angles))
        self._subwords = graph.input("pieces", np.int64, [1, "new"])
        self._lengths = graph.input("last", np.int32, [1]), graph.input("length", np.int32, [])
        self._wanted = graph.input("wanted", np.int64, ["answers"])

    def build(self, progress: Callable[[float], None]) -> None:
        graph, shape = self._graph, self._shape
        embeddings = graph.store(self._tensors.read("model.embed_tokens"))
        hidden = graph.look_up(self._subwords, embeddings)
        for number in range(shape.layers):
            progress(number / shape.layers)
            hidden = graph.apply("Add", hidden, self._attend(hidden, f"model.layers.{number}"))
            # After the last attention, only the wanted positions affect the output.
            if number == shape.layers - 1:
                hidden = graph.apply("Gather", hidden, self._wanted, axis=1)
            hidden = graph.apply("Add", hidden, self._feed_forward(hidden, f"model.layers.{number}"))
        head = embeddings if shape.is_tied else graph.store(self._tensors.read("lm_head"))
        logits = graph.multiply(self._normalize(hidden, "model.norm"), head)
        probabilities = graph.output("probabilities", [1, "answers", shape.vocabulary_size])
        graph.apply("Softmax", logits, outputs=[probabilities])

    def _attend(self, hidden: str, layer: str) -> str:
        graph, shape = self._graph, self._shape
        projections = [
            self._pad_heads(self._tensors.read(f"{layer}.self_attn.{part}_proj")) for part in "qkv"
        ]
        normalized = self._normalize(hidden, f"{layer}.input_layernorm")
        queries_keys_values = graph.multiply(normalized, graph.store(np.concatenate(projections)))

        cache_shape: list[int | str] = [1, shape.key_heads, "capacity", self._padded_head_width]
        before = [graph.input(f"{layer}.{part}", np.float32, cache_shape) for part in ("keys", "values")]
        after = [graph.output(f"{name}.after", cache_shape) for name in before]
        no_keys = no_values = ""  # They are in the same input as the queries.
        attended = graph.apply(
            "GroupQueryAttention",
            *(queries_keys_values, no_keys, no_values, *before, *self._lengths, *self._rotation),
            outputs=["", *after],
            num_heads=shape.heads,
            kv_num_heads=shape.key_heads,
            scale=shape.head_width**-0.5,
            do_rotary=1,
        )
        output_projection = self._tensors.read(f"{layer}.self_attn.o_proj")
        return graph.multiply(attended, graph.store(self._pad_heads(output_projection.T).T))

    def _pad_heads(self, rows: Floats) -> Floats:
        """Adds rows of zeros to both halves of each head, because RoPE pairs one half with the other."""
        halves = rows.reshape(-1, self._shape.head_width // 2, self._shape.width)
        padding = (self._padded_head_width - self._shape.head_width) // 2
        return np.pad(halves, [(0, 0), (0, padding), (0, 0)]).reshape(-1, self._shape.width)

    def _feed_forward(self, hidden: str, layer: str) -> str:
        """Adds a SwiGLU feed-forward layer."""
        normalized = self._normalize(hidden, f"{layer}.post_attention_layernorm")
        gate = self._project(normalized, f"{layer}.mlp.gate_proj")
        up = self._project(normalized, f"{layer}.mlp.up_proj")
        activated = self._graph.apply("QuickGelu", gate, alpha=1.0)  # With this alpha, it is SiLU.
        gated = self._graph.apply("Mul", activated, up)
        return self._project(gated, f"{layer}.mlp.down_proj")

    def _project(self, vectors: str, layer: str) -> str:
        return self._graph.multiply(vectors, self._graph.store(self._tensors.read(layer)))

    def _normalize(self, hidden: str, layer: str) -> str:
        """Adds RMS normalization."""
        gains = self._graph.constant(self._tensors.read(layer))
        return self._graph.apply("SimplifiedLayerNormalization", hidden, gains, epsilon=self._shape.epsilon)
