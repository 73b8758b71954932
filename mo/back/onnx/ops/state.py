"""A variable V is an input `state/V`, whose initializer is its first value, and an output `next_state/V`."""

from __future__ import annotations

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import unknown
from mo.ir.tensor import Stored, Tensor
from mo.ir.types import is_static, static
from mo.ir.value import Value
from mo.ops.control import Assign, ReadValue
from mo.ops.nesting import branch
from mo.ops.parameter import Parameter
from mo.ops.shape import Broadcast


class StateInput(Parameter):
    initial: Tensor | None = None


@translates(ReadValue)
def read_value(b: OnnxBuilder, op: ReadValue) -> Value | None:
    initial, shape = _constant(op.initial), op.variable_shape
    is_constant = initial is not None
    if not is_constant:  # an empty state then means that there is none yet
        if not shape:
            return None
        shape = (unknown(), *shape[1:])
        initial = Stored(np.empty([dim if isinstance(dim, int) else 0 for dim in shape], op.variable_type))
    state = b(StateInput(op.variable_type, shape, (f"state/{op.variable_id}",), initial=initial))
    b.graph.parameters.append(state.producer)
    if is_constant:
        return state
    return branch(b, b.equal(b.dim(state, 0), 0), lambda _: [op.initial], lambda _: [state])[0]


def _constant(x: Value) -> Tensor | None:
    match x.producer:
        case Broadcast(Value(known=np.ndarray() as fill)) if is_static(x.shape):
            return Stored(np.broadcast_to(fill, static(x.shape)))
    return x.tensor


@translates(Assign)
def assign(b: OnnxBuilder, op: Assign) -> Value:
    b.result(op.x, (f"next_state/{op.variable_id}",))
    return op.x
