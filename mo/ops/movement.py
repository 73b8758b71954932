"""Ops that concatenate, split, slice, pad and gather elements."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.dims import Dim, Sym
from mo.ir.op import ALL_PORTS, Op, Permuter, order_without
from mo.ir.tensor import Concatenated, Gathered, Selected, Tensor
from mo.ir.types import INT_MAX, Permutation, TensorType, normal_axis, shape_text, static, unify, with_dim
from mo.ir.value import Value, common_dtype
from mo.ops.shape import axes_of, sizes_of


class Concat(Op, opset=1):
    parts: tuple[Value, ...]
    axis: int  # not negative

    symbolic_ports = ALL_PORTS
    layout_ports = ALL_PORTS

    def infer(self) -> TensorType:
        shapes = [part.shape for part in self.inputs]
        try:
            length = sum(shape[self.axis] for shape in shapes)
            shape = unify(with_dim(shape, self.axis, length) for shape in shapes)
        except (ShapeError, IndexError):
            listed = " and ".join(dict.fromkeys(map(shape_text, shapes)))
            raise ShapeError(f"cannot join the shapes {listed} along axis {self.axis}.") from None
        return TensorType(common_dtype(*self.inputs), shape)

    def evaluate(self, *parts: np.ndarray) -> np.ndarray:
        return np.concatenate(parts, self.axis)

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return [Concatenated(tensors, self.axis)]

    def permuted(self, p: Permuter) -> Op:
        return Concat(tuple(map(p.data, self.parts)), p.order[self.axis])


class VariadicSplit(Op, opset=1):
    x: Value
    axis: Value
    lengths: Value  # one may be -1, for the rest

    symbolic_ports = (0,)
    layout_ports = (0,)

    def infer(self) -> list[TensorType]:
        (axis,) = axes_of(self.axis, self.x.rank)
        wanted, whole = self.lengths.entries(), self.x.shape[axis]
        lengths = [dims.unknown() if isinstance(n, Sym) and dims.low(n) < 0 else n for n in wanted]
        if -1 in lengths:
            lengths[lengths.index(-1)] = whole - (sum(lengths) + 1)
        if dims.provably_different(sum(lengths), whole) or any(dims.high(length) < 0 for length in lengths):
            raise ShapeError(f"cannot split axis {axis} of {shape_text(self.x.shape)} into {shape_text(wanted)}.")
        return [TensorType(self.x.dtype, with_dim(self.x.shape, axis, length)) for length in lengths]

    def evaluate(self, x: np.ndarray, *_: np.ndarray) -> list[np.ndarray]:
        return _pieces(self, x)

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return _deferred_pieces(self, tensors[0])

    def permuted(self, p: Permuter) -> Op:
        return self.replace(x=p.data(self.x), axis=p.axes(self.axis))


class Split(Op, opset=1):
    x: Value
    axis: Value
    num_splits: int

    symbolic_ports = (0,)
    layout_ports = (0,)

    def infer(self) -> list[TensorType]:
        (axis,) = axes_of(self.axis, self.x.rank)
        if self.num_splits < 1 or dims.provably_different(self.x.shape[axis] % self.num_splits, 0):
            raise ShapeError(
                f"cannot split axis {axis} of {shape_text(self.x.shape)} into {self.num_splits} equal parts."
            )
        shape = with_dim(self.x.shape, axis, self.x.shape[axis] // self.num_splits)
        return [TensorType(self.x.dtype, shape)] * self.num_splits

    def evaluate(self, x: np.ndarray, _: np.ndarray) -> list[np.ndarray]:
        return _pieces(self, x)

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return _deferred_pieces(self, tensors[0])

    def permuted(self, p: Permuter) -> Op:
        return self.replace(x=p.data(self.x), axis=p.axes(self.axis))


def _piece_indices(op: Split | VariadicSplit) -> list[tuple[slice, ...]]:
    (axis,) = axes_of(op.axis, op.x.rank)
    edges = itertools.accumulate((static(piece.shape)[axis] for piece in op.outputs), initial=0)
    return [(slice(None),) * axis + (slice(start, stop),) for start, stop in itertools.pairwise(edges)]


def _pieces(op: Split | VariadicSplit, x: np.ndarray) -> list[np.ndarray]:
    return [x[index] for index in _piece_indices(op)]


def _deferred_pieces(op: Split | VariadicSplit, x: Tensor) -> list[Tensor]:
    def piece(index: tuple[slice, ...], output: Value) -> Tensor:
        return Selected(lambda array: array[index], x.dtype, static(output.shape), [x])

    return list(map(piece, _piece_indices(op), op.outputs))


def _clamped(index: Dim, size: Dim) -> Dim | None:
    """Where a forward slice's limit falls, if its sign is known."""
    if dims.low(index) >= INT_MAX:
        return size
    if dims.low(index) >= 0:
        return dims.minimum(index, size)
    return dims.maximum(size + index, 0) if dims.high(index) < 0 else None


def slice_length(size: Dim, start: Dim, stop: Dim, step: Dim) -> Dim:
    if step == 0:
        raise ShapeError("the step of a slice must not be 0.")
    if isinstance(size, int) and isinstance(start, int) and isinstance(stop, int) and isinstance(step, int):
        return len(range(*slice(start, stop, step).indices(size)))
    if isinstance(step, int):
        if step < 0:  # the same elements, counted from the other end
            start, stop = -1 - start, -1 - stop
        first, last = _clamped(start, size), _clamped(stop, size)
        if first is not None and last is not None:
            return dims.ceil_div(dims.maximum(last - first, 0), abs(step))
    return dims.unknown(0, dims.high(size))


class Slice(Op, opset=8):
    """Python's slicing, along the given axes."""

    x: Value
    start: Value
    stop: Value
    step: Value
    axes: Value

    symbolic_ports = (0,)
    layout_ports = (0,)

    def infer(self) -> TensorType:
        shape, axes = list(self.x.shape), axes_of(self.axes, self.x.rank)
        limits = [limit.entries() for limit in (self.start, self.stop, self.step)]
        if any(len(limit) != len(axes) for limit in limits):
            raise ShapeError(f"a slice of {self.x.type} needs {len(axes)} starts, stops and steps.")
        for axis, start, stop, step in zip(axes, *limits, strict=True):
            shape[axis] = slice_length(shape[axis], start, stop, step)
        return TensorType(self.x.dtype, tuple(shape))

    def evaluate(self, x: np.ndarray, *operands: np.ndarray) -> np.ndarray:
        index = [slice(None)] * x.ndim
        for start, stop, step, axis in zip(*(operand.tolist() for operand in operands), strict=True):
            index[axis] = slice(start, stop, step)
        return x[tuple(index)]

    def permuted(self, p: Permuter) -> Op:
        return self.replace(x=p.data(self.x), axes=p.axes(self.axes))

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        return [Selected(self.evaluate, self.output.dtype, static(self.output.shape), tensors)]


class Gather(Op, opset=7):
    """Indices are not negative."""

    x: Value
    indices: Value
    axis: Value
    batch_dims: int = 0

    symbolic_ports = (0,)
    layout_ports = (0,)

    def version(self) -> int:
        return self.opset if self.batch_dims else 1

    def along(self) -> int:
        return normal_axis(self.axis.require_int("the axis"), self.x.rank)

    def infer(self) -> TensorType:
        axis, shape, batch = self.along(), self.x.shape, self.batch_dims
        if not 0 <= batch <= min(axis, self.indices.rank):
            raise ShapeError(f"batch_dims={batch} does not fit axis {axis} and the indices {self.indices.type}.")
        leading = unify([shape[:batch], self.indices.shape[:batch]])
        return TensorType(self.x.dtype, leading + shape[batch:axis] + self.indices.shape[batch:] + shape[axis + 1 :])

    def evaluate(self, x: np.ndarray, indices: np.ndarray, _: np.ndarray) -> Any:
        axis, batch = self.along(), self.batch_dims
        if indices.size and not -x.shape[axis] <= indices.min() <= indices.max() < x.shape[axis]:
            return None  # left to inference time, when this op may never run
        if not batch:
            return np.take(x, indices, axis)
        rows = [np.take(x[at], indices[at], axis - batch) for at in np.ndindex(x.shape[:batch])]
        return np.array(rows, x.dtype).reshape(static(self.output.shape))

    def deferred(self, *tensors: Tensor) -> list[Tensor] | None:
        indices, size = tensors[1].array(), tensors[0].shape[self.along()]
        if not ((-size <= indices) & (indices < size)).all():
            return None
        return super().deferred(*tensors) if self.batch_dims else [Gathered(tensors[0], tensors[1], self.along())]

    def permuted(self, p: Permuter) -> Op | None:
        if self.batch_dims or self.indices.rank > 1:
            return None
        return self.replace(x=p.data(self.x), axis=p.axes(self.axis))

    def permuted_order(self, order: Permutation) -> Permutation:
        return order if self.indices.rank else order_without(order, [self.along()])

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        return (self.along(),) if port == 0 and self.x.rank > 1 else None


class WrappingGather(Gather, opset=8, name="Gather"):
    """A negative index counts from the end, and one out of range gives zeros."""

    def version(self) -> int:
        return self.opset


class Pad(Op, opset=1):
    x: Value
    begin: Value
    end: Value
    fill: Value | None = None  # a scalar, for the constant mode
    pad_mode: str = "constant"  # or "edge", "reflect", "symmetric"

    symbolic_ports = (0, 3)
    layout_ports = (0,)

    def infer(self) -> TensorType:
        begin, end = sizes_of(self.begin), sizes_of(self.end)
        if not len(begin) == len(end) == self.x.rank:
            raise ShapeError(f"{self.x.type} needs {self.x.rank} pairs of paddings, but has {len(begin)}.")
        clamped = map(sum, zip(self.x.shape, begin, end, strict=True))
        # n + (100 - n) is 100, which max(100 - n, 0) hides. TensorFlow fails on a negative padding.
        exact = map(sum, zip(self.x.shape, self.begin.entries(), self.end.entries(), strict=True))
        shape = tuple(n if isinstance(n, int) and n >= 0 else dim for n, dim in zip(exact, clamped, strict=True))
        return TensorType(self.x.dtype, shape)

    def evaluate(self, x: np.ndarray, begin: np.ndarray, end: np.ndarray, fill: Any = 0) -> np.ndarray:
        widths = list(zip(begin.tolist(), end.tolist(), strict=True))
        options: dict[str, Any] = {"constant_values": fill} if self.pad_mode == "constant" else {}
        return np.pad(x, widths, **{"mode": self.pad_mode, **options}) if widths else x

    def permuted(self, p: Permuter) -> Op:
        return self.replace(x=p.data(self.x), begin=p.per_axis(self.begin), end=p.per_axis(self.end))


class Tile(Op, opset=1):
    x: Value
    repeats: Value

    symbolic_ports = (0,)
    layout_ports = (0,)

    def infer(self) -> TensorType:
        repeats = sizes_of(self.repeats)
        if len(repeats) != self.x.rank:
            raise ShapeError(f"{self.x.type} needs {self.x.rank} multiples, but has {len(repeats)}.")
        return TensorType(self.x.dtype, tuple(size * times for size, times in zip(self.x.shape, repeats, strict=True)))

    def evaluate(self, x: np.ndarray, repeats: np.ndarray) -> np.ndarray:
        return np.tile(x, repeats.tolist())

    def permuted(self, p: Permuter) -> Op:
        return Tile(p.data(self.x), p.per_axis(self.repeats))
