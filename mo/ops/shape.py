"""Ops that read or change a shape, and leave the elements as they are."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.dims import Dim, Sym
from mo.ir.op import Op, Permuter, order_without
from mo.ir.tensor import Tensor
from mo.ir.types import (
    DType,
    Permutation,
    Shape,
    TensorType,
    broadcast,
    i64,
    is_integer,
    normal_axis,
    shape_text,
    static,
    with_dim,
)
from mo.ir.value import Value


def axes_of(axes: Value, rank: int) -> tuple[int, ...]:
    """Axis numbers counted from the front."""
    return tuple(normal_axis(axis, rank) for axis in axes.require_ints("the axes"))


def sizes_of(shape: Value) -> Shape:
    """The dimensions that a shape operand asks for."""
    shape.expect_rank(1, "a shape")
    sizes = shape.entries()
    if any(dims.high(size) < 0 for size in sizes):
        raise ShapeError(f"the shape {shape_text(sizes)} has a negative dimension.")
    return tuple(dims.maximum(size, 0) for size in sizes)


class ShapeOf(Op, opset=3):
    x: Value
    output_type: DType = i64

    def version(self) -> int:
        return 1 if self.output_type == i64 else 3

    def infer(self) -> TensorType:
        return TensorType(self.output_type, (self.x.rank,))

    def known_outputs(self) -> list[np.ndarray]:
        return [np.array(self.x.shape, object)]


class View(Op):
    """The same elements in the same order, under another shape."""

    x: Value

    symbolic_ports = (0,)

    def evaluate(self, x: np.ndarray, _: np.ndarray) -> np.ndarray:
        return x.reshape(static(self.output.shape))

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return [tensors[0].reshaped(static(self.output.shape))]


class Reshape(View, opset=1):
    target: Value
    special_zero: bool = False  # whether 0 copies the input's dimension

    def infer(self) -> TensorType:
        self.target.expect_rank(1, "the new shape")
        wanted = shape = self.target.entries()
        if self.special_zero:
            shape = tuple(self._copied(axis, size) for axis, size in enumerate(shape))
        total = dims.product(self.x.shape)
        open_axes = [axis for axis, size in enumerate(shape) if dims.low(size) < 0]
        if not open_axes and not isinstance(total, Sym):
            open_axes = [axis for axis, size in enumerate(shape) if isinstance(size, Sym)]
        if len(open_axes) == 1 and (rest := dims.product(with_dim(shape, open_axes[0], 1))) != 0:
            shape = with_dim(shape, open_axes[0], total // rest)
        shape = tuple(dims.unknown() if dims.low(size) < 0 and size in wanted else size for size in shape)
        malformed = wanted.count(-1) > 1 or any(dims.high(size) < -1 for size in wanted)
        if malformed or dims.provably_different(dims.product(shape), total):
            raise ShapeError(f"cannot reshape {shape_text(self.x.shape)} to {shape_text(wanted)}.")
        return TensorType(self.x.dtype, shape)

    def _copied(self, axis: int, size: Dim) -> Dim:
        if axis >= self.x.rank or dims.provably_different(size, 0):
            return size
        return self.x.shape[axis] if size in (0, self.x.shape[axis]) else dims.unknown(-math.inf)


class Squeeze(View, opset=1):
    axes: Value  # not empty, which OpenVINO reads as "every dimension of 1"

    layout_ports = (0,)

    def infer(self) -> TensorType:
        axes = axes_of(self.axes, self.x.rank)
        if any(dims.provably_different(self.x.shape[axis], 1) for axis in axes):
            raise ShapeError(f"cannot squeeze the axes {list(axes)} of {shape_text(self.x.shape)}: they must be 1.")
        return TensorType(self.x.dtype, tuple(size for axis, size in enumerate(self.x.shape) if axis not in axes))

    def permuted(self, p: Permuter) -> Op:
        return Squeeze(p.data(self.x), p.axes(self.axes))

    def permuted_order(self, order: Permutation) -> Permutation:
        return order_without(order, axes_of(self.axes, self.x.rank))


class Unsqueeze(View, opset=1):
    axes: Value  # positions in the result

    layout_ports = (0,)

    def positions(self) -> list[int]:
        return sorted(axes_of(self.axes, self.x.rank + len(self.axes.entries())))

    def infer(self) -> TensorType:
        shape = list(self.x.shape)
        for axis in self.positions():
            shape.insert(axis, 1)
        return TensorType(self.x.dtype, tuple(shape))

    def permuted(self, p: Permuter) -> Op:
        order = self.permuted_order(p.order)
        return Unsqueeze(p.data(self.x), p.ints(sorted(order[axis] for axis in self.positions())))

    def permuted_order(self, order: Permutation) -> Permutation:
        # A new axis is stored just before the one that follows it, which keeps spatial axes together.
        stored = list(order)
        for axis in self.positions():
            place = stored[axis] if axis < len(stored) else len(stored)
            stored = [other + (other >= place) for other in stored]
            stored.insert(axis, place)
        return tuple(stored)


class Transpose(Op, opset=1):
    x: Value
    order: Value

    symbolic_ports = (0,)

    def infer(self) -> TensorType:
        order = self.order.known_ints
        if order is None:
            return TensorType(self.x.dtype, tuple(dims.unknown() for _ in self.x.shape))
        if sorted(order) != list(range(self.x.rank)):
            raise ShapeError(f"{list(order)} is not an order of the axes of {self.x.type}, of rank {self.x.rank}.")
        return TensorType(self.x.dtype, tuple(self.x.shape[axis] for axis in order))

    def evaluate(self, x: np.ndarray, order: np.ndarray) -> np.ndarray:
        return x.transpose(order.tolist())

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return [tensors[0].transposed(self.order.require_ints("the order"))]


class Broadcast(Op, opset=3):
    x: Value
    target: Value
    mode: str = "numpy"  # or "bidirectional", where the target's ones stretch too

    symbolic_ports = (0,)

    def version(self) -> int:
        return 1 if self.mode == "numpy" else 3

    def infer(self) -> TensorType:
        target = sizes_of(self.target)
        both = broadcast(target, self.x.shape)
        if self.mode != "numpy":
            return TensorType(self.x.dtype, both)
        if len(both) > len(target) or any(map(dims.provably_different, both, target)):
            raise ShapeError(f"cannot broadcast {shape_text(self.x.shape)} to {shape_text(target)}.")
        return TensorType(
            self.x.dtype, tuple(b if isinstance(b, int) else t for b, t in zip(both, target, strict=True))
        )

    def evaluate(self, x: np.ndarray, _: np.ndarray) -> np.ndarray:
        return np.broadcast_to(x, static(self.output.shape))


class MappedBroadcast(Op, opset=1, name="Broadcast"):
    """A Broadcast that says which axes of the result are those of `x`. They must be the last ones."""

    x: Value
    target: Value
    axes: Value
    mode: str = "explicit"

    def infer(self) -> TensorType:
        return Broadcast(self.x, self.target).infer()


class Range(Op, opset=4):
    start: Value
    stop: Value
    step: Value
    output_type: DType

    exact_ports = (0, 1, 2)

    def infer(self) -> TensorType:
        for operand in self.inputs:
            operand.expect_rank(0, "each limit of a range")
        if self.step.known is not None and self.step.known == 0:
            raise ShapeError("the step of a range must not be 0.")
        length: Dim = dims.unknown()
        if is_integer(self.output_type) and (steps := self.step.known_ints):
            span = self.stop.entries()[0] - self.start.entries()[0]
            length = dims.maximum(dims.ceil_div(span if steps[0] > 0 else -span, abs(steps[0])), 0)
        elif self.start.known is not None and self.stop.known is not None and self.step.known is not None:
            length = max(0, math.ceil((float(self.stop.known) - float(self.start.known)) / float(self.step.known)))
        return TensorType(self.output_type, (length,))

    def evaluate(self, start: np.ndarray, _: np.ndarray, step: np.ndarray) -> np.ndarray:
        return start + np.arange(static(self.output.shape)[0]).astype(self.output_type) * step
