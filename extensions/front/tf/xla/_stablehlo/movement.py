"""StableHLO's operations that create tensors or move their elements. A dynamic one has operands for attributes."""

from __future__ import annotations

from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.rows import ScatterUpdate

from ..._common.index_vectors import element
from .bytecode import Operation
from .interpreter import Interpreter, translator


def _vectors(it: Interpreter, op: Operation, given: tuple[Value, ...], *names: str) -> list[Value]:
    return [it.b.cast(x, i64) for x in given] or [it.b.ints(op.attrs[name]) for name in names]


def _result_shape(it: Interpreter, op: Operation, given: Value | None) -> Value:
    declared = op.results[0].shape
    if given is None or None not in declared:
        return it.b.ints([dim for dim in declared if dim is not None])
    return it.b.cast(given, i64)


@translator("constant")
def _constant(it: Interpreter, op: Operation) -> Value:
    array = op.attrs["value"]
    if array.size > 1 and not any(array.strides):
        return it.broadcast(it.b.const(array.flat[0], array.dtype), it.b.ints(array.shape))
    return it.b.const(array)


@translator("iota", "dynamic_iota")
def _iota(it: Interpreter, op: Operation, given: Value | None = None) -> Value:
    b, shape, axis, result = it.b, _result_shape(it, op, given), op.attrs["iota_dimension"], op.results[0]
    steps = b.cast(b.range(0, element(b, shape, axis)), result.dtype)
    if len(result.shape) == 1:
        return steps
    return it.broadcast(b.unsqueeze(steps, range(1, len(result.shape) - axis)), shape)


@translator("get_dimension_size")
def _dimension(it: Interpreter, op: Operation, x: Value) -> Value:
    return it.b.cast(it.b.dim(x, op.attrs["dimension"]), i32)


@translator("broadcast_in_dim", "dynamic_broadcast_in_dim")
def _broadcast(it: Interpreter, op: Operation, x: Value, given: Value | None = None) -> Value:
    b, axes, declared = it.b, op.attrs["broadcast_dimensions"], op.results[0].shape
    added = [axis for axis in range(len(declared)) if axis not in axes]
    x = b.transpose(x, sorted(range(x.rank), key=axes.__getitem__))
    pairs = zip(op.operands[0].shape, axes, strict=True)
    # A dynamic dimension could be a 1 that is stretched.
    if all(declared[axis] == 1 for axis in added) and all(n is not None and n == declared[axis] for n, axis in pairs):
        return b.unsqueeze(x, added)
    return it.broadcast(b.unsqueeze(x, added) if x.rank else x, _result_shape(it, op, given))


@translator("reshape", "dynamic_reshape")
def _reshape(it: Interpreter, op: Operation, x: Value, given: Value | None = None) -> Value:
    if not x.rank:
        return it.b.to_rank(x, len(op.results[0].shape))
    return it.b.reshape(x, _result_shape(it, op, given))


@translator("transpose")
def _transpose(it: Interpreter, op: Operation, x: Value) -> Value:
    return it.b.transpose(x, op.attrs["permutation"])


@translator("reverse")
def _reverse(it: Interpreter, op: Operation, x: Value) -> Value:
    return it.apply("ReverseV2", x, it.b.ints(op.attrs["dimensions"]))


@translator("concatenate")
def _concatenate(it: Interpreter, op: Operation, *parts: Value) -> Value:
    return it.b.concat(parts, op.attrs["dimension"])


@translator("slice", "real_dynamic_slice")
def _slice(it: Interpreter, op: Operation, x: Value, *given: Value) -> Value:
    b, (starts, stops, steps) = it.b, _vectors(it, op, given, "start_indices", "limit_indices", "strides")
    y = b.slices(x, range(x.rank), starts, stops, steps)
    declared = op.results[0].shape
    if all(n is None or n == dim for n, dim in zip(declared, y.shape, strict=True)):
        return y
    return b.reshape(y, [b.dim(y, axis) if n is None else n for axis, n in enumerate(declared)])


@translator("dynamic_slice")
def _dynamic_slice(it: Interpreter, op: Operation, x: Value, *starts: Value) -> Value:
    return it.apply("XlaDynamicSlice", x, it.b.vector(starts), it.b.ints(op.attrs["slice_sizes"]))


@translator("dynamic_update_slice")
def _dynamic_update_slice(it: Interpreter, op: Operation, x: Value, update: Value, *starts: Value) -> Value:
    b = it.b
    if update.shape[:1] == op.operands[1].shape[:1] == (1,) and update.shape[1:] == x.shape[1:]:  # as in a scan
        row = b.minimum(b.maximum(b.cast(starts[0], i64), 0), b.sub(b.dim(x, 0), 1))
        return b(ScatterUpdate(x, b.vector([row]), update, b.const(0)))
    return it.apply("XlaDynamicUpdateSlice", x, update, b.vector(starts))


@translator("pad", "dynamic_pad")
def _pad(it: Interpreter, op: Operation, x: Value, fill: Value, *given: Value) -> Value:
    amounts = _vectors(it, op, given, "edge_padding_low", "edge_padding_high", "interior_padding")
    return it.apply("XlaPad", x, fill, *amounts)


@translator("gather", "dynamic_gather")
def _gather(it: Interpreter, op: Operation, x: Value, indices: Value, *given: Value) -> Value:
    numbers = op.attrs["dimension_numbers"]
    fields = [numbers.offset_dims, numbers.collapsed_slice_dims, numbers.start_index_map, [numbers.index_vector_dim]]
    fields += [numbers.operand_batching_dims, numbers.start_indices_batching_dims]
    (sizes,) = _vectors(it, op, given, "slice_sizes")
    return it.apply("XlaGather", x, indices, sizes, dimension_numbers=dict(enumerate(fields, 1)))
