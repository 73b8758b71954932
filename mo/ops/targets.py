"""What differs between the targets before legalisation. The optimised graph holds both sides."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mo.errors import UnsupportedError
from mo.ir.op import ALL_PORTS, Op
from mo.ir.tensor import Tensor
from mo.ir.types import TensorType, is_float
from mo.ir.value import Value, common_dtype
from mo.ops.elementwise import Pointwise
from mo.ops.emitter import Emitter


class ByTarget(Pointwise):
    """In no opset: one tensor, computed in two ways. Each target keeps its own, and the other becomes dead."""

    openvino: Value
    onnx: Value

    symbolic_ports = ALL_PORTS

    def infer(self) -> TensorType:
        return TensorType(common_dtype(self.openvino, self.onnx), self.openvino.shape)

    def evaluate(self, *arrays: Any) -> Any:
        """Constants that differ, as they may beyond OpenVINO's 32 bits, are not folded."""
        return arrays[0] if np.array_equal(arrays[0], arrays[1], equal_nan=is_float(self.openvino.dtype)) else None

    def evaluate_symbolic(self, *arrays: np.ndarray) -> np.ndarray | None:
        return arrays[0] if self.openvino.known is None or np.array_equal(arrays[0], arrays[1]) else None

    def deferred(self, *tensors: Tensor) -> Any:
        return None if self.evaluate(*(tensor.array() for tensor in tensors)) is None else [tensors[0]]


class Side(enum.IntEnum):
    """The targets that compute an op, as bits."""

    NEITHER = 0  # one side of a ByTarget that only the other target reads
    OPENVINO = 1
    ONNX = 2
    BOTH = 3


def sides_of(ordered: Sequence[Op]) -> dict[Op, Side]:
    """The ops of a graph that not both targets compute."""
    if not any(isinstance(op, ByTarget) for op in ordered):
        return {}
    bits: dict[Op, int] = {}
    for op in reversed(ordered):
        own = Side.BOTH if op.pinned else bits.get(op, Side.BOTH)
        bits[op] = own
        for port, x in enumerate(op.inputs):
            read = own & (Side.ONNX if port else Side.OPENVINO) if isinstance(op, ByTarget) else own
            bits[x.producer] = bits.get(x.producer, 0) | read
    return {op: Side(own) for op, own in bits.items() if own != Side.BOTH}


class _Note(str):
    """A warning or a refusal of one target. It lies among the warnings, so that it is withdrawn with dead code's."""

    onnx: bool
    refusal: UnsupportedError | None


def _note(b: Emitter, message: str, onnx: bool, refusal: UnsupportedError | None = None) -> None:
    if refusal and b._for_onnx == onnx:
        raise refusal
    note = _Note(f"Node {b.origin!r}: {message}")
    note.onnx, note.refusal = onnx, refusal and refusal.at(b.origin)
    b.warnings.append(note)


def warn_for_openvino(b: Emitter, message: str) -> None:
    _note(b, message, onnx=False)


def warn_for_onnx(b: Emitter, message: str) -> None:
    _note(b, message, onnx=True)


def refuse_for_openvino(b: Emitter, cause: str, way_out: str = "") -> None:
    """Raises in a conversion for IR. Otherwise the extractor goes on, and the model cannot be saved as IR."""
    _note(b, cause, False, UnsupportedError(cause, way_out))


def refuse_for_onnx(b: Emitter, cause: str, way_out: str = "") -> None:
    """Raises in a conversion for ONNX. Otherwise the extractor goes on, and the model cannot be saved as ONNX."""
    _note(b, cause, True, UnsupportedError(cause, way_out))


def warnings_for(warnings: Iterable[str], onnx: bool) -> list[str]:
    """Those of a builder's warnings that hold for a target, once each. Raises the target's first refusal."""
    own = [text for text in warnings if not isinstance(text, _Note) or text.onnx == onnx]
    for text in own:
        if isinstance(text, _Note) and text.refusal:
            raise text.refusal
    return list(dict.fromkeys(map(str, own)))


def notes_for(warnings: Iterable[str], onnx: bool) -> list[str]:
    """The warnings and refusals that hold for this target alone."""
    return [text for text in warnings if isinstance(text, _Note) and text.onnx == onnx]
