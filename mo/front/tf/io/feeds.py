"""Makes the Parameters and constants that stand for the model's inputs."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ConversionError, OptionError, UnsupportedError
from mo.front.tf.graph.limits import check_shape
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.io.boundary import Input
from mo.front.tf.io.input_types import InputTypes
from mo.front.tf.translate.diagnosis import UNEXPECTED, diagnose
from mo.front.tf.translate.failure import Failure
from mo.ir.types import TensorType, boolean, shape_text, string, type_name, with_dim
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.options import Options


def make_feeds(
    b: Builder, inputs: Sequence[Input], types: InputTypes, options: Options
) -> dict[TensorRef, Value | Failure]:
    """An input that cannot be typed is a Failure, which matters only if something needs it."""
    feeds: dict[TensorRef, Value | Failure] = {}
    typed: dict[TensorRef, TensorType] = {}
    for entry in inputs:
        b.origin = entry.ref.node
        try:
            if entry.frozen:
                feeds[entry.ref] = b.const(types.frozen(entry))
            else:
                typed[entry.ref] = _real(types.of(entry))
        except ConversionError as error:
            feeds[entry.ref] = Failure(error.at(entry.ref.node))
        except UNEXPECTED as error:
            feeds[entry.ref] = Failure(diagnose(error, subject="it or one of its consumers is").at(entry.ref.node))
    entries = [entry for entry in inputs if entry.ref in typed]
    if options.batch is not None:
        typed |= _batched(b, entries, typed, options, options.batch)
    return feeds | {entry.ref: _parameter(b, entry, typed[entry.ref]) for entry in entries}


def _real(own: TensorType) -> TensorType:
    if own.dtype.kind == "c":
        raise UnsupportedError(
            f"this input is {type_name(own.dtype)}, and IR has no complex type.",
            "Cut the model with --input at real tensors after it, such as the outputs of Real and Imag.",
        )
    return own


def _parameter(b: Builder, entry: Input, own: TensorType) -> Value | Failure:
    b.origin = entry.ref.node
    try:
        check_shape(own.shape)
    except ConversionError as error:
        return Failure(error.at(entry.ref.node))
    dtype = own.dtype if entry.spec.dtype is None else entry.spec.dtype
    value = b.parameter(entry.ref.node, dtype, own.shape, entry.names)
    if dtype == own.dtype:
        return value
    if string in (dtype, own.dtype):
        cause = f"its type is {type_name(own.dtype)}, which IR cannot make from {type_name(dtype)}."
        raise OptionError(cause, "Leave the type out of --input.").at(entry.ref.node)
    return b.not_equal(value, 0) if own.dtype == boolean else b.cast(value, own.dtype)


def _batched(
    b: Builder, inputs: Sequence[Input], typed: dict[TensorRef, TensorType], options: Options, batch: int
) -> dict[TensorRef, TensorType]:
    """A static dimension above 1 counts as the batch only if every input has it."""
    changed, sizes = {}, {}
    for position, entry in enumerate(inputs):
        dtype, shape = typed[entry.ref]
        axis = options.batch_axis(entry.names, len(shape), position) if shape and not entry.unbatched else None
        if axis is not None:
            changed[entry.ref], sizes[entry.ref] = TensorType(dtype, with_dim(shape, axis, batch)), shape[axis]
    if not changed:
        b.warnings.append("--batch has no effect: no input has a batch dimension.")
    for ref, size in sizes.items():
        if not isinstance(size, int) or size in (0, 1, batch):
            continue
        if len(set(sizes.values())) > 1:
            cause = f"--batch cannot tell whether the {size} in its shape, {shape_text(typed[ref].shape)}, is a batch."
            raise OptionError(cause, "Give each input's shape with --input instead.").at(ref.node)
        b.origin = ref.node
        b.warn(f"--batch replaces the fixed size {size}. The model's constants may still assume it.")
    return changed
