"""What can be worked out about an op's outputs while converting: types, small values, and constants."""

from __future__ import annotations

import math
from typing import Any, cast

import numpy as np

from mo.ir.dims import Sym
from mo.ir.op import Op
from mo.ir.tensor import SMALL, Stored, Tensor
from mo.ir.types import TensorType, is_integer, is_static, static
from mo.ir.value import Value

_MOST_SYMBOLIC = 32  # elements: enough for a shape or its paddings
_MOST_GROWTH = 64 << 10  # bytes that folding one op may add to the .bin
_MOST_DEFERRED_STEPS = 32


def infer(op: Op) -> None:
    """Give `op` its outputs, with their types and whatever is known of their elements."""
    inferred = op.infer()
    if isinstance(inferred, TensorType):
        op.outputs = (Value(op, 0, *inferred),)
    else:
        op.outputs = tuple([Value(op, index, *kind) for index, kind in enumerate(inferred)])
    arrays = op.known_outputs() or _evaluated(op)
    if not arrays:
        return
    for value, array in zip(op.outputs, arrays, strict=False):
        if array.dtype == object and is_integer(value.dtype) and Sym in map(type, array.flat):
            value.partial = array
        else:
            value.known = array.astype(value.dtype, copy=False)
        assert array.shape == value.shape, f"{op.type_name} evaluates to {array.shape}, but infers {value.shape}"


def _fits(value: Value, most: int) -> bool:
    return is_static(value.shape) and math.prod(cast("tuple[int, ...]", value.shape)) <= most


def _can_evaluate(op: Op) -> bool:
    return op.pure and bool(op.inputs) and type(op).evaluate is not Op.evaluate


def _evaluated(op: Op) -> list[np.ndarray] | None:
    all_known = not [value for value in op.inputs if value.known is None]
    if not op.outputs or not (all_known or (op.symbolic_ports and op.outputs[0].dtype.kind in "iu")):
        return None
    if not (_can_evaluate(op) and all(_fits(value, SMALL) for value in op.outputs)):
        return None
    result: Any = None
    if all_known:
        with np.errstate(all="ignore"):
            result = op.evaluate(*(value.known for value in op.inputs))
    elif (operands := _symbolic_operands(op)) is not None:
        result = op.evaluate_symbolic(*operands)
    if result is None:
        return None
    arrays = result if isinstance(result, list) else [result]
    return [np.asarray(array, object if isinstance(array, bytes) else None) for array in arrays]


def _symbolic_operands(op: Op) -> list[Any] | None:
    if not all(is_integer(value.dtype) and _fits(value, _MOST_SYMBOLIC) for value in op.outputs):
        return None
    operands = []
    for port, value in enumerate(op.inputs):
        if port in op.symbolic_ports and is_integer(value.dtype) and _fits(value, _MOST_SYMBOLIC):
            operands.append(value.symbolic())
        elif value.known is not None:
            operands.append(value.known)
        else:
            return None
    return operands


def folded(op: Op) -> list[Tensor] | None:
    """The outputs of an op whose inputs are all constants, unless they would take much more room than those."""
    tensors = [value.tensor for value in op.inputs if value.tensor is not None]
    if len(tensors) < len(op.inputs) or not tensors or not op.outputs:
        return None
    if all(value.known is not None for value in op.outputs):
        return [Stored(value.known) for value in op.outputs if value.known is not None]
    if not (_can_evaluate(op) and all(is_static(value.shape) for value in op.outputs)):
        return None
    nbytes = sum(math.prod(static(value.shape)) * value.dtype.itemsize for value in op.outputs)
    if nbytes > sum(tensor.nbytes for tensor in tensors) + _MOST_GROWTH:
        return None
    if max(tensor.size for tensor in tensors) <= SMALL and all(_fits(value, SMALL) for value in op.outputs):
        return None  # `evaluate` has seen these operands, and declined
    results = op.deferred(*tensors)
    if results is None:
        return None
    return [Stored(r.array()) if r.size <= SMALL or r.steps > _MOST_DEFERRED_STEPS else r for r in results]
