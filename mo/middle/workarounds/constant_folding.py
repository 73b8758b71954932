"""Keeps OpenVINO from constant-folding, while it loads a model, what it would get wrong or fail on.

Such a value is combined with an opaque zero: one that is computed from the data, so that it cannot be folded.
"""

from __future__ import annotations

import math

import numpy as np

from mo.ir.dims import Sym, high, low
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import SMALL
from mo.ir.types import INT_MAX, INT_MIN, boolean, i32, i64, is_float, is_static, static, string
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.control import Assign, Loop, ReadValue
from mo.ops.detection import NonMaxSuppression
from mo.ops.elementwise import Add, Convert, Divide, Multiply, Negative, Pointwise, Subtract
from mo.ops.indexing import GatherND, NonZero, OneHot
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.random import RandomUniform
from mo.ops.recurrent import AnySequence
from mo.ops.reduction import ReduceLogicalOr, Reduction
from mo.ops.resize import Interpolate
from mo.ops.shape import Broadcast, MappedBroadcast, Range, Reshape, ShapeOf, Transpose, View, axes_of
from mo.ops.sorting import TopK
from mo.ops.strings import StringTensorPack
from mo.ops.unique import Unique

_SHAPED_BY_SECOND = (Broadcast, MappedBroadcast, Reshape, Tile, Pad, Slice, OneHot, TopK, VariadicSplit, Interpolate)
_SHAPED_BY_FIRST = (Range, NonZero, Unique, NonMaxSuppression)
_BITWISE = (BitwiseAnd, BitwiseOr, BitwiseXor, BitwiseRightShift)
_FOLDED_BY_OPENVINO = (
    *(Pointwise, View, Transpose, Reduction, Concat, Split, Gather, GatherND),
    *(Broadcast, MappedBroadcast, Tile, Pad, Slice, VariadicSplit, Range),
)


def opaque_zero(b: Builder, data: Value) -> Value:
    if data.dtype != boolean or data.rank:
        first = b.slice(b.flatten(data), 0, 0, 1) if data.rank else data
        data = b.reduce(ReduceLogicalOr, b.cast(first, boolean), range(first.rank))
    flag = b.cast(data, i64)
    return b.sub(flag, flag)


def is_opaque_zero(value: Value) -> bool:
    match value.producer:
        case Subtract(Value(Convert(data)) as flag, same):
            return flag is same and data.dtype == boolean
    return False


def with_dynamic_dim(b: Builder, x: Value, axis: int, zero: Value) -> Value:
    """`x`, with a dimension that OpenVINO cannot infer."""
    return b.gather(x, b.range(0, b.add(zero, b.dim(x, axis))), axis)


def has_dynamic_dim(value: Value, axis: int) -> bool:
    """Whether `with_dynamic_dim` was applied already. Our own inference may see through it, after a reshape."""
    match value.producer:
        case Gather(x, Value(Range(_, Value(Add(zero)))), along) if is_opaque_zero(zero):
            return along.ints == (axis,) or has_dynamic_dim(x, axis)
    return False


@workaround(seen_in="2026.5", device="any", whole_model=True)
def block_constant_folding(b: Builder) -> None:
    """Op(x) -> Op(Subtract(x, opaque zero)), where `x` follows from constants and shapes alone

    Constant folding and shape inference give a wrong rank to a Loop that never starts, fail on one whose shapes change,
    freeze its random numbers, and compute wrong bounds for dimensions. The CPU plugin cannot compile a constant layer
    whose shape they left dynamic. The zero is computed from one element of an input. A model with no such input gets a
    state variable for it, which never changes.
    """
    _FoldingBlocker(b.graph, b.graph.inputs, is_model=True).run()


class _FoldingBlocker:
    def __init__(self, graph: Graph, inputs: list[Value], is_model: bool = False) -> None:
        self.b, self.is_model = Builder(graph), is_model
        self.data = set(inputs)  # and all that is computed from their elements
        self.unfolded: set[Value] = set()  # constant to OpenVINO, but computed only after it has fixed the shapes
        self.source = next((x for x in inputs if x.dtype != string and 0 not in x.shape), None)
        self.zero: Value | None = None

    def run(self) -> None:
        for op in self.b.graph.ordered():
            if not op.inputs or isinstance(op, ShapeOf):
                continue
            self.b.origin = op.origin
            for port in self._loop_ports(op) if isinstance(op, Loop) else self._shape_ports(op):
                self._make_opaque(op, port)
            if isinstance(op, Loop) and any(isinstance(inner, ShapeOf) for inner in op.body):
                self._make_initials_dynamic(op)
            for body in op.bodies():
                pairs = enumerate(zip(body.inputs, op.inputs[len(op.inputs) - len(body.inputs) :], strict=True))
                changing = op.carried + op.sliced if isinstance(op, Loop) else 0
                _FoldingBlocker(
                    body, [inner for n, (inner, outer) in pairs if n < changing or outer in self.data]
                ).run()
            # OpenVINO drops the empty parts of a Concat, and may then find it constant.
            read = [x for x in op.inputs if 0 not in x.shape] if isinstance(op, Concat) else op.inputs
            if not op.pure or not self.data.isdisjoint(read):
                self.data.update(op.outputs)
            elif not _is_folded_by_openvino(op) or not self.unfolded.isdisjoint(op.inputs):
                self.unfolded.update(op.outputs)

    def _shape_ports(self, op: Op) -> list[int]:
        """The inputs to make opaque, because the CPU plugin cannot compile a constant layer of dynamic shape."""
        if isinstance(op, AnySequence) and not is_static(op.x.shape):  # its states take the shape of `x`
            states = enumerate(op.inputs[1 : len(op.outputs)], 1)
            return [port for port, x in states if is_static(x.shape) and x not in self.data]
        if isinstance(op, Slice) and _shrinks_as_input_grows(op):
            return [1]
        if isinstance(op, StringTensorPack):  # nor one that gives strings
            return [0] if self.data.isdisjoint(op.inputs) else []
        if isinstance(op, Pointwise):
            return _signed_range_ports(op) if self.data.isdisjoint(op.inputs) else []
        if not isinstance(op, _SHAPED_BY_FIRST + _SHAPED_BY_SECOND) or not self.data.isdisjoint(op.inputs):
            return []
        if isinstance(op, Unique | NonMaxSuppression):
            return [0]
        first = 0 if isinstance(op, _SHAPED_BY_FIRST) else 1
        return [port for port, x in enumerate(op.inputs) if port >= first and x in self.unfolded][:1]

    def _loop_ports(self, op: Loop) -> list[int]:
        """OpenVINO gives a wrong rank to the outputs of a Loop that it knows never to start.

        It also evaluates a Loop that reads no data, fails if shapes change in it, and would freeze its random numbers.
        """
        if op.condition.scalar is None and op.condition not in self.data:
            return [1]
        if op.trip_count in self.data:
            return []
        has_rows = op.sliced or len(op.outputs) > op.carried  # whose shapes are worth knowing, and are those of data
        may_not_start = op.trip_count.known_ints == (0,) or (op.trip_count.scalar is None and not has_rows)
        return [0] if may_not_start or (self.data.isdisjoint(op.inputs) and _is_unsafe_to_fold(op)) else []

    def _make_opaque(self, op: Op, port: int) -> None:
        b, x = self.b, op.inputs[port]
        if zero := self._zero():
            zero = b.cast(zero, x.dtype)
            if x.scalar is not None:  # as `add_axes_before_broadcasting` has it
                zero = b.to_rank(zero, x.rank)
            self.data.add(opaque := b.logical_or(x, zero) if x.dtype == boolean else b.sub(x, zero))
            b.graph.set_input(op, port, opaque)

    def _make_initials_dynamic(self, op: Loop) -> None:
        """OpenVINO first infers a body from the initial values, and may keep shapes that it computed from theirs."""
        for port, own in enumerate(op.body.inputs[: op.carried], len(op.inputs) - len(op.operands)):
            x = op.inputs[port]
            if 0 in x.shape:
                continue
            for axis, (first, later) in enumerate(zip(x.shape, own.shape, strict=True)):
                if (
                    isinstance(first, int)
                    and first != later
                    and not has_dynamic_dim(x, axis)
                    and (zero := self._zero())
                ):
                    self.data.add(x := with_dynamic_dim(self.b, x, axis, zero))
                    self.b.graph.set_input(op, port, x)

    def _zero(self) -> Value | None:
        b = self.b
        if self.zero is None and self.source is not None:
            self.zero = opaque_zero(b, self.source)
        elif self.zero is None and self.is_model:  # no input has elements to read, so a variable that never changes
            name = f"{b.origin}/zero_{len(b.graph)}"
            b(Assign(state := b(ReadValue(b.const(0, i32), name, i32, ())), name))
            self.zero = opaque_zero(b, state)
        return self.zero


def _is_folded_by_openvino(op: Op) -> bool:
    return isinstance(op, _FOLDED_BY_OPENVINO) and not isinstance(op, _BITWISE)


def _shrinks_as_input_grows(op: Slice) -> bool:
    """As `x[-2:9]` does. OpenVINO bounds a slice's length by its length at the dimension's upper bound."""
    if not (op.start.ints and op.stop.ints and op.step.ints):
        return False
    limits = zip(axes_of(op.axes, op.x.rank), op.start.ints, op.stop.ints, op.step.ints, strict=True)
    for axis, start, stop, step in limits:
        first, last = (start, stop) if step > 0 else (stop, start)
        if INT_MIN < first < 0 <= last < INT_MAX and not isinstance(op.x.shape[axis], int):
            return True
    return False


def _signed_range_ports(op: Pointwise) -> list[int]:
    """OpenVINO's interval arithmetic on dimensions is unsound once an interval includes negative numbers."""
    ports = [port for port, x in enumerate(op.inputs) if x.known is None and _has_range(x)]
    if not ports or not all(is_static(x.shape) and math.prod(static(x.shape)) <= SMALL for x in op.inputs):
        return []
    match op:
        case Subtract(x, y):
            may_be_negative = _lows(x) + _lows(y, -1) < 0
        case Add(x, y):
            may_be_negative = _lows(x) + _lows(y) < 0
        case Multiply(x, y) | Divide(x, y):
            may_be_negative = np.minimum(_lows(x), _lows(y)) < 0
        case _:
            return ports if isinstance(op, Negative) or is_float(op.output.dtype) else []
    return ports[:1] if np.any(may_be_negative) else []


def _has_range(x: Value) -> bool:
    return x.partial is not None and any(isinstance(n, Sym) and high(n) < math.inf for n in x.partial.flat)


def _lows(x: Value, sign: int = 1) -> np.ndarray:
    return np.reshape([low(n) if sign > 0 else -high(n) for n in x.entries()], static(x.shape))


def _is_unsafe_to_fold(op: Op) -> bool:
    """Whether it draws random numbers, or carries a value whose shape changes."""
    if isinstance(op, RandomUniform):
        return True
    if isinstance(op, Loop) and any(op.operands[n].shape != op.outputs[n].shape for n in range(op.carried)):
        return True
    return any(_is_unsafe_to_fold(inner) for body in op.bodies() for inner in body)
