"""Finds what a restore op or an init op writes to each variable, without changing the graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mo.errors import ModelError
from mo.front.tf.graph.graph import CALL_OPS, MAX_CALL_DEPTH, SourceGraph
from mo.front.tf.graph.node import FunctionRef, SourceNode, TensorRef

VARIABLE_OPS = ("VarHandleOp", "VariableV2", "Variable")
RESTORE_OPS = ("RestoreV2", "RestoreSlice", "Restore")
_ASSIGN_OPS = ("Assign", "AssignVariableOp")
_UPDATE_OPS = ("Assign", "Scatter", "Apply", "ResourceScatter", "ResourceApply")  # how their names begin
TABLE_IMPORT = "LookupTableImport"  # how the names of its versions begin
_CONDITIONALS = ("If", "StatelessIf")
_PASS_THROUGH = ("Identity", "RefIdentity", "Snapshot", "Switch", "RefSwitch", "Enter", "RefEnter", "EnsureShape")
_MAX_STEPS = 10_000  # from a tensor back to its origin; only a cycle takes more


class Restored(NamedTuple):
    """A tensor of the checkpoint."""

    key: str
    part: str = ""  # TensorFlow's shape_and_slice; empty for the whole
    reshaped: bool = False


class Assignment(NamedTuple):
    variable: SourceNode
    source: Restored | SourceNode | None  # a node is a Const, and None is anything that is computed


class _Frame:
    """The top-level graph, or a function's body in one call."""

    def __init__(self, graph: SourceGraph, caller: _Frame | None = None) -> None:
        self.graph, self.caller = graph, caller
        self.depth: int = caller.depth + 1 if caller else 0
        self.arguments: dict[str, TensorRef] = {}  # in the caller's terms
        self.results: list[TensorRef] = []
        self._called: dict[str, list[_Frame]] = {}
        self._texts: dict[TensorRef, list[str]] = {}

    def called(self, node: SourceNode) -> list[_Frame]:
        """The bodies that a node may run."""
        if node.name not in self._called:
            inputs = node.inputs[1:] if node.op in _CONDITIONALS else node.inputs
            self._called[node.name] = [self._enter(callee, inputs) for callee in _callees(self.graph, node)]
        return self._called[node.name]

    def _enter(self, callee: FunctionRef, inputs: list[TensorRef]) -> _Frame:
        if self.depth >= MAX_CALL_DEPTH:
            raise ModelError(f"The function {callee.name!r} calls itself, or is nested over {MAX_CALL_DEPTH} deep.")
        function = self.graph.library.instantiate(callee)
        frame = _Frame(function.graph, self)
        frame.arguments = {argument.node: ref for argument, ref in zip(function.arguments, inputs, strict=False)}
        frame.results = function.results
        return frame

    def origin(self, ref: TensorRef) -> tuple[_Frame, SourceNode, int]:
        """The node and port that a tensor is a copy of."""
        frame = self
        for _ in range(_MAX_STEPS):
            if frame.caller and ref.node in frame.arguments:
                frame, ref = frame.caller, frame.arguments[ref.node]
                continue
            node = frame.graph.nodes.get(ref.node) or frame.graph.producer(ref.node)
            if node.op in _PASS_THROUGH and node.inputs:
                ref = node.inputs[0]
            elif node.op == "IdentityN" and ref.port < len(node.inputs):
                ref = node.inputs[ref.port]
            elif len(bodies := frame.called(node)) == 1 and ref.port < len(bodies[0].results):
                frame, ref = bodies[0], bodies[0].results[ref.port]
            else:
                return frame, node, ref.port
        raise ModelError(f"The graph is malformed: it has a cycle through {ref.node!r}.")

    def texts(self, ref: TensorRef) -> list[str]:
        """The strings of a constant, or none. One constant names all the tensors of a restore op, so it is kept."""
        if ref not in self._texts:
            node = self.origin(ref)[1]
            items = node.array("value").ravel().tolist() if node.op == "Const" else []
            self._texts[ref] = [
                item.decode(errors="replace") if isinstance(item, bytes) else str(item) for item in items
            ]
        return self._texts[ref]

    def source(self, ref: TensorRef) -> Restored | SourceNode | None:
        frame, node, port = self.origin(ref)
        if node.op == "Const":
            return node
        if reshaped := node.op == "Reshape" and bool(node.inputs):
            frame, node, port = frame.origin(node.inputs[0])
        if node.op not in RESTORE_OPS or len(node.inputs) < 2:
            return None
        keys = frame.texts(node.inputs[1])
        parts = frame.texts(node.inputs[2]) if len(node.inputs) > 2 else [""]
        return Restored(keys[port], parts[port], reshaped) if port < min(len(keys), len(parts)) else None


def _callees(graph: SourceGraph, node: SourceNode) -> list[FunctionRef]:
    if node.op in CALL_OPS:
        return [node.function("f")]
    if node.op in _CONDITIONALS:
        return [node.function("then_branch"), node.function("else_branch")]
    return [FunctionRef(node.op, node.own_attrs())] if node.op in graph.library.definitions else []


def _needed(graph: SourceGraph, roots: Iterable[str]) -> Iterator[SourceNode]:
    pending, seen = list(roots), set()
    while pending:
        name = pending.pop()
        if name not in seen and (node := graph.nodes.get(name)):
            seen.add(name)
            pending += [*node.controls, *(ref.node for ref in node.inputs)]
            yield node


def _executed(graph: SourceGraph, roots: Iterable[str]) -> Iterator[tuple[_Frame, SourceNode]]:
    """Every node that running the nodes named `roots` may run, inside functions too."""
    top = _Frame(graph)
    pending = [(top, node) for node in _needed(graph, roots)]
    while pending:
        yield (found := pending.pop())
        for body in found[0].called(found[1]):
            pending += [(body, inner) for inner in body.graph.nodes.values()]


def assignments(graph: SourceGraph, roots: Iterable[str]) -> Iterator[Assignment]:
    """Every write to a top-level variable that running the nodes named `roots` may make."""
    for frame, node in _executed(graph, roots):
        if node.op.startswith(_UPDATE_OPS) and len(node.inputs) > 1:
            home, variable, _ = frame.origin(node.inputs[0])
            if not home.caller and variable.op in VARIABLE_OPS:
                yield Assignment(variable, frame.source(node.inputs[1]) if node.op in _ASSIGN_OPS else None)


def table_imports(graph: SourceGraph, roots: Iterable[str]) -> Iterator[tuple[SourceNode, Restored, Restored]]:
    """Each top-level table that running the nodes named `roots` fills from the checkpoint, with its keys and values."""
    for frame, node in _executed(graph, roots):
        if node.op.startswith(TABLE_IMPORT) and len(node.inputs) == 3:
            (home, table, _), keys, values = frame.origin(node.inputs[0]), *map(frame.source, node.inputs[1:])
            if not home.caller and isinstance(keys, Restored) and isinstance(values, Restored):
                yield table, keys, values


def restore_roots(graph: SourceGraph) -> list[str]:
    """For a graph that does not say which its restore op is: the nodes that may be part of one."""
    definitions = graph.library.definitions.items()
    restoring = {name for name, body in definitions if any(node.op in RESTORE_OPS for node in body.node_def)}
    return [
        node.name
        for node in graph.nodes.values()
        if node.op in _ASSIGN_OPS
        or node.op.startswith(TABLE_IMPORT)
        or (restoring and any(callee.name in restoring for callee in _callees(graph, node)))
    ]
