"""Finds the constants whose rounding the ops after them would magnify.

Each op that can magnify an error starts a search back from its operand. How far the search goes depends on the op.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import is_float, is_integer
from mo.ir.value import Value
from mo.ops import activation as act
from mo.ops import elementwise as ew
from mo.ops.dataflow import Dataflow
from mo.ops.detection import NonMaxSuppression
from mo.ops.matmul import MatMul
from mo.ops.normalization import MVN
from mo.ops.recurrent import GRUSequence, LSTMSequence
from mo.ops.reduction import Reduction
from mo.ops.trigonometry import Cos, Cosh, Sin, Sinh, Tan

# FP16 is off by up to 1/2048 of a value, so an offset of 16 times the result's spread costs up to 1%.
LARGE_OFFSET = 16
_MASK = 1e8  # FP32 itself keeps nothing of a sum with this, so it is there to mask, not to cancel

_BOUNDED = (act.Sigmoid, act.Tanh, act.HSigmoid, act.Softmax, MVN, LSTMSequence, GRUSequence)
_ACTIVATIONS = (*_BOUNDED, act.Relu, act.Clamp, act.Elu, act.SoftPlus, act.Swish, act.HSwish, act.Gelu, act.PRelu)


def sensitive_constants(graphs: Sequence[Graph]) -> set[Op]:
    ops, flow = [op for graph in graphs for op in graph], Dataflow(graphs)

    def behind(values: Iterable[Value], stops: Callable[[Op], bool] | None = None, nearest: bool = False) -> set[Value]:
        """The floats that `values` are computed from. With `nearest`, only as far back as the nearest weights."""
        pending, seen = list(values), set[Value]()
        while pending:
            op = (value := pending.pop()).producer
            if value not in seen and is_float(value.dtype) and not (stops and stops(op)):
                seen.add(value)
                pending += (nearest and _weights_of(op)) or flow.sources(value)
        return seen

    def operands(*kinds: type[Op]) -> list[Value]:
        return [op.inputs[0] for op in ops if isinstance(op, kinds)]

    # Near zero these show the absolute error of a sum, such as that of a filter bank's quiet bands.
    near_zero = behind(operands(ew.Log), _is_activation, nearest=True)
    near_zero |= behind((x for op in ops if (x := _divisor(op))), _cannot_cross_zero, nearest=True)
    offsets = [found for op in ops for found in _offsets(op)]
    tests = [op for op in ops if isinstance(op, ew.Comparison | NonMaxSuppression)]
    sensitive = set[Value]().union(
        behind(operands(Sin, Cos, Tan)),  # a phase may be thousands of turns
        behind(x for op in ops for x in _rounded_operands(op)),
        behind(x for x in near_zero if _weights_of(x.producer)),
        behind((x for x, magnitudes in offsets if _is_large_mean(magnitudes)), _carries_no_offset),
        behind((x for x, magnitudes in offsets if magnitudes.max() > LARGE_OFFSET), _carries_no_offset, nearest=True),
        # An exponent is below 89, so the error of the earlier layers stays in proportion.
        behind(operands(ew.Exp, Sinh, Cosh), nearest=True),
        # Any error can flip a near tie, but a tie of the weights themselves is not left to chance.
        behind((x for op in tests if op.inputs[1].scalar != 0 for x in op.inputs), nearest=True),
        behind((op.inputs[0] for op in tests if op.inputs[1].scalar == 0), _cannot_cross_zero, nearest=True),
        (x for op in ops if _has_large_gate_bias(op) for x in _weights_of(op)),
    )
    return {value.producer for value in sensitive if value.tensor is not None}


def bias_of(op: Op) -> np.ndarray | None:
    """The constant that is added to or subtracted from the output of a Conv/MatMul."""
    for consumer in op.output.consumers:
        if isinstance(consumer, ew.Add | ew.Subtract) and (operands := _with_constant(consumer)):
            return operands[1]
    return None


def _weights_of(op: Op) -> list[Value]:
    if type(op).weight_axes is Op.weight_axes:
        return []
    return [x for port, x in enumerate(op.inputs) if x.tensor is not None and op.weight_axes(port) is not None]


def _rounded_operands(op: Op) -> list[Value]:
    """Those that become an integer, a quantisation level or a dimension."""
    if isinstance(op, ew.Convert):
        return [op.x] if is_integer(op.destination_type) else []
    if not op.exact_ports or isinstance(op, ew.Comparison | NonMaxSuppression):
        return []
    return [x for port, x in enumerate(op.inputs) if port in op.exact_ports]


def _divisor(op: Op) -> Value | None:
    if isinstance(op, ew.Power):
        return op.x if (op.y.scalar or 0) < 0 else None
    return op.y if isinstance(op, ew.Divide) else None


def _is_activation(op: Op) -> bool:
    return isinstance(op, (*_ACTIVATIONS, ew.Exp))


def _cannot_cross_zero(op: Op) -> bool:
    """Norms and activations, whose results are not differences that nearly cancel."""
    return _is_activation(op) or isinstance(op, Reduction | ew.Abs | ew.Power | ew.Sqrt | ew.SquaredDifference)


def _carries_no_offset(op: Op) -> bool:
    """A large constant after these is a grid position or an attention mask."""
    return isinstance(op, _BOUNDED) or (isinstance(op, MatMul) and not _weights_of(op))


def _with_constant(op: ew.Binary) -> tuple[Value, np.ndarray] | None:
    """The computed operand, and the magnitudes of the constant one."""
    x, constant = (op.x, op.y.tensor) if op.y.tensor is not None else (op.y, op.x.tensor)
    if constant is None or not constant.size or not is_float(x.dtype):
        return None
    # The first block stands for a huge constant.
    magnitudes = np.abs(constant.read(next(constant.blocks())), dtype=np.float64)
    constant.release()
    return x, magnitudes


def _offsets(op: Op) -> Iterator[tuple[Value, np.ndarray]]:
    """For `(x + offset) * scale`: `x`, and the offset in units of the result, which is taken to be about 1."""
    if isinstance(op, ew.Add | ew.Subtract | ew.SquaredDifference) and (operands := _with_constant(op)):
        x, offset = operands
        with np.errstate(all="ignore"):
            for magnitudes in offset, *(offset * scale for scale in _scales_after(op.output, offset.shape)):
                yield x, np.where(magnitudes < _MASK, magnitudes, 0)


def _scales_after(value: Value, shape: tuple[int, ...]) -> Iterator[np.ndarray]:
    for op in value.consumers:
        if isinstance(op, ew.Multiply | ew.Divide) and (operands := _with_constant(op)):
            scale = 1 / operands[1] if isinstance(op, ew.Divide) else operands[1]
            yield scale if scale.shape == shape else scale.max()


def _is_large_mean(magnitudes: np.ndarray) -> bool:
    """Large in most channels, so the layers before carry it too. Anchors differ: they vary along several axes."""
    return magnitudes.size == max(magnitudes.shape, default=1) and float(np.mean(magnitudes > LARGE_OFFSET)) >= 0.5


def _has_large_gate_bias(op: Op) -> bool:
    bias = op.bias.tensor if isinstance(op, LSTMSequence | GRUSequence) else None
    return bias is not None and float(np.abs(bias.read(bias.whole())).max()) > LARGE_OFFSET
