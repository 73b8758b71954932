"""Removes the comparisons, clamps and slices that the bounds of integers decide, however the IR is reshaped."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mo.ir import dims
from mo.ir.dims import Dim
from mo.ir.value import Value
from mo.middle.match.constants import is_all
from mo.middle.rules import apply_rules, rule, rules_of
from mo.middle.simplify import folding
from mo.middle.simplify.refinement import refine_types
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import (
    Add,
    Binary,
    Comparison,
    Convert,
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
    Maximum,
    Minimum,
    Multiply,
    Negative,
    Subtract,
)
from mo.ops.movement import Slice
from mo.ops.pseudo import Scanned
from mo.ops.reduction import Reduction
from mo.ops.shape import ShapeOf
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

_MAY_OVERFLOW = (Add, Subtract, Multiply, Negative, Convert, Reduction)


def _may_have_wrapped(value: Value) -> bool:
    """Whether the bounds of `value` ignore an overflow. Arithmetic on dimensions alone is taken to have none."""
    pending, seen, from_data, unbounded = [value], {value}, False, False
    while pending:
        x = pending.pop()
        op, twin = x.producer, shape_agnostic(x)
        if twin.known is not None or isinstance(op, ShapeOf):
            continue
        if twin.partial is None or not op.symbolic_ports:
            from_data = True
            continue
        if isinstance(op, _MAY_OVERFLOW):
            limits = np.iinfo(x.dtype)
            if x.dtype.kind == "u" or limits.bits < 32:
                return True
            widens = isinstance(op, Convert) and np.can_cast(op.x.dtype, x.dtype)
            fits = widens or all(limits.min <= dims.low(n) and dims.high(n) <= limits.max for n in twin.entries())
            unbounded |= not fits
        operands = [y for port, y in enumerate(op.inputs) if port in op.symbolic_ports and y not in seen]
        seen.update(operands)
        pending += operands
    return from_data and unbounded


def _always(holds: Callable[[Dim, Dim], bool], x: Value, y: Value) -> bool:
    """Whether a relation between two integer scalars holds for every input."""
    if x.rank or y.rank or x.dtype.kind != "i" or not holds(x.entries()[0], y.entries()[0]):
        return False
    always = holds(shape_agnostic_entries(x)[0], shape_agnostic_entries(y)[0])
    return always and not _may_have_wrapped(x) and not _may_have_wrapped(y)


def _at_most(x: Dim, y: Dim) -> bool:
    return x == y or dims.high(x) <= dims.low(y)


def _below(x: Dim, y: Dim) -> bool:
    return dims.high(x) < dims.low(y)


@rule(Less, LessEqual, Greater, GreaterEqual)
def fold_bounded_comparison(b: Builder, op: Binary) -> Value | None:
    """Greater(Minimum(100, n), 100) -> false, and the like"""
    small, large = (op.x, op.y) if isinstance(op, Less | LessEqual) else (op.y, op.x)
    proof, disproof = (_below, _at_most) if isinstance(op, Less | Greater) else (_at_most, _below)
    if _always(proof, small, large):
        return b.const(True)
    return b.const(False) if _always(disproof, large, small) else None


@rule(Maximum, Minimum)
def eliminate_bounded_clamp(b: Builder, op: Maximum | Minimum) -> Value | None:
    """Maximum(dimension, 0) -> dimension, and the like"""
    for small, large in (op.x, op.y), (op.y, op.x):
        if _always(_at_most, small, large):
            return large if isinstance(op, Maximum) else small
    return None


_RULES = fold_bounded_comparison, eliminate_bounded_clamp


def _length(x: Value, axis: int) -> Dim:
    """A dimension however the IR is reshaped, also where it is the trip count of a Loop."""
    match x.producer:
        case Scanned(_, shape) if axis == 0:
            return shape_agnostic_entries(shape)[0]
        case Loop(count, Value(scalar=True), _, body, carried) if axis == 0 and x.index >= carried:
            if body.outputs[0].scalar and dims.low(iterations := shape_agnostic_entries(count)[0]) > 0:
                return iterations
    return shape_agnostic(x).shape[axis]


def _prefixes(op: Slice) -> dict[int, Dim] | None:
    """For a Slice that takes the first elements of its axes, where it stops on each."""
    if op.axes.ints is None or not is_all(op.start, 0) or not is_all(op.step, 1):
        return None
    stops = dict(zip(op.axes.ints, shape_agnostic_entries(op.stop), strict=True))
    return None if min(stops) < 0 or _may_have_wrapped(op.stop) else stops


def simplify_bounds(b: Builder) -> None:
    comparisons = [op for op in b.graph if isinstance(op, Comparison)]
    apply_rules(b, _RULES)
    if any(op not in b.graph for op in comparisons):
        apply_rules(b, [*rules_of(folding), *_RULES])
        refine_types(b)
    _eliminate_full_slices(b)


def _eliminate_full_slices(b: Builder) -> None:
    """Slice(x, 0, the length of x) -> x, which TensorArray.stack leaves; Slice(Slice(x, 0, n), 0, n) -> the first"""
    full = [op for op in b.graph if isinstance(op, Slice) and _takes_everything(op)]
    for op in full:
        b.graph.replace(op.output, op.x)
    if full:
        b.graph.remove_dead()
        refine_types(b)  # the length of a slice may have had a symbol of its own


def _takes_everything(op: Slice) -> bool:
    inner = op.x.producer
    if (op.output.shape != op.x.shape and not isinstance(inner, Slice)) or not (stops := _prefixes(op)):
        return False
    earlier = (_prefixes(inner) if isinstance(inner, Slice) else None) or {}
    return all(
        _at_most(_length(op.x, axis), stop)
        or (axis in earlier and dims.low(earlier[axis]) >= 0 and _at_most(earlier[axis], stop))
        for axis, stop in stops.items()
    )
