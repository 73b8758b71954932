"""Einsum, as one MatMul between transposes and reshapes."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import ModelError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceProd, ReduceSum

from .matmul import INTEGER_LIMIT, warn_of_integer_matmul

Labels = list[str]
_ELLIPSIS = "..."


class _Term(NamedTuple):
    """A tensor, and a label for each of its axes."""

    value: Value
    labels: Labels

    def axes(self, labels: Sequence[str]) -> list[int]:
        return [self.labels.index(label) for label in labels]

    def arranged(self, b: Builder, labels: Labels) -> _Term:
        return _Term(b.transpose(self.value, self.axes(labels)), labels)

    def sizes(self, b: Builder, labels: Labels) -> list[Value | int]:
        """Pieces of a shape. Only those of weights are constants, so that the IR can be reshaped."""
        if self.value.tensor is not None:
            return [self.value.tensor.shape[axis] for axis in self.axes(labels)]
        return [b.dims(self.value, self.axes(labels))] if labels else []

    def merged_size(self, b: Builder, labels: Labels) -> Value | int:
        """The product of `sizes`."""
        if self.value.tensor is not None or not labels:
            return math.prod(static([self.value.shape[axis] for axis in self.axes(labels)]))
        sizes = b.dims(self.value, self.axes(labels))
        return sizes if len(labels) == 1 else b.reduce(ReduceProd, sizes, [0], keep_dims=True)


@extractor("Einsum", limits=INTEGER_LIMIT)
def einsum(b: Builder, node: SourceNode, *operands: Value) -> Value:
    terms, wanted = _parsed(node.text("equation"), operands)
    warn_of_integer_matmul(b, *operands)
    terms = [_without_repeats(b, term) for term in terms]
    terms = [
        _summed(b, term, wanted + [label for other in terms if other is not term for label in other.labels])
        for term in terms
    ]
    result = terms[0] if len(terms) == 1 else _matmul(b, terms[0], terms[1], wanted)
    return _with_repeats(b, result, wanted).arranged(b, _numbered(wanted)).value


def _parsed(equation: str, operands: Sequence[Value]) -> tuple[list[_Term], Labels]:
    """The axes under an ellipsis get labels too, counted from its end as broadcasting aligns them."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    *given, wanted = (re.findall(r"\.\.\.|.", part) for part in [*left.split(","), right])
    malformed = any("." in labels or labels.count(_ELLIPSIS) > 1 for labels in [*given, wanted])
    unbound = set(wanted).difference([_ELLIPSIS], *given)
    if not arrow or malformed or unbound or len(given) != len(operands) or len(given) > 2:
        raise ModelError(f"{equation!r} is not an equation for {len(operands)} operands.")
    terms, widest = [], 0
    for labels, operand in zip(given, operands, strict=True):
        width = max(operand.rank - len(labels) + 1, 0) if _ELLIPSIS in labels else 0
        terms.append(_Term(operand, _expanded(labels, width)))
        widest = max(widest, width)
        if len(terms[-1].labels) != operand.rank:
            raise ShapeError(f"{''.join(labels)!r} in {equation!r} does not fit {operand.type}.")
    if widest and _ELLIPSIS not in wanted:
        raise ShapeError(f"the result of {equation!r} has no ellipsis for the {widest} axes that broadcast.")
    return terms, _expanded(wanted, widest)


def _expanded(labels: Labels, width: int) -> Labels:
    dots = [f"{_ELLIPSIS}{place}" for place in range(width, 0, -1)]
    return [name for label in labels for name in (dots if label == _ELLIPSIS else [label])]


def _numbered(labels: Labels) -> Labels:
    """Numbers the repeats of a label, to distinguish them."""
    return [f"{label}#{axis}" if label in labels[:axis] else label for axis, label in enumerate(labels)]


def _without_repeats(b: Builder, term: _Term) -> _Term:
    """Takes the diagonal wherever two axes have one label."""
    for twin, label in zip(_numbered(term.labels), term.labels, strict=True):
        if twin == label:
            continue
        first = term.labels.index(label)
        second = term.labels.index(label, first + 1)
        others = [axis for axis in range(term.value.rank) if axis not in (first, second)]
        size = b.dim(term.value, first)
        moved = b.transpose(term.value, [*others, first, second])
        flat = b.reshape(moved, [b.dims(term.value, others), b.mul(size, size)])
        diagonal = b.gather(flat, b.mul(b.range(0, size), b.add(size, 1)), -1)
        term = _Term(diagonal, [*(term.labels[axis] for axis in others), label])
    return term


def _with_repeats(b: Builder, term: _Term, wanted: Labels) -> _Term:
    """Spreads an axis along a diagonal wherever the result repeats its label."""
    for twin, label in zip(_numbered(wanted), wanted, strict=True):
        if twin != label:
            value, labels = term.arranged(b, [*(other for other in term.labels if other != label), label])
            places = b.range(0, b.dim(value, -1))
            on_diagonal = b.equal(b.unsqueeze(places, [1]), places)
            term = _Term(b.select(on_diagonal, b.unsqueeze(value, [-1]), 0), [*labels, twin])
    return term


def _summed(b: Builder, term: _Term, needed: Labels) -> _Term:
    spare = [label for label in term.labels if label not in needed]
    return _Term(b.reduce(ReduceSum, term.value, term.axes(spare)), [x for x in term.labels if x in needed])


def _matmul(b: Builder, left: _Term, right: _Term, wanted: Labels) -> _Term:
    if left.value.tensor is not None and right.value.tensor is None:  # the CPU plugin prefers weights second
        left, right = right, left
    inner = [label for label in left.labels if label not in wanted]
    if not inner:
        labels = list(dict.fromkeys(wanted))
        return _Term(b.mul(_aligned(b, left, labels), _aligned(b, right, labels)), labels)
    batch = [label for label in left.labels if label in right.labels and label in wanted]
    rows = [label for label in left.labels if label not in right.labels]
    columns = [label for label in right.labels if label not in left.labels]
    inner_size = (left if right.value.tensor is None else right).merged_size(b, inner) if len(inner) > 1 else None
    if not batch:  # the second operand is one matrix, which broadcasts over the leading axes of the first
        batch, rows = rows[:-1], rows[-1:]
    x, transpose_x = _matrices(b, left, batch, rows, inner, inner_size)
    y, inner_first = _matrices(
        b, right, [label for label in batch if label in right.labels], columns, inner, inner_size
    )
    product = b.matmul(x, y, transpose_x, not inner_first)
    if len(rows) > 1 or len(columns) > 1:
        product = _regrouped(b, product, len(batch), [left.sizes(b, rows), right.sizes(b, columns)], len(rows) == 1)
    else:
        product = b.squeeze(product, [axis for axis, group in ((-2, rows), (-1, columns)) if not group])
    return _Term(product, batch + rows + columns)


def _aligned(b: Builder, term: _Term, labels: Labels) -> Value:
    """`term` with an axis for each of `labels`, of size 1 where it had none."""
    value = term.arranged(b, [label for label in labels if label in term.labels]).value
    return b.unsqueeze(value, [axis for axis, label in enumerate(labels) if label not in term.labels])


def _matrices(
    b: Builder, term: _Term, batch: Labels, outer: Labels, inner: Labels, inner_size: Value | int | None
) -> tuple[Value, bool]:
    """`term` as a stack of matrices, and whether the contracted axis comes first in them."""
    inner_first = bool(outer) and term.labels[-1] in outer
    groups = [inner, outer] if inner_first else [outer, inner]
    value = term.arranged(b, batch + groups[0] + groups[1]).value
    if inner_size is None and len(outer) <= 1:
        return (value if outer else b.unsqueeze(value, [-2])), inner_first
    sizes = [term.merged_size(b, inner) if inner_size is None else inner_size, term.merged_size(b, outer)]
    if not inner_first:
        sizes.reverse()
    return _regrouped(b, value, len(batch), [[size] for size in sizes], len(groups[0]) == 1), inner_first


def _regrouped(b: Builder, x: Value, batch_rank: int, groups: list[list[Value | int]], keeps_first: bool) -> Value:
    """Reshapes the axes that follow the batch into two groups, of which the first may be one axis as it stands."""
    kept = batch_rank + keeps_first
    rest = groups[1] if keeps_first else groups[0] + groups[1]
    if all(isinstance(size, int) and size > 0 for size in rest):
        return b.reshape(x, [0] * kept + rest, special_zero=True)
    return b.reshape(x, [b.dims(x, range(kept)), *rest])
