"""The CPU plugin's variables."""

from __future__ import annotations

from mo.ir.graph import needed_by
from mo.ir.types import boolean, f32, f64, i16, i32, i64, is_static, u8, u16, u32, u64
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import Assign, ReadValue
from mo.ops.movement import Slice

_STORED_AS = dict.fromkeys((i16, u16, u32, i64, u64), i32) | {f64: f32, boolean: u8}


@workaround(seen_in="2026.5")
def store_state_in_32_bits(b: Builder) -> None:
    """ReadValue(i64) -> Convert(ReadValue(i32)), and likewise Assign, and the other types that no state can have

    The CPU plugin keeps no state of these types, and computes the wide ones in 32 bits anyway.
    """
    for op in [op for op in b.graph if isinstance(op, ReadValue | Assign) and op.output.dtype in _STORED_AS]:
        b.origin, dtype = op.origin, op.output.dtype
        stored = b.cast(op.inputs[0], _STORED_AS[dtype])
        new = op.replace(x=stored) if isinstance(op, Assign) else op.replace(initial=stored, variable_type=stored.dtype)
        b.graph.replace(op.output, b.cast(b(new), dtype))
        b.graph.remove(op)
        b.graph.remove_dead(b.added)


@workaround(seen_in="2026.5")
def assign_dynamic_tensor(b: Builder) -> None:
    """Assign(x) -> Assign(Slice(x, from d - d)), where d is a dynamic dimension of the variable

    Inference fails if a dynamic variable is assigned a static tensor, which a reshape can make of any tensor.
    """
    reads = {op.variable_id: op for op in b.graph if isinstance(op, ReadValue) and not is_static(op.variable_shape)}
    for op in [op for op in b.graph if isinstance(op, Assign) and op.variable_id in reads]:
        b.origin, read = op.origin, reads[op.variable_id]
        if not (isinstance(last := op.x.producer, Slice) and read in needed_by([last.start])):
            axis = next(n for n, dim in enumerate(read.variable_shape) if not isinstance(dim, int))
            size = b.dims(read.output, [axis])
            b.graph.set_input(op, 0, b.slice(op.x, axis, b.sub(size, size), None))
