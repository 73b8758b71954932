"""Leaves less work in each iteration of a recurrent Loop that no sequence op can express."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.types import f32, is_static, static
from mo.ir.value import Value
from mo.middle.match.loop_parts import LoopParts
from mo.middle.match.row_functions import dense_width, for_all_rows, row_functions, sliced_operand
from mo.middle.provenance import absorb
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import Binary, Unary
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, VariadicSplit
from mo.ops.pseudo import Scanned
from mo.ops.shape import Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

_MOST_GATES = 4


def _gates_width(loop: LoopParts) -> int:
    """The most columns that a cell's gates have. A wider projection may be in a loop to save memory.

    A cell of another type than float32 stays whole, for `fuse_float64_sequences`.
    """
    states = [each.current for each in loop.carried if each.current.rank >= 2 and each.current.dtype == f32]
    widths = [x.shape[-1] for x in states if isinstance(x.shape[-1], int)]
    return _MOST_GATES * max(widths, default=0) if loop.is_counted and loop.sliced else 0


def _matrix(b: Builder, op: MatMul) -> Value:
    return b.transpose(op.b, [1, 0]) if op.transpose_b else op.b


@rule(Loop)
def split_input_from_state(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(sliced x) { MatMul(Concat(x, state), W) } -> Loop(sliced x) { MatMul(x, W[:n]) + MatMul(state, W[n:]) }"""
    loop = LoopParts(b, op)
    widest, body = _gates_width(loop), loop.body
    for inner in op.body.ordered() if widest else ():
        match inner:
            case MatMul(Value(Concat((x, state), axis))) if axis == x.rank - 1 and is_static(x.shape[-1:]):
                if 0 < (dense_width(inner) or 0) <= widest and len({x, state} & row_functions(loop, widest)) == 1:
                    body.origin, (edge,) = inner.origin, static(x.shape[-1:])
                    upper, lower = (body.slice(_matrix(body, inner), 0, *rows) for rows in [(0, edge), (edge, None)])
                    op.body.replace(inner.output, body.add(body.matmul(x, upper), body.matmul(state, lower)))
                    return loop.rebuilt()
    return None


@rule(Loop)
def hoist_input_projection(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(sliced x) { MatMul(x, W) + bias } -> Loop(sliced MatMul(x, W) + bias), with the elementwise ops nearby."""
    loop = LoopParts(b, op)
    found = row_functions(loop, widest) if (widest := _gates_width(loop)) else set()
    last = [x for inner in op.body.ordered() for x in inner.outputs if x in found]
    last = [x for x in last if not all(y.outputs and y.outputs[0] in found for y in x.consumers)]
    projected = [x for x in last if any(isinstance(inner, MatMul) for inner in needed_by([x]))]
    if not projected:
        return None
    outer = for_all_rows(loop, projected)
    for value in projected:
        loop.body.origin = value.producer.origin
        op.body.replace(value, loop.row_of(outer[value]))
    return loop.rebuilt()


@rule(Loop)
def merge_gates(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop { f(MatMul(state, R1)), f(MatMul(state, R2)) } -> Loop { VariadicSplit(f(MatMul(state, Concat(R1, R2)))) }

    `f` is the elementwise ops that the gates have in common.
    """
    loop = LoopParts(b, op)
    body = loop.body
    for state in [each.current for each in loop.carried] if _gates_width(loop) else ():
        layers = [x for x in state.consumers if isinstance(x, MatMul) and dense_width(x)]
        if len(layers) < 2:
            continue
        gates, body.origin = [layer.output for layer in layers], layers[0].origin
        widths = static([gate.shape[-1] for gate in gates])
        merged = body.matmul(state, body.concat([_matrix(body, layer) for layer in layers], 1))
        while True:
            for gate in gates:
                absorb(merged.producer, gate.producer)
            if not (following := _merged_consumer(loop, gates, merged)):
                break
            merged, gates = following, [next(iter(gate.consumers)).output for gate in gates]
        pieces = body.multi(VariadicSplit(merged, body.const(merged.rank - 1), body.ints(widths)))
        for gate, piece in zip(gates, pieces, strict=True):
            op.body.replace(gate, piece)
        return loop.rebuilt()
    return None


def _merged_consumer(loop: LoopParts, gates: Sequence[Value], merged: Value) -> Value | None:
    """If the same elementwise op alone follows each gate, that op on all their columns."""
    if any(len(gate.uses) != 1 for gate in gates):
        return None
    uses = [next(iter(gate.uses)) for gate in gates]
    first, port = uses[0]
    if not isinstance(first, Unary | Binary) or not first.pure:
        return None
    if any((type(op), op.attributes(), at) != (type(first), first.attributes(), port) for op, at in uses):
        return None
    inputs, loop.body.origin = [merged], first.origin
    if isinstance(first, Binary):
        if not (operand := _merged_operand(loop, gates, [op.inputs[1 - port] for op, _ in uses])):
            return None
        inputs.insert(1 - port, operand)
    return loop.body(first.with_inputs(inputs))


def _merged_operand(loop: LoopParts, gates: Sequence[Value], operands: Sequence[Value]) -> Value | None:
    """One scalar for all gates, or else their biases or their sliced inputs side by side."""
    if any(x.rank > gates[0].rank for x in operands):
        return None
    if all(x.scalar is not None and x.scalar == operands[0].scalar for x in operands):
        return operands[0]
    sources = [x if x.tensor else sliced_operand(loop, x) for x in operands]
    parts = [x for x in sources if x and x.rank and bool(x.tensor) == bool(operands[0].tensor)]
    shapes = [shape_agnostic(x).shape for x in parts]
    if shapes != [(*shape[:-1], gate.shape[-1]) for shape in shapes[:1] for gate in gates] or not parts:
        return None
    if not operands[0].rank or any(x.rank != operands[0].rank for x in operands):
        return None
    return loop.body.concat(parts, -1) if operands[0].tensor else loop.row_of(loop.b.concat(parts, -1))


@rule(Gather)
def read_last_state(b: Builder, op: Gather) -> Value | None:
    """Gather(a Loop's states of all iterations, trip_count - 1) -> the Loop's final state"""
    stack = op.x.producer.rows if isinstance(op.x.producer, Scanned) else op.x
    producer: Op = stack.producer
    if not isinstance(producer, Loop) or op.along() != 0 or op.indices.rank:
        return None
    loop = LoopParts(b, producer)
    if not loop.is_counted or shape_agnostic_entries(op.indices)[0] + 1 != shape_agnostic_entries(loop.trip_count)[0]:
        return None
    match next((result.inputs[0] for result, output in loop.scanned.items() if output is stack), None):
        case Value(Unsqueeze(state, Value(ints=(0,)))):
            return next(
                (x.final for x in loop.carried if x.next_value is state and x.final.type == op.output.type), None
            )
    return None
