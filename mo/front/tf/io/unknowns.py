"""Finds the inputs whose shapes or values would tell a refused node what it must know when converting.

A dimension may follow from the inputs' dimensions, or from their values, as after Where. Only translating again tells.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mo.errors import CUT_IT_OFF, ConversionError, NotKnownError
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import upstream
from mo.front.tf.io.boundary import input_flag
from mo.front.tf.io.translation import Translation, enclosing_nodes
from mo.front.tf.translate.failure import Failure, causes, first_known_op_error
from mo.front.tf.translate.scope import Scope
from mo.ir.dims import bounds
from mo.ir.types import Shape, is_static, static, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.options.spelling import input_text

TRIAL_DIMS = ((1, 64, 3), (1, 64, 1), (1, 64, 64), (1, 224, 3))  # for the first axis, the middle ones and the last
_LARGEST_FROZEN = 10  # elements, as in the paddings of five axes. A larger input is data
_MOST_NARROWED = 8  # inputs that are each tested for whether they matter, which takes one translation

_Changes = Mapping[TensorRef, Shape | None]  # an input's fixed shape, or None to freeze it


def trial_shape(shape: Shape, first: int, middle: int, last: int) -> Shape:
    """`shape` with a row of `TRIAL_DIMS` for its dynamic dimensions, as far as their bounds allow."""
    sizes = [first, *[middle] * (len(shape) - 2), last][-len(shape) :]
    return tuple(int(min(max(size, low), high)) for size, (low, high) in zip(sizes, map(bounds, shape), strict=False))


def advise_on_unknowns(translation: Translation) -> None:
    """If fixing or freezing inputs mends the error that the user will see, make that its way out."""
    error = first_known_op_error(causes(translation.failures()))
    if not isinstance(error, NotKnownError):
        return
    node = enclosing_nodes(translation.scope).get(error)
    if node is None or node not in translation.scope.translated:
        return
    trials, untested = _Trials(translation, error, node), list[_Changes]()
    for changes in trials.candidates():
        if mended := trials.mends(changes):
            error.way_out = trials.way_out(trials.narrowed(changes))
            return
        if None not in changes.values():
            untested.append(changes if mended is None else {})
    if untested and all(untested):  # the layers before the node took none of the trial sizes
        error.way_out = f"{trials.way_out(untested[0])}\nIf that does not help: {CUT_IT_OFF}"


class _Trials:
    def __init__(self, translation: Translation, error: ConversionError, node: str) -> None:
        self.translation, self.scope, self.error = translation, translation.scope, error
        self.node = self.scope.graph.nodes[node]
        self.free = {ref: x for ref, x in translation.feeds.items() if isinstance(x, Value) and x.tensor is None}

    def candidates(self) -> Iterator[_Changes]:
        """Fixed shapes first, because they leave every input in the IR."""
        reached = upstream(self.scope.graph, self.node.inputs, self.scope.feeds.__contains__)
        before = {ref: value for ref, value in self.free.items() if ref in reached}
        dynamic = {ref: value.shape for ref, value in before.items() if not is_static(value.shape)}
        fixings = [{ref: trial_shape(shape, *row) for ref, shape in dynamic.items()} for row in TRIAL_DIMS]
        fixings = [fixed for index, fixed in enumerate(fixings) if fixed and fixed not in fixings[:index]]
        yield from fixings
        small = [ref for ref, value in before.items() if _is_small(value)][:_MOST_NARROWED]
        # A model whose inputs are all frozen computes nothing.
        groups = [small] if len(small) < len(self.free) else [[x for x in small if x != kept] for kept in small]
        for group in filter(None, groups):
            yield from (dict.fromkeys(group) | fixed for fixed in [{}, *fixings])

    def narrowed(self, changes: _Changes) -> _Changes:
        for ref in list(changes)[:_MOST_NARROWED]:
            fewer = {other: change for other, change in changes.items() if other != ref}
            if fewer and self.mends(fewer):
                changes = fewer
        return changes

    def mends(self, changes: _Changes) -> bool | None:
        """Whether the node then knows what it must. None if the translation fails before it."""
        scope = self._translated(changes)
        errors = causes(_failures(scope.translated[self.node.name]))
        if any(isinstance(x, NotKnownError) and (x.node, x.op) == (self.error.node, self.error.op) for x in errors):
            return False
        inherited = causes(_failures([scope.lookup(ref) for ref in self.node.inputs]))
        earlier = causes(_failures([self.scope.lookup(ref) for ref in self.node.inputs]))
        return {x.node for x in inherited} <= {x.node for x in earlier} or None

    def way_out(self, changes: _Changes) -> str:
        items = {}
        for entry in (entry for entry in self.translation.inputs if entry.ref in changes):
            spec, shape = entry.spec._replace(name=entry.name), self.free[entry.ref].shape
            if changes[entry.ref] is None:
                items[entry.ref] = input_text(spec._replace(value=1), "<VALUE>")
            else:
                pattern = ",".join(str(dim) if isinstance(dim, int) else "<SIZE>" for dim in shape)
                items[entry.ref] = input_text(spec._replace(shape=shape), pattern)
        steps = []
        if any(change is not None for change in changes.values()):
            steps.append("fix the input dimensions that it depends on")
        if None in changes.values():
            steps.append("freeze the input that it comes from")
        return f"{', and '.join(steps).capitalize()}: {input_flag(self.translation.inputs, items)}"

    def _translated(self, changes: _Changes) -> Scope:
        b, changed = Builder(), {}
        for ref, shape in changes.items():
            value = self.free[ref]
            if shape is None:
                changed[ref] = b.const(np.ones(static(value.shape), value.dtype))
            else:
                changed[ref] = b.parameter(ref.node, value.dtype, shape)
        return self.translation.again(b, [self.scope.graph.nodes[name] for name in self.scope.translated], changed)


def _is_small(value: Value) -> bool:
    return value.dtype != string and is_static(value.shape) and math.prod(static(value.shape)) <= _LARGEST_FROZEN


def _failures(results: Sequence[object] | Failure) -> list[Failure]:
    return [results] if isinstance(results, Failure) else [x for x in results if isinstance(x, Failure)]
