"""What a TensorFlow Lite file says of the tensors of a conversion: their indices, scales and zero points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.front.formats import load
from mo.front.tf.extractors.utils import converting
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.io.interface import choose_interface
from mo.front.tflite.loader import FORMAT_NAME, LiteModel
from mo.front.tflite.tensors import TensorInfo
from mo.model import Model
from mo.options import Options

# These give elements of their first input.
_KEEPING = {"DEQUANTIZE", "RESHAPE", "SQUEEZE", "EXPAND_DIMS", "TRANSPOSE", "SLICE", "STRIDED_SLICE", "GATHER"}
_KEEPING = {"Identity", *(f"TFL.{name}" for name in _KEEPING)}


class Grid(NamedTuple):
    """The values that a quantised tensor can take. A step is the distance between two neighbours."""

    scale: float
    zero_point: int
    type: str  # numpy's name for its integers

    @property
    def real_range(self) -> tuple[float, float]:
        limits = np.iinfo(self.type)
        return (limits.min - self.zero_point) * self.scale, (limits.max - self.zero_point) * self.scale

    def dequantized(self, integers: np.ndarray) -> np.ndarray:
        return np.asarray((integers.astype(np.float64) - self.zero_point) * self.scale, np.float32)

    def quantized(self, reals: np.ndarray) -> np.ndarray:
        limits = np.iinfo(self.type)
        integers = np.rint(reals.astype(np.float64) / self.scale) + self.zero_point
        return np.asarray(np.clip(integers, limits.min, limits.max)).astype(self.type)


def is_lite(model: Model) -> bool:
    return model._source_format == FORMAT_NAME


def tensor_info(model: LiteModel, ref: TensorRef) -> TensorInfo | None:
    """A cut edge has that of the tensor that it carried."""
    node = model.graph.nodes[ref.node]
    if ref not in model.indices and node.op == "Identity":
        ref = node.inputs[0]
    return model.main.tensors[model.indices[ref]] if ref in model.indices else None


class LiteTensors:
    def __init__(self, options: Options) -> None:
        with converting(lambda warning: None):  # the conversion gave these warnings
            model = load(options)
            assert isinstance(model, LiteModel)
            self.model, self.graph, self.indices = model, model.graph, model.indices
            self.interface = choose_interface(model, options, lambda warning: None)

    def info(self, ref: TensorRef) -> TensorInfo | None:
        return tensor_info(self.model, ref)

    def grids(self) -> dict[str, Grid]:
        """By name, of the quantised tensors and of the floats that are dequantised from them."""
        found: dict[TensorRef, Grid] = {}
        for ref in self.indices:  # producers come first
            node = self.graph.nodes[ref.node]
            inherited = found.get(node.inputs[0]) if node.op in _KEEPING and node.inputs else None
            if node.op != "Const" and (grid := self._own_grid(ref) or inherited):
                found[ref] = grid
        return {self.graph.tensor_name(ref): grid for ref, grid in found.items()}

    def output_grids(self, converted: Model) -> list[Grid | None]:
        if converted._preprocessing and converted._preprocessing.repacked:
            return [None] * len(converted.outputs)
        grids = self.grids()
        return [grids.get(self.graph.tensor_name(output.ref)) for output in self.interface.outputs]

    def input_grid(self, name: str) -> Grid | None:
        """Of the node's tensor or, for floats that are only quantised, of the result."""
        if name not in self.graph.nodes:
            return None
        ref = TensorRef(name)
        consumers = [node for node in self.interface.nodes if ref in node.inputs]
        is_quantized = len(consumers) == 1 and consumers[0].op == "TFL.QUANTIZE"
        return self._own_grid(ref) or (self._own_grid(TensorRef(consumers[0].name)) if is_quantized else None)

    def _own_grid(self, ref: TensorRef) -> Grid | None:
        if (info := self.info(ref)) is None or info.quantization is None or info.dtype is None:
            return None
        scale, zero_point = info.quantization
        widest = scale.argmax()
        return Grid(float(scale.flat[widest]), int(zero_point.flat[widest]), info.dtype.name)
