"""Ops that reduce axes to one element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from mo.ir import dims
from mo.ir.op import Op, Permuter, order_without
from mo.ir.types import Permutation, TensorType, is_float
from mo.ir.value import Value
from mo.ops.shape import axes_of


class Reduction(Op):
    x: Value
    axes: Value  # may be computed at inference time only with keep_dims
    keep_dims: bool = False

    function: ClassVar[Callable[..., Any]]
    layout_ports = (0,)

    def infer(self) -> TensorType:
        if self.axes.known is None and self.keep_dims:
            return TensorType(self.x.dtype, tuple(1 if size == 1 else dims.unknown() for size in self.x.shape))
        axes = axes_of(self.axes, self.x.rank)
        sizes = [1 if i in axes else size for i, size in enumerate(self.x.shape) if self.keep_dims or i not in axes]
        return TensorType(self.x.dtype, tuple(sizes))

    def evaluate(self, x: np.ndarray, axes: np.ndarray) -> Any:
        if not x.size and isinstance(self, ReduceMax | ReduceMin | ReduceMean):
            return None
        if is_float(x.dtype):
            x = x.astype(np.float64)
        return type(self).function(x, axis=tuple({axis % x.ndim for axis in axes.flat}), keepdims=self.keep_dims)

    def permuted(self, p: Permuter) -> Op:
        return self.replace(x=p.data(self.x), axes=p.axes(self.axes))

    def permuted_order(self, order: Permutation) -> Permutation:
        return order if self.keep_dims else order_without(order, axes_of(self.axes, self.x.rank))


class ReduceSum(Reduction, opset=1):
    function = np.sum
    symbolic_ports = (0,)


class ReduceProd(Reduction, opset=1):
    function = np.prod
    symbolic_ports = (0,)


class ReduceMean(Reduction, opset=1):
    function = np.mean


class ReduceMax(Reduction, opset=1):
    function = np.max


class ReduceMin(Reduction, opset=1):
    function = np.min


class ReduceLogicalAnd(Reduction, opset=1):
    function = np.all


class ReduceLogicalOr(Reduction, opset=1):
    function = np.any


class CumSum(Op, opset=3):
    x: Value
    axis: Value  # a scalar, which may be computed at inference time
    exclusive: bool = False
    reverse: bool = False

    def infer(self) -> TensorType:
        self.axis.expect_rank(0, "the axis")
        if self.axis.known is not None:
            axes_of(self.axis, self.x.rank)
        return self.x.type

    def evaluate(self, x: np.ndarray, axis: np.ndarray) -> np.ndarray:
        forward = slice(None, None, -1 if self.reverse else 1)
        sums = np.cumsum(np.moveaxis(x, int(axis), 0)[forward], 0, x.dtype)
        if self.exclusive:
            sums = np.concatenate([np.zeros_like(sums[:1]), sums[:-1]])
        return np.moveaxis(sums[forward], 0, int(axis))
