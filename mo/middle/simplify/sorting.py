"""Sorts no more than is read."""

from __future__ import annotations

import math

from mo.ir import dims
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.match.rows import follower_ports
from mo.ops.builder import Builder
from mo.ops.movement import Slice
from mo.ops.shape_agnostic import shape_agnostic_entries
from mo.ops.sorting import TopK


def narrow_sorts(b: Builder) -> None:
    """Slice(f(TopK(x, k)), 0, n) -> Slice(f(TopK(x, Minimum(k, the largest n))), 0, n), if `f` treats each row alone"""
    for op in [op for op in reversed(b.graph.ordered()) if isinstance(op, TopK)]:
        if op.axis == 0 and op.stable and op.sort == "value" and op in b.graph:
            _narrow(b, op)


def _narrow(b: Builder, sort: TopK) -> None:
    steps: set[Op] = set()
    ranked, pending, most = set(sort.outputs), list(sort.outputs), 1.0
    while pending:
        for op, port in pending.pop().uses:
            if port == 0 and (length := _prefix_length(op)) < math.inf:
                most = max(most, length)
            elif port not in follower_ports(op):
                return
            elif op not in steps:
                steps.add(op)
                ranked.update(op.outputs)
                pending += op.outputs
    if dims.high(shape_agnostic_entries(sort.k)[0]) <= most:
        return
    if any(op.inputs[port] not in ranked for op in steps for port in follower_ports(op)):
        return
    b.origin = sort.origin
    new = dict(zip(sort.outputs, b.multi(sort.replace(k=b.minimum(sort.k, int(most)))), strict=True))
    for op in [op for op in b.graph.ordered() if op in steps]:
        b.origin = op.origin
        new.update(zip(op.outputs, b.multi(op.with_inputs([new.get(x, x) for x in op.inputs])), strict=True))
    # Not `replace`: the shorter tensors must not take the names of the whole ones.
    for old, short in new.items():
        for op, port in [use for use in old.uses if use[0] not in steps]:
            b.graph.set_input(op, port, short)
    b.graph.remove_dead([sort, *steps])


def _prefix_length(op: Op) -> float:
    """At most how many rows `op` reads, if they are the first ones."""
    match op:
        case Slice(_, Value(ints=(0,)), stop, Value(ints=(1,)), Value(ints=(0,))):
            (length,) = shape_agnostic_entries(stop)
            return dims.high(length) if dims.low(length) >= 0 else math.inf
    return math.inf
