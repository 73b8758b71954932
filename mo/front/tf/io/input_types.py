"""The type and shape of each input: what the user says, else what the graph declares or implies."""

from __future__ import annotations

import contextlib
import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mo.errors import ConversionError, ShapeError, UnsupportedError
from mo.front.extractor import Registry
from mo.front.tf.graph.declared import Sizes, declared_dtype, declared_shape, may_mean_unknown, refined
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.input_ops import INPUT_OPS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.structure import schedule
from mo.front.tf.graph.traversal import Consumers, constant, consumers_of
from mo.front.tf.io.boundary import FeedPoints, Input, input_flag, is_source
from mo.front.tf.io.freezing import frozen_array
from mo.front.tf.io.ranks import Ranks
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.scope import Scope
from mo.ir.dims import unknown
from mo.ir.types import DType, Shape, TensorType, f32, is_static, shape_text
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.options.spelling import input_text


class InputTypes:
    def __init__(
        self,
        graph: SourceGraph,
        needed: Sequence[SourceNode],
        inputs: Sequence[Input],
        registry: Registry,
        warn: Callable[[str], None],
    ) -> None:
        self.graph, self.needed, self.inputs, self.registry, self.warn = graph, needed, inputs, registry, warn

    def of(self, entry: Input) -> TensorType:
        """The tensor as the graph reads it. The caller may feed another element type."""
        ref, given = entry.ref, entry.spec.shape
        if entry.pixels is not None:
            return _pixel_type(entry.pixels, given)
        dtype, declared = self._known_type(ref, wants_shape=given is None)
        if given is not None and declared is not None and len(given) != len(declared) == self._ranks.demanded(ref):
            own = shape_text(_dims(declared))
            raise ShapeError(
                f"the shape {shape_text(given)} has rank {len(given)}, but the model needs rank {len(declared)}: {own}."
            )
        shape = given if given is not None else self._implied_shape(entry) if declared is None else _dims(declared)
        if dtype is None and (dtype := entry.spec.dtype) is None:
            self.warn(f"the graph does not tell its type, so it is f32. For another: --input {entry.name + '{i32}'!r}.")
            dtype = f32
        return TensorType(dtype, shape)

    def frozen(self, entry: Input) -> np.ndarray:
        dtype, declared = self._known_type(entry.ref, wants_shape=entry.spec.shape is None)
        if declared is None and entry.spec.shape is None and (rank := self._ranks.demanded(entry.ref)) in (0, 1):
            declared = (None,) * (rank or 0)
        return frozen_array(entry, dtype, declared)

    def _known_type(self, ref: TensorRef, wants_shape: bool) -> tuple[DType | None, Sizes | None]:
        dtype, declared = declared_dtype(self.graph, ref, self._consumers), declared_shape(self.graph, ref)
        op = self.graph.nodes[ref.node].op
        has_default = op == "PlaceholderWithDefault"
        if op in INPUT_OPS or (dtype is not None and (not wants_shape or (has_default and declared is not None))):
            return dtype, declared
        if (value := self._computed(ref)) is None:
            return dtype, declared
        # A default tells the rank, but what is fed in its place may have any dimensions.
        computed = tuple(dim if isinstance(dim, int) and not has_default else None for dim in value.shape)
        return value.dtype, refined(computed, declared)

    def _computed(self, ref: TensorRef) -> Value | None:
        """Translate what lies before a cut, only to learn its type. Whatever goes wrong there is not an error."""
        graph = _scratch_copy(self.graph)
        settled = {x.ref: x for x in self.inputs if x.ref != ref and (x.frozen or x.spec.shape is not None)}
        scope = Scope(graph, Builder(), self.registry)
        with contextlib.suppress(ConversionError):
            order = schedule(graph, [ref], FeedPoints(graph, settled))
            consumers = consumers_of(order)
            ranks = Ranks(graph, consumers)
            for source in consumers:
                if source in settled or is_source(graph, source):
                    scope.feed({source: _stand_in(scope, source, settled.get(source), ranks)})
            for node in order:
                scope.translate([node])
                if isinstance(scope.translated[node.name], Failure):
                    outputs = (
                        TensorRef(node.name, port) for port in range(min(node.output_count() or 1, len(consumers)))
                    )
                    scope.feed({x: _stand_in(scope, x, None, ranks) for x in outputs if x not in scope.feeds})
            value = scope.dereferenced(scope.lookup(ref))
            return value if isinstance(value, Value) else None
        return None

    def _implied_shape(self, entry: Input) -> Shape:
        rank = self._ranks.demanded(entry.ref)
        if rank is not None:
            return _dims((None,) * rank)
        item = input_text(entry.spec._replace(name=entry.name, shape=()), self._example_dims(entry.ref))
        flag = input_flag(self.inputs, {entry.ref: item})
        way_out = f"Give its shape, with ? for a dynamic dimension: {flag}"
        if not may_mean_unknown(self.graph, self.graph.nodes[entry.ref.node]):
            raise UnsupportedError("this input's rank is unknown, and OpenVINO cannot compile without one.", way_out)
        self.warn(f"in a graph this old, an empty shape may mean an unknown one; it is taken as a scalar. {way_out}")
        return ()

    def _example_dims(self, ref: TensorRef) -> str:
        """A placeholder, unless a Reshape reads it: that implies no rank, but the shape that it gives would do."""
        for node, port in self._consumers.get(ref, ()):
            if node.op == "Reshape" and port == 0 and (target := constant(self.graph, node.inputs[-1])):
                return ",".join(str(size) if size >= 0 else "?" for size in target.array("value").ravel().tolist())
        return "<SHAPE>"

    @functools.cached_property
    def _consumers(self) -> Consumers:
        return consumers_of(self.needed)

    @functools.cached_property
    def _ranks(self) -> Ranks:
        return Ranks(self.graph, self._consumers)


def _pixel_type(own: TensorType, given: Shape | None) -> TensorType:
    if given is None:
        return own
    channels = own.shape[-1]
    if len(given) != len(own.shape) or (is_static([channels, given[-1]]) and channels != given[-1]):
        raise ShapeError(
            f"it takes decoded pixels, {shape_text(own.shape)}, which the shape {shape_text(given)} does not fit.",
            "End the shape with the height, the width and the channels.",
        )
    return TensorType(own.dtype, (*given[:-1], channels) if isinstance(channels, int) else given)


def _dims(declared: Sizes) -> Shape:
    return tuple(unknown() if dim is None else dim for dim in declared)


def _scratch_copy(graph: SourceGraph) -> SourceGraph:
    """Scheduling rewires loops and branches, which must not touch the real graph."""
    twin = copy.copy(graph)
    twin.nodes = {name: copy.copy(node) for name, node in graph.nodes.items()}
    for node in twin.nodes.values():
        node.inputs, node.controls = list(node.inputs), list(node.controls)
    return twin


def _stand_in(scope: Scope, ref: TensorRef, entry: Input | None, ranks: Ranks) -> Any:
    """For a tensor before a cut that is fed or cannot be translated: a value of its type, if that is known."""
    try:
        dtype, declared = declared_dtype(scope.graph, ref, ranks.consumers), declared_shape(scope.graph, ref)
        if entry and entry.frozen:
            return scope.builder.const(frozen_array(entry, dtype, declared))
        shape = entry.spec.shape if entry else declared
        if shape is None and (rank := ranks.demanded(ref)) is not None:
            shape = (None,) * rank
        if dtype is not None and shape is not None:
            return scope.builder.parameter(ref.node, dtype, shape)
    except ConversionError as error:
        return Failure(error)
    return Failure(UnsupportedError("its type is unknown."))
