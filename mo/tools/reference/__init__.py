"""Runs a converted model's source in TensorFlow, to get the reference outputs."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mo import plugins
from mo.errors import INSTALL_CHECK_EXTRA, ConversionError, OptionError, UnsupportedError
from mo.front.extractor import Registry
from mo.front.formats import load
from mo.front.tf.extractors.utils import converting, tf_dtype_extractor, tf_dtype_number
from mo.front.tf.graph.declared import declared_shape
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import origin
from mo.front.tf.io import boundary
from mo.front.tf.io.input_types import InputTypes
from mo.front.tf.io.interface import choose_interface
from mo.ir.types import DType, element_type, string
from mo.middle.io.preprocess import InputSteps
from mo.model import Model
from mo.options import Options
from mo.tools.inputs.composites import consistent_parts
from mo.tools.inputs.limits import refuse_huge

if TYPE_CHECKING:
    from mo.tools.reference.nodes import Edge


class TensorFlowError(ConversionError):
    """TensorFlow or LiteRT cannot run the source model, or not on these inputs."""


class RejectedInputsError(TensorFlowError):
    """The model is loaded, but a run fails."""


class Reference:
    """The source model in a TensorFlow session, with the cuts, frozen values and preprocessing of its conversion."""

    caveat = ""

    def __init__(self, options: Options, model: Model) -> None:
        self._tf = tf = import_tensorflow()
        from mo.tools.reference.program import Program

        assert model._preprocessing is not None, "the model must come from a conversion"
        self._steps, self._ports = model._preprocessing, model.inputs[: len(model._preprocessing.inputs)]
        _load_op_libraries(options.op_libraries)
        registry, _ = plugins.load_plugins(options.extensions)
        with converting(lambda warning: None):  # the conversion gave these warnings
            source = load(options)
            self._source = graph = source.graph
            program = Program(graph, registry)
            self._body = body = program.main
            interface = choose_interface(source, options, lambda warning: None)
            self._outputs, inputs = [output.ref for output in interface.outputs], interface.inputs
            self._images = interface.images
            self._inputs = fed_tensors(model, graph, inputs)
            for ref, steps in zip(self._inputs, self._steps.inputs, strict=True):
                self._cut(ref, steps.dtype)
            self._fixed = self._fixed_inputs(inputs, registry)
            body.write(graph.ordered(self._outputs, boundary.FeedPoints(graph, body.edges), controlling=graph.nodes))
            self._inner = dict(body.edges)
            self._initializers = self._write_initializers(source.initializers)
            restores = program.write_restores()
        self._fixed |= program.constants
        self._probes: dict[TensorRef, Any] = {}
        self.output_tensors = output_tensors(model, [str(ref) for ref in self._outputs])

        config = tf.compat.v1.ConfigProto(device_count={"GPU": 0})
        config.graph_options.rewrite_options.disable_meta_optimizer = True  # it changes results, and drops tensors
        config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
        with self._tensorflow_errors("load the source model"), tf.Graph().as_default() as self._graph:
            tf.import_graph_def(program.graph_def, name="")
            self._session = tf.compat.v1.Session(config=config)
            self._initialize(restores)

    def run(
        self, feed: Mapping[str, np.ndarray], tensors: Sequence[str] = ()
    ) -> tuple[list[np.ndarray], dict[str, np.ndarray]]:
        """The reference values of the IR's outputs in order, and those of `tensors` that TensorFlow can give.

        `feed` is what the IR is fed, by the names of its inputs. Variables keep their values from run to run.
        """
        from mo.tools.reference.images import encode_images

        given = dict(self._fixed)
        for port, ref, steps in zip(self._ports, self._inputs, self._steps.inputs, strict=True):
            if port.name not in feed:
                raise OptionError(f"The input {port.name!r} has no value.")
            value = source_value(steps, feed[port.name])
            if ref in self._images:
                with self._tensorflow_errors(f"encode the input {port.name!r} as images"):
                    value = encode_images(value, self._images[ref].encoding)
            given[self._body.edges[ref].name] = value
        wanted = {name: fetch for name in tensors if (fetch := self._fetch(TensorRef.parse(name)))}
        with self._tensorflow_errors("run the source model on these inputs", RejectedInputsError):
            outputs, inner = self._session.run(([self._body.edge(ref).name for ref in self._outputs], wanted), given)
        fed = [given[self._body.edges[ref].name] for ref in self._inputs]
        results = self._steps.from_source(list(map(_array, outputs)), fed)
        return results, {name: _array(value) for name, (value, *skipped) in inner.items() if not any(skipped)}

    def _cut(self, ref: TensorRef, dtype: DType | None) -> Edge:
        number = _declared_type(self._source, ref) or tf_dtype_number(np.dtype(np.float32) if dtype is None else dtype)
        self._body.edges[ref] = edge = self._body.placeholder(ref.node, number)
        return edge

    def _fixed_inputs(self, inputs: Sequence[boundary.Input], registry: Registry) -> dict[str, np.ndarray]:
        """The frozen values, and zeros for the inputs that only checks and dead branches read."""
        graph, fixed, edges, shapes = self._source, {}, {}, {}
        needed = graph.ordered(self._outputs, {entry.ref for entry in inputs}, controlling=graph.nodes)
        types = InputTypes(graph, needed, inputs, registry, lambda warning: None)
        for entry in inputs:
            if entry.ref in self._body.edges:
                continue
            value = types.frozen(entry) if entry.frozen else None
            edge = self._cut(entry.ref, entry.spec.dtype if value is None else value.dtype)
            name = entry.names[0]
            if value is None:
                shapes[name] = declared_shape(graph, entry.ref)
                dtype = element_type(tf_dtype_extractor(edge.dtype))
                shape = [1 if dim is None else dim for dim in shapes[name] or ()]
                refuse_huge({name: tuple(shape)})
                value = np.full(shape, b"" if dtype == string else 0, dtype)
            fixed[name], edges[name] = value, edge.name
        fixed |= consistent_parts(shapes, fixed, fixed.keys() - shapes.keys())
        return {edges[name]: value for name, value in fixed.items()}

    def _write_initializers(self, names: Sequence[str]) -> list[str]:
        """Grouped initializers are split up, so that one that must not run does not block the others."""
        graph, parts, pending = self._source, [], list(dict.fromkeys(names))
        for name in pending:
            with contextlib.suppress(ConversionError):
                node = graph.producer(name)
                if node.op in ("NoOp", "IdentityN"):
                    members = [*node.controls, *(ref.node for ref in node.inputs)]
                    pending += [member for member in dict.fromkeys(members) if member not in pending]
                else:
                    parts.append(name)
        cuts = {ref for ref in self._inner if ref.node not in self._body.names}
        self._body.write(graph.ordered([], cuts, parts, graph.nodes))
        return self._body.controls(parts)

    def _initialize(self, restores: Sequence[tuple[str, Mapping[str, np.ndarray]]]) -> None:
        self._session.run([name for name, _ in restores], {k: v for _, feed in restores for k, v in feed.items()})
        if self._initializers:  # in one run, or what two of them share would happen twice
            self._session.run(self._initializers, self._fixed)

    def _fetch(self, ref: TensorRef) -> list[Any] | None:
        """The tensor and, if it is in a branch, whether that branch was skipped."""
        from mo.tools.reference.nodes import RESOURCE, VARIANT

        edge, tf = self._inner.get(ref), self._tf
        if edge is None or edge.base in (RESOURCE, VARIANT) or self._body.depths.get(ref.node):
            return None
        if self._body.is_blocked(ref) or any(ref in image.tensors for image in self._images.values()):
            return None
        if ref.node not in self._body.conditional:
            return [edge.name]
        if ref not in self._probes:
            # Fetching a dead tensor is an error. A Merge gives it if it is live, or else a constant that runs last.
            with self._graph.as_default():
                output_ops = [
                    self._graph.get_operation_by_name(self._body.edge(output).node) for output in self._outputs
                ]
                with tf.control_dependencies(output_ops):
                    last = tf.constant([], tf.as_dtype(edge.base))
                self._probes[ref] = list(tf.raw_ops.Merge(inputs=[self._graph.get_tensor_by_name(edge.name), last]))
        return self._probes[ref]

    @contextlib.contextmanager
    def _tensorflow_errors(self, task: str, kind: type[TensorFlowError] = TensorFlowError) -> Iterator[None]:
        try:
            yield
        except (self._tf.errors.OpError, ValueError, TypeError) as error:
            text = getattr(error, "message", str(error)).partition("Original stack trace")[0]
            lines = [line for line in text.splitlines() if line.strip() and not line.startswith(("  File", "Detected"))]
            detail = re.sub(r"\bn\d+/", "", " ".join(" ".join(lines).split()))
            detail = detail.removeprefix("Graph execution error: ")[:600]
            if unfed := re.search("must feed a value for placeholder tensor ('.*?')", detail):
                detail = f"it needs the node {unfed[1]}, whose op is not run because mo does not convert it."
            way_out = "Give inputs that suit the model with -i, or cut the node off with --input or --output."
            raise kind(f"TensorFlow cannot {task}: {detail}", way_out) from error


def fed_tensors(model: Model, graph: SourceGraph, inputs: Sequence[boundary.Input]) -> list[TensorRef]:
    """The source tensor behind each input of the IR."""
    assert model._preprocessing is not None
    refs: list[TensorRef] = []
    parse = TensorRef if graph.library.bare_names else TensorRef.parse
    for parameter, steps in zip(model._target_graph.parameters, model._preprocessing.inputs, strict=False):
        # An input that is converted to booleans has no source tensor of the type in which it is fed.
        own = [entry.ref for entry in inputs if entry.ref.node == parameter.origin and not entry.frozen]
        candidates = map(parse, steps.tensors) if steps.tensors else own
        ref = next((ref for ref in candidates if ref not in refs and graph.find(ref.node)), None)
        if ref is None:
            cause = "its preprocessing ends inside a branch or an op, where the source cannot be fed."
            raise UnsupportedError(cause, "Leave out the mean and the scale.").at(parameter.origin)
        refs.append(ref)
    return refs


def output_tensors(model: Model, own: list[str]) -> list[str]:
    """The source tensor behind each output of the IR. Repacked detections are none, and go by the ports' names."""
    return [port.name for port in model.outputs] if model._preprocessing and model._preprocessing.repacked else own


def import_tensorflow() -> Any:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        import tensorflow
    except ImportError as error:
        raise ConversionError(
            "Running the source model needs TensorFlow, which cannot be imported.",
            INSTALL_CHECK_EXTRA,
        ) from error
    return tensorflow


def _load_op_libraries(paths: Sequence[str]) -> None:
    tf = import_tensorflow()
    for path in paths:
        try:
            tf.load_op_library(os.path.abspath(path))  # a bare name would be looked up among the system's libraries
        except tf.errors.OpError as error:
            raise OptionError(
                f"--tensorflow_custom_layer_libraries: TensorFlow cannot load {path!r}: {error.message}",
                f"Give the path of an op library that is built for TensorFlow {tf.__version__}.",
            ) from error


def _declared_type(graph: SourceGraph, ref: TensorRef) -> int | None:
    """The number of the tensor's type, if its producer tells it and it can be fed."""
    from mo.tools.reference.nodes import REFERENCE, RESOURCE, VARIANT, output_types

    ref = origin(graph, ref)
    with contextlib.suppress(ConversionError, LookupError, TypeError):
        node = graph.nodes[ref.node]
        number = output_types(node.op, node.own_attrs())[ref.port][1] % REFERENCE
        return None if number in (RESOURCE, VARIANT) else number
    return None


def source_value(steps: InputSteps, array: np.ndarray) -> np.ndarray:
    array = np.asarray(array)
    if array.ndim != len(steps.order):
        raise OptionError(f"An input has rank {array.ndim}, but the model needs rank {len(steps.order)}.")
    return steps.to_source(array)


def _array(value: Any) -> np.ndarray:
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    return array.view(array.dtype[0]) if array.dtype.names else array  # a quantised type is its integers
