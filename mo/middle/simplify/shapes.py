"""Simplifies shape subgraphs with symbolic dimensions. Each dimension is read once, from the earliest tensor."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Mapping, MutableMapping

from mo.ir import dims
from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.types import Shape
from mo.ir.value import Value
from mo.middle.match.constants import along_channels, with_constant
from mo.middle.provenance import absorb_removed
from mo.ops.builder import Builder
from mo.ops.elementwise import Add
from mo.ops.matmul import MatMul
from mo.ops.movement import Gather
from mo.ops.shape import Reshape, ShapeOf
from mo.ops.shape_agnostic import shape_agnostic
from mo.ops.targets import Side, sides_of


def simplify_shapes(b: Builder) -> None:
    graph = b.graph
    ops = graph.ordered()
    # Reshapes first, in reverse order, because a target that becomes constant makes its shape subgraph dead.
    for op in reversed(ops):
        if isinstance(op, Reshape) and op in graph:
            b.origin = op.origin
            b.added.clear()
            if simpler := _unflatten_matmul(b, op) or _simplify_reshape(b, op):
                graph.replace(op.output, simpler)
                absorb_removed(op, graph.remove_dead([op]), simpler.producer, b.added)
    if any(isinstance(op, ShapeOf) for op in graph):
        _share_dimensions(b)


def _unflatten_matmul(b: Builder, op: Reshape) -> Value | None:
    """Reshape(MatMul(Reshape(x), W) + bias) -> MatMul(x, W) + bias

    Tensordot flattens the leading axes, which MatMul does not need. The bias is optional.
    """
    matmul_output, bias = (with_constant(op.x.producer) if isinstance(op.x.producer, Add) else None) or (op.x, None)
    if len(op.x.uses) > 1 or len(matmul_output.uses) > 1 or (bias and not along_channels(bias, matmul_output, 1)):
        return None
    match matmul_output:
        case Value(MatMul(Value(Reshape(x)) as flat, weights, False, transposed)) if flat.rank == weights.rank == 2:
            source, result = shape_agnostic(x).shape, shape_agnostic(op.output).shape
            if x.rank > 2 and source[:-1] == result[:-1] and source[-1] == shape_agnostic(flat).shape[1]:
                b.origin = matmul_output.producer.origin
                y = b.matmul(x, weights, transpose_b=transposed)
                b.origin = op.x.producer.origin
                return b.add(y, b.flatten(bias)) if bias else y
    return None


def _simplify_reshape(b: Builder, op: Reshape) -> Value | None:
    """Reshape(x, target) -> x, Unsqueeze(x), Squeeze(x), or Reshape(x, a constant target with 0 and -1)"""
    if op.x.tensor is not None:
        return None
    if op.target.ints is not None and 1 not in op.target.ints and op.x.rank != op.output.rank:
        return None  # nothing to gain, so skip the shape inference
    before, after = shape_agnostic(op.x).shape, shape_agnostic(op.output).shape
    if before == after:
        return op.x
    if (added := _added_ones(before, after)) is not None:
        return b.unsqueeze(op.x, added)
    if (removed := _added_ones(after, before)) is not None:
        return b.squeeze(op.x, removed)
    if op.target.tensor is not None:
        return None
    copied = [isinstance(dim, dims.Sym) and before[axis : axis + 1] == (dim,) for axis, dim in enumerate(after)]
    target = [0 if copy else dim if isinstance(dim, int) else -1 for copy, dim in zip(copied, after, strict=True)]
    # -1 is undefined next to a dimension that may be 0, so it is allowed only where the target already had it.
    given = shape_agnostic(op.target)  # its length may depend on an input's dimension
    was_inferred = -1 in target and given.shape == op.target.shape and given.entries()[target.index(-1)] == -1
    if 0 in after or target.count(-1) > 1 or (-1 in target and 0 in target and not was_inferred):
        return None
    return b.reshape(op.x, target, special_zero=0 in target)


def _added_ones(fewer: Shape, more: Shape) -> list[int] | None:
    """The axes of `more` that are extra, if they are all 1 and the others are `fewer`."""
    added, rest = [], list(fewer)
    for axis, dim in enumerate(more):
        if rest[:1] == [dim]:
            rest.pop(0)
        elif dim == 1:
            added.append(axis)
        else:
            return None
    return None if rest else added


def _share_dimensions(b: Builder) -> None:
    """ShapeOf(y) -> ShapeOf(x), and Gather(ShapeOf(y), i) -> Gather(ShapeOf(x), j), for the earliest equal x.

    Values that are the same for all input shapes become constants. No target is made to compute the other's side of a
    ByTarget.
    """
    graph = b.graph
    ops = graph.ordered()
    sides = sides_of(ops)
    # For each side: the earliest tensor of each shape, and the earliest value of each shape vector.
    first: dict[Side, MutableMapping[Hashable, Value]] = {Side.BOTH: {}}
    carriers: dict[Side, MutableMapping[Dim, tuple[Value, int]]] = {Side.BOTH: {}}  # a tensor and its axis
    for side in set(sides.values()):  # which may also read what both compute
        first[side], carriers[side] = ChainMap({}, first[Side.BOTH]), ChainMap({}, carriers[Side.BOTH])
    for op in ops:
        b.origin, own = op.origin, sides.get(op, Side.BOTH)
        for value in op.outputs if op.inputs or op.pinned else ():
            agnostic = shape_agnostic(value)
            first[own].setdefault(agnostic.shape, value)
            for axis, dim in enumerate(agnostic.shape):
                carriers[own].setdefault(dim, (value, axis))
            if (simpler := _shared(b, op, value, first[own], carriers[own])) and simpler is not value:
                graph.replace(value, simpler)
    graph.remove_dead()


def _shared(
    b: Builder, op: Op, value: Value, first: MutableMapping, carriers: Mapping[Dim, tuple[Value, int]]
) -> Value | None:
    agnostic = shape_agnostic(value)
    if agnostic.known is not None and op.pure and op.inputs:
        return b.const(agnostic.known)
    if agnostic.partial is None or not op.pure:
        return None
    entries = agnostic.entries()
    key = (value.dtype, agnostic.shape, entries)
    if key not in first:
        first[key] = value
        if isinstance(op, ShapeOf) and first.get(entries, op.x) is not op.x:
            first[key] = b.shape_of(first[entries], value.dtype)
        elif isinstance(op, Gather) and not value.rank and entries[0] in carriers:
            carrier, axis = carriers[entries[0]]
            first[key] = b.gather(b.shape_of(carrier, value.dtype), axis)
    return first[key]
