"""Writes an ONNX graph node by node, with its large constants in a file of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper

from nextword_lsp.model.format import Floats
from nextword_lsp.neural.format import WEIGHTS

_BITS = 8  # four are a third quicker, but raise the perplexity by a sixth
_BLOCK = 64  # weights that share a scale
_ZERO = 128  # the code that stands for 0
_MULTIPLY_AS_BYTES = 4  # MatMulNBits's accuracy level at which it rounds its input to 8 bits too
_ALIGNMENT = 64
_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"GatherBlockQuantized", "GroupQueryAttention", "MatMulNBits", "QuickGelu"}


@dataclass(frozen=True)
class Matrix:
    """A matrix in the weights file: where its codes and its scales start."""

    rows: int
    columns: int
    blocks: int  # in each row
    codes_at: int
    scales_at: int


class Graph:
    """Values are known by name. A method that adds a value returns its name."""

    def __init__(self, weights_file: BinaryIO) -> None:
        self._file = weights_file
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, number_type: type, shape: Sequence[int | str]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _code_of(number_type), shape))
        return name

    def output(self, name: str, shape: Sequence[int | str]) -> str:
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return name

    def apply(self, operator: str, *inputs: str, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """The first output gets a new name, unless `outputs` gives it one that is not empty."""
        names = list(outputs) or [""]
        names[0] = names[0] or f"{operator}{len(self._nodes)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, names, domain=domain, **attributes))
        return names[0]

    def constant(self, values: Floats) -> str:
        return self._refer(self._write(values.astype(np.float32)), np.float32, values.shape)

    def store(self, values: Floats) -> Matrix:
        """Rounds a matrix to one byte a weight, and writes it."""
        rows, columns = values.shape
        blocks = np.pad(values, [(0, 0), (0, -columns % _BLOCK)]).reshape(rows, -1, _BLOCK)
        # The weight furthest from zero gets code 0, whatever its sign, so that all 256 codes are of use.
        lowest, highest = blocks.min(axis=2), blocks.max(axis=2)
        extremes = np.where(-lowest > highest, lowest, highest)
        scales = np.where(extremes == 0, 1, -extremes / _ZERO).astype(np.float32)
        blocks /= scales[..., None]
        blocks += _ZERO
        codes = blocks.round(out=blocks).clip(0, 255, out=blocks).astype(np.uint8)
        return Matrix(rows, columns, blocks.shape[1], self._write(codes), self._write(scales))

    def multiply(self, vectors: str, matrix: Matrix) -> str:
        """The product of each vector with each row."""
        return self.apply(
            "MatMulNBits",
            vectors,
            self._refer(matrix.codes_at, np.uint8, [matrix.rows, matrix.blocks, _BLOCK]),
            self._refer(matrix.scales_at, np.float32, [matrix.rows, matrix.blocks]),
            N=matrix.rows,
            K=matrix.columns,
            bits=_BITS,
            block_size=_BLOCK,
            accuracy_level=_MULTIPLY_AS_BYTES,
        )

    def look_up(self, indices: str, matrix: Matrix) -> str:
        """The rows with these indices."""
        padded = self.apply(
            "GatherBlockQuantized",
            self._refer(matrix.codes_at, np.uint8, [matrix.rows, matrix.blocks * _BLOCK]),
            indices,
            self._refer(matrix.scales_at, np.float32, [matrix.rows, matrix.blocks]),
            bits=_BITS,
            block_size=_BLOCK,
        )
        columns = self.apply("Constant", value_ints=list(range(matrix.columns)))
        return self.apply("Gather", padded, columns, axis=-1)

    def adopt_constants(self, copy: bytes) -> None:
        """Takes their places from a copy of this graph, whose weights file is laid out differently."""
        moved = {tensor.name: tensor for tensor in ModelProto.FromString(copy).graph.initializer}
        self._constants = [moved[tensor.name] for tensor in self._constants]

    def to_bytes(self) -> bytes:
        graph = helper.make_graph(self._nodes, "network", self._inputs, self._outputs, self._constants)
        # The versions are fixed, because the newest that onnx writes may be too new for onnxruntime.
        operator_sets = [helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME_DOMAIN, 1)]
        return bytes(helper.make_model(graph, opset_imports=operator_sets, ir_version=10).SerializeToString())

    def _write(self, values: NDArray[Any]) -> int:
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        offset = self._file.tell()
        self._file.write(values.tobytes())
        return offset

    def _refer(self, offset: int, number_type: type, shape: Sequence[int]) -> str:
        tensor = TensorProto(
            name=f"constant{len(self._constants)}", data_type=_code_of(number_type), dims=shape
        )
        tensor.data_location = TensorProto.EXTERNAL
        length = np.prod(shape) * np.dtype(number_type).itemsize
        for key, value in {"location": WEIGHTS, "offset": offset, "length": length}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return str(tensor.name)


def _code_of(number_type: type) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(number_type)))
