"""How items cross into and out of a body: as their tensors, with the resources that the body wrote."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from mo.errors import ConversionError, UnsupportedError
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Composite, Resource
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import either


def parts(item: Value | Composite) -> list[Value]:
    return [item] if isinstance(item, Value) else item.parts()


def rebuilt(like: Value | Composite, values: Iterator[Value]) -> Any:
    """An item of the same kind as `like`, from the next of `values`."""
    return next(values) if isinstance(like, Value) else like.with_parts([next(values) for _ in like.parts()])


def widened(b: Builder, item: Any, other: Any, nearby: Sequence[Value] = ()) -> Any:
    return item.widened(b, other, nearby) if isinstance(item, Composite) and type(item) is type(other) else item


def mismatch(item: Any, other: Any, origin: str) -> Failure | None:
    """Why no one value of IR can be either of two items."""
    if failures := [x for x in (item, other) if isinstance(x, Failure)]:
        return Failure(None, failures)
    try:
        if type(item) is not type(other) or not isinstance(item, Value | Composite):
            kinds = " or a ".join(dict.fromkeys(type(x).__name__ for x in (item, other)))
            raise UnsupportedError(f"which {kinds} it gives is decided at run time.")
        for pair in zip(parts(item), parts(other), strict=True):
            either(*pair)
    except ConversionError as error:
        error.way_out = error.way_out or "Freeze what decides it with --input 'NAME->VALUE', or cut it off."
        return Failure(error.at(origin))
    return None


def written(outer: Scope, body: Scope) -> list[Resource]:
    """The resources from outside a body that it has changed."""
    return [
        resource
        for resource, content in body.state.items()
        if (resource in outer.state or resource.initial is not None) and content is not outer.read(resource)
    ]
