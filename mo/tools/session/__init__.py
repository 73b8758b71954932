"""Compiles an IR and runs it, with shapes that may change afterwards."""

from __future__ import annotations

import contextlib
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from mo.back.ir.names import first_names
from mo.back.tokenizers import core_with_tokenizers, has_tokenizers_layers
from mo.errors import ConversionError, ModelError, OptionError, ShapeError, suggestion
from mo.ir.dims import bounds
from mo.ir.types import DType, string, type_named
from mo.model import Model, Port
from mo.options.grammar import parse_shape
from mo.options.options import answers_to
from mo.tools.session import buffers
from mo.tools.session.string_tensors import string_array, string_tensor

T = TypeVar("T")
Dims = tuple[int | None, ...]


class Session:
    """A compiled model and its buffers. Use it from one thread at a time."""

    def __init__(
        self,
        model: Model | str | os.PathLike[str],
        device: str = "CPU",
        *,
        precision: str | None = "f32",
        config: Mapping[str, Any] | None = None,
    ) -> None:
        try:
            import openvino
        except ImportError as error:
            raise ConversionError("A Session needs OpenVINO.", "Install it: pip install openvino") from error
        self._ov, self._core, self._device = openvino, openvino.Core(), device
        self._config = ({"INFERENCE_PRECISION_HINT": precision} if precision else {}) | dict(config or {})
        self._model, preferred = self._read(model)
        self._inputs = [_port(port, preferred, f"input_{n}") for n, port in enumerate(self._model.inputs)]
        self._outputs = [_port(port, preferred, f"output_{n}") for n, port in enumerate(self._model.outputs)]
        self._declared = [port.get_partial_shape() for port in self._model.inputs]
        self._shapes = list(self._declared)  # as last set or run
        self._allowed = list(
            self._declared
        )  # what `run` takes: the declared shapes, with any dimensions set outside them
        self._inferred: tuple[list[Any], list[Dims]] | None = None  # input shapes, and the output shapes for them
        self._buffers = [np.empty(0, port.dtype) for port in self._outputs]
        self._feeds = [buffers.Feed(port.dtype) for port in self._inputs]
        self._compile()

    @property
    def input_shapes(self) -> dict[str, Dims]:
        """The shapes as they were last set or run. None is a dynamic dimension."""
        return _ByName(self._inputs, list(map(_dims, self._shapes)))

    @property
    def output_shapes(self) -> dict[str, Dims]:
        """The shapes for `input_shapes`, found without an inference. None is a dimension that stays dynamic."""
        return _ByName(self._outputs, self._infer_output_shapes(self._shapes))

    def set_input_shape(self, name: str | int, shape: Any) -> None:
        """Whether the inputs fit together is checked when `output_shapes` or `run` is next used."""
        n = _position(self._inputs, name, "input")
        limits = [(low, -1 if high == math.inf else high) for low, high in map(bounds, parse_shape(shape))]
        wanted, declared = self._ov.PartialShape([self._ov.Dimension(*pair) for pair in limits]), self._declared[n]
        subject = f"The input {self._inputs[n].name!r} is {declared}"
        if len(wanted) != len(declared):
            raise ShapeError(f"{subject}, and {wanted} has another rank.")
        if not declared.relaxes(wanted) and self._model.has_rt_info(["conversion_parameters", "static_shape"]):
            raise ShapeError(f"{subject}, and --static_shape has fixed that.", "Convert the model without that flag.")
        allowed = [old if old.relaxes(new) else new for old, new in zip(declared, wanted, strict=True)]
        self._shapes[n], self._allowed[n] = wanted, self._ov.PartialShape(allowed)

    def run(self, inputs: Any = (), out: Any = None) -> dict[str, np.ndarray]:
        """The outputs by name, as views of `out` or else of the session's buffers, which the next run overwrites.

        `inputs` and `out` are each a dict by name, a list in the ports' order, or one array.
        """
        arrays = self._input_arrays(inputs)
        shapes = [self._ov.PartialShape(list(array.shape)) for array in arrays]
        given = {} if out is None else _by_position(self._outputs, out, "output")
        if self._compiled_for != self._allowed:
            self._compile()
        sizes = self._infer_output_shapes(shapes) if given else self._compiled_shapes
        buffers.check(self._outputs, given, sizes)

        # A data-dependent output may not fit, and the caller's buffers must be untouched until that is known.
        staged = any(None in sizes[n] for n in given)
        direct = {
            n: self._view(n, given, size)
            for n, size in enumerate(sizes)
            if not staged and None not in size and 0 not in size and self._outputs[n].dtype != string
        }
        results = self._infer(arrays, direct)
        self._shapes = shapes
        buffers.check(self._outputs, given, [result.shape for result in results])
        views = [self._view(n, given, result.shape) for n, result in enumerate(results)]
        for n, (view, result) in enumerate(zip(views, results, strict=True)):
            if n not in direct:
                view[...] = result
        return _ByName(self._outputs, views)

    def reset_state(self) -> None:
        """Give the model's variables their initial values again."""
        self._request.reset_state()

    def _read(self, model: Any) -> tuple[Any, set[str]]:
        """The model as OpenVINO's, and the name that each port prefers."""
        if isinstance(model, Model):
            with _openvino_errors(ModelError, "OpenVINO cannot read the model"):
                return model.to_openvino(), {port.name for port in model.inputs + model.outputs}
        if not isinstance(model, str | os.PathLike) or not os.fspath(model).lower().endswith(".xml"):
            what = repr(os.fspath(model)) if isinstance(model, str | os.PathLike) else f"a {type(model).__name__}"
            raise OptionError(f"A Session takes a Model or an .xml file, not {what}.", "Call mo.convert_model first.")
        if not os.path.isfile(path := os.fspath(model)):
            raise ModelError(f"There is no file {path!r}.")
        if has_tokenizers_layers(path):
            self._core = core_with_tokenizers()
        with _openvino_errors(ModelError, f"OpenVINO cannot read {path!r}"):
            return self._core.read_model(path), first_names(path)

    def _reshaped(self, shapes: Sequence[Any]) -> Any:
        if shapes == self._declared:
            return self._model
        copy = self._model.clone()  # it shares the weights
        with _openvino_errors(ShapeError, f"The model cannot take {self._listed(shapes)}"):
            copy.reshape(dict(enumerate(shapes)))
        return copy

    def _listed(self, shapes: Sequence[Any]) -> str:
        return ", ".join(f"{port.name!r} {shape}" for port, shape in zip(self._inputs, shapes, strict=True))

    def _infer_output_shapes(self, shapes: Sequence[Any]) -> list[Dims]:
        if self._inferred is None or self._inferred[0] != shapes:
            self._inferred = list(shapes), [_dims(port.get_partial_shape()) for port in self._reshaped(shapes).outputs]
        return self._inferred[1]

    def _compile(self) -> None:
        model = self._reshaped(self._allowed)
        with _openvino_errors(ConversionError, f"OpenVINO cannot compile the model for {self._device!r}"):
            self._request = self._core.compile_model(model, self._device, self._config).create_infer_request()
        self._compiled_for = list(self._allowed)
        self._compiled_shapes = [_dims(port.get_partial_shape()) for port in model.outputs]
        self._types = [[port.get_element_type() for port in ports] for ports in (model.inputs, model.outputs)]
        self._bound: dict[int, np.ndarray] = {}  # the arrays that the request writes its outputs to

    def _input_arrays(self, inputs: Any) -> list[np.ndarray]:
        given = _by_position(self._inputs, inputs, "input")
        if missing := [port.name for n, port in enumerate(self._inputs) if n not in given]:
            raise OptionError(f"No array is given for the inputs {missing}.")
        arrays = [buffers.as_input(port, given[n]) for n, port in enumerate(self._inputs)]
        for port, array, allowed in zip(self._inputs, arrays, self._allowed, strict=True):
            if not allowed.relaxes(self._ov.PartialShape(list(array.shape))):
                raise ShapeError(
                    f"The input {port.name!r} is {allowed}, but its array is {list(array.shape)}.",
                    "To change its shape, call set_input_shape first." if array.ndim == len(allowed) else "",
                )
        return arrays

    def _view(self, n: int, given: Mapping[int, np.ndarray], shape: Any) -> np.ndarray:
        """The start of an output's buffer, in this shape. The session's own buffers grow to fit."""
        count = math.prod(shape)
        if n not in given and self._buffers[n].size < count:
            self._buffers[n] = np.empty(count, self._outputs[n].dtype)
        return np.asarray(given.get(n, self._buffers[n])).reshape(-1)[:count].reshape(shape)

    def _infer(self, arrays: Sequence[np.ndarray], direct: dict[int, np.ndarray]) -> list[np.ndarray]:
        """Outputs not in `direct` are in OpenVINO's memory, which it may free at the next inference."""
        request, (input_types, output_types) = self._request, self._types
        with _openvino_errors(ConversionError, "The inference failed"):
            for n, array in enumerate(arrays):
                request.set_input_tensor(n, self._tensor(self._feeds[n].holding(array), input_types[n]))
            for n in self._bound.keys() - direct.keys():
                empty = self._ov.Shape([size or 0 for size in self._compiled_shapes[n]])
                request.set_output_tensor(n, self._ov.Tensor(output_types[n], empty))
            self._bound = direct
            for n, view in direct.items():
                request.set_output_tensor(n, self._tensor(view, output_types[n]))
            request.start_async()  # unlike `infer`, it gathers no results of its own
            request.wait()
        return [_array(request.get_output_tensor(n), port.dtype) for n, port in enumerate(self._outputs)]

    def _tensor(self, array: np.ndarray, element_type: Any) -> Any:
        """A tensor on the array's own memory, unless it is empty or holds strings."""
        if not array.size:
            return self._ov.Tensor(element_type, self._ov.Shape(array.shape))
        if array.dtype == string:
            return string_tensor(array)
        return self._ov.Tensor(array.reshape(-1).view(np.uint8), self._ov.Shape(array.shape), element_type)


class _ByName(dict[str, T]):
    """Keyed by the ports' first names. Indexing also takes their other names, and their positions."""

    def __init__(self, ports: Sequence[Port], values: Sequence[T]) -> None:
        super().__init__(zip((port.name for port in ports), values, strict=True))
        self._ports = ports

    def __missing__(self, name: str | int) -> T:
        try:
            return self[self._ports[_position(self._ports, name, "port")].name]
        except OptionError:
            raise KeyError(name) from None


def _dims(shape: Any) -> Dims:
    if shape.rank.is_dynamic:
        raise ShapeError("An input or output has no known rank, which a Session needs.")
    return tuple(dim.get_length() if dim.is_static else None for dim in shape)


def _port(port: Any, preferred: set[str], fallback: str) -> Port:
    names = tuple(sorted(port.get_names(), key=lambda name: (name not in preferred, name))) or (fallback,)
    dtype = type_named(port.get_element_type().get_type_name())
    return Port(names[0], names, dtype, _dims(port.get_partial_shape()))


def _array(tensor: Any, dtype: DType) -> np.ndarray:
    if dtype == string:
        return string_array(tensor)
    return tensor.data.view(dtype)


def _position(ports: Sequence[Port], name: str | int, kind: str) -> int:
    if isinstance(name, str):
        found = [n for n, port in enumerate(ports) if name in port.names]
        found = found or [n for n, port in enumerate(ports) if answers_to(port.names, name)]
    else:
        found = [n for n in range(len(ports)) if n == name]
    if not found:
        listed = [port.name for port in ports]
        raise OptionError(f"There is no {kind} {name!r}.", suggestion(str(name), listed) or f"Choose from {listed}.")
    return found[0]


def _by_position(ports: Sequence[Port], given: Any, kind: str) -> dict[int, Any]:
    if isinstance(given, Mapping):
        found = {_position(ports, name, kind): value for name, value in given.items()}
        if len(found) < len(given):
            raise OptionError(f"Two of the names {list(given)} mean one {kind}.")
        return found
    values = given if isinstance(given, list | tuple) else [given]
    if len(values) != len(ports):
        listed = [port.name for port in ports]
        raise OptionError(f"The {kind}s {listed} need an array each, but the number given is {len(values)}.")
    return dict(enumerate(values))


@contextlib.contextmanager
def _openvino_errors(kind: type[ConversionError], what: str) -> Iterator[None]:
    """OpenVINO's errors as ours, without its source file locations."""
    try:
        yield
    except RuntimeError as error:
        reason = re.sub(r"(Exception from|Check '.*' failed at) \S+:\d+:?", "", str(error))
        reason = re.sub(r"While validating node '.*' with friendly_name", "layer", reason)
        raise kind(f"{what}: {' '.join(reason.split())}") from error
