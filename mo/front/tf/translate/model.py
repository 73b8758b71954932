"""Translates a whole model: its initialisers, then the nodes that its outputs need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mo.front.extractor import Registry
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.translate.scope import Scope
from mo.front.tf.translate.variables import VariableState
from mo.ops.builder import Builder
from mo.progress import Progress


def translate(
    model: SourceModel,
    nodes: Sequence[SourceNode],
    feeds: Mapping[TensorRef, Any],
    registry: Registry,
    b: Builder,
    progress: Progress,
) -> Scope:
    """The scope that holds the translated `nodes`. Call `scope.memory.store` once the results are in the graph."""
    memory, warnings = VariableState(b), len(b.warnings)
    while True:
        scope = Scope(model.graph, b, registry, memory)
        scope.feed(feeds)
        scope.compute([], model.initializers)
        memory.start(scope.state)
        scope.translated.clear()  # what the initialisers read may have changed by the time of an inference
        scope.translate(progress.over("Translating", nodes))
        stateful = memory.written(scope.state)
        if (stateful, memory.needs_unwritten) == (memory.stateful, memory.tracks_unwritten):
            return scope
        if memory.needs_unwritten != memory.tracks_unwritten:
            for node in model.graph.nodes.values():
                node.memo = None  # loops remember the parts that their lists had
        memory = VariableState(b, stateful, memory.needs_unwritten)
        del b.warnings[warnings:]


def withdraw_dead_code_warnings(scope: Scope, outputs: Sequence[TensorRef]) -> None:
    """Nodes that only control edges reach, such as those of an Assert, leave nothing in the IR to warn of."""
    if scope.warned and not scope.state:
        live = {node.name for node in scope.graph.ordered(outputs, scope.feeds)}
        dead = {warning for name, warnings in scope.warned.items() if name not in live for warning in warnings}
        scope.builder.warnings[:] = [warning for warning in scope.builder.warnings if warning not in dead]
