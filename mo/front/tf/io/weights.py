"""Counts the parameters of a source graph's nodes."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable

from mo.errors import ConversionError
from mo.front.tf.graph.graph import Function, Library
from mo.front.tf.graph.node import FunctionRef, SourceNode
from mo.front.tf.loaders.assignments import VARIABLE_OPS
from mo.ir.types import DType, is_float

Weights = list[tuple[DType, int]]  # the type and the number of elements of each


def with_bodies(nodes: Iterable[SourceNode], library: Library) -> list[SourceNode]:
    """`nodes`, and those of each function that they refer to, at any depth."""
    found, seen = list(nodes), set[str]()
    for node in found:
        found += _region(node)
        for name in _callees(node) if library.definitions else ():
            if name in library.definitions and name not in seen:
                seen.add(name)
                found += map(library.source_node, library.definitions[name].node_def)
    return found


def _region(node: SourceNode) -> list[SourceNode]:
    """The nodes inside a loop or a branch that was built from TensorFlow 1's control flow."""
    values = [x for value in node.attrs.values() for x in (value if isinstance(value, list) else [value])]
    members = {name: x.graph.nodes[name] for x in values if isinstance(x, Function) for name in x.members or ()}
    return list(members.values())


def _callees(node: SourceNode) -> list[str]:
    names = [node.op]
    if node.op != "Const":
        with contextlib.suppress(ConversionError):  # an attribute that only the function's caller sets
            for value in node.own_attrs().values():
                names += [x.name for x in (value if isinstance(value, list) else [value]) if isinstance(x, FunctionRef)]
    return names


def source_weights(nodes: Iterable[SourceNode]) -> Weights:
    weights: Weights = []
    for node in nodes:
        with contextlib.suppress(ConversionError, AttributeError):  # a malformed node is reported by its translation
            if node.op == "Const":
                weights += counted_weights(
                    node.dtype("dtype"), [dim.size for dim in node.attr("value").tensor_shape.dim]
                )
            elif node.op in VARIABLE_OPS:
                shape = node.shape("shape") or (node.stored_value().shape if node.stored_value else ())
                weights.append((node.dtype("dtype"), math.prod(size or 0 for size in shape)))
    return weights


def counted_weights(dtype: DType, shape: Iterable[int]) -> Weights:
    """Scalars, and integers wider than 8 bits, are not counted: they are mostly settings, axes and shapes."""
    count = math.prod(shape)
    return [(dtype, count)] if count > 1 and (is_float(dtype) or (dtype.kind in "iu" and dtype.itemsize == 1)) else []
