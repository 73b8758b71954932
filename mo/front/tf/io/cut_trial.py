"""Gives the new inputs of a cut their shapes and types, by translating the part that it keeps."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.declared import Sizes, declared_dtype, declared_shape
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import consumers_of, origin
from mo.front.tf.io.boundary import Input
from mo.front.tf.io.cut_search import Part
from mo.front.tf.io.input_types import InputTypes
from mo.front.tf.io.translation import Translation, enclosing_nodes
from mo.front.tf.translate.failure import Failure, causes
from mo.ir.dims import unknown
from mo.ir.types import Shape, f32, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.options import InputSpec

COMMON_RANKS = (2, 4, 3, 1, 0, 5)  # the commonest first


class Outcome(NamedTuple):
    specs: list[InputSpec]  # of the new inputs
    assumed: list[str]  # those of them whose shapes the graph does not tell
    errors: dict[ConversionError, str]  # each with its node, or the outermost loop or branch around that


def try_part(translation: Translation, part: Part) -> Outcome:
    """With the first shapes that translate, or else with the likeliest."""
    known = [_known_spec(translation, ref) for ref in part.inputs]
    likely = [_operand_shape(translation, ref) for ref in part.inputs]
    # Dynamic dimensions come first, because they hold whatever the refused op does to the sizes.
    guesses: list[Sequence[Shape | None]] = [
        [
            spec.shape if spec.shape is not None or x is None else _dynamic(len(x))
            for spec, x in zip(known, likely, strict=True)
        ],
        [_refined(spec.shape, x) for spec, x in zip(known, likely, strict=True)],
        *([_dynamic(rank) if spec.shape is None else spec.shape for spec in known] for rank in COMMON_RANKS),
    ]
    outcomes: dict[tuple[tuple[int | None, ...], ...], Outcome] = {}
    for shapes in guesses:
        key = tuple(tuple(map(_size, shape)) for shape in shapes if shape is not None)
        if len(key) == len(known) and key not in outcomes:
            specs = [spec._replace(shape=shape) for spec, shape in zip(known, shapes, strict=True)]
            assumed = [spec.name for spec, shape in zip(known, shapes, strict=True) if spec.shape is not shape]
            outcomes[key] = Outcome(specs, assumed, _errors(translation, part, specs))
            if not outcomes[key].errors:
                return outcomes[key]
    return next(iter(outcomes.values()))


def _known_spec(translation: Translation, ref: TensorRef) -> InputSpec:
    scope, graph = translation.scope, translation.scope.graph
    name = graph.tensor_name(ref)
    if isinstance(value := scope.dereferenced(scope.lookup(ref)), Value):
        return InputSpec(name, _plain(value.shape), value.dtype)
    nodes = graph.ordered([output.ref for output in translation.outputs], scope.feeds)
    dtype, shape = declared_dtype(graph, ref, consumers_of(nodes)), declared_shape(graph, ref)
    shape = _result_shape(graph, origin(graph, ref)) if shape is None else shape
    if dtype is None or shape is None:
        types = InputTypes(graph, nodes, translation.inputs, scope.registry, lambda _: None)
        with contextlib.suppress(ConversionError):  # nothing tells its rank
            dtype, found = types.of(Input(ref, (name,), InputSpec("")))
            return InputSpec(name, _plain(found), dtype)
    dims = None if shape is None else tuple(unknown() if size is None else size for size in shape)
    return InputSpec(name, dims, f32 if dtype is None else dtype)


def _result_shape(graph: SourceGraph, ref: TensorRef) -> Sizes | None:
    """A loop or a branch declares the shapes of its results."""
    node = graph.nodes[ref.node]
    shapes = node.shapes("output_shapes") if node.op.removeprefix("Stateless") in ("While", "If", "Case") else []
    return shapes[ref.port] if ref.port < len(shapes) else None


def _operand_shape(translation: Translation, ref: TensorRef) -> Shape | None:
    """Most custom ops keep the shape of their first operand, and a loop those of its variables."""
    scope = translation.scope
    while isinstance(value := scope.lookup(ref), Failure) and ref not in scope.feeds:
        node = scope.graph.nodes[ref.node]
        port = ref.port if node.op in ("IdentityN", "While", "StatelessWhile") else 0
        if port >= len(node.inputs):
            break
        ref = node.inputs[port]
    return _plain(value.shape) if isinstance(value, Value) and value.rank and value.dtype != string else None


def _errors(translation: Translation, part: Part, specs: list[InputSpec]) -> dict[ConversionError, str]:
    b, graph = Builder(), translation.scope.graph
    pairs = zip(part.inputs, specs, strict=True)
    cuts = {ref: b.parameter(ref.node, spec.dtype or f32, spec.shape or ()) for ref, spec in pairs}
    nodes = graph.ordered(part.outputs, {*translation.feeds, *cuts}, controlling=graph.nodes)
    scope = translation.again(b, nodes, cuts)
    values = [scope.dereferenced(scope.lookup(ref)) for ref in part.outputs]
    enclosing = enclosing_nodes(scope)
    errors = causes(value for value in values if isinstance(value, Failure))
    return {error: enclosing.get(error, error.node or "") for error in errors}


def _size(dim: object) -> int | None:
    return dim if isinstance(dim, int) else None


def _plain(shape: Shape) -> Shape:
    return tuple(dim if isinstance(dim, int) else unknown() for dim in shape)


def _dynamic(rank: int) -> Shape:
    return tuple(unknown() for _ in range(rank))


def _refined(shape: Shape | None, guess: Shape | None) -> Shape | None:
    if shape is None or guess is None or len(shape) != len(guess):
        return guess if shape is None else shape
    return tuple(dim if isinstance(dim, int) else other for dim, other in zip(shape, guess, strict=True))
