"""Reads and validates a Llama-style checkpoint in the Hugging Face format, for `convert.py`.

It reads only JSON and safetensors files. Pickled weights and custom code, which could run, are never loaded.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from safetensors import SafetensorError, safe_open

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.format import InstallError

CONFIG = "config.json"
VOCABULARY = "tokenizer.json"
WHOLE_WEIGHTS = "model.safetensors"
SHARD_INDEX = "model.safetensors.index.json"
_ARCHITECTURE = "LlamaForCausalLM"
_NUMBER_TYPES = {"BF16": ml_dtypes.bfloat16, "F16": np.float16, "F32": np.float32}
# Settings that would change the arithmetic, each with the one value that the graph implements.
_FIXED_SETTINGS = {
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "rope_interleaved": False,
    "partial_rotary_factor": 1,
    "quantization_config": None,
}


@dataclass(frozen=True)
class Shape:
    """The hyperparameters of the architecture, from config.json."""

    layers: int
    width: int
    inner_width: int  # Of the feed-forward layers.
    heads: int
    key_heads: int  # Fewer than `heads` with grouped-query attention.
    head_width: int
    vocabulary_size: int
    positions: int  # The longest context, in tokens.
    opening_piece: int  # The beginning-of-sequence token.
    epsilon: float  # Of RMS normalization.
    is_tied: bool  # Whether the embeddings also serve as the output layer.
    frequencies: list[float]  # Of the rotary position embedding (RoPE), in radians per token.

    def tensor_shapes(self) -> dict[str, tuple[int, ...]]:
        """Returns the shape of each layer's weights, by the layer's name."""
        queries, keys = self.heads * self.head_width, self.key_heads * self.head_width
        block: dict[str, tuple[int, ...]] = {
            "input_layernorm": (self.width,),
            "self_attn.q_proj": (queries, self.width),
            "self_attn.k_proj": (keys, self.width),
            "self_attn.v_proj": (keys, self.width),
            "self_attn.o_proj": (self.width, queries),
            "post_attention_layernorm": (self.width,),
            "mlp.gate_proj": (self.inner_width, self.width),
            "mlp.up_proj": (self.inner_width, self.width),
            "mlp.down_proj": (self.width, self.inner_width),
        }
        table = (self.vocabulary_size, self.width)
        shapes: dict[str, tuple[int, ...]] = {"model.embed_tokens": table, "model.norm": (self.width,)}
        for number in range(self.layers):
            shapes |= {f"model.layers.{number}.{name}": shape for name, shape in block.items()}
        return shapes if self.is_tied else shapes | {"lm_head": table}


def read_shape(folder: Path) -> Shape:
    """Reads config.json. Raises `InstallError` if it is damaged or describes an unsupported network."""
    config = _read_json(folder / CONFIG)
    try:
        _check_supported(config)
        width, heads = (
            _positive_integer(config, "hidden_size"),
            _positive_integer(config, "num_attention_heads"),
        )
        head_width = _positive_integer(config, "head_dim", width // heads)
        return Shape(
            layers=_positive_integer(config, "num_hidden_layers"),
            width=width,
            inner_width=_positive_integer(config, "intermediate_size"),
            heads=heads,
            key_heads=_positive_integer(config, "num_key_value_heads", heads),
            head_width=head_width,
            vocabulary_size=_positive_integer(config, "vocab_size"),
            positions=_positive_integer(config, "max_position_embeddings", 2048),
            opening_piece=_beginning_token(config),
            epsilon=float(config.get("rms_norm_eps", 1e-6)),
            is_tied=bool(config.get("tie_word_embeddings")),
            frequencies=_frequencies(config, head_width).tolist(),
        )
    except KeyError as error:
        raise InstallError(f"{CONFIG} does not give {error.args[0]}") from None
    except (AttributeError, TypeError, ValueError) as error:
        raise InstallError(f"{CONFIG} has a value of the wrong kind: {error}") from None


def _check_supported(config: dict[str, Any]) -> None:
    names = config.get("architectures") or [config["model_type"]]
    if names not in ([_ARCHITECTURE], ["llama"]):
        raise InstallError(f"the architecture {', '.join(names)} is not supported, only {_ARCHITECTURE}")
    if config.get("model_type", "llama") != "llama":
        raise InstallError(f"the model type {config['model_type']} is not supported, only llama")
    for name, supported in _FIXED_SETTINGS.items():
        if config.get(name) not in (None, supported):
            raise InstallError(f"{name} = {json.dumps(config[name])} is not supported")


def _positive_integer(config: dict[str, Any], name: str, default: int | None = None) -> int:
    value = config.get(name) or default
    if not isinstance(value, int) or value < 1:
        raise InstallError(f"{CONFIG} does not give {name} as a positive whole number")
    return value


def _beginning_token(config: dict[str, Any]) -> int:
    """Returns the beginning-of-sequence token, or else the end token, which separated texts in training."""
    for name in ("bos_token_id", "eos_token_id"):
        subword = config.get(name)
        if isinstance(subword, int) and 0 <= subword < config["vocab_size"]:
            return subword
    raise InstallError(f"{CONFIG} gives no bos_token_id or eos_token_id within the vocabulary")


def _frequencies(config: dict[str, Any], head_width: int) -> Floats:
    """Returns the RoPE frequency of each pair of a head's dimensions, after any scaling for long contexts."""
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if rope.get("partial_rotary_factor", 1) != 1:
        raise InstallError(f"partial_rotary_factor = {rope['partial_rotary_factor']} is not supported")
    theta = float(rope.get("rope_theta") or config.get("rope_theta") or 10_000)
    frequencies: Floats = theta ** (-np.arange(0, head_width, 2) / head_width)
    kind = rope.get("rope_type") or rope.get("type") or "default"
    if kind == "default":
        return frequencies
    if kind == "linear":
        return frequencies / float(rope["factor"])
    if kind == "llama3":
        # High frequencies are kept, low ones are divided by the factor, and those between are interpolated.
        rotations_per_context = frequencies * rope["original_max_position_embeddings"] / (2 * math.pi)
        limits = [rope["low_freq_factor"], rope["high_freq_factor"]]
        stretch: Floats = np.interp(rotations_per_context, limits, [1 / rope["factor"], 1])
        return frequencies * stretch
    raise InstallError(f"the rope type {kind} is not supported, only default, linear and llama3")


def weight_files(folder: Path) -> list[str]:
    """Returns the names of the files that hold the weights: one file, or the shards in the index."""
    if (folder / WHOLE_WEIGHTS).exists() or not (folder / SHARD_INDEX).exists():
        return [WHOLE_WEIGHTS]
    shards = _read_json(folder / SHARD_INDEX).get("weight_map")
    if not isinstance(shards, dict):
        raise InstallError(f"{SHARD_INDEX} has no weight_map")
    names = sorted(set(map(str, shards.values())))
    for name in names:
        if Path(name).name != name or not name.endswith(".safetensors"):
            raise InstallError(f"{SHARD_INDEX} names {name}, which is not a safetensors file beside it")
    return names


class Tensors:
    """A checkpoint's weights. They are read one tensor at a time, so that converting needs little memory."""

    def __init__(self, folder: Path, shape: Shape) -> None:
        self._shapes = shape.tensor_shapes()
        self._paths: dict[str, Path] = {}
        for name in weight_files(folder):
            path = folder / name
            if not path.is_file():
                raise InstallError(f"{name} is missing, and weights are read from safetensors files only")
            try:
                with safe_open(path, "numpy") as file:
                    self._paths.update(dict.fromkeys(file.keys(), path))
            except SafetensorError as error:
                raise InstallError(f"{name} is damaged: {error}") from None

    def read(self, layer: str) -> Floats:
        """Returns a layer's weights as float32, after checking their type, shape and values."""
        name, shape = f"{layer}.weight", self._shapes[layer]
        if name not in self._paths:
            raise InstallError(f"the checkpoint has no tensor {name}")
        if f"{layer}.bias" in self._paths:
            raise InstallError(f"the tensor {layer}.bias is not supported")
        with safe_open(self._paths[name], "numpy") as file:
            number_type = file.get_slice(name).get_dtype()
            if number_type not in _NUMBER_TYPES:
                raise InstallError(f"{name} holds {number_type} numbers, not {', '.join(_NUMBER_TYPES)}")
            tensor: Floats = file.get_tensor(name).astype(np.float32)
        if tensor.shape != shape:
            raise InstallError(f"{name} has the shape {tensor.shape}, but {CONFIG} implies {shape}")
        if not np.isfinite(tensor).all():
            raise InstallError(f"{name} holds numbers that are not finite")
        return tensor


def _read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InstallError(f"{path.name} is missing")
    try:
        record = json.loads(path.read_bytes())
    except ValueError as error:
        raise InstallError(f"{path.name} is not JSON: {error}") from None
    if not isinstance(record, dict):
        raise InstallError(f"{path.name} does not hold a JSON object")
    return record
