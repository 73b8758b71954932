"""Finds the inputs that are image files which the model only decodes. Such an input takes the pixels instead.

It gains three trailing axes, and the decoders' extractor passes it through. So every op between the input and its
decoders must treat a tensor with those axes as it treats the strings.
"""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.declared import Sizes, declared_shape
from mo.front.tf.graph.graph import Function, SourceGraph
from mo.front.tf.graph.input_ops import IMAGE_DECODERS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import Consumers, constant, consumers_of, origin
from mo.front.tf.io.boundary import WithoutAsserts
from mo.front.tf.translate.scope import MAX_NESTING
from mo.ir.dims import unknown
from mo.ir.types import DType, TensorType, u8, u16

_FORWARDING = ("Identity", "StopGradient", "Enter", "TensorListFromTensor", "TensorListGetItem", "TensorArrayReadV3")
_UNSTACKING = ("TensorListFromTensor", "TensorArrayScatterV3", "StridedSlice", "Unpack")
_MAX_CHANNELS = 4


class Encoding(NamedTuple):
    dtype: DType
    channels: int  # 0 for as many as the file has
    base64_layers: int


class ImageInput(NamedTuple):
    encoding: Encoding
    batch: Sizes  # the shape of the strings
    tensors: frozenset[TensorRef]  # those of the top-level graph that differ once it takes pixels
    replacements: tuple[SourceNode, ...]  # for the nodes whose attributes describe the strings

    def pixel_type(self) -> TensorType:
        outer = (unknown() if dim is None else dim for dim in (*self.batch, None, None))
        return TensorType(self.encoding.dtype, (*outer, self.encoding.channels or unknown(1, _MAX_CHANNELS)))


class _OtherUseError(Exception):
    """The strings have a use that pixels cannot serve."""


def image_inputs(
    graph: SourceGraph, inputs: Sequence[TensorRef], outputs: Collection[TensorRef], stops: Container[TensorRef]
) -> dict[TensorRef, ImageInput]:
    """Those of the string `inputs` that can take pixels."""
    consumers = consumers_of(graph.ordered(outputs, stops, controlling=WithoutAsserts(graph))) if inputs else {}
    found = {}
    for ref in inputs:
        walk = _Walk(graph, consumers, stops, declared_shape(graph, ref))
        try:
            reached = walk.follow({ref: 0})
        except _OtherUseError:
            continue
        if len(walk.encodings) == 1 and reached.keys().isdisjoint(outputs) and walk.shapes.isdisjoint(outputs):
            batch = (None,) * walk.unstacked if walk.batch is None else walk.batch
            tensors = frozenset({*reached, *walk.shapes})
            found[ref] = ImageInput(walk.encodings.pop(), batch, tensors, tuple(walk.replacements))
    return found


class _Walk:
    """Follows the strings through one graph, and through the functions of its loops and branches."""

    def __init__(
        self, graph: SourceGraph, consumers: Consumers, stops: Container[TensorRef], batch: Sizes | None, depth: int = 0
    ) -> None:
        self.graph, self.consumers, self.stops, self.batch, self.depth = graph, consumers, stops, batch, depth
        self.encodings: set[Encoding] = set()
        self.shapes: set[TensorRef] = set()  # the outputs of Shape
        self.replacements: list[SourceNode] = []
        self.unstacked = False
        self._reshaped = depth > 0  # if not, `batch` is still the shape of what the walk has reached

    def follow(self, start: dict[TensorRef, int]) -> dict[TensorRef, int]:
        """The tensors that hold the strings, each with the number of DecodeBase64 nodes before it."""
        reached, pending = dict(start), list(start)
        for ref in pending:
            for node, port in self.consumers.get(ref, ()):
                for later in self._step(node, port, reached[ref]):
                    if later not in reached and later not in self.stops:
                        reached[later] = reached[ref] + (node.op == "DecodeBase64")
                        pending.append(later)
        return reached

    def _step(self, node: SourceNode, port: int, base64_layers: int) -> Iterable[TensorRef]:
        op, output = node.op.removeprefix("Stateless"), TensorRef(node.name)
        self.unstacked |= op in _UNSTACKING
        self._reshaped |= op in _UNSTACKING
        match op, port:
            case "IdentityN", _:
                return [TensorRef(node.name, port)]
            case _, 0 if op in (*_FORWARDING, "DecodeBase64"):
                return [output]
            case _, 0 if op in IMAGE_DECODERS and node.integer("ratio", 1) == 1:
                dtype = u16 if op != "DecodeJpeg" and node.dtype("dtype") == u16 else u8
                self.encodings.add(Encoding(dtype, node.integer("channels"), base64_layers))
                return []
            case "Shape", 0 if all(self._is_first_dimension(*use) for use in self.consumers.get(output, ())):
                self.shapes.add(output)
                return []
            case "StridedSlice", 0 if not node.integer("ellipsis_mask"):
                return [output]
            case "Unpack", 0 if node.integer("axis") >= 0:
                return [TensorRef(node.name, n) for n in range(node.output_count() or 0)]
            case "Squeeze", 0 if min(node.ints("squeeze_dims"), default=-1) >= 0:
                self._reshaped = True
                return [output]
            case "Squeeze" | "Reshape", 0 if not self._reshaped:
                self._replace_by_squeeze(node)
                return [output]
            case "TensorArrayScatterV3", 2 if not self.depth:
                return [self._retyped_array(node)]
            case "TensorArrayScatterV3" | "TensorArraySizeV3", 0:
                return []
            case "While", _:
                self._enter(node, "cond", port, base64_layers)
                self._enter(node, "body", port, base64_layers)
                return [TensorRef(node.name, port)]
            case "If", _ if port:
                self._enter(node, "then_branch", port - 1, base64_layers)
                self._enter(node, "else_branch", port - 1, base64_layers)
                return []
        raise _OtherUseError

    def _is_first_dimension(self, node: SourceNode, port: int) -> bool:
        """Whether the node is `shape[0]`."""
        if (node.op, port, len(node.inputs)) != ("StridedSlice", 0, 4) or node.integer("shrink_axis_mask") != 1:
            return False
        return self._ints(node.inputs[1]) == [0] and not node.integer("ellipsis_mask") | node.integer("new_axis_mask")

    def _ints(self, ref: TensorRef) -> list[int] | None:
        node = constant(self.graph, ref)
        return node.array("value").ravel().tolist() if node else None

    def _replace_by_squeeze(self, node: SourceNode) -> None:
        """For a Reshape or Squeeze that makes a scalar of one string, or a vector of a column."""
        target = self._ints(node.inputs[-1]) if node.op == "Reshape" else None
        self.batch = batch = (None,) * (target == [-1]) if self.batch is None else self.batch
        if target == [] or (node.op == "Squeeze" and len(batch) < 2):
            axes = range(len(batch))
        elif (target == [-1] or node.op == "Squeeze") and batch and set(batch[1:]) <= {1}:
            axes = range(1, len(batch))
        else:
            raise _OtherUseError
        op, self._reshaped = "Squeeze" if axes else "Identity", True
        self.replacements.append(SourceNode(node.name, op, node.inputs[:1], node.controls, {"squeeze_dims": [*axes]}))

    def _retyped_array(self, scatter: SourceNode) -> TensorRef:
        """The handle of TensorFlow 1's array, if this node alone fills it."""
        handle = scatter.inputs[0]
        array, uses = self.graph.nodes[handle.node], self.consumers[handle]
        if array.op != "TensorArrayV3" or [node.op for node, _ in uses].count(scatter.op) != 1:
            raise _OtherUseError
        retyped = array.copy(array.name, array.inputs, array.controls)
        retyped.attrs = {"dtype": tf_dtype_number(u8), "element_shape": None}
        self.replacements.append(retyped)
        return handle

    def _enter(self, node: SourceNode, attribute: str, position: int, base64_layers: int) -> None:
        """A loop's body must hand the strings on unchanged. No other result may hold them."""
        function: Function = self.graph.library.instantiate(node.function(attribute))
        if self.depth >= MAX_NESTING or position >= len(function.arguments):
            raise _OtherUseError
        graph, argument = function.graph, function.arguments[position]
        nodes = graph.ordered(function.results, function.arguments, function.effects, WithoutAsserts(graph))
        inner = _Walk(graph, consumers_of(nodes), (), None, self.depth + 1)
        held = {*inner.follow({argument: base64_layers}), *inner.shapes}
        results = [(n, origin(graph, ref)) for n, ref in enumerate(function.results) if ref in held]
        if results != ([(position, argument)] if attribute == "body" else []):
            raise _OtherUseError
        self.encodings |= inner.encodings
        self.unstacked |= inner.unstacked
