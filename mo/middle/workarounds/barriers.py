"""Identity layers that OpenVINO does not optimise away, and walks along the chains that it may fuse."""

from __future__ import annotations

from collections.abc import Callable

from mo.ir.op import Op
from mo.ir.types import boolean
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Convert, LogicalOr, Maximum, Multiply
from mo.ops.movement import Concat, Gather, Pad
from mo.ops.shape import Transpose, Unsqueeze, View

_LONGEST_CHAIN = 16  # a longer one gets a barrier regardless, because the walks would take quadratic time


def fusion_barrier(b: Builder, x: Value) -> Value:
    """`Maximum(x, x)`, or `LogicalOr(x, x)`: a cheap identity that no fusion of OpenVINO looks through."""
    return b.logical_or(x, x) if x.dtype == boolean else b.maximum(x, x)


def with_barrier(b: Builder, op: Op, port: int = 0) -> Value:
    """The output of a copy of `op` that has a barrier on this input."""
    return b(op.with_inputs([fusion_barrier(b, x) if n == port else x for n, x in enumerate(op.inputs)]))


def has_barrier(x: Value) -> bool:
    """Whether every consumer of `x` is a barrier."""
    return all(isinstance(op, Maximum | LogicalOr) and op.inputs == [x, x] for op in x.consumers)


def copied(b: Builder, x: Value) -> Value:
    """`Gather(Pad(Unsqueeze(x)), 0)`, a copy in its own memory. OpenVINO removes a Concat if `x` has one element."""
    return b.gather(b.pad(b.unsqueeze(x, [0]), [0] * (x.rank + 1), [1, *[0] * x.rank]), 0)


def is_copy(value: Value) -> bool:
    """Whether `copied` gave this value."""
    match value.producer:
        case Gather(Value(Concat((Value(Unsqueeze(x)), Value(Unsqueeze(same))), 0)), Value(scalar=0)):
            return x is same  # as in the IR of earlier versions
        case Gather(Value(Pad(Value(Unsqueeze()), Value(ints=tuple(begin)), Value(ints=(1, *end)))), Value(scalar=0)):
            return not any([*begin, *end])
    return False


def _non_constant_inputs(op: Op) -> list[Value]:
    return [x for x in op.inputs if x.tensor is None]


def _unfolded_inputs(op: Op) -> list[Value]:
    data = [x for x in op.inputs if x.tensor is None and x.known is None]
    return data if data and isinstance(op, Multiply | Add) else (data or op.inputs)[:1]


def start_of_chain(
    x: Value, *links: type[Op], data_inputs: Callable[[Op], list[Value]] = _non_constant_inputs
) -> Value | None:
    """What reaches `x` through `links` that have one data input each, or None if that is too far to look."""
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(x.producer, links) or len(data := data_inputs(x.producer)) != 1:
            return x
        (x,) = data
    return None


def source_after_folding(x: Value) -> Value | None:
    """What `x` may become once OpenVINO has folded constants and removed no-ops, or None if that is too far to look."""
    return start_of_chain(x, View, Transpose, Convert, Multiply, Add, data_inputs=_unfolded_inputs)
