"""Tells whether an unexpected exception comes from a malformed node or from a bug in mo.

Checking every node against its op's definition would slow every conversion, so a node is checked only once it fails.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mo.errors import ConversionError, InternalError, ModelError
from mo.front.tf.extractors.utils import tf_dtype_extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.proto.op_defs import OpDef, op_def
from mo.front.tf.translate.complex import Complex
from mo.front.tf.translate.handles import Table
from mo.ir.types import DType, element_type, type_name
from mo.ir.value import Value

# What numpy and shape arithmetic raise for a rank, an axis or a value that the op does not take. An op's definition
# does not state those, so these exceptions cannot be told from a bug.
_BAD_VALUE = (ArithmeticError, LookupError, ValueError)
UNEXPECTED = (*_BAD_VALUE, AttributeError, TypeError, MemoryError)
_HANDLE_TYPES = (20, 21)  # DT_RESOURCE and DT_VARIANT


def diagnose(error: Exception, violation: str = "", subject: str = "its inputs or attributes are") -> ConversionError:
    """The error to report in place of one of `UNEXPECTED`. `violation` is what `find_violation` says, if anything."""
    import traceback

    innermost = traceback.extract_tb(error.__traceback__)[-1]
    detail, place = f"{type(error).__name__}: {error}", f"{Path(innermost.filename).name}, line {innermost.lineno}"
    result: ConversionError
    if isinstance(error, MemoryError):
        result = ConversionError("mo ran out of memory here.", "Free some memory, or give smaller input shapes.")
    elif violation:
        result = ModelError(f"{subject} malformed: {violation}.")
    elif isinstance(error, _BAD_VALUE):
        way_out = f"If TensorFlow runs this model, report this message as a bug in mo ({place})."
        result = ModelError(f"{subject} malformed ({detail}).", way_out)
    else:
        result = InternalError(f"internal error ({detail}).", f"This is a bug in mo ({place}). Please report it.")
    result.__cause__ = error
    return result


def find_violation(node: SourceNode, arguments: Sequence[Any]) -> str:
    """How the node and its translated inputs break its op's definition, or nothing."""
    definition = op_def(node.op)
    if definition is None:
        return ""
    try:
        return next(_violations(node, definition, arguments), "")
    except ModelError as error:
        return error.cause.rstrip(".")


def _violations(node: SourceNode, definition: OpDef, arguments: Sequence[Any]) -> Iterator[str]:
    for name, default in definition.defaults.items():
        if default is not None and (value := node.attr(name)) is not None and _kind(value) is not _kind(default):
            yield f"the attribute {name!r} is of the wrong kind"
    counts = [node.count(argument) for argument in definition.inputs]
    if sum(counts) != len(arguments):
        yield f"its attributes declare {sum(counts)} inputs, but it has {len(arguments)}"
    remaining = iter(arguments)
    bound: dict[int | str, DType] = {}  # the type that each type attribute stands for
    for argument, count, kind in zip(definition.inputs, counts, definition.input_types, strict=True):
        name, _, length_attribute = argument.partition("*")
        allowed = [kind] if isinstance(kind, int) else definition.allowed_types.get(kind)
        for _, value in zip(range(count), remaining, strict=False):
            if not _fits(value, name, allowed):
                found = type_name(value.dtype) if isinstance(value, Value) else f"a {type(value).__name__}"
                yield f"its input {name!r} cannot be {found}"
            is_type_list = kind == length_attribute
            if isinstance(value, Value) and not is_type_list and bound.setdefault(kind, value.dtype) != value.dtype:
                yield f"its input {name!r} is {type_name(value.dtype)}, but must be {type_name(bound[kind])}"


def _kind(attribute: Any) -> type:
    return list if isinstance(attribute, list | tuple) else float if isinstance(attribute, int) else type(attribute)


def _fits(value: Any, name: str, allowed: Sequence[int] | None) -> bool:
    """Whether an input of this name, which takes the `allowed` types or any, can be `value`."""
    if name.endswith("handle"):  # TensorFlow 1 declares these as strings
        return not isinstance(value, Value | Complex) and isinstance(value, Table) == (name == "table_handle")
    if allowed is None:
        return True
    if isinstance(value, Value):
        return value.dtype in _dtypes(allowed)
    if isinstance(value, Complex):
        return any(dtype.kind == "c" for dtype in _dtypes(allowed))
    return any(number in _HANDLE_TYPES for number in allowed)


def _dtypes(numbers: Sequence[int]) -> list[DType]:
    dtypes = []
    for number in numbers:
        with contextlib.suppress(ConversionError):  # a type that no tensor of IR has
            dtypes.append(element_type(tf_dtype_extractor(number)))
    return dtypes
