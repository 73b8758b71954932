"""Finds the inputs whose shapes or values would tell a refused node what it must know when converting.

A dimension may follow from the inputs' dimensions, or from their values, as after Where. Only translating again tells.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mo.errors import CUT_IT_OFF, ConversionError, NotKnownError
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.traversal import upstream
from mo.front.tf.io.boundary import Input
from mo.front.tf.translate.failure import Failure, causes, first_known_op_error
from mo.front.tf.translate.model import translate
from mo.front.tf.translate.scope import Scope
from mo.ir.dims import bounds
from mo.ir.types import Shape, is_static, shape_text, static, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.progress import Progress

TRIAL_DIMS = ((1, 64, 3), (1, 64, 1), (1, 64, 64), (1, 224, 3))  # for the first axis, the middle ones and the last
_LARGEST_FROZEN = 10  # elements, as in the paddings of five axes. A larger input is data
_MOST_NARROWED = 8  # inputs that are each tested for whether they matter, which takes one translation

_Changes = Mapping[TensorRef, Shape | None]  # an input's fixed shape, or None to freeze it


def trial_shape(shape: Shape, first: int, middle: int, last: int) -> Shape:
    """`shape` with a row of `TRIAL_DIMS` for its dynamic dimensions, as far as their bounds allow."""
    sizes = [first, *[middle] * (len(shape) - 2), last][-len(shape) :]
    return tuple(int(min(max(size, low), high)) for size, (low, high) in zip(sizes, map(bounds, shape), strict=False))


def advise_on_unknowns(model: SourceModel, inputs: Sequence[Input], scope: Scope, failures: Sequence[Failure]) -> None:
    """If fixing or freezing inputs mends the error that the user will see, make that its way out."""
    error = first_known_op_error(causes(failures))
    if not isinstance(error, NotKnownError) or (node := _enclosing_node(scope, error)) is None:
        return
    trials = _Trials(model, scope, error, node)
    verdicts = []
    for changes in trials.candidates():
        verdicts.append((mended := trials.mends(changes), changes))
        if mended:
            error.way_out = _way_out(inputs, trials.free, trials.narrowed(changes))
            return
    if verdicts and all(mended is None for mended, changes in verdicts if None not in changes.values()):
        # The layers before the node took none of the trial sizes.
        changes = verdicts[0][1]
        if None not in changes.values():
            error.way_out = f"{_way_out(inputs, trials.free, changes)}\nIf that does not help: {CUT_IT_OFF}"


class _Trials:
    def __init__(self, model: SourceModel, scope: Scope, error: ConversionError, node: str) -> None:
        self.model, self.scope, self.error, self.node = model, scope, error, scope.graph.nodes[node]
        self.free = {ref: x for ref, x in scope.feeds.items() if isinstance(x, Value) and x.tensor is None}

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

    def _translated(self, changes: _Changes) -> Scope:
        b, feeds = Builder(), dict(self.scope.feeds)
        for ref, value in self.scope.feeds.items():
            if ref in changes and changes[ref] is None:
                feeds[ref] = b.const(np.ones(static(value.shape), value.dtype))
            elif ref in self.free:
                feeds[ref] = b.parameter(ref.node, value.dtype, changes.get(ref) or value.shape)
            elif isinstance(value, Value) and value.tensor is not None:
                feeds[ref] = b.const(value.tensor.array())
        nodes = self.scope.graph.nodes
        memos = {name: node.memo for name, node in nodes.items()}
        for node in nodes.values():
            node.memo = None  # loops remember the dimensions that they carried
        order = [nodes[name] for name in self.scope.translated]
        scope = translate(self.model, order, feeds, self.scope.registry, b, Progress())
        for name, memo in memos.items():
            nodes[name].memo = memo
        return scope


def _is_small(value: Value) -> bool:
    return value.dtype != string and is_static(value.shape) and math.prod(static(value.shape)) <= _LARGEST_FROZEN


def _failures(results: Sequence[object] | Failure) -> list[Failure]:
    return [results] if isinstance(results, Failure) else [x for x in results if isinstance(x, Failure)]


def _enclosing_node(scope: Scope, error: ConversionError) -> str | None:
    """The node that failed, or the outermost loop or branch around it."""
    seen: set[Failure] = set()
    return next((name for name, x in scope.translated.items() if error in causes(_failures(x), seen)), None)


def _way_out(inputs: Sequence[Input], values: Mapping[TensorRef, Value], changes: _Changes) -> str:
    entries = []
    for entry in inputs:
        if entry.ref in changes:
            pattern = ",".join(str(dim) if isinstance(dim, int) else "<SIZE>" for dim in values[entry.ref].shape)
            given = "" if entry.spec.shape is None else shape_text(entry.spec.shape)
            entries.append(entry.name + (f"{given}-><VALUE>" if changes[entry.ref] is None else f"[{pattern}]"))
    steps = []
    if any(change is not None for change in changes.values()):
        steps.append("fix the input dimensions that it depends on")
    if None in changes.values():
        steps.append("freeze the input that it comes from")
    others = any(entry.spec.name and entry.ref not in changes for entry in inputs)
    return f"{', and '.join(steps).capitalize()}: --input {','.join(entries)!r}{' beside your other entries' * others}."
