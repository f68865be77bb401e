"""A tiny Llama checkpoint with random weights, and the plainest way to run one."""

import json

import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from nextword_lsp.neural.install.convert import convert

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "bos_token_id": 0,
    "hidden_act": "silu",
    "hidden_size": 64,
    "intermediate_size": 96,
    "max_position_embeddings": 256,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
    "num_key_value_heads": 2,
    "rms_norm_eps": 1e-5,
    "rope_theta": 1000,
    "tie_word_embeddings": True,
}
# Byte-level tokenizers write a space as Ġ and a line break as Ċ.
_MERGES = [("Ġ", letter) for letter in "tabcdefghijklmnopqrsuvwxyzTABCDEFGHIJKLMNOPQRSUVWXYZ"]
_MERGES += [("Ġt", "h"), ("Ġth", "e"), ("Ċ", "Ċ")]
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = [chr(code) for code in [*_VISIBLE, *range(256, 512 - len(_VISIBLE))]]
SUBWORDS = ["<|endoftext|>", *_BYTES, *map("".join, _MERGES)]


def subword_of(string):
    """Each ASCII character is a token. So are a space with a letter, " th", " the" and a blank line."""
    return SUBWORDS.index(string.replace(" ", "Ġ").replace("\n", "Ċ"))


def make_network(folder, favourite=None, **config):
    """Installs a network. Its checkpoint stays beside it, with the suffix `.checkpoint`."""
    checkpoint = make_checkpoint(folder.with_suffix(".checkpoint"), favourite, **config)
    folder.mkdir()
    convert(checkpoint, folder, "tiny", lambda share: None)
    return folder


def make_checkpoint(folder, favourite=None, **config):
    """With a `favourite`, such as " z", the network gives nearly all its probability to that token."""
    config = {**CONFIG, "vocab_size": len(SUBWORDS), **config}
    if favourite:
        config["tie_word_embeddings"] = False
    tensors = _random_tensors(config)
    if favourite:
        tensors["model.embed_tokens.weight"][:, 0] = 8
        tensors["lm_head.weight"][subword_of(favourite), 0] = 4
    folder.mkdir(parents=True)
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer()))
    save_file(tensors, folder / "model.safetensors")
    return folder


def _tokenizer():
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    vocabulary = {subword: number for number, subword in enumerate(SUBWORDS)}
    return {
        "version": "1.0",
        "added_tokens": [{"id": 0, "content": SUBWORDS[0], "special": True, **flags}],
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary, "merges": _MERGES},
    }


def _head_width(config):
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def _random_tensors(config):
    width, inner = config["hidden_size"], config["intermediate_size"]
    queries = config["num_attention_heads"] * _head_width(config)
    keys = config["num_key_value_heads"] * _head_width(config)
    layer = {
        "input_layernorm": [width],
        "self_attn.q_proj": [queries, width],
        "self_attn.k_proj": [keys, width],
        "self_attn.v_proj": [keys, width],
        "self_attn.o_proj": [width, queries],
        "post_attention_layernorm": [width],
        "mlp.gate_proj": [inner, width],
        "mlp.up_proj": [inner, width],
        "mlp.down_proj": [width, inner],
    }
    shapes = {"model.embed_tokens": [config["vocab_size"], width], "model.norm": [width]}
    for number in range(config["num_hidden_layers"]):
        shapes |= {f"model.layers.{number}.{name}": shape for name, shape in layer.items()}
    if not config["tie_word_embeddings"]:
        shapes["lm_head"] = [config["vocab_size"], width]
    random = np.random.default_rng(0)
    return {
        f"{name}.weight": random.normal(len(shape) == 1, shape[-1] ** -0.5, shape).astype(np.float32)
        for name, shape in shapes.items()
    }


def split(checkpoint, text):
    return Tokenizer.from_file(checkpoint / "tokenizer.json").compile().encode(text).ids


def expected_after(checkpoint, subwords, frequencies=None):
    """Returns the probabilities of the next subword token, with no cache and no rounding."""
    config = json.loads((checkpoint / "config.json").read_text())
    tensors = load_file(checkpoint / "model.safetensors")
    head_width, count = _head_width(config), len(subwords) + 1
    if frequencies is None:
        frequencies = config["rope_theta"] ** (-np.arange(0, head_width, 2) / head_width)
    angles = np.outer(np.arange(count), frequencies)

    def times(x, name):
        return x @ tensors[f"{name}.weight"].T

    def norm(x, name):
        return (
            x / np.sqrt((x**2).mean(-1, keepdims=True) + config["rms_norm_eps"]) * tensors[f"{name}.weight"]
        )

    def heads(x, name):
        own = times(x, name).reshape(count, -1, head_width).swapaxes(0, 1)
        return own.repeat(config["num_attention_heads"] // len(own), axis=0)

    def rotate(x):
        a, b = np.split(x, 2, axis=-1)
        cos, sin = np.cos(angles), np.sin(angles)
        return np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)

    def softmax(x):
        x = np.exp(x - x.max(-1, keepdims=True))
        return x / x.sum(-1, keepdims=True)

    future = np.triu(np.full((count, count), -np.inf), 1)
    state = tensors["model.embed_tokens.weight"][[config["bos_token_id"], *subwords]]
    for number in range(config["num_hidden_layers"]):
        layer = f"model.layers.{number}"
        x = norm(state, f"{layer}.input_layernorm")
        queries, keys, values = (heads(x, f"{layer}.self_attn.{part}_proj") for part in "qkv")
        attention = softmax(rotate(queries) @ rotate(keys).swapaxes(1, 2) / head_width**0.5 + future)
        attended = (attention @ values).swapaxes(0, 1).reshape(count, -1)
        state = state + times(attended, f"{layer}.self_attn.o_proj")
        x = norm(state, f"{layer}.post_attention_layernorm")
        gate = times(x, f"{layer}.mlp.gate_proj")
        gated = gate / (1 + np.exp(-gate)) * times(x, f"{layer}.mlp.up_proj")
        state = state + times(gated, f"{layer}.mlp.down_proj")
    head = "model.embed_tokens" if config["tie_word_embeddings"] else "lm_head"
    return softmax(times(norm(state[-1], "model.norm"), head))
