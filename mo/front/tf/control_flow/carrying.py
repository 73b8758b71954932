"""How translated values cross into and out of a body: as their tensors, with the resources that the body wrote."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from mo.errors import ConversionError, NotKnownError, UnsupportedError
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Composite, Resource
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import either


def parts(value: Value | Composite) -> list[Value]:
    return [value] if isinstance(value, Value) else value.parts()


def rebuilt(like: Value | Composite, values: Iterator[Value]) -> Any:
    """A value of the same kind as `like`, from the next of `values`."""
    return next(values) if isinstance(like, Value) else like.with_parts([next(values) for _ in like.parts()])


def widened(b: Builder, value: Any, other: Any, nearby: Sequence[Value] = ()) -> Any:
    return value.widened(b, other, nearby) if isinstance(value, Composite) and type(value) is type(other) else value


def mismatch(value: Any, other: Any, origin: str) -> Failure | None:
    """Why no one value of IR can be either of two translated values."""
    if failures := [x for x in (value, other) if isinstance(x, Failure)]:
        return Failure(None, failures)
    try:
        if type(value) is not type(other) or not isinstance(value, Value | Composite):
            kinds = " or a ".join(dict.fromkeys(type(x).__name__ for x in (value, other)))
            raise UnsupportedError(f"which {kinds} it gives is decided at inference time.")
        for pair in zip(parts(value), parts(other), strict=True):
            either(*pair)
    except ConversionError as error:
        return Failure((error if error.way_out else NotKnownError(error.cause)).at(origin))
    return None


def written(outer: Scope, body: Scope) -> list[Resource]:
    """The resources from outside a body that it has changed."""
    return [
        resource
        for resource, content in body.state.items()
        if (resource in outer.state or resource.initial is not None) and content is not outer.read(resource)
    ]
