"""Simplifies shape arithmetic through symbolic dimensions. Sizes are read once, and as early as they can be."""

from __future__ import annotations

from collections.abc import Hashable

from mo.ir import dims
from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.types import Shape
from mo.ir.value import Value
from mo.middle.match.constants import along_channels, with_constant
from mo.ops.builder import Builder
from mo.ops.elementwise import Add
from mo.ops.matmul import MatMul
from mo.ops.movement import Gather
from mo.ops.shape import Reshape, ShapeOf
from mo.ops.shape_agnostic import shape_agnostic


def simplify_shapes(b: Builder) -> None:
    graph = b.graph
    ops = graph.ordered()
    # Reshapes first and from the end, for each one that gets a constant target frees the arithmetic before it.
    for op in reversed(ops):
        if isinstance(op, Reshape) and op in graph:
            b.origin = op.origin
            if simpler := _unflattened_product(b, op) or _plain_reshape(b, op):
                graph.replace(op.output, simpler)
                graph.remove_dead([op])
    if any(isinstance(op, ShapeOf) for op in graph):
        _share_sizes(b)


def _unflattened_product(b: Builder, op: Reshape) -> Value | None:
    """Tensordot flattens the leading axes round a product, which MatMul has no need of."""
    product, bias = (with_constant(op.x.producer) if isinstance(op.x.producer, Add) else None) or (op.x, None)
    if len(op.x.uses) > 1 or len(product.uses) > 1 or (bias and not along_channels(bias, product, 1)):
        return None
    match product:
        case Value(MatMul(Value(Reshape(x)) as flat, weights, False, transposed)) if flat.rank == weights.rank == 2:
            whole, result = shape_agnostic(x).shape, shape_agnostic(op.output).shape
            if x.rank > 2 and whole[:-1] == result[:-1] and whole[-1] == shape_agnostic(flat).shape[1]:
                b.origin = product.producer.origin
                y = b.matmul(x, weights, transpose_b=transposed)
                b.origin = op.x.producer.origin
                return b.add(y, b.flatten(bias)) if bias else y
    return None


def _plain_reshape(b: Builder, op: Reshape) -> Value | None:
    if op.x.tensor is not None:
        return None
    if op.target.ints is not None and 1 not in op.target.ints and op.x.rank != op.output.rank:
        return None  # nothing to gain, so spare the inference
    before, after = shape_agnostic(op.x).shape, shape_agnostic(op.output).shape
    if before == after:
        return op.x
    if (added := _added_ones(before, after)) is not None:
        return b.unsqueeze(op.x, added)
    if (removed := _added_ones(after, before)) is not None:
        return b.squeeze(op.x, removed)
    if op.target.tensor is not None:
        return None
    copied = [isinstance(size, dims.Sym) and before[axis : axis + 1] == (size,) for axis, size in enumerate(after)]
    target = [0 if copy else size if isinstance(size, int) else -1 for copy, size in zip(copied, after, strict=True)]
    # Beside a size that may be 0, -1 is undefined, so it may only stay where it was.
    given = shape_agnostic(op.target)  # whose length may follow a size of the inputs
    was_open = -1 in target and given.shape == op.target.shape and given.entries()[target.index(-1)] == -1
    if 0 in after or target.count(-1) > 1 or (-1 in target and 0 in target and not was_open):
        return None
    return b.reshape(op.x, target, special_zero=0 in target)


def _added_ones(fewer: Shape, more: Shape) -> list[int] | None:
    """The axes of `more` that are extra, if they are all of size 1 and the others are `fewer`."""
    added, rest = [], list(fewer)
    for axis, size in enumerate(more):
        if rest[:1] == [size]:
            rest.pop(0)
        elif size == 1:
            added.append(axis)
        else:
            return None
    return None if rest else added


def _share_sizes(b: Builder) -> None:
    graph = b.graph
    first: dict[Hashable, Value] = {}  # the earliest tensor of each shape, and the earliest of each list of sizes
    holders: dict[Dim, tuple[Value, int]] = {}  # the earliest tensor with each size, and where
    for op in graph.ordered():
        b.origin = op.origin
        for value in op.outputs if op.inputs or op.pinned else ():
            twin = shape_agnostic(value)
            first.setdefault(twin.shape, value)
            for axis, size in enumerate(twin.shape):
                holders.setdefault(size, (value, axis))
            if (simpler := _shared(b, op, value, first, holders)) and simpler is not value:
                graph.replace(value, simpler)
    graph.remove_dead()


def _shared(b: Builder, op: Op, value: Value, first: dict, holders: dict[Dim, tuple[Value, int]]) -> Value | None:
    twin = shape_agnostic(value)
    if twin.known is not None and op.pure and op.inputs:
        return b.const(twin.known)
    if twin.partial is None or not op.pure:
        return None
    entries = twin.entries()
    key = (value.dtype, twin.shape, entries)
    if key not in first:
        first[key] = value
        if isinstance(op, ShapeOf) and first.get(entries, op.x) is not op.x:
            first[key] = b.shape_of(first[entries], value.dtype)
        elif isinstance(op, Gather) and not value.rank and entries[0] in holders:
            holder, axis = holders[entries[0]]
            first[key] = b.gather(b.shape_of(holder, value.dtype), axis)
    return first[key]
