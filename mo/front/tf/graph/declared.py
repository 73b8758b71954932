"""The types and shapes that a graph's attributes declare, which are known without translating anything."""

from __future__ import annotations

from collections.abc import Sequence

from mo.front.tf.extractors.utils import tf_dtype_extractor
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.input_ops import ITERATOR_READS, PLACEHOLDERS, QUEUE_READS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import Consumers, constant, origin
from mo.front.tf.proto.op_defs import op_def
from mo.ir.types import DType, element_type

Sizes = tuple[int | None, ...]

_FIRST_PRODUCER_WITH_SCALAR_PLACEHOLDERS = 22
_SHAPED = (*PLACEHOLDERS, "PlaceholderWithDefault", "EnsureShape", "Variable", "VariableV2")
_IMAGE_DECODERS = ("DecodeJpeg", "DecodeAndCropJpeg", "DecodePng", "DecodeBmp")


def declared_dtype(graph: SourceGraph, ref: TensorRef, consumers: Consumers) -> DType | None:
    """What the producer says it gives, or else what a consumer says it takes."""
    numbers = []
    for tensor in ref, origin(graph, ref):
        if node := graph.nodes.get(tensor.node):
            numbers.append(_port_type(node, tensor.port, is_output=True))
    numbers += [_port_type(consumer, port, is_output=False) for consumer, port in consumers.get(ref, ())]
    number = next(filter(None, numbers), None)
    return element_type(tf_dtype_extractor(number)) if number else None


def _port_type(node: SourceNode, port: int, is_output: bool) -> int | None:
    definition = op_def(node.op)
    if definition is None or node.node_def is None:  # a node that we made may have only some of its attributes
        number = node.attr("dtype", None) if is_output else None
        return number if isinstance(number, int) else None
    arguments = definition.outputs if is_output else definition.inputs
    for argument, kind in zip(arguments, definition.output_types if is_output else definition.input_types, strict=True):
        count = node.count(argument)
        if port < count:
            number = node.attr(kind, None) if isinstance(kind, str) else kind
            number = number[port] if isinstance(number, Sequence) and port < len(number) else number
            return number if isinstance(number, int) else None
        port -= count
    return None


def may_mean_unknown(graph: SourceGraph, node: SourceNode) -> bool:
    """Old graphs write an unknown shape just as they write a scalar's."""
    old = graph.library.producer < _FIRST_PRODUCER_WITH_SCALAR_PLACEHOLDERS and not node.flag("_has_rank", False)
    return old and node.op == "Placeholder" and node.shape("shape") == ()


def declared_shape(graph: SourceGraph, ref: TensorRef) -> Sizes | None:
    for tensor in ref, origin(graph, ref):
        if node := graph.nodes.get(tensor.node):
            shape = refined(_own_shape(graph, node, tensor.port), _nth(node.shapes("_output_shapes"), tensor.port))
            if shape is not None:
                return shape
    return None


def refined(shape: Sizes | None, more: Sizes | None) -> Sizes | None:
    """`shape`, with what it leaves unknown taken from `more`."""
    if shape is None or more is None or len(shape) != len(more):
        return more if shape is None else shape
    return tuple(other if dim is None else dim for dim, other in zip(shape, more, strict=True))


def _nth(shapes: Sequence[Sizes | None], port: int) -> Sizes | None:
    return shapes[port] if port < len(shapes) else None


def _own_shape(graph: SourceGraph, node: SourceNode, port: int) -> Sizes | None:
    if node.op in _SHAPED:
        return None if may_mean_unknown(graph, node) else node.shape("shape")
    if node.op in ITERATOR_READS:
        return _nth(node.shapes("output_shapes"), port)
    if node.op in QUEUE_READS:
        return _dequeued_shape(graph, node, port)
    if node.op in _IMAGE_DECODERS:
        return None, None, node.integer("channels") or None
    if node.op == "DecodeWav":
        samples, channels = node.integer("desired_samples"), node.integer("desired_channels")
        return () if port else (samples if samples > 0 else None, channels if channels > 0 else None)
    return None


def _dequeued_shape(graph: SourceGraph, node: SourceNode, port: int) -> Sizes | None:
    queue = graph.nodes.get(origin(graph, node.inputs[0]).node) if node.inputs else None
    element = _nth(queue.shapes("shapes"), port) if queue else None
    if element is None or len(node.inputs) < 2:
        return element
    amount = constant(graph, node.inputs[1]) if "Many" in node.op else None
    counts = amount.array("value").ravel().tolist() if amount else []
    return counts[0] if len(counts) == 1 and isinstance(counts[0], int) and counts[0] >= 0 else None, *element
