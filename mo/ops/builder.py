"""Shorthand for the ops that nearly every extractor and rule needs. Any other op is `b(SomeOp(...))`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from mo.ir.dims import provably_equal
from mo.ir.types import INT_MAX, INT_MIN, DType, broadcast, i64, normal_axis
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.emitter import Emitter
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice
from mo.ops.reduction import ReduceProd, Reduction
from mo.ops.shape import Broadcast, Range, Reshape, ShapeOf, Squeeze, Transpose, Unsqueeze

Operand: TypeAlias = Value | float | np.ndarray  # a number takes the type of the Value beside it
Ints: TypeAlias = Value | Sequence[Value | int]  # an integer vector, or the pieces of one


class Builder(Emitter):
    def like(self, operand: Operand, dtype: DType) -> Value:
        return operand if isinstance(operand, Value) else self.const(operand, dtype)

    def alike(self, *operands: Operand) -> list[Value]:
        """The operands as Values, numbers taking the type of the first that is one already (or else i64)."""
        dtype = next((operand.dtype for operand in operands if isinstance(operand, Value)), i64)
        return [self.like(operand, dtype) for operand in operands]

    def binary(self, kind: type[ew.Binary], x: Operand, y: Operand) -> Value:
        left, right = self.alike(x, y)
        return self(kind(left, right))

    def add(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Add, x, y)

    def sub(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Subtract, x, y)

    def mul(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Multiply, x, y)

    def div(self, x: Operand, y: Operand) -> Value:
        """Integers round down. The CPU plugin is exact for them only up to 2^24."""
        return self.binary(ew.Divide, x, y)

    def mod(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.FloorMod, x, y)

    def power(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Power, x, y)

    def maximum(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Maximum, x, y)

    def minimum(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Minimum, x, y)

    def equal(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Equal, x, y)

    def not_equal(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.NotEqual, x, y)

    def less(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Less, x, y)

    def less_equal(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.LessEqual, x, y)

    def greater(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.Greater, x, y)

    def greater_equal(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.GreaterEqual, x, y)

    def logical_and(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.LogicalAnd, x, y)

    def logical_or(self, x: Operand, y: Operand) -> Value:
        return self.binary(ew.LogicalOr, x, y)

    def logical_not(self, x: Value) -> Value:
        return self(ew.LogicalNot(x))

    def select(self, condition: Value, then: Operand, otherwise: Operand) -> Value:
        """numpy's `where`. At least one branch is a Value, unless i64 is meant."""
        first, second = self.alike(then, otherwise)
        branches = broadcast(first.shape, second.shape)
        stretched = broadcast(branches, condition.shape)
        if len(branches) < len(stretched) or not all(map(provably_equal, branches, stretched)):
            second = self(Broadcast(second, self.shape_of(condition), "bidirectional"))
        return self(ew.Select(condition, first, second))

    def cast(self, x: Value, dtype: DType) -> Value:
        return x if x.dtype == dtype else self(ew.Convert(x, dtype))

    def matmul(self, a: Value, b: Value, transpose_a: bool = False, transpose_b: bool = False) -> Value:
        return self(MatMul(a, b, transpose_a, transpose_b))

    def reduce(self, kind: type[Reduction], x: Value, axes: Iterable[int], keep_dims: bool = False) -> Value:
        normal = sorted({normal_axis(axis, x.rank) for axis in axes})
        return self(kind(x, self.ints(normal), keep_dims)) if normal else x

    def vector(self, pieces: Ints) -> Value:
        """An i64 vector joined from numbers, scalars and vectors: `b.vector([b.dim(x, 0), -1, 4])`."""
        parts: list[Value] = []
        numbers: list[int] = []
        for piece in [pieces] if isinstance(pieces, Value) else pieces:
            if not isinstance(piece, Value):
                numbers.append(piece)
            elif piece.ints is not None:
                numbers += piece.ints
            else:
                parts += [self.ints(numbers)] if numbers else []
                parts.append(self.cast(piece if piece.rank else self.unsqueeze(piece, [0]), i64))
                numbers = []
        return self.concat([*parts, self.ints(numbers)] if numbers or not parts else parts, 0)

    def _vector(self, pieces: Ints) -> Value:
        return pieces if isinstance(pieces, Value) and pieces.rank == 1 else self.vector(pieces)

    def scalar(self, x: Value) -> Value:
        """A tensor of one element, without its axes."""
        return self.squeeze(x, range(x.rank))

    def shape_of(self, x: Value, dtype: DType = i64) -> Value:
        return self(ShapeOf(x, dtype)) if x.rank else self.const([], dtype)

    def dim(self, x: Value, axis: int) -> Value:
        """One dimension, as an i64 scalar that follows the inputs when the IR is reshaped."""
        return self.gather(self.shape_of(x), normal_axis(axis, x.rank))

    def dims(self, x: Value, axes: Iterable[int]) -> Value:
        """Some dimensions, as an i64 vector."""
        normal = [normal_axis(axis, x.rank) for axis in axes]
        return self.gather(self.shape_of(x), normal) if normal else self.ints([])

    def size_of(self, x: Value) -> Value:
        return self.reduce(ReduceProd, self.shape_of(x), [0])

    def reshape(self, x: Value, shape: Ints, special_zero: bool = False) -> Value:
        return self(Reshape(x, self._vector(shape), special_zero))

    def flatten(self, x: Value) -> Value:
        return x if x.rank == 1 else self.reshape(x, [-1])

    def transpose(self, x: Value, order: Iterable[int]) -> Value:
        axes = tuple(order)
        return x if axes == tuple(range(x.rank)) else self(Transpose(x, self.ints(axes)))

    def move_axis(self, x: Value, source: int, destination: int) -> Value:
        order = list(range(x.rank))
        order.insert(normal_axis(destination, x.rank), order.pop(normal_axis(source, x.rank)))
        return self.transpose(x, order)

    def squeeze(self, x: Value, axes: Iterable[int]) -> Value:
        normal = sorted({normal_axis(axis, x.rank) for axis in axes})
        return self(Squeeze(x, self.ints(normal))) if normal else x

    def unsqueeze(self, x: Value, axes: Iterable[int]) -> Value:
        """Add dimensions of 1 at these positions of the result."""
        given = list(axes)
        normal = sorted(normal_axis(axis, x.rank + len(given)) for axis in given)
        return self(Unsqueeze(x, self.ints(normal))) if normal else x

    def to_rank(self, x: Value, rank: int) -> Value:
        """Add leading dimensions of 1, as broadcasting does."""
        return self.unsqueeze(x, range(rank - x.rank))

    def broadcast(self, x: Value, shape: Ints) -> Value:
        target = self._vector(shape)
        return x if target.shape == (0,) and not x.rank else self(Broadcast(x, target))

    def full(self, shape: Ints, fill: float, dtype: DType) -> Value:
        return self.broadcast(self.const(fill, dtype), shape)

    def full_like(self, x: Value, fill: float) -> Value:
        return self.full(self.shape_of(x), fill, x.dtype)

    def range(self, start: Operand, stop: Operand, step: Operand = 1) -> Value:
        first, last, stride = self.alike(start, stop, step)
        return self(Range(first, last, stride, first.dtype))

    def concat(self, parts: Sequence[Value], axis: int) -> Value:
        return parts[0] if len(parts) == 1 else self(Concat(tuple(parts), normal_axis(axis, parts[0].rank)))

    def stack(self, parts: Sequence[Value], axis: int) -> Value:
        return self.concat([self.unsqueeze(part, [axis]) for part in parts], axis)

    def gather(self, x: Value, indices: Value | int | Sequence[int], axis: int = 0, batch_dims: int = 0) -> Value:
        """The indices must not be negative."""
        if not isinstance(indices, Value):
            indices = self.const(indices, i64) if isinstance(indices, int) else self.ints(indices)
        return self(Gather(x, indices, self.const(normal_axis(axis, x.rank)), batch_dims))

    def slice(self, x: Value, axis: int, start: Value | int | None, stop: Value | int | None, step: int = 1) -> Value:
        """`x[start:stop:step]` along one axis."""
        first = (0 if step > 0 else -1) if start is None else start
        last = (INT_MAX if step > 0 else INT_MIN) if stop is None else stop
        return self.slices(x, [axis], [first], [last], [step])

    def slices(self, x: Value, axes: Iterable[int], starts: Ints, stops: Ints, steps: Ints | None = None) -> Value:
        normal = [normal_axis(axis, x.rank) for axis in axes]
        if not normal:
            return x
        limits = [self.vector(limit) for limit in (starts, stops, [1] * len(normal) if steps is None else steps)]
        first, last, step = (
            limit if limit.ints is None else self.ints([min(max(n, INT_MIN), INT_MAX) for n in limit.ints])
            for limit in limits
        )
        return self(Slice(x, first, last, step, self.ints(normal)))

    def pad(self, x: Value, begin: Ints, end: Ints, fill: Operand = 0) -> Value:
        return self(Pad(x, self.vector(begin), self.vector(end), self.like(fill, x.dtype)))
