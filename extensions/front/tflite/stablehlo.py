"""StableHLO's ops. Their options are rewritten as the attributes that the translators of XlaCallModule read."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np

from mo.errors import CUT_IT_OFF, ModelError, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.schema import member
from mo.front.tflite.tensors import TensorInfo
from mo.ir.types import boolean, f32
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf.xla._stablehlo import elementwise, movement, products  # noqa: F401 (they register themselves)
from ..tf.xla._stablehlo.bytecode import Operation, Variable
from ..tf.xla._stablehlo.interpreter import TRANSLATORS, Interpreter
from ._operator import builtin_name, input_tensors, operator, output_tensors

_PREFIX = "STABLEHLO_"
_OPS = """ABS ADD AND CBRT CLAMP COMPARE CONCATENATE CONVERT CONVOLUTION COSINE DIVIDE DOT_GENERAL DYNAMIC_SLICE
    DYNAMIC_UPDATE_SLICE EXPONENTIAL FLOOR GATHER LOG LOGISTIC MAXIMUM MINIMUM MULTIPLY NEGATE OR PAD POWER REMAINDER
    RSQRT SELECT SHIFT_LEFT SLICE SUBTRACT TANH TRANSPOSE"""
_SHAPED_OPS = "BROADCAST_IN_DIM IOTA RESHAPE"  # only their output tensor says what shape they give


def operation(node: SourceNode) -> Operation:
    name = builtin_name(node).removeprefix(_PREFIX).lower()
    operands, results = (list(map(_variable, infos)) for infos in (input_tensors(node), output_tensors(node)))
    return Operation(name, operands, results, _attributes(name, dict(node.attrs)), [])


def _variable(info: TensorInfo | None) -> Variable:
    if info is None or info.dtype is None:
        raise ModelError("its inputs and outputs must all be tensors.")
    dtype = f32 if info.quantization else info.dtype
    kind = "bf" if dtype.name == "bfloat16" else dtype.kind.replace("u", "ui")
    return Variable("i1" if dtype == boolean else f"{kind}{8 * dtype.itemsize}", info.shape)


def _attributes(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """MLIR groups the dimension numbers, which are options of their own here."""
    numbers = SimpleNamespace(**options, operand_batching_dims=[], start_indices_batching_dims=[])
    options |= {"dimension_numbers": numbers, "dot_dimension_numbers": numbers}
    if name == "compare":
        direction = member("StablehloComparisonDirection", options.get("comparison_direction", 0))
        is_total = member("StablehloComparisonType", options.get("compare_type", 0)).endswith("TOTAL_ORDER")
        options |= {"comparison_direction": direction[-2:], "compare_type": "TOTALORDER" if is_total else None}
    if name == "convolution" and (padding := options.pop("padding", None)):
        options["padding"] = np.reshape(padding, (-1, 2))
    return options


def _translated(node: SourceNode, inputs: tuple[Value, ...]) -> Any:
    op = operation(node)
    return TRANSLATORS[op.name](Interpreter(node.scope, {}), op, *inputs)


@operator(*(_PREFIX + name for name in _OPS.split()), limits="The limits of XlaCallModule's operations apply.")
def stablehlo(b: Builder, node: SourceNode, *inputs: Value) -> Any:
    return _translated(node, inputs)


@operator(*(_PREFIX + name for name in _SHAPED_OPS.split()), limits="The result must have a static shape.")
def shaped(b: Builder, node: SourceNode, *inputs: Value) -> Any:
    if None in output_tensors(node)[0].shape:
        raise UnsupportedError("the file does not give the dimensions of its result.", CUT_IT_OFF)
    return _translated(node, inputs)
