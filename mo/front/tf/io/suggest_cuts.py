"""Finds the --input and --output that leave out the ops that IR cannot express."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.declared import declared_dtype
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import origin, upstream
from mo.front.tf.translate.failure import Failure, causes, why_inexpressible
from mo.front.tf.translate.scope import Scope
from mo.ir.types import is_float, string
from mo.ir.value import Value


class Cut(NamedTuple):
    """A part of the model that has none of the refused nodes."""

    inputs: list[TensorRef]  # the tensors that become inputs
    outputs: list[TensorRef]  # all the part's outputs, or none if they stay the model's
    left_out: frozenset[str]  # the names of the nodes that it does without
    share_left_out: float  # of the parameters, from 0 to 1
    flags: str  # quoted for a shell
    sentence: str  # says what is left out


class Refusal(NamedTuple):
    """Where a model is refused, and what can be converted in spite of that."""

    reasons: dict[str, str]  # by node. A node in a loop or a branch is listed under the outermost one too
    cut: Cut | None  # None if no cut keeps the network


def find_refusal(scope: Scope, failures: Sequence[Failure]) -> Refusal:
    return Refusal({error.node: error.cause for error in causes(failures) if error.node}, None)


def avoiding_tensors(scope: Scope, outputs: Sequence[TensorRef]) -> tuple[list[TensorRef], list[TensorRef]]:
    """The tensors to feed, and the outputs if they change. Both are empty if no numeric part would be left."""
    search = _Search(scope)
    new_outputs = list(dict.fromkeys(ref for output in outputs for ref in search.last_numeric_tensors(output)))
    return search.first_numeric_tensors(new_outputs), [] if new_outputs == list(outputs) else new_outputs


def avoiding_cut(scope: Scope, outputs: Sequence[TensorRef]) -> str:
    """`avoiding_tensors`, as flags for the command line."""
    flags = zip(("--input", "--output"), avoiding_tensors(scope, outputs), strict=True)
    return " ".join(f"{flag} {shlex.quote(','.join(map(str, refs)))}" for flag, refs in flags if refs)


class _Search:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.graph = scope, scope.graph

    def last_numeric_tensors(self, output: TensorRef) -> list[TensorRef]:
        """The output itself, or else the numeric tensors from which only inexpressible ops lead to it."""
        if not self._failed(output) or self._can_be_output(output):
            return [output]
        found = self._frontier([output], self._can_be_output)
        return [origin(self.graph, ref) for ref in found if self._computed(ref)]

    def first_numeric_tensors(self, outputs: Iterable[TensorRef]) -> list[TensorRef]:
        """The numeric tensors that the last inexpressible ops before `outputs` lead to."""
        found = self._frontier(outputs, lambda ref: not self._failed(ref) or (self._numeric(ref) and self._leaves(ref)))
        return [ref for ref in found if self._failed(ref)]

    def _frontier(self, refs: Iterable[TensorRef], stop: Callable[[TensorRef], bool]) -> list[TensorRef]:
        return sorted(filter(stop, upstream(self.graph, refs, lambda ref: ref in self.scope.feeds or stop(ref))))

    def _failed(self, ref: TensorRef) -> bool:
        return isinstance(self.scope.lookup(ref), Failure)

    def _computed(self, ref: TensorRef) -> bool:
        """Whether it is worth being an output: neither a constant nor an input."""
        value = self.scope.lookup(ref)
        return not isinstance(value, Value) or (
            value.tensor is None and origin(self.graph, ref) not in self.scope.feeds
        )

    def _numeric(self, ref: TensorRef) -> bool:
        value = self.scope.lookup(ref)
        if not isinstance(value, Failure):
            return isinstance(value, Value) and value.dtype != string
        try:
            dtype = declared_dtype(self.graph, ref, {})
        except ConversionError:  # a resource or a variant
            return False
        return dtype is None or is_float(dtype) or dtype.kind in "iub"

    def _can_be_output(self, ref: TensorRef) -> bool:
        return self._numeric(ref) and not (self._failed(ref) and self._leaves(origin(self.graph, ref)))

    def _leaves(self, ref: TensorRef) -> bool:
        """Whether its node is inexpressible, or reads strings from one that is."""
        node = self.graph.nodes[ref.node]
        failed = list(filter(self._failed, node.inputs))
        return self._inexpressible(node, ref, failed) or not all(map(self._numeric, failed))

    def _inexpressible(self, node: SourceNode, ref: TensorRef, failed_inputs: Sequence[TensorRef]) -> bool:
        if failed_inputs:
            return bool(why_inexpressible(node.op))
        return any(why_inexpressible(error.op) for error in causes([self.scope.lookup(ref)]))  # perhaps in a body
