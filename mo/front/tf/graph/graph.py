"""The source graph: TensorFlow's nodes and functions, before any is translated."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mo.errors import ModelError, suggestion
from mo.front.tf.graph.calls import inlined_size, side_effects
from mo.front.tf.graph.node import FunctionRef, SourceNode, TensorRef
from mo.front.tf.graph.sharing import ResourceKey, SharedVariables
from mo.front.tf.proto.op_defs import op_def
from mo.front.tf.proto.wire import Payloads

MAX_INLINED_NODES = 2_000_000
MAX_CALL_DEPTH = 100

CALL_OPS = ("PartitionedCall", "StatefulPartitionedCall")
ARGUMENT_OP = "_Arg"
MERGES = ("Merge", "RefMerge")
NEXT_ITERATIONS = ("NextIteration", "RefNextIteration")


class Function(NamedTuple):
    graph: SourceGraph
    arguments: list[TensorRef]
    results: list[TensorRef]
    effects: list[str]  # nodes that must run even if no result needs them
    members: set[str] | None = None  # its nodes, if it is only a region of `graph`


class Library:
    """The functions of a model, each read when it is first called."""

    def __init__(self, definitions: Iterable[Any] = (), payloads: Payloads | None = None, producer: int = 0) -> None:
        self.definitions = {definition.signature.name: definition for definition in definitions}
        self.payloads, self.producer = payloads, producer
        self.folder: Path | None = None  # the model's; files that its nodes name must lie in it
        self.saved_tables: Container[ResourceKey] = ()  # the tables that a checkpoint would fill
        self.variables = SharedVariables()
        self.bare_names = False  # whether a tensor has its node's name without ":0", as in TensorFlow Lite
        self._inlined = 0
        self._sizes: dict[str, int] = {}

    def source_node(self, node_def: Any) -> SourceNode:
        node = SourceNode(node_def.name, node_def.op, pb=node_def)
        node.payloads = self.payloads
        return node

    def instantiate(self, callee: FunctionRef) -> Function:
        """A fresh copy of a function's body."""
        definition = self.definitions.get(callee.name)
        if definition is None:
            raise ModelError(f"the function {callee.name!r} is not in the model's library.")
        if self._inlined + inlined_size(callee.name, self.definitions, self._sizes) > MAX_INLINED_NODES:
            raise ModelError(f"inlining the model's functions exceeds the limit of {MAX_INLINED_NODES:,} nodes.")
        self._inlined += len(definition.node_def) + 1
        arguments = [argument.name for argument in definition.signature.input_arg]
        nodes = [self.source_node(node_def) for node_def in definition.node_def]
        graph = SourceGraph([*(SourceNode(name, ARGUMENT_OP) for name in arguments), *nodes], self)
        for node in nodes:
            node.bindings = callee.bindings
        for node in nodes:
            node.inputs = [self._ref(graph, text) for text in node.node_def.input if not text.startswith("^")]
            node.controls = [text[1:] for text in node.node_def.input if text.startswith("^")]
        outputs = [output.name for output in definition.signature.output_arg]
        if missing := [name for name in outputs if name not in definition.ret]:
            raise ModelError(f"the function {callee.name!r} does not define its output {missing[0]!r}.")
        results = [self._ref(graph, definition.ret[name]) for name in outputs]
        return Function(graph, list(map(TensorRef, arguments)), results, side_effects(definition, self.definitions))

    def _ref(self, graph: SourceGraph, text: str) -> TensorRef:
        """Inside a function a tensor is `argument`, or `node:output_name:index`."""
        name, _, rest = text.partition(":")
        output, _, index = rest.partition(":")
        producer = graph.nodes.get(name)
        if producer is None or not rest or output.isdigit():
            return TensorRef.parse(text)
        port = TensorRef.parse(f"{output}:{index or 0}").port
        if producer.op in self.definitions:
            outputs = [argument.name for argument in self.definitions[producer.op].signature.output_arg]
        elif definition := op_def(producer.op):
            outputs = definition.outputs
        else:
            producer.ports_guessed = True
            return TensorRef(name, port)
        for candidate in outputs:
            if candidate.partition("*")[0] == output:
                return TensorRef(name, port)
            port += producer.count(candidate)
        raise ModelError(f"it has no output named {output!r}.").at(producer.name, producer.op)


class SourceGraph:
    """Nodes by name. A call is inlined when something first needs it, and becomes an IdentityN of its results."""

    def __init__(self, nodes: Iterable[SourceNode], library: Library) -> None:
        self.nodes: dict[str, SourceNode] = {}
        self.library = library
        self._serials: dict[str, int] = {}  # where the search for each unused name resumes
        self._callers: dict[str, tuple[str, ...]] = {}  # for an inlined call, the functions that it is inside
        for node in nodes:
            self.add(node)

    @classmethod
    def from_graph_def(cls, graph_def: Any, payloads: Payloads | None = None) -> SourceGraph:
        library = Library(graph_def.library.function, payloads, graph_def.versions.producer)
        graph = cls((), library)
        for node_def in graph_def.node:
            node = library.source_node(node_def)
            for text in node_def.input:
                if text.startswith("^"):
                    node.controls.append(text[1:])
                else:
                    node.inputs.append(TensorRef.parse(text))
            graph.add(node)
        return graph

    def add(self, node: SourceNode) -> SourceNode:
        if node.name in self.nodes:
            raise ModelError(f"The graph is malformed: two nodes have the same name, {node.name!r}.")
        self.nodes[node.name] = node
        return node

    def unused_name(self, wish: str) -> str:
        name, serial = wish, self._serials.get(wish, 1)
        while name in self.nodes:
            name, self._serials[wish] = f"{wish}_{serial}", serial
            serial += 1
        return name

    def tensor_name(self, ref: TensorRef) -> str:
        return ref.node if self.library.bare_names and not ref.port else str(ref)

    def find(self, name: str) -> SourceNode | None:
        """The node of this name, which may be inside a call: `call/inner`."""
        for position, char in enumerate(name):
            if char == "/" and name not in self.nodes and name[:position] in self.nodes:
                self.inlined(self.nodes[name[:position]])
        return self.inlined(self.nodes[name]) if name in self.nodes else None

    def producer(self, name: str, consumer: SourceNode | None = None) -> SourceNode:
        node = self.nodes.get(name)
        if node is None:
            error = ModelError(f"it reads {name!r}, which is not in the graph.", suggestion(name, self.nodes))
            raise error.at(consumer.name, consumer.op) if consumer else error
        return self.inlined(node)

    def inlined(self, call: SourceNode) -> SourceNode:
        """The node itself, unless it is a call."""
        if call.op in CALL_OPS:
            callee = call.function("f")
        elif call.op in self.library.definitions:
            callee = FunctionRef(call.op, call.own_attrs())
        else:
            return call
        callers = self._callers.get(call.name, ())
        try:
            if callee.name in callers:
                raise ModelError(f"the function {callee.name!r} calls itself, and IR has no recursion.")
            if len(callers) >= MAX_CALL_DEPTH:
                raise ModelError(f"calls are nested deeper than the limit of {MAX_CALL_DEPTH}.")
            results, effects = self._splice(self.library.instantiate(callee), call, (*callers, callee.name))
        except ModelError as error:
            raise error.at(call.name, call.op) from None
        stand_in = SourceNode(call.name, "IdentityN", results, [*call.controls, *effects], {"T": len(results)})
        self.nodes[call.name] = stand_in
        return stand_in

    def _splice(
        self, function: Function, call: SourceNode, callers: tuple[str, ...]
    ) -> tuple[list[TensorRef], list[str]]:
        if len(function.arguments) != len(call.inputs):
            raise ModelError(f"the function takes {len(function.arguments)} inputs, but is given {len(call.inputs)}.")
        given = {argument.node: ref for argument, ref in zip(function.arguments, call.inputs, strict=True)}
        body = [node for node in function.graph.nodes.values() if node.name not in given]
        names = {name: ref.node for name, ref in given.items()}
        for node in body:
            names[node.name] = self.add(SourceNode(self.unused_name(f"{call.name}/{node.name}"), node.op)).name

        def renamed(name: str) -> str:
            if name not in names:
                raise ModelError(f"its function reads {name!r}, which is not in the function.")
            return names[name]

        def moved(ref: TensorRef) -> TensorRef:
            return given.get(ref.node) or TensorRef(renamed(ref.node), ref.port)

        for node in body:
            name = names[node.name]
            # The call's own control edges come before everything in it.
            controls = [*map(renamed, node.controls), *call.controls]
            self.nodes[name] = node.copy(name, list(map(moved, node.inputs)), controls)
            self._callers[name] = callers
        return list(map(moved, function.results)), list(map(renamed, function.effects))

    def ordered(
        self,
        outputs: Iterable[TensorRef],
        feeds: Container[TensorRef] = (),
        effects: Iterable[str] = (),
        controlling: Container[str] = (),
    ) -> list[SourceNode]:
        """The nodes that `outputs` and `effects` need, each after those that it reads, except for a loop's back edges.

        Control edges are followed only to nodes in `controlling`.
        """

        def controls(names: Iterable[str]) -> list[TensorRef]:
            return [TensorRef(name, -1) for name in names if name in controlling and (name, 0) not in feeds]

        order: list[SourceNode] = []
        finished: dict[str, bool] = {}
        roots = [*outputs, *controls(effects)]
        stack: list[tuple[SourceNode | None, Iterator[TensorRef]]] = [(None, iter(roots))]
        while stack:
            consumer, pending = stack[-1]
            for ref in pending:
                if ref in feeds or finished.get(ref.node):
                    continue
                node = self.producer(ref.node, consumer)
                if node.op in NEXT_ITERATIONS and consumer and consumer.op in MERGES:
                    roots.append(ref)
                    continue
                if ref.node in finished:
                    raise _cycle([node.name for node, _ in stack if node], ref.node)
                finished[node.name] = False
                stack.append((node, iter(node.inputs + controls(node.controls) if node.controls else node.inputs)))
                break
            else:
                stack.pop()
                if consumer:
                    finished[consumer.name] = True
                    order.append(consumer)
        return order


def _cycle(path: Sequence[str], start: str) -> ModelError:
    names = [repr(name) for name in path[path.index(start) :]]
    shown = names if len(names) <= 6 else [*names[:5], "..."]
    return ModelError(f"The graph is malformed: it has a cycle, {' <- '.join(shown)} <- {start!r}.")


class SourceModel:
    """What a loader gives: the graph and, if the format has one, the signature that names its inputs and outputs."""

    def __init__(
        self,
        graph: SourceGraph,
        format_name: str,
        inputs: Mapping[str, TensorRef] | None = None,
        outputs: Mapping[str, TensorRef] | None = None,
    ) -> None:
        self.graph, self.format_name = graph, format_name
        self.inputs, self.outputs = dict(inputs or {}), dict(outputs or {})
        self.optional_inputs: set[TensorRef] = set()  # those of `inputs` that are left out if nothing reads them
        self.folder: Path | None = None  # where a SavedModel or a MetaGraph lies
        self.initializers: list[str] = []  # nodes that run once, on loading, such as those that fill tables
        self.effects: list[str] = []  # nodes that run in every inference, whichever outputs are chosen
        self.warnings: list[str] = []  # from the loader
        self.owners: list[object] = []  # of the temporary files that it reads
