"""Runs a TensorFlow Lite model in LiteRT, to get the reference outputs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mo import plugins
from mo.errors import INSTALL_CHECK_EXTRA, ConversionError, OptionError, UnsupportedError
from mo.front.tf.extractors.utils import converting
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.io.input_types import InputTypes
from mo.ir.types import is_float, string
from mo.model import Model
from mo.options import Options
from mo.tools.inputs.limits import refuse_huge
from mo.tools.lite_tensors import LiteTensors
from mo.tools.reference import RejectedInputsError, fed_tensors, output_tensors, source_value

try:
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    from mo.tools.reference.lite_program import WAY_OUT, LiteProgram
except ImportError as error:
    cause = "Running a TensorFlow Lite model needs LiteRT (ai-edge-litert), which cannot be imported."
    raise ConversionError(cause, INSTALL_CHECK_EXTRA) from error


class LiteReference:
    """The source model in LiteRT, with the cuts, frozen values and preprocessing of its conversion."""

    def __init__(self, options: Options, model: Model) -> None:
        assert model._preprocessing is not None, "the model must come from a conversion"
        self._steps, self._ports = model._preprocessing, model.inputs[: len(model._preprocessing.inputs)]
        registry, _ = plugins.load_plugins(options.extensions)
        self._source = source = LiteTensors(options)
        graph, inputs, outputs = source.graph, source.interface.inputs, [x.ref for x in source.interface.outputs]
        self._program = program = LiteProgram(source.model.file, source.model.main.index, registry)
        self._indices = dict(source.indices)
        fed = fed_tensors(model, graph, inputs)
        for ref in dict.fromkeys([*fed, *(entry.ref for entry in inputs)]):
            self._indices[ref] = self._cut(ref)
        self._inputs, self._outputs = [self._indices[ref] for ref in fed], list(map(self._index, outputs))
        with converting(lambda warning: None):  # the conversion gave these warnings
            types = InputTypes(graph, source.interface.nodes, inputs, registry, lambda warning: None)
            self._fixed = {
                self._indices[x.ref]: types.frozen(x) if x.frozen else self._zeros(x.ref)
                for x in inputs
                if x.ref not in fed
            }
        readable = set(program.prune(self._outputs))
        self._readable = {graph.tensor_name(ref): n for ref, n in self._indices.items() if n in readable}
        self.output_tensors = output_tensors(model, list(map(graph.tensor_name, outputs)))

        self._unmodified = self._run = _Run(program.content())
        self._hybrid_ops, self._hybrid_error = program.dequantize_weights(), 0.0
        if self._hybrid_ops:
            self._run = _Run(program.content())

    @property
    def caveat(self) -> str:
        if not self._hybrid_ops:
            return ""
        return (
            f"The reference is LiteRT with dequantised weights. LiteRT by itself also quantises the input of "
            f"{self._hybrid_ops} of the layers at run time, which mo does not. That changes its outputs by "
            f"{self._hybrid_error:.1e} of their largest value on these inputs."
        )

    def run(
        self, feed: Mapping[str, np.ndarray], tensors: Sequence[str] = ()
    ) -> tuple[list[np.ndarray], dict[str, np.ndarray]]:
        """As `Reference.run`."""
        given = dict(self._fixed)
        for port, index, steps in zip(self._ports, self._inputs, self._steps.inputs, strict=True):
            if port.name not in feed:
                raise OptionError(f"The input {port.name!r} has no value.")
            given[index] = source_value(steps, feed[port.name])
        names = [name for name in tensors if name in self._readable]
        values = self._run.invoke(given, [*self._outputs, *map(self._readable.__getitem__, names)])
        outputs, inner = values[: len(self._outputs)], values[len(self._outputs) :]
        if self._hybrid_ops:
            errors = map(_relative_error, self._unmodified.invoke(given, self._outputs), outputs)
            self._hybrid_error = max(self._hybrid_error, *errors)
        results = self._steps.from_source(outputs, [given[index] for index in self._inputs])
        return results, dict(zip(names, inner, strict=True))

    def _index(self, ref: TensorRef) -> int:
        """An op with several outputs has a node of its own, and an Identity for each."""
        nodes = self._source.graph.nodes.values()
        aliases = (TensorRef(node.name) for node in nodes if node.op == "Identity" and node.inputs == [ref])
        for known in ref, *aliases:
            if known in self._indices:
                return self._indices[known]
        raise UnsupportedError("LiteRT has no such tensor.", "Cut at a tensor that the file names.").at(ref.node)

    def _cut(self, ref: TensorRef) -> int:
        if ref not in self._indices:
            for node in self._source.graph.nodes.values():
                if ref in node.inputs and node.op != "Identity":  # a cut edge
                    return self._program.cut_edge(self._index(TensorRef(node.name)), node.inputs.index(ref))
        return self._program.cut(self._index(ref))

    def _zeros(self, ref: TensorRef) -> np.ndarray:
        """For an input that the IR does not read."""
        info = self._source.info(ref)
        shape = tuple(1 if dim is None else dim for dim in info.shape) if info else ()
        refuse_huge({ref.node: shape})
        return np.full(shape, b"", object) if info and info.dtype == string else np.zeros(shape)


class _Run:
    """One interpreter, so that a model's state lasts from one run to the next."""

    def __init__(self, content: bytes) -> None:
        with _litert_errors("load the source model", ConversionError):
            resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
            self._interpreter: Any = Interpreter(model_content=content, experimental_op_resolver_type=resolver)
        self._types = {port["index"]: port["dtype"] for port in self._interpreter.get_input_details()}
        self._shapes: dict[int, tuple[int, ...]] | None = None

    def invoke(self, given: Mapping[int, np.ndarray], wanted: Sequence[int]) -> list[np.ndarray]:
        interpreter, shapes = self._interpreter, {index: array.shape for index, array in given.items()}
        with _litert_errors("run the source model on these inputs", RejectedInputsError):
            if shapes != self._shapes:  # allocating resets the state of recurrent ops
                self._shapes = None
                for index, shape in shapes.items():
                    interpreter.resize_tensor_input(index, np.array(shape, np.int32))
                interpreter.allocate_tensors()
                self._shapes = shapes
            for index, array in given.items():
                interpreter.set_tensor(index, array if array.dtype == string else array.astype(self._types[index]))
            interpreter.invoke()
            return [np.asarray(interpreter.get_tensor(index)) for index in wanted]


@contextlib.contextmanager
def _litert_errors(task: str, kind: type[ConversionError]) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as error:
        detail = " ".join(str(error).split())
        if "unresolved custom op: " in detail:
            name = detail.partition("unresolved custom op: ")[2].partition(".")[0]
            raise UnsupportedError(f"LiteRT cannot run the op TFL.Custom.{name}.", WAY_OUT) from error
        way_out = "Give inputs that suit the model with -i, or cut the node off with --input or --output."
        raise kind(f"LiteRT cannot {task}: {detail[:600]}", way_out) from error


def _relative_error(got: np.ndarray, want: np.ndarray) -> float:
    if got.shape != want.shape or not is_float(want.dtype):
        return float(not np.array_equal(got, want))
    finite = np.isfinite(got) & np.isfinite(want)
    return float(np.abs(got[finite] - want[finite]).max(initial=0) / (np.abs(want[finite]).max(initial=0) or 1))
