"""Runs forward passes on ONNX Runtime, with a key-value cache. `window.py` decides which tokens they read.

`install/convert.py` describes the inputs and outputs of the graph.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.format import GRAPH, WEIGHTS, Manifest, damaged

# Unless this is set before the import, ONNX Runtime sends usage reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

_FATAL_ONLY = 4  # A log level of ONNX Runtime.


class Interrupted(Exception):
    """A forward pass was stopped by its `Interrupter`. The key-value cache is as it was before."""


class Interrupter:
    """Lets another thread stop a forward pass between two of its operations."""

    def __init__(self) -> None:
        self.options = onnxruntime.RunOptions()
        self.options.log_severity_level = _FATAL_ONLY

    def interrupt(self) -> None:
        self.options.terminate = True

    def reset(self) -> None:
        self.options.terminate = False


class Runtime:
    """An ONNX Runtime session with a network's weights. Several key-value caches can share it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._weights_file = (folder / WEIGHTS).stat()
        self.session = _open_session(folder, _options())

    def check_weights(self) -> None:
        """Raises `ModelError` if the weights file has been written to since it was loaded.

        The file is memory-mapped, so writing to it changes the weights in use. Deleting or replacing it does
        not.
        """
        with suppress(OSError):
            then, now = self._weights_file, (self.folder / WEIGHTS).stat()
            is_changed = (then.st_size, then.st_mtime_ns) != (now.st_size, now.st_mtime_ns)
            if is_changed and os.path.samestat(then, now):
                raise damaged(self.folder, WEIGHTS)


def write_packed(plain: Path, folder: Path) -> None:
    """Copies a graph and its weights from `plain` to `folder`, and adds the weights prepacked for this CPU.

    ONNX Runtime memory-maps prepacked weights, so processes share them. If they do not suit the processor or
    its own version, it packs a private copy.
    """
    options = _options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.optimized_model_filepath = str(folder / GRAPH)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", WEIGHTS)
    options.add_session_config_entry("session.save_external_prepacked_constant_initializers", "1")
    _open_session(plain, options)


def _options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    options.intra_op_num_threads = 1  # The editor and the server need the other cores.
    options.enable_mem_pattern = False  # It would keep a memory plan for every input length.
    return options


def _open_session(folder: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])


class KeyValueCache:
    """The attention keys and values of the tokens that have been read, so that none is computed twice.

    Position 0 always holds the beginning-of-sequence token. The graph updates the arrays in place.
    """

    def __init__(self, runtime: Runtime, capacity: int) -> None:
        self._runtime, self._session = runtime, runtime.session
        self._frequencies = np.array(runtime.manifest.frequencies)
        self._binding = self._session.io_binding()
        self._keys: list[Floats] = []
        self._values: list[Floats] = []
        for entry in self._session.get_inputs():
            if entry.name.endswith((".keys", ".values")):
                _, heads, _, head_width = entry.shape
                array = np.zeros((1, heads, capacity, head_width), np.float32)
                shared = onnxruntime.OrtValue.ortvalue_from_numpy(array)
                self._binding.bind_ortvalue_input(entry.name, shared)
                self._binding.bind_ortvalue_output(f"{entry.name}.after", shared)
                (self._keys if entry.name.endswith(".keys") else self._values).append(array[0])
        self._vocabulary_size = self._session.get_outputs()[-1].shape[-1]
        # The tokens from position 1 on. To go back in the text, delete from the end of this list.
        self.subwords: list[int] = []
        # The distribution of a text's first token.
        self.first_answer: Floats = self._run([runtime.manifest.opening_piece], 1, [0], None)[0]

    def read(
        self, subwords: Sequence[int], wanted: Sequence[int], interrupter: Interrupter | None = None
    ) -> Floats:
        """Appends tokens in one forward pass, and returns the distribution after each `wanted` index."""
        answers = self._run(subwords, 1 + len(self.subwords) + len(subwords), wanted, interrupter)
        self.subwords += subwords
        return answers

    def drop_oldest(self, count: int) -> None:
        """Drops the oldest tokens and shifts the rest towards the start, without a forward pass.

        With rotary position embeddings, a key holds its position only as a rotation, so it is enough to
        rotate the keys back.
        """
        old = slice(1 + count, 1 + len(self.subwords))
        new = slice(1, 1 + len(self.subwords) - count)
        angles = -count * self._frequencies
        cos, sin = np.diag(np.cos(angles)), np.diag(np.sin(angles))
        rotation = np.block([[cos, sin], [-sin, cos]]).astype(np.float32)
        for keys, values in zip(self._keys, self._values, strict=True):
            keys[:, new] = keys[:, old] @ rotation
            values[:, new] = values[:, old]
        del self.subwords[:count]

    def _run(
        self, subwords: Sequence[int], length: int, wanted: Sequence[int], interrupter: Interrupter | None
    ) -> Floats:
        self._runtime.check_weights()
        inputs = {
            "pieces": np.array([subwords], np.int64),
            "last": np.array([length - 1], np.int32),
            "length": np.array(length, np.int32),
            "wanted": np.array(wanted, np.int64),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        answers = np.empty((1, len(wanted), self._vocabulary_size), np.float32)
        self._binding.bind_ortvalue_output("probabilities", onnxruntime.OrtValue.ortvalue_from_numpy(answers))
        try:
            self._session.run_with_iobinding(self._binding, interrupter.options if interrupter else None)
        except RuntimeError:
            if interrupter and interrupter.options.terminate:
                raise Interrupted from None
            raise
        if np.isnan(answers.sum()):
            raise damaged(self._runtime.folder, WEIGHTS)
        rows: Floats = answers[0]
        return rows
