"""Where a conversion builds in what only the present input shapes make known, a reshape that changes it must fail.

A guard reshapes one zero to two elements if an operand has changed, which fails in OpenVINO's shape inference as in
ours. The guarded data is sliced from that zero on, so that the guard is not dead. OpenVINO folds both away.
The constants here are matrices, because OpenVINO does not check a Reshape from one vector to another.
"""

from __future__ import annotations

import numpy as np

from mo.ir.types import DType, i64, string
from mo.ir.value import Value
from mo.ops.builder import Builder, Ints
from mo.ops.reduction import ReduceProd
from mo.ops.shape_agnostic import is_always_empty, shape_agnostic


def guarded(b: Builder, x: Value, *operands: Value | None) -> Value:
    """`x`, as long as these known integers or booleans keep their values."""
    shape_dependent = [
        y for y in operands if y and y.tensor is None and y.known is not None and shape_agnostic(y).known is None
    ]
    if not shape_dependent:
        return x
    if not x.rank:
        return b.scalar(guarded(b, b.unsqueeze(x, [0]), *shape_dependent))
    numbers = b.vector([part for y in shape_dependent for part in (b.cast(b.flatten(y), i64), b.size_of(y))])
    flags = b.select(b.equal(numbers, numbers.require("a guarded operand")), 1, 2)
    zero = b.reshape(b.const([[0]]), b.reduce(ReduceProd, flags, [0], keep_dims=True))
    if x.dtype == string:  # which the CPU plugin cannot slice
        return b.gather(x, b.range(b.scalar(zero), b.dim(x, 0)))
    return b.slice(x, 0, zero, None)


def while_empty(b: Builder, x: Value, source: Value) -> Value:
    """`x`, as long as `source` has no elements."""
    return x if is_always_empty(source) else guarded(b, x, b.size_of(source))


def empty(b: Builder, shape: Ints, dtype: DType) -> Value:
    """A tensor of no elements. It follows `shape` when the IR is reshaped, and fails if that gains any."""
    return b.reshape(b.const(np.empty((0, 0), dtype)), shape)
