"""GraphDefs whose constants have no values, as TensorFlow.js wrote them before version 1."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

MANIFEST = "weights_manifest.json"
ABSENT_WEIGHTS = (
    "The graph's large constants all lack values, so its weights are zeros. If TensorFlow.js exported it, convert the "
    f".pb file with its {MANIFEST} and the shards beside it."
)
_MIN_WEIGHT_SIZE = 16  # elements; an exporter may leave the values of scalars and shapes in the graph


def holds_values(proto: Any) -> bool:
    """TensorFlow reads a TensorProto without values as zeros."""
    listed = {field.name for field, _ in proto.ListFields()}
    return bool(listed - {"dtype", "tensor_shape"}) or any(dim.size == 0 for dim in proto.tensor_shape.dim)


def lacks_weights(graph_def: Any) -> bool:
    """Whether the graph has large constants of numbers, and none of them holds values."""
    return not _has_weights(graph_def) and any(map(_is_weight, _constants(graph_def)))


def manifest_of(graph_def: Any, path: Path) -> Path | None:
    """The manifest beside the graph's file, unless the graph is complete, as the one that was exported from is."""
    manifest = path.with_name(MANIFEST)
    if not os.path.lexists(manifest) or _has_weights(graph_def) or all(map(holds_values, _constants(graph_def))):
        return None
    return manifest


def _has_weights(graph_def: Any) -> bool:
    return any(_is_weight(proto) and holds_values(proto) for proto in _constants(graph_def))


def _constants(graph_def: Any) -> Iterator[Any]:
    for nodes in graph_def.node, *(function.node_def for function in graph_def.library.function):
        yield from (node.attr["value"].tensor for node in nodes if node.op == "Const" and "value" in node.attr)


def _is_weight(proto: Any) -> bool:
    return not proto.string_val and math.prod(dim.size for dim in proto.tensor_shape.dim) >= _MIN_WEIGHT_SIZE
