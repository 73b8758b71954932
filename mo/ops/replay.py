"""Copies a graph op by op, and infers every shape again. Nothing is folded, so the copy keeps every layer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mo.errors import ConversionError, ShapeError
from mo.ir import dims
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import Shape, broadcast, shape_text, unify_dims, with_dim
from mo.ir.value import Value
from mo.ops import inference
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.control import Assign, If, Loop, ReadValue, either
from mo.ops.elementwise import Select
from mo.ops.emitter import Emitter
from mo.ops.reduction import ReduceProd
from mo.ops.shape import Broadcast, Reshape

_WAY_OUT = "Choose input shapes that fit this layer, or convert the source model again with --input."


def with_input_shapes(graph: Graph, shapes: Mapping[int, Shape]) -> Graph:
    """A copy of `graph` whose inputs, by position, have these shapes. It shares only the data of constants."""
    try:
        copy = _Replay().graph(graph, [shapes.get(n, x.shape) for n, x in enumerate(graph.inputs)])
        _check_state(copy)
    except ConversionError as error:
        error.way_out = _WAY_OUT
        raise
    copy.conversion_parameters = dict(graph.conversion_parameters)
    return copy


class _Replay:
    def __init__(self) -> None:
        # Each Loop's (value, axis) pairs that vary by iteration. Without them, nested loops take exponential time.
        self.changing: dict[Op, set[tuple[int, int]]] = {}

    def graph(self, old: Graph, inputs: Sequence[Shape | Value]) -> Graph:
        """An input is given as a shape, or as the outer value that it equals."""
        emitter, given = Emitter(), dict(zip(old.parameters, inputs, strict=True))
        copies: dict[Op, Op] = {}
        for op in old.ordered():
            if isinstance(op, Const):
                emitter.origin = op.origin
                copy = emitter.const(op.tensor).producer
            elif op in given:
                copy = _parameter(emitter.graph, op, given[op])
            else:
                copy = self._op(emitter.graph, op, [copies[x.producer].outputs[x.index] for x in op.inputs])
            copies[op] = copy
            for before, after in zip(op.outputs, copy.outputs, strict=True):
                after.names, after.permuted_names = list(before.names), before.permuted_names
        emitter.graph.parameters = [copies[op] for op in old.parameters]
        emitter.graph.results = [copies[op] for op in old.results]
        return emitter.graph

    def _op(self, graph: Graph, op: Op, inputs: list[Value]) -> Op:
        try:
            if isinstance(op, Loop):
                copy: Op = op.replace(body=self._loop_body(op, inputs))
            elif isinstance(op, If):
                then, otherwise = (self._branch(op, side, inputs) for side in (True, False))
                copy = op.replace(then_body=then, else_body=otherwise)
            else:
                copy = op.replace()
            copy.inputs = _select_operands(graph, op, *inputs) if isinstance(op, Select) else inputs
            if _is_broken_guard(copy):
                raise ShapeError("the conversion built in a dimension that the new shapes change.")
            _add(graph, copy, op)
            if [(x.dtype, x.rank) for x in copy.outputs] != [(x.dtype, x.rank) for x in op.outputs]:
                now, before = (", ".join(str(x.type) for x in each.outputs) for each in (copy, op))
                raise ShapeError(f"it would give {now}, but the layers after it were built for {before}.")
        except ConversionError as error:
            error.at(op.origin, op.type_name)
            raise
        except (ArithmeticError, LookupError, ValueError) as error:  # the attributes may come from a damaged file
            cause = f"it cannot work on {', '.join(str(x.type) for x in inputs)} ({error})."
            raise ShapeError(cause).at(op.origin, op.type_name) from error
        return copy

    def _branch(self, op: If, side: bool, inputs: list[Value]) -> Graph:
        condition, *operands = inputs
        body = op.then_body if side else op.else_body
        try:
            return self.graph(body, operands)
        except ShapeError:
            if condition.known is None or bool(condition.known.all()) == side:
                raise
        return self.graph(body, [x.shape for x in body.inputs])  # the new shapes rule this branch out

    def _loop_body(self, op: Loop, inputs: list[Value]) -> Graph:
        operands, end = inputs[2:], op.carried + op.sliced
        changing = self.changing.setdefault(op, _known_to_change(op))
        rows = [with_dim(x.shape, 0, 1) for x in operands[op.carried : end]]
        for x in operands[op.carried : end]:
            if dims.high(x.shape[0]) < dims.low(iterations := inputs[0].entries()[0]):
                raise ShapeError(f"it reads a row of {x.type} in each of {iterations} iterations.")
        while True:
            carried = [
                tuple(dims.unknown() if (n, axis) in changing else size for axis, size in enumerate(x.shape))
                for n, x in enumerate(operands[: op.carried])
            ]
            body, found = self.graph(op.body, [*carried, *rows, *operands[end:]]), len(changing)
            for n, (before, after) in enumerate(zip(body.inputs[: op.carried], body.outputs[1:], strict=False)):
                kept = zip(before.shape, either(before, after).shape, strict=True)
                changing.update((n, axis) for axis, pair in enumerate(kept) if not dims.provably_equal(*pair))
            if len(changing) == found:
                return body


def _select_operands(graph: Graph, op: Select, condition: Value, then: Value, otherwise: Value) -> list[Value]:
    """A condition that has become larger than both branches needs the Broadcast that `Builder.select` adds."""
    pairs = zip(reversed(condition.shape), reversed(broadcast(then.shape, otherwise.shape)), strict=False)
    if any(size == 1 and own != 1 for own, size in pairs):
        b = Builder(graph)
        b.origin = op.origin
        otherwise = b(Broadcast(otherwise, b.shape_of(condition), "bidirectional"))
    return [condition, then, otherwise]


def _is_broken_guard(op: Op) -> bool:
    """Whether `op` is a guard of `mo.ops.guards` whose operands may no longer have their values."""
    match op:
        case Reshape(Value(ints=(0,)), Value(ReduceProd(Value(Select(_, Value(scalar=1))))) as count):
            return count.known_ints != (1,)
    return False


def _known_to_change(op: Loop) -> set[tuple[int, int]]:
    """The dimensions that are dynamic in the body, although they are static in the first iteration."""
    return {
        (n, axis)
        for n, (initial, own) in enumerate(zip(op.operands[: op.carried], op.body.inputs, strict=False))
        for axis, (first, later) in enumerate(zip(initial.shape, own.shape, strict=True))
        if isinstance(first, int) and not isinstance(later, int)
    }


def _parameter(graph: Graph, op: Op, source: Shape | Value) -> Op:
    copy = op.replace(shape=source.shape if isinstance(source, Value) else source)
    _add(graph, copy, op)
    if isinstance(source, Value):
        copy.output.known, copy.output.partial = source.known, source.partial
    return copy


def _add(graph: Graph, copy: Op, original: Op) -> None:
    copy.origin, copy.fused_origins, copy.graph = original.origin, original.fused_origins, graph
    inference.infer(copy)
    graph.add(copy)


def _check_state(graph: Graph) -> None:
    kept = {op.variable_id: op.variable_shape for op in graph if isinstance(op, ReadValue)}
    for op in graph:
        if isinstance(op, Assign) and None in map(unify_dims, kept.get(op.variable_id, ()), op.x.shape):
            cause = f"the variable {op.variable_id!r} is {shape_text(kept[op.variable_id])}, but is given {op.x.type}."
            raise ShapeError(cause).at(op.origin, op.type_name)
