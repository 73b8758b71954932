"""A saved function's traces (its concrete functions), and the choice of the one to convert."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from mo.errors import ConversionError, OptionError
from mo.front.tf.extractors.utils import tf_dtype_extractor
from mo.front.tf.loaders.structures import Leaf, Opaque, Spec, damaged, leaves, members
from mo.front.tf.proto.schema import dtype_label
from mo.ir.types import element_type, type_name
from mo.options import InputSpec, Options

_TRAINING = ("training", "is_training")
_REQUIRED = Opaque(b"no default")
_OTHER_STRUCTURE = Opaque(b"a default that is nested differently")
_BOOL = 10  # DT_BOOL
_MOST_LISTED = 20


class Argument(NamedTuple):
    """A leaf of a trace's arguments."""

    name: str
    value: Any  # a Spec, or the Python value that the trace has built in
    default: Any = _REQUIRED

    @property
    def is_optional(self) -> bool:
        """Whether it is a tensor that a call may leave out."""
        if not isinstance(self.value, Spec) or self.value.shape not in ((), None):
            return False
        return isinstance(self.default, int | float | str)

    def __str__(self) -> str:
        if not isinstance(self.value, Spec):
            return f"{self.name}={'...' if isinstance(self.value, Opaque) else repr(self.value)}"
        dims = ["..."] if self.value.shape is None else ["?" if dim < 0 else str(dim) for dim in self.value.shape]
        return f"{self.name}[{','.join(dims)}]{{{_type_text(self.value.dtype)}}}"


class Trace(NamedTuple):
    label: str  # what --signature calls it
    function: str  # its name in the library
    arguments: list[Argument]
    outputs: list[str]

    @property
    def tensors(self) -> list[Argument]:
        return [argument for argument in self.arguments if isinstance(argument.value, Spec)]

    @property
    def settings(self) -> list[Argument]:
        return [argument for argument in self.arguments if not isinstance(argument.value, Spec)]

    @property
    def is_training(self) -> bool:
        return any(argument.name in _TRAINING and argument.value for argument in self.settings)

    @property
    def overrides(self) -> list[Argument]:
        """The arguments that a call must pass, although they have a default, to reach this trace."""
        return [x for x in self.arguments if x.default is not _REQUIRED and x.value != x.default]

    def __str__(self) -> str:
        return f"{self.label}: {', '.join(map(str, self.arguments))}"


def _type_text(number: int) -> str:
    try:
        return type_name(element_type(tf_dtype_extractor(number)))
    except ConversionError:
        return dtype_label(number)


def traces_of(saved: Any, path: str, concrete_functions: Any) -> list[Trace]:
    """Those of the SavedObject at `path`. Of several that take the same arguments, TensorFlow calls only the first."""
    bare = saved.bare_concrete_function
    if saved.HasField("function"):
        names, function_spec = saved.function.concrete_functions, saved.function.function_spec
    else:
        names, function_spec = [bare.concrete_function_name], bare.function_spec
    distinct: dict[str, Trace] = {}
    for name in dict.fromkeys(names):
        if name not in concrete_functions:
            raise damaged(f"{path!r} has the trace {name!r}, which is missing")
        concrete = concrete_functions[name]
        arguments = _arguments(concrete.canonicalized_input_signature, function_spec, bare.argument_keywords)
        key = repr([(x.name, x.value[:2] if isinstance(x.value, Spec) else x.value) for x in arguments])
        distinct.setdefault(key, Trace(path, name, arguments, _output_names(concrete.output_signature)))
    found = sorted(distinct.values(), key=lambda trace: trace.is_training)
    return found if len(found) == 1 else [x._replace(label=f"{path}@{n}") for n, x in enumerate(found, 1)]


def _parameters(function_spec: Any) -> tuple[list[str], str, dict[tuple[str | int, ...], Any]]:
    """The names of the positional parameters and of `*args`, and the defaults by path."""
    spec = members(function_spec.fullargspec) or {}

    def field(name: str) -> dict[Any, Any]:
        return (members(spec[name]) if name in spec else None) or {}

    names = [item.string_value for item in field("args").values()]
    given = dict(zip(reversed(names), reversed(field("defaults").values()), strict=False)) | field("kwonlydefaults")
    defaults = {leaf.path: leaf.value for name, default in given.items() for leaf in leaves(default, (name,))}
    rest = spec["varargs"].string_value if "varargs" in spec else ""
    return names[int(function_spec.is_method) :], rest or "args", defaults


def _arguments(signature: Any, function_spec: Any, keywords: Sequence[str]) -> list[Argument]:
    """`signature` is (args, kwargs). Only a concrete function that was saved by itself has `keywords`."""
    names, rest, defaults = _parameters(function_spec)
    found: list[Leaf] = []
    for leaf in leaves(signature):
        if len(leaf.path) < 2:
            continue
        _, key, *inner = leaf.path
        head: tuple[str | int, ...] = (key,)
        if isinstance(key, int):
            head = (names[key],) if key < len(names) else (rest, key - len(names))
        found.append(leaf._replace(path=(*head, *inner)))
    arguments = []
    for name, leaf in zip(_distinct(map(_name, found)), found, strict=True):
        default = defaults.get(leaf.path, _OTHER_STRUCTURE if leaf.path[:1] in defaults else _REQUIRED)
        is_switch = name in _TRAINING and (not isinstance(leaf.value, Spec) or leaf.value.dtype == _BOOL)
        arguments.append(Argument(name, leaf.value, False if is_switch else default))
    by_name = {argument.name: argument for argument in arguments}
    if keywords and sorted(keywords) == sorted(by_name):  # one that wraps a TensorFlow 1 graph may not sort them
        return [by_name[keyword] for keyword in keywords]
    return arguments


def _output_names(signature: Any) -> list[str]:
    """Keys where there are any, or else numbers, as for a live model."""
    found = [leaf for leaf in leaves(signature) if isinstance(leaf.value, Spec)]
    numbers = {path: n for n, path in enumerate(dict.fromkeys(leaf.path for leaf in found))}
    return _distinct(
        _name(x if any(isinstance(key, str) for key in x.path) else x._replace(path=("output", numbers[x.path])))
        for x in found
    )


def _name(leaf: Leaf) -> str:
    return ("_".join(map(str, leaf.path)) or "_") + (leaf.part and f"/{leaf.part}")


def _distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name = f"{name}_{len(taken)}"
        taken[name] = None
    return list(taken)


def choose_trace(traces: Sequence[Trace], path: str, options: Options) -> Trace:
    """The one for inference that takes the user's inputs, and leaves most arguments at their defaults."""
    inference = [trace for trace in traces if not trace.is_training]
    if not inference:
        raise OptionError(
            f"The function {path!r} was saved only in training mode:{listed(traces)}",
            f"Call it with training=False and save the model again, or insist with --signature {path}@1.",
        )
    known = {argument.name for trace in inference for argument in trace.tensors}
    named = [spec._replace(name=spec.name.removesuffix(":0")) for spec in (*options.inputs, *options.frozen)]
    named = [spec for spec in named if spec.name in known]  # the others are cuts
    fitting = [trace for trace in inference if _fits(trace, named, options)] if inference[1:] else inference
    if not fitting:
        raise _undecided(f"No trace of the function {path!r} takes these inputs. It has:", inference)
    fitting = [trace for trace in fitting if _has_types(trace, named, options)] or fitting
    fewest = min(len(trace.overrides) for trace in fitting)
    first, *others = [trace for trace in fitting if len(trace.overrides) == fewest]
    shaped = {spec.name for spec in _given(first, named, options) if spec.shape is not None}
    # If the shapes fit a general trace and a special one, TensorFlow calls the first.
    if not all(_differ_only_in_shapes(first, other, shaped) for other in others):
        raise _undecided(f"The function {path!r} has several traces:", [first, *others])
    return first


def listed(items: Sequence[object]) -> str:
    more = [f"and {len(items) - _MOST_LISTED} more"] if items[_MOST_LISTED:] else []
    return "".join(f"\n  {item}" for item in [*items[:_MOST_LISTED], *more])


def _undecided(problem: str, traces: Sequence[Trace]) -> OptionError:
    way_out = f"Choose one by its shapes and types with --input, or by its name, as in --signature {traces[0].label}."
    return OptionError(problem + listed(traces), way_out)


def _given(trace: Trace, named: Sequence[InputSpec], options: Options) -> list[InputSpec]:
    """With the shapes and types that have no names, as they would be paired with this trace's inputs."""
    frozen = {spec.name for spec in named if spec.value is not None}
    free = [x.name for x in trace.tensors if not x.is_optional and x.name not in frozen]
    shapes = [InputSpec(name, shape) for name, shape in zip(free, options.input_shapes, strict=False)]
    types = [InputSpec(name, None, dtype) for name, dtype in zip(free, options.input_types, strict=False)]
    return [*named, *shapes, *types]


def _fits(trace: Trace, named: Sequence[InputSpec], options: Options) -> bool:
    shapes = {argument.name: argument.value.shape for argument in trace.tensors}
    given = _given(trace, named, options)
    if len(given) != len(named) + len(options.input_shapes) + len(options.input_types):
        return False
    return all(spec.name in shapes and _covers(shapes[spec.name], spec.shape) for spec in given)


def _covers(traced: Sequence[int] | None, given: Sequence[Any] | None) -> bool:
    if traced is None or given is None:
        return True
    return len(traced) == len(given) and all(dim < 0 or dim == other for dim, other in zip(traced, given, strict=True))


def _has_types(trace: Trace, named: Sequence[InputSpec], options: Options) -> bool:
    types = {argument.name: _type_text(argument.value.dtype) for argument in trace.tensors}
    return all(x.dtype is None or type_name(x.dtype) == types.get(x.name) for x in _given(trace, named, options))


def _differ_only_in_shapes(first: Trace, second: Trace, names: set[str]) -> bool:
    def outline(trace: Trace) -> list[Any]:
        tensors = [(x.name, x.value.dtype, None if x.name in names else x.value.shape) for x in trace.tensors]
        return [trace.settings, tensors]

    return outline(first) == outline(second)
