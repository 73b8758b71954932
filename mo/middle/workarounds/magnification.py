"""A backward analysis of how much the consumers of a value near zero magnify its absolute error.

A gain is an integer number of bits: multiplying by 1000 has 10, `Log(x + 0.001)` has 10 too, and `Log(x)` is unbounded.
"""

from __future__ import annotations

import collections
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.ops import activation as act
from mo.ops import elementwise as ew
from mo.ops import trigonometry as trig
from mo.ops.blocks import BatchBlocks, DepthBlocks, ExtractImagePatches
from mo.ops.convolution import AnyConvolution
from mo.ops.dataflow import Dataflow
from mo.ops.indexing import GatherND, Roll, ScatterNDUpdate
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.pooling import Pool
from mo.ops.pseudo import Erfc, Scanned, SetRow
from mo.ops.quantization import FakeQuantize
from mo.ops.recurrent import GRUSequence, LSTMSequence
from mo.ops.reduction import CumSum, Reduction
from mo.ops.resize import Interpolate
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import Broadcast, MappedBroadcast, ShapeOf, Transpose, View

_MOST_BITS = 64  # more counts as unbounded, so a gain rises a limited number of times, even in a loop

_MOVEMENT = (
    View, Transpose, Broadcast, MappedBroadcast, Concat, Split, VariadicSplit, Slice, Gather, GatherND, Pad, Tile, Roll,
    ScatterNDUpdate, ScatterUpdate, SetRow, Scanned, BatchBlocks, DepthBlocks, ExtractImagePatches, ew.Select,
)  # fmt: skip
_LINEAR_NEAR_ZERO = (
    ew.Abs, ew.Negative, ew.Erf, ew.Minimum, act.Relu, act.PRelu, act.Elu, act.Gelu, act.Swish, act.HSwish, act.Tanh,
    trig.Sin, trig.Tan, trig.Asin, trig.Atan, trig.Sinh, trig.Asinh, trig.Atanh,
)  # fmt: skip
_INSENSITIVE_NEAR_ZERO = (
    ew.Exp, Erfc, act.Sigmoid, act.HSigmoid, act.SoftPlus, act.AlongAxis, trig.Cos, trig.Cosh, trig.Acos,
    LSTMSequence, GRUSequence, FakeQuantize, ShapeOf, ew.FloatTest,
)  # fmt: skip
_SUMS = (Reduction, CumSum, Pool, Interpolate)


class _Use(NamedTuple):
    """A use has the gain of its `result`, if any, plus `bits`, but at most `limit`."""

    result: Value | None
    bits: float = 0
    limit: float = math.inf


_HARMLESS, _UNBOUNDED = _Use(None), _Use(None, math.inf)


def gains(graph: Graph, values: Iterable[Value], *, cautious: bool) -> dict[Value, float]:
    """The gain of each of `values`, which lie in `graph` or its bodies. It visits only what their errors reach.

    With `cautious`, all elements may be tiny at once. Then sums keep the relative error, and a model's output or any
    consumer that is not known to be harmless is unbounded. Without, only the known magnifiers count.
    """
    found = dict.fromkeys(values, 0.0)
    flow = Dataflow(graph.nested() if found else [])
    operands = collections.defaultdict[Value | None, list[tuple[Value, _Use]]](list)
    reached = list(found)
    for value in reached:
        for op, port in value.uses:
            for use in [*map(_Use, flow.targets(op, port))] or _uses(op, port, cautious):
                operands[use.result].append((value, use))
                if use.result is not None and use.result not in found:
                    found[use.result] = 0
                    reached.append(use.result)
    pending = [None, *reached]
    while pending:
        result = pending.pop()
        for value, use in operands[result]:
            gain = min((0 if result is None else found[result]) + use.bits, use.limit)
            if gain > found[value]:
                found[value] = gain if gain <= _MOST_BITS else math.inf
                pending.append(value)
    return found


def _uses(op: Op, port: int, cautious: bool) -> Iterator[_Use]:
    if isinstance(op, _MOVEMENT + _LINEAR_NEAR_ZERO) or (cautious and isinstance(op, _SUMS)):
        yield from map(_Use, op.outputs)
    else:
        yield _use(op, port, cautious) or (_UNBOUNDED if cautious else _HARMLESS)


def _use(op: Op, port: int, cautious: bool) -> _Use | None:
    other = op.inputs[1 - port] if len(op.inputs) > 1 and port < 2 else op.inputs[port]
    is_constant = other.tensor is not None
    match op:
        case ew.Convert(_, dtype) if is_float(dtype):
            return _Use(op.output)
        case ew.Log() | ew.Sqrt() | ew.Sign():
            return _UNBOUNDED
        case ew.Power() if port:
            return _HARMLESS
        case ew.Power():
            return _Use(op.output) if is_constant and _array(other).min(initial=1) >= 1 else _UNBOUNDED
        case ew.Divide() if port:
            return _UNBOUNDED
        case ew.Divide() if is_constant:
            return _Use(op.output, -_bits(_smallest(other)))
        case ew.Divide():
            return _UNBOUNDED if cautious else _Use(op.output)
        case ew.Multiply() if is_constant:
            return _Use(op.output, _bits(_largest(other)))
        case ew.Multiply() if cautious and isinstance(other.producer, ew.Divide | ew.Power | ew.Exp):
            return _UNBOUNDED
        case ew.Add() | ew.Subtract() if is_constant:
            return _beside(op.output, _smallest(other))
        case ew.Maximum() if is_constant:
            return _beside(op.output, _array(other).min(initial=1))
        case act.Clamp(_, low):
            return _beside(op.output, low)
        case ew.Add() | ew.Subtract() | ew.Multiply() | ew.Maximum():
            return _Use(op.output)
        case ew.Comparison() if cautious and is_constant:
            return _Use(None, -_bits(_smallest(other)))
        case MatMul() | AnyConvolution() if cautious and is_constant:
            # Weights of both signs cancel, which costs TensorFlow its relative accuracy too.
            weights = _array(other)
            low, high = float(weights.min(initial=0)), float(weights.max(initial=0))
            return _Use(None if low < 0 < high else op.output, _bits(max(-low, high)))
        case MatMul() | AnyConvolution() if cautious:
            return _Use(op.output)
    return _HARMLESS if isinstance(op, _INSENSITIVE_NEAR_ZERO) else None


def _beside(result: Value, epsilon: float) -> _Use:
    """The result is about `epsilon` or more, so only an error in proportion to that counts."""
    limit = -_bits(epsilon) if epsilon > 0 else math.inf
    return _Use(result, limit=limit) if limit > 0 else _HARMLESS


def _array(constant: Value) -> np.ndarray:
    return constant.require("a constant")


def _smallest(constant: Value) -> float:
    return float(np.abs(_array(constant)).min(initial=np.inf))


def _largest(constant: Value) -> float:
    return float(np.abs(_array(constant)).max(initial=0))


def _bits(magnitude: float) -> int:
    """Finite even for 0, infinity and NaN, so that gains can be added."""
    if 0 < magnitude < math.inf:
        return round(math.log2(magnitude))
    return 2 * _MOST_BITS if magnitude else -2 * _MOST_BITS
