"""Makes inputs of what a model parses from its input: the features of tf.Example records, and a WAV file's samples.

The consumers of a parser read new Placeholders instead. The parser stays, so --input can still name its outputs.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.declared import Sizes, declared_shape
from mo.front.tf.graph.features import Feature, parsed_features
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.input_ops import PARSERS, PLACEHOLDERS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import constant
from mo.front.tf.io.boundary import FeedPoints, needed_tensors
from mo.ir.types import f32, i32

# They keep every record, in its order.
_KEEPING_RECORDS = ("Identity", "IdentityN", "EnsureShape", "Reshape", "Squeeze", "ExpandDims", "DecodeBase64")
_RECORD_READERS = ("ReaderRead", "ReaderReadV2", "ReaderReadUpTo", "ReaderReadUpToV2")


class Parser(NamedTuple):
    node: SourceNode
    batch: Sizes  # the shape of the records that it reads
    source: TensorRef  # the input that held them
    features: dict[str, int]  # the new inputs, with the output that each stands for


class ParserInputs:
    """Gives `model` the new inputs. `cuts` are the tensors that the user feeds or freezes."""

    def __init__(self, model: SourceModel, outputs: Sequence[TensorRef], cuts: Collection[TensorRef]) -> None:
        self.model, self.graph, self.outputs = model, model.graph, outputs
        self.stops = FeedPoints(model.graph, {*cuts, *model.inputs.values()})
        self.parsers: list[Parser] = []
        self.replaced: dict[TensorRef, TensorRef] = {}
        self.unbatched: set[TensorRef] = set()  # the new inputs that have no batch axis
        self._needed = needed_tensors(self.graph, outputs, self.stops).difference(self.stops.cuts)

    def add(self, frozen: Collection[TensorRef]) -> None:
        """For the parsers that read an input. Any other is left to be refused."""
        model, graph = self.model, self.graph
        names = {ref.node for ref in self._needed}
        for node in [x for x in graph.nodes.values() if x.name in names and x.op in (*PARSERS, "DecodeWav")]:
            path = _path_from_input(graph, node.inputs[0], self.stops) if node.inputs else None
            if path and path[-1] not in frozen:
                (self._add_samples if node.op == "DecodeWav" else self._add_features)(node, path)
        for node in graph.nodes.values():
            node.inputs = [self.replaced.get(ref, ref) for ref in node.inputs]
        needed = needed_tensors(graph, [self.replaced.get(ref, ref) for ref in self.outputs], self.stops)
        unused = {parser.source for parser in self.parsers} - needed
        model.inputs = {key: ref for key, ref in model.inputs.items() if ref not in unused}

    def _add_features(self, node: SourceNode, path: Sequence[TensorRef]) -> None:
        batch = _batch_shape(self.graph, node, path)
        if (features := parsed_features(self.graph, node, batch)) is None:
            return
        wanted = sorted((x.name, port) for port, x in enumerate(features) if (node.name, port) in self._needed)
        names = {self._add_input(TensorRef(node.name, port), features[port]): port for _, port in wanted}
        self.parsers.append(Parser(node, batch, path[-1], names))
        self.model.optional_inputs.add(path[-1])
        self.model.warnings.append(
            f"IR cannot parse records, so the features that {node.name!r} parses are inputs, named by their keys. "
            "Your application must parse the records, and fill in the defaults of missing features."
        )

    def _add_samples(self, node: SourceNode, path: Sequence[TensorRef]) -> None:
        graph, source, audio, rate = self.graph, path[-1], TensorRef(node.name), TensorRef(node.name, 1)
        others = needed_tensors(graph, self.outputs, FeedPoints(graph, {*self.stops.cuts, audio, rate}))
        if graph.nodes[source.node].op not in PLACEHOLDERS or source in others:
            return
        name = next((key for key, ref in self.model.inputs.items() if ref == source), source.node)
        self.model.optional_inputs.add(source)
        if audio in self._needed:
            samples = Feature(source.node, tf_dtype_number(f32), declared_shape(graph, audio))
            graph.nodes[source.node], self.replaced[audio] = _placeholder(samples), source
            self.unbatched.add(source)
            count = node.integer("desired_samples")
            self.model.warnings.append(
                f"IR cannot decode audio, so {name!r} takes the samples, f32[samples,channels] from -1 to 1."
                + f" Crop them, or pad them with zeros, to {count} samples." * (count > 0)
            )
        if rate in self._needed:
            key = self._add_input(rate, Feature(f"{name}/sample_rate", tf_dtype_number(i32), ()))
            self.model.warnings.append(f"IR cannot decode audio, so the sample rate is the input {key!r}.")

    def _add_input(self, replaced: TensorRef, feature: Feature) -> str:
        """Returns its name, which has a number if another input has that of the feature."""
        model, graph, key, serial = self.model, self.graph, feature.name, 0
        while key in model.inputs or (key in graph.nodes and graph.nodes[key].op in PLACEHOLDERS):
            serial += 1
            key = f"{feature.name}_{serial}"
        node = graph.add(_placeholder(feature._replace(name=graph.unused_name(key))))
        model.inputs[key] = self.replaced[replaced] = TensorRef(node.name)
        model.optional_inputs.add(model.inputs[key])
        if not feature.batched:
            self.unbatched.add(model.inputs[key])
        return key


def _path_from_input(graph: SourceGraph, ref: TensorRef, stops: FeedPoints) -> list[TensorRef] | None:
    """From `ref` back to the input whose records it holds."""
    path = [ref]
    while ref not in stops and (node := graph.nodes[ref.node]).op not in ("PlaceholderWithDefault", *_RECORD_READERS):
        if node.op not in _KEEPING_RECORDS or ref.port >= len(node.inputs):
            return None
        path.append(ref := node.inputs[ref.port])
    return path


def _batch_shape(graph: SourceGraph, parser: SourceNode, path: Sequence[TensorRef]) -> Sizes:
    """Only the V2 parsers take both a scalar and a vector. Where the graph does not tell which, it is a vector."""
    if "Single" in parser.op:
        return ()
    shape: Sizes | None = None
    for ref in path:
        node, shape = graph.nodes[ref.node], declared_shape(graph, ref)
        if node.op in _RECORD_READERS:
            shape = (None,) if "UpTo" in node.op else ()
        elif node.name.endswith("IsScalar"):  # tf.io.parse_single_example's check of an unknown rank
            shape = ()
        elif node.op == "Reshape" and (target := constant(graph, node.inputs[-1])):
            shape = tuple(None if dim < 0 else dim for dim in target.array("value").ravel().tolist())
        elif node.op == "Squeeze" and (before := declared_shape(graph, node.inputs[0])) is not None:
            shape = (None,) * (len(before) > 1)
        if shape is not None or node.op in ("Reshape", "Squeeze", "ExpandDims"):
            break
    return shape if shape is not None and (len(shape) == 1 or (not shape and "V2" in parser.op)) else (None,)


def _placeholder(feature: Feature) -> SourceNode:
    shape = None if feature.shape is None else [-1 if dim is None else dim for dim in feature.shape]
    return SourceNode(feature.name, "Placeholder", attrs={"dtype": feature.dtype, "shape": shape})
