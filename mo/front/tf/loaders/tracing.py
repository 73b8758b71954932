"""Finds the function that a live object stands for, and traces it."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from mo.errors import ModelError, OptionError, UnsupportedError
from mo.front.tf.loaders.frameworks import summary
from mo.ir.types import Shape
from mo.options import Options

_CONCRETE, _POLYMORPHIC = tf.types.experimental.ConcreteFunction, tf.types.experimental.PolymorphicFunction
_DEFAULT_SIGNATURE = "serving_default"

Arguments = tuple[Sequence[Any], Mapping[str, Any]]


def traced(source: Any, options: Options) -> tuple[Any, Sequence[str]]:
    """A concrete function, and the names that the object has for its outputs, if any."""
    target = _entry_point(source, options.signature)
    if isinstance(target, _CONCRETE):
        return target, ()
    keras = _is_keras(target)
    if keras and not _runs_on_tensorflow(target):
        raise UnsupportedError(
            "The Keras model uses another backend.", "Set KERAS_BACKEND=tensorflow and load it again."
        )
    parameters = _parameters(target.call if keras else target)
    args, kwargs = _with_chosen_shapes(_arguments(target, parameters, options), options)
    mode = {"training": False} if keras else {}

    def call(*args: Any, **kwargs: Any) -> Any:
        return target(*args, **{**kwargs, **mode})

    try:
        function = tf.function(call).get_concrete_function(*args, **kwargs)
    except Exception as error:  # the model's own code runs here
        way_out = "Check the inputs' shapes and types, or pass example_input."
        raise ModelError(f"TensorFlow cannot trace the model. {summary(error)}", way_out) from error
    return function, (getattr(target, "output_names", None) or ()) if keras else ()


def leaf_names(structure: Any, stem: str, given: Sequence[str] = ()) -> list[str]:
    """Names for the leaves of nested lists and dicts: their keys, else those given, else the stem and a number."""
    paths = list(tf.__internal__.nest.yield_flat_paths(structure))
    if len(set(given)) != len(paths):
        given = [f"{stem}_{n}" for n in range(len(paths))]
    keyed = ["_".join(map(str, path)) if any(isinstance(key, str) for key in path) else None for path in paths]
    names = [key or name for key, name in zip(keyed, given, strict=True)]
    return names if len(set(names)) == len(names) else list(given)


def _is_keras(source: Any) -> bool:
    return any(kind.__name__ == "Layer" and "keras" in kind.__module__ for kind in type(source).__mro__)


def _runs_on_tensorflow(layer: Any) -> bool:
    return isinstance(layer, tf.__internal__.tracking.Trackable)


def _entry_point(source: Any, wanted: str | None) -> Any:
    if isinstance(source, _CONCRETE | _POLYMORPHIC) or _is_keras(source):
        return source
    choices = dict(getattr(source, "signatures", None) or {})
    if not choices and callable(source) and wanted is None:
        return source.__call__ if isinstance(source.__call__, _POLYMORPHIC) else source
    choices = choices or _members(source)
    if wanted is None and (len(choices) == 1 or _DEFAULT_SIGNATURE in choices):
        wanted = _DEFAULT_SIGNATURE if _DEFAULT_SIGNATURE in choices else next(iter(choices))
    if wanted is not None and wanted in choices:
        return _entry_point(choices[wanted], None)
    if not choices:
        raise OptionError(f"The {type(source).__name__} has nothing to call.", "Pass a model or a tf.function.")
    problem = "several functions" if wanted is None else f"no function {wanted!r}"
    raise OptionError(f"The model has {problem}.", f"Set signature to one of {', '.join(map(repr, sorted(choices)))}.")


def _members(holder: Any) -> dict[str, Any]:
    """A module's own tf.functions or, as in a Checkpoint, the models that it holds."""
    static = {name: inspect.getattr_static(holder, name, None) for name in dir(holder) if not name.startswith("_")}
    functions = [name for name, member in static.items() if isinstance(member, _CONCRETE | _POLYMORPHIC)]
    if functions:
        return {name: getattr(holder, name) for name in functions}
    if isinstance(holder, tf.train.Checkpoint) and "root" in static:
        return {"root": holder.root}
    return {name: item for name, item in static.items() if _is_keras(item) or isinstance(item, tf.Module)}


def _parameters(function: Any) -> dict[str, bool]:
    """The names of the parameters, and whether each must be given."""
    listed = inspect.signature(function).parameters.values()
    named = [item for item in listed if item.kind not in (item.VAR_POSITIONAL, item.VAR_KEYWORD)]
    return {item.name: item.default is item.empty for item in named}


def _arguments(target: Any, parameters: dict[str, bool], options: Options) -> Arguments:
    """What to call `target` with: TensorSpecs, each with the name that its port will have."""
    if options.example_input is not None:
        own = [spec.name for spec in tf.nest.flatten(_keras_inputs(target)) if spec is not None]
        specs = tf.nest.map_structure(_spec_of_example, options.example_input)
        return _spread(_named(specs, parameters, own), parameters)
    if (inputs := _keras_inputs(target)) is not None:
        return [_named(inputs, parameters, [spec.name for spec in tf.nest.flatten(inputs)])], {}
    if (signature := getattr(target, "input_signature", None)) is not None:
        return _named(tuple(signature), parameters, [spec.name for spec in tf.nest.flatten(signature)]), {}
    restored: Sequence[Any] = getattr(target, "concrete_functions", ())
    if len(restored) == 1:
        return restored[0].structured_input_signature

    listed: list[tuple[str, Any, Any]] = [(spec.name, spec.shape, spec.dtype) for spec in options.inputs]
    listed = listed or [("", *pair) for pair in itertools.zip_longest(options.input_shapes, options.input_types)]
    if not listed and not any(parameters.values()):
        return (), {}
    if not listed or any(shape is None for _, shape, _ in listed):
        raise OptionError(
            "The model does not say what inputs it takes.",
            "Pass example_input, or give each input's shape and type, as in input='x[?,224,224,3]{f32}'.",
        )
    chosen = tuple(
        tf.TensorSpec(_sizes(shape), tf.as_dtype(np.float32 if dtype is None else dtype)) for _, shape, dtype in listed
    )
    names = [name.removesuffix(":0") for name, _, _ in listed]
    chosen = _named(chosen, parameters, names)
    return _spread(dict(zip(names, chosen, strict=True)) if set(names) <= set(parameters) else chosen, parameters)


def _keras_inputs(target: Any) -> Any:
    """The specs of a Keras model that knows its inputs, nested as it takes them."""
    if not _is_keras(target):
        return None
    inputs = getattr(target, "input", None) if getattr(target, "inputs", None) else None
    if inputs is None and (listed := getattr(target, "inputs", None)):
        inputs = listed[0] if len(listed) == 1 else listed
    if inputs is not None:
        return tf.nest.map_structure(lambda x: tf.TensorSpec(x.shape, x.dtype, x.name.partition(":")[0]), inputs)
    seen = target.save_spec() if hasattr(target, "save_spec") else None  # Keras 2 notes its first call
    if not seen or len(seen[0]) != 1 or seen[1]:
        return None
    # Its names are made up, and would rename the ports of a model that has been called.
    return tf.nest.map_structure(
        lambda x: tf.TensorSpec(x.shape, x.dtype) if type(x) is tf.TensorSpec else x, seen[0][0]
    )


def _spec_of_example(example: Any) -> Any:
    if isinstance(example, tf.TensorSpec):
        return example
    if not hasattr(example, "shape") or not hasattr(example, "dtype"):
        raise OptionError(f"example_input must hold arrays, tensors or TensorSpecs, not {type(example).__name__}.")
    return tf.TensorSpec(example.shape, tf.as_dtype(example.dtype))


def _named(specs: Any, parameters: dict[str, bool], own: Sequence[str | None]) -> Any:
    leaves = tf.nest.flatten(specs)
    if not all(isinstance(spec, tf.TensorSpec) for spec in leaves):
        raise UnsupportedError("The model takes a ragged or sparse tensor.", "Wrap it in a function of dense tensors.")
    given = [name for name in own if name]
    if len(given) != len(leaves):
        given = [name for name, required in parameters.items() if required]
    names = leaf_names(specs, "input", given)
    named = [tf.TensorSpec(spec.shape, spec.dtype, spec.name or name) for spec, name in zip(leaves, names, strict=True)]
    return tf.nest.pack_sequence_as(specs, named)


def _spread(specs: Any, parameters: dict[str, bool]) -> Arguments:
    """A list or a dict is several arguments, unless the function takes the whole of it as one."""
    if isinstance(specs, dict) and set(specs) <= set(parameters):
        return (), specs
    if isinstance(specs, list | tuple) and (len(specs) == 1 or sum(parameters.values()) != 1):
        return specs, {}
    return [specs], {}


def _sizes(shape: Shape) -> list[int | None]:
    return [size if isinstance(size, int) else None for size in shape]


def _with_chosen_shapes(arguments: Arguments, options: Options) -> Arguments:
    """Tracing bakes static dimensions into the graph, so the shapes that the user asks for must apply before it."""
    by_name = {spec.name.removesuffix(":0"): spec.shape for spec in options.inputs if spec.shape is not None}
    in_order = iter(options.input_shapes)

    def reshaped(spec: Any) -> Any:
        if not isinstance(spec, tf.TensorSpec):
            return spec
        shape = by_name.get(spec.name or "", next(in_order, None))
        if shape is not None:
            return tf.TensorSpec(_sizes(shape), spec.dtype, spec.name)
        if options.batch and spec.shape.rank:
            axis = options.batch_axis([spec.name or ""], spec.shape.rank)
            sizes = [None if n == axis else size for n, size in enumerate(spec.shape)]
            return tf.TensorSpec(sizes, spec.dtype, spec.name)
        return spec

    return tf.nest.map_structure(reshaped, arguments)
