"""Passes on what has become known of shapes, once an If or a Loop no longer hides it."""

from __future__ import annotations

import copy

import numpy as np

from mo.errors import ConversionError
from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops import inference
from mo.ops.builder import Builder


def refine_types(b: Builder) -> None:
    """Infers every op again, in place."""
    for op in b.graph.ordered():
        if not op.inputs:
            continue
        for value in op.outputs:
            value.shape_agnostic = None
        try:
            fresh = _inferred(op)
        except ConversionError:  # it may lie in a branch that never runs
            continue
        if not all(map(_agree, op.outputs, fresh)):
            for old, new, again in zip(op.outputs, fresh, _inferred(op), strict=True):
                _refine(old, new, again)


def _inferred(op: Op) -> tuple[Value, ...]:
    twin = copy.copy(op)
    inference.infer(twin)
    return twin.outputs


def _agree(old: Value, new: Value) -> bool:
    return old.shape == new.shape and new.partial is None and (new.known is None or old.known is not None)


def _refine(old: Value, new: Value, again: Value) -> None:
    if old.rank != new.rank:
        return
    old.shape = tuple(map(_better, old.shape, new.shape, again.shape))
    if new.known is not None:
        old.known, old.partial = new.known, None
    elif new.partial is not None and old.known is None:
        entries = map(_better, old.entries(), new.entries(), again.entries())
        old.partial = np.array(list(entries), object).reshape(new.partial.shape)


def _better(old: Dim, new: Dim, again: Dim) -> Dim:
    """A symbol that each inference makes anew says nothing, and the bodies of other ops may share the old one."""
    return old if isinstance(old, int) or new != again else new
