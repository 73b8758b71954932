"""The options of a custom op, which are usually a FlexBuffer map."""

from __future__ import annotations

import struct
from typing import Any

from flatbuffers import flexbuffers

from mo.errors import ModelError
from mo.front.tf.graph.node import SourceNode

_MAX_DEPTH, _MAX_EXPANSION = 32, 16  # offsets can form cycles, and can share a value any number of times


def custom_options(node: SourceNode) -> SourceNode:
    """A node whose attributes are the options of `node`, so that `custom_options(node).real("scale")` reads one."""
    content = node.attr("custom_options", b"")
    cause, way_out = "its options are damaged, or are not a FlexBuffer map.", "Download or export the model again."
    try:
        options = _Decoder(len(content)).value(flexbuffers.GetRoot(content)) if content else {}
    except (
        struct.error,
        OverflowError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:  # how flexbuffers rejects its input
        raise ModelError(cause, way_out) from error
    if not isinstance(options, dict):
        raise ModelError(cause, way_out)
    return SourceNode(node.name, node.op, attrs={key: x for key, x in options.items() if x is not None})


class _Decoder:
    """Like flexbuffers' `Ref.Value`, but its work is bounded by the size of the buffer."""

    def __init__(self, size: int) -> None:
        self._budget = _MAX_EXPANSION * size

    def value(self, ref: flexbuffers.Ref, depth: int = 0) -> Any:
        if depth > _MAX_DEPTH:
            raise ValueError(depth)
        if ref.IsMap:
            keys, values = (self._items(part, depth) for part in (ref.AsMap.Keys, ref.AsMap.Values))
            return dict(zip(keys, values, strict=True))
        if ref.IsVector or ref.IsTypedVector or ref.IsFixedTypedVector:
            kind = "AsVector" if ref.IsVector else "AsTypedVector" if ref.IsTypedVector else "AsFixedTypedVector"
            return self._items(getattr(ref, kind), depth)
        value = ref.Value
        self._spend(len(value) if isinstance(value, str | bytes) else 0)
        return value

    def _items(self, vector: Any, depth: int) -> list[Any]:
        self._spend(len(vector))
        return [self.value(vector[index], depth + 1) for index in range(len(vector))]

    def _spend(self, amount: int) -> None:
        self._budget -= amount
        if self._budget < 0:
            raise ValueError(amount)
