"""Builds an ONNX graph node by node for `convert.py`, with its constants in an external weights file.

Matrices are quantized blockwise: each weight becomes a one-byte code, and each block of a row shares a scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.format import WEIGHTS

_BITS = 8  # Four bits are a third faster, but raise the perplexity by a sixth.
_BLOCK_SIZE = 64  # The number of weights that share a scale.
_ZERO_POINT = 128  # The code that stands for a weight of 0.
_INT8_ACCURACY_LEVEL = 4  # At this accuracy level, MatMulNBits quantizes its input to 8 bits too.
_ALIGNMENT = 64  # In bytes, of each constant in the weights file.
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"GatherBlockQuantized", "GroupQueryAttention", "MatMulNBits", "QuickGelu"}


@dataclass(frozen=True)
class QuantizedMatrix:
    """A quantized matrix in the weights file."""

    rows: int
    columns: int
    blocks: int  # In each row.
    codes_at: int  # This and the next are offsets in the file, in bytes.
    scales_at: int


class Graph:
    """An ONNX graph under construction. A method that adds a value to it returns the value's name."""

    def __init__(self, weights_file: BinaryIO) -> None:
        self._file = weights_file
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, number_type: type, shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _onnx_type(number_type), shape))
        return name

    def output(self, name: str, shape: Sequence[int | str]) -> str:
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def apply(self, operator: str, *inputs: str, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """Adds a node, and returns its first output. That gets a new name unless `outputs` gives it one."""
        names = list(outputs) or [""]
        names[0] = names[0] or f"{operator}{len(self._nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names[0]

    def constant(self, values: Floats) -> str:
        """Adds a float32 constant, which is not quantized."""
        return self._add_external_constant(self._write(values.astype(np.float32)), np.float32, values.shape)

    def store(self, values: Floats) -> QuantizedMatrix:
        """Quantizes a matrix, and writes it to the weights file."""
        rows, columns = values.shape
        blocks = np.pad(values, [(0, 0), (0, -columns % _BLOCK_SIZE)]).reshape(rows, -1, _BLOCK_SIZE)
        # The weight furthest from zero gets code 0, whatever its sign, so that all 256 codes can be used.
        lowest, highest = blocks.min(axis=2), blocks.max(axis=2)
        extremes = np.where(-lowest > highest, lowest, highest)
        scales = np.where(extremes == 0, 1, -extremes / _ZERO_POINT).astype(np.float32)
        blocks /= scales[..., None]
        blocks += _ZERO_POINT
        codes = blocks.round(out=blocks).clip(0, 255, out=blocks).astype(np.uint8)
        return QuantizedMatrix(rows, columns, blocks.shape[1], self._write(codes), self._write(scales))

    def multiply(self, vectors: str, matrix: QuantizedMatrix) -> str:
        """Adds a linear layer: the dot product of each vector with each row of the matrix."""
        return self.apply(
            "MatMulNBits",
            vectors,
            self._add_external_constant(matrix.codes_at, np.uint8, [matrix.rows, matrix.blocks, _BLOCK_SIZE]),
            self._add_external_constant(matrix.scales_at, np.float32, [matrix.rows, matrix.blocks]),
            N=matrix.rows,
            K=matrix.columns,
            bits=_BITS,
            block_size=_BLOCK_SIZE,
            accuracy_level=_INT8_ACCURACY_LEVEL,
        )

    def look_up(self, indices: str, matrix: QuantizedMatrix) -> str:
        """Adds an embedding lookup: the rows of the matrix that have these indices."""
        padded = self.apply(
            "GatherBlockQuantized",
            self._add_external_constant(
                matrix.codes_at, np.uint8, [matrix.rows, matrix.blocks * _BLOCK_SIZE]
            ),
            indices,
            self._add_external_constant(matrix.scales_at, np.float32, [matrix.rows, matrix.blocks]),
            bits=_BITS,
            block_size=_BLOCK_SIZE,
        )
        columns = self.apply("Constant", value_ints=list(range(matrix.columns)))
        return self.apply("Gather", padded, columns, axis=-1)

    def adopt_constants(self, copy: bytes) -> None:
        """Takes the constants' offsets from a copy of this graph whose weights file has another layout."""
        moved = {tensor.name: tensor for tensor in ModelProto.FromString(copy).graph.initializer}
        self._constants = [moved[tensor.name] for tensor in self._constants]

    def to_bytes(self) -> bytes:
        graph = helper.make_graph(self._nodes, "network", self._inputs, self._outputs, self._constants)
        # The versions are fixed, because the newest that onnx writes may be too new for onnxruntime.
        operator_sets = [helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=operator_sets, ir_version=10).SerializeToString())

    def _write(self, values: NDArray[Any]) -> int:
        """Appends an array to the weights file, and returns its offset."""
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        offset = self._file.tell()
        self._file.write(values.tobytes())
        return offset

    def _add_external_constant(self, offset: int, number_type: type, shape: Sequence[int]) -> str:
        """Adds a constant whose data is already in the weights file."""
        tensor = TensorProto(
            name=f"constant{len(self._constants)}", data_type=_onnx_type(number_type), dims=shape
        )
        tensor.data_location = TensorProto.EXTERNAL
        length = np.prod(shape) * np.dtype(number_type).itemsize
        for key, value in {"location": WEIGHTS, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)


def _onnx_type(number_type: type) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(number_type)))
