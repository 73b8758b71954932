"""Common subexpression elimination."""

from __future__ import annotations

from collections.abc import Hashable

from mo.ir.op import Op
from mo.ir.types import string
from mo.ir.value import Value
from mo.middle.provenance import absorb
from mo.ops.builder import Builder


def _value_key(value: Value) -> Hashable:
    """Small constants are compared by content. Large ones are slow to read, so they are compared by identity."""
    if value.tensor is None:
        return value
    if value.known is None or value.dtype == string:
        return value.tensor
    return value.dtype, value.shape, value.known.tobytes()


def _hashable(attribute: object) -> Hashable:
    return attribute if isinstance(attribute, str | int | tuple) else repr(attribute)


def eliminate_common_subexpressions(b: Builder) -> None:
    """Op(x), Op(x) -> one Op(x), for pure ops with equal attributes and inputs. The first is kept."""
    graph = b.graph
    first: dict[object, Op] = {}
    for op in graph.ordered():
        if not op.inputs or not op.pure or op.bodies():
            continue
        attributes = [_hashable(getattr(op, name)) for name in op.attribute_names]
        key = (id(type(op)), *map(_value_key, op.inputs), *attributes)
        if (original := first.setdefault(key, op)) is not op:
            for old, new in zip(op.outputs, original.outputs, strict=True):
                graph.replace(old, new)
            graph.remove_dead([op])
            absorb(original, op)
