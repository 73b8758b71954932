"""Layouts, channel reversal, means and scales: the model reads `(reverse(transpose(x)) - mean) / scale`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from mo.errors import OptionError
from mo.ir.dims import provably_different
from mo.ir.types import DType, Permutation, inverse, is_float, is_integer
from mo.ir.value import Value
from mo.middle.io.ports import IoOp, match_ports, port_name
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert
from mo.ops.parameter import Parameter, Result
from mo.options.layout import Layout
from mo.options.options import ChannelValues, LayoutSpec, Options

Entry = TypeVar("Entry", ChannelValues, LayoutSpec)

_COLOURS = 3
_CHANNELS_FIRST = {3: 0, 4: 1, 5: 1}  # by the rank of an image
_NAME_THE_CHANNELS = "Say which axis holds the channels: --layout 'NAME(nhwc)'."


class InputSteps(NamedTuple):
    """What the IR does to one input before the source model's first op."""

    tensors: tuple[str, ...]  # the source tensors that `to_source` gives: the input, or the model's Cast of it
    dtype: DType
    order: Permutation
    reversed_axis: int | None
    mean: np.ndarray | None
    scale: np.ndarray | None

    def to_source(self, array: np.ndarray) -> np.ndarray:
        """From what the IR is fed to what TensorFlow must be fed."""
        array = np.transpose(array, self.order)
        if self.reversed_axis is not None:
            array = np.flip(array, self.reversed_axis)
        array = array.astype(self.dtype)
        if self.mean is not None:
            array = array - self.mean
        return np.asarray(array if self.scale is None else array / self.scale)


class OutputSteps(NamedTuple):
    """What the IR does to one of the source model's outputs."""

    order: Permutation

    def from_source(self, array: np.ndarray) -> np.ndarray:
        """From what TensorFlow gives to what the IR gives."""
        return np.transpose(array, self.order)


class Preprocessing(NamedTuple):
    """An entry for each port of the IR, in order. Inputs that the source model lacks come last, and have none."""

    inputs: tuple[InputSteps, ...] = ()
    outputs: tuple[OutputSteps, ...] = ()
    # For a detector: from the source model's outputs and inputs to the outputs in Intel's layout.
    repacked: Callable[[Sequence[np.ndarray], Sequence[np.ndarray]], list[np.ndarray]] | None = None

    def from_source(self, outputs: Sequence[np.ndarray], inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """What the IR gives, if the source model gives these outputs for these inputs."""
        arrays = self.repacked(outputs, inputs) if self.repacked else outputs
        return [steps.from_source(array) for steps, array in zip(self.outputs, arrays, strict=True)]


def preprocess(b: Builder, options: Options) -> Preprocessing:
    inputs = [op for op in b.graph.parameters if isinstance(op, Parameter)]
    outputs = [op for op in b.graph.results if isinstance(op, Result)]
    layouts = _entries_by_port("--layout", options.layouts, inputs, outputs)
    sources = {op: _source_layout(b, op, spec) for op, spec in layouts.items()}
    means = _entries_by_port("--mean_values", options.mean_values, inputs)
    scales = _entries_by_port("--scale_values", options.scale_values, inputs)
    if options.scale is not None:
        floats = _qualifying(b, "--scale", "floating-point numbers", inputs, lambda op: _as_floats(op) is not None)
        scales = dict.fromkeys(floats, ChannelValues(None, (options.scale,)))
    colours = {}
    if options.reverse_input_channels:
        colours = {op: _colour_axis(op.output, sources.get(op)) for op in inputs}
        wanted = "one axis of 3 channels"
        _qualifying(b, "--reverse_input_channels", wanted, inputs, lambda op: colours[op] is not None, True)

    unchanged = {result: result.x for result in outputs}
    output_steps = tuple(_finish_output(b, op, layouts.get(op)) for op in outputs)
    input_steps = []
    for op in inputs:
        mean = _operand("--mean_values", op, means.get(op), sources.get(op), identity=0)
        scale = _operand("--scale_values", op, scales.get(op), sources.get(op), identity=1)
        input_steps.append(_prepare_input(b, op, layouts.get(op), colours.get(op), mean, scale))
        for result in outputs:
            if unchanged[result] is op.output and result.x is not op.output:
                _drop_shared_names(result, op)
    return Preprocessing(tuple(input_steps), output_steps)


def _value(op: IoOp) -> Value:
    return op.output if isinstance(op, Parameter) else op.x


def _entries_by_port(
    flag: str, entries: Sequence[Entry], inputs: Sequence[IoOp], outputs: Sequence[IoOp] = ()
) -> dict[IoOp, Entry]:
    """Entries without names go to the inputs, in the order in which both are given."""
    hint = "To give it for some inputs only, put the input's name before each entry."
    ports = match_ports(flag, [entry.name for entry in entries], inputs, "input", hint, also_outputs=outputs)
    return dict(zip(ports, entries, strict=True))


def _qualifying(
    b: Builder,
    flag: str,
    wanted: str,
    inputs: Sequence[Parameter],
    qualifies: Callable[[Parameter], bool],
    layout_helps: bool = False,
) -> list[Parameter]:
    """The inputs to which a flag for all inputs applies. The user is told of the others."""
    chosen = list(filter(qualifies, inputs))
    if not chosen:
        types = ", ".join(f"{port_name(op)!r} is {op.output.type}" for op in inputs) or "the model has no inputs"
        way_out = _NAME_THE_CHANNELS if layout_helps else "Leave it out."
        raise OptionError(f"{flag} needs an input with {wanted}, but {types}.", way_out)
    for op in inputs:
        if op not in chosen:
            b.warnings.append(f"{flag} leaves {port_name(op)!r} as it is: it is {op.output.type}, without {wanted}.")
    return chosen


def _source_layout(b: Builder, op: IoOp, spec: LayoutSpec) -> Layout | None:
    if spec.target and not spec.source:
        b.warnings.append(
            f"{port_name(op)!r} has a target layout but no source layout, so it is labelled {spec.target} and not "
            "transposed. To transpose it, give the model's own layout too."
        )
    source = spec.source or spec.target
    if source:
        try:
            source.order_to(spec.target or source, _value(op).rank)
        except OptionError as error:
            raise OptionError(f"{port_name(op)!r} is {_value(op).type}. {error.cause}", error.way_out) from None
    return source


def _relabel(op: IoOp, spec: LayoutSpec | None) -> Permutation:
    """Label a port with the IR's layout. Returns the Transpose from the model's order of axes to the IR's."""
    rank = _value(op).rank
    if spec and (label := spec.target or spec.source):
        op.layout = str(label)
        return (spec.source or label).order_to(label, rank)
    return tuple(range(rank))


def _channel_axis(x: Value, layout: Layout | None, count: int) -> int | None:
    """Without a layout, channels are last, or first in a colour image. If they could be either, there is no guess."""
    if layout:
        return layout.axis("C", x.rank)
    candidates = {_CHANNELS_FIRST.get(x.rank, x.rank - 1), x.rank - 1} if x.rank else set()
    fitting = [axis for axis in candidates if x.shape[axis] == count]
    return fitting[0] if len(fitting) == 1 and (count == _COLOURS or fitting[0] == x.rank - 1) else None


def _colour_axis(x: Value, layout: Layout | None) -> int | None:
    axis = _channel_axis(x, layout, _COLOURS) if layout or x.rank in _CHANNELS_FIRST else None
    return None if axis is None or provably_different(x.shape[axis], _COLOURS) else axis


def _conversion(x: Value) -> Convert | None:
    """The Convert that is the only consumer of `x`."""
    consumers = x.consumers
    return consumers[0] if len(consumers) == 1 and isinstance(consumers[0], Convert) else None


def _as_source_type(op: Parameter) -> Value:
    """The input in the model's own type. If the user gave it another, the input's own node converts it."""
    convert = _conversion(op.output)
    return convert.output if convert and convert.origin == op.origin else op.output


def _as_floats(op: Parameter) -> Value | None:
    """The floating-point tensor to which a mean and a scale are applied."""
    if op.quantization:
        return None
    x = _as_source_type(op)
    if is_integer(x.dtype) and (cast := _conversion(x)):
        x = cast.output
    return x if is_float(x.dtype) else None


def _operand(
    flag: str, op: Parameter, entry: ChannelValues | None, layout: Layout | None, identity: float
) -> np.ndarray | None:
    """The mean or scale in the input's type, shaped to broadcast with it, or None if it would change nothing."""
    if entry is None or set(entry.numbers) == {identity}:
        return None
    x, count, subject = _as_floats(op), len(entry.numbers), f"{port_name(op)!r} is {op.output.type}"
    if op.quantization:
        raise OptionError(
            f"{flag} needs floating-point numbers, but {subject}, and is quantised.",
            "Leave it out, and normalise the data before you quantise it with the input's scale and zero point.",
        )
    if x is None:
        raise OptionError(
            f"{flag} needs floating-point numbers, but {subject}, and the model does not start by casting it to them.",
            "Cut the model with --input at a tensor that is floating-point.",
        )
    shape = [1] * x.rank
    if count > 1:
        axis = _channel_axis(x, layout, count)
        if axis is None:
            raise OptionError(
                f"{flag} has {count} numbers, but {subject}, and it is not clear which axis they are for.",
                _NAME_THE_CHANNELS,
            )
        if provably_different(x.shape[axis], count):
            raise OptionError(
                f"{flag} has {count} numbers, but {subject}, with {x.shape[axis]} channels.",
                "Give one number for each channel, or one for all.",
            )
        shape[axis] = count
    with np.errstate(over="ignore"):
        numbers = np.array(entry.numbers).astype(x.dtype).reshape(shape)
    if not np.isfinite(numbers).all() or (identity and not numbers.all()):
        raise OptionError(f"The mean or scale {list(entry.numbers)} is out of range for {port_name(op)!r}, {x.type}.")
    return numbers


def _prepare_input(
    b: Builder,
    op: Parameter,
    spec: LayoutSpec | None,
    colour_axis: int | None,
    mean: np.ndarray | None,
    scale: np.ndarray | None,
) -> InputSteps:
    """Transpose and reverse before any Convert, while the data is smallest. Apply mean and scale after it."""
    floats = None if mean is None and scale is None else _as_floats(op)
    fed = floats or _as_source_type(op)
    order = _relabel(op, spec)
    steps = InputSteps(tuple(fed.names), fed.dtype, inverse(order), colour_axis, mean, scale)

    def normalised(x: Value) -> Value:
        x = x if mean is None else b.sub(x, mean)
        return x if scale is None else b.div(x, scale)

    def rearranged(x: Value) -> Value:
        op.shape = x.shape = tuple(x.shape[axis] for axis in order)
        x.partial = None
        x = b.transpose(x, steps.order)
        if colour_axis is None:
            return x
        if x.shape[colour_axis] == _COLOURS:
            return b.gather(x, [2, 1, 0], colour_axis)
        return b.slice(x, colour_axis, None, None, -1)

    if floats:
        _insert_after(b, floats, normalised)
    _insert_after(b, op.output, rearranged)
    return steps


def _insert_after(b: Builder, old: Value, build: Callable[[Value], Value]) -> None:
    """`build(old)` is what the source model calls `old`, so it takes over its consumers and its tensor names."""
    uses, b.origin = list(old.uses), old.producer.origin
    new = build(old)
    if new is not old:
        for consumer, port in uses:
            b.graph.set_input(consumer, port, new)
        new.names, old.names = old.names, []


def _finish_output(b: Builder, op: Result, spec: LayoutSpec | None) -> OutputSteps:
    order, b.origin = _relabel(op, spec), op.origin
    if (moved := b.transpose(op.x, order)) is not op.x:
        b.graph.set_input(op, 0, moved)
    return OutputSteps(order)


def _drop_shared_names(result: Result, parameter: Parameter) -> None:
    """An output that was the input itself is now another tensor, and two tensors cannot share a name."""
    own = tuple(name for name in result.names if name not in parameter.names)
    if result.names and not own:
        raise OptionError(
            f"{port_name(result)!r} is both an input and an output, and preprocessing would make them differ.",
            "Leave it out of --output.",
        )
    result.names = own
