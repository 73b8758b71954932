"""A source graph as a GraphDef, with its calls inlined and its weights kept out.

A model is untrusted, and TensorFlow has ops that write files, call Python and open connections. So only ops that mo
converts are written. Any other cannot matter to a model that did convert: it lies in a dead branch, or serves a check.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from mo.errors import ConversionError, ModelError
from mo.front.extractor import Registry
from mo.front.paths import confined
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.graph import MERGES, NEXT_ITERATIONS, Library, SourceGraph
from mo.front.tf.graph.node import FunctionRef, SourceNode, TensorRef
from mo.front.tf.graph.sharing import ResourceKey, resource_key
from mo.front.tf.graph.traversal import origin
from mo.front.tf.loaders.assignments import VARIABLE_OPS
from mo.ir.tensor import Tensor
from mo.tools.reference import rewrites
from mo.tools.reference.nodes import REFERENCE, Edge, NodeWriter, constant_attrs, output_types, with_input_types
from mo.tools.reference.rewrites import Site

_LARGE = 1 << 16  # bytes. Larger constants are fed, because a GraphDef is copied several times and holds only 2 GB
_ENTERS, _EXITS = ("Enter", "RefEnter"), ("Exit", "RefExit")
_SWITCHES = ("Switch", "RefSwitch", "_SwitchN")
_STRUCTURE = {"NoOp", "ControlTrigger", "LoopCond", *_ENTERS, *_EXITS, *_SWITCHES, *MERGES, *NEXT_ITERATIONS}
_FUNCTIONAL = ("If", "Case", "While")


class _Variable(NamedTuple):
    """A variable's handle, and the value that it starts with."""

    label: str
    op: str
    attrs: dict[str, Any]
    value: np.ndarray


class Program:
    """The GraphDef, and what must be fed and run before it works."""

    def __init__(self, graph: SourceGraph, convertible: Registry | set[str]) -> None:
        self.graph_def = tf.compat.v1.GraphDef()  # its version is 0, at which no op is deprecated yet
        self.library: Library = graph.library
        self.convertible = convertible
        self.constants: dict[str, np.ndarray] = {}  # to be fed to every run
        self.stored: dict[str, _Variable] = {}  # by shared name
        self._functions: dict[str, str] = {}
        self._resources: dict[ResourceKey | str, str] = {}
        self._writer = NodeWriter(self.graph_def.node, False, self._function_name)
        self.main = Body(self, graph, self._writer)

    def write_restores(self) -> list[tuple[str, dict[str, np.ndarray]]]:
        """For each variable, the node that sets it, and that node's feed."""
        restores = []
        for label, op, attrs, value in self.stored.values():
            # Through a new handle, because the model's may wait for control edges, or be inside a function.
            handle, given = self._writer.add(label, op, [], attrs)[0], self.main.placeholder(label, attrs["dtype"])
            assign = "AssignVariableOp" if op == "VarHandleOp" else "Assign"
            self._writer.add(label, assign, [handle, given], {"validate_shape": False})
            restores.append((self._writer.node_defs[-1].name, {given.name: value}))
        self.stored.clear()
        return restores

    def resource_name(self, key: ResourceKey | str) -> str:
        return self._resources.setdefault(key, f"resource{len(self._resources)}")

    def _function_name(self, callee: FunctionRef) -> str:
        key = repr(callee)
        if key not in self._functions:
            self._functions[key] = f"function{len(self._functions)}"
            self._write_function(callee, self._functions[key])
        return self._functions[key]

    def _write_function(self, callee: FunctionRef, name: str) -> None:
        function, written = self.library.instantiate(callee), self.graph_def.library.function.add()
        signature = written.signature
        signature.name, signature.is_stateful = name, True
        body = Body(self, function.graph, NodeWriter(written.node_def, True, self._function_name))
        declared = self.library.definitions[callee.name].signature.input_arg
        for n, (ref, argument) in enumerate(zip(function.arguments, declared, strict=True)):
            body.edges[ref] = edge = Edge(f"input{n}", argument.type or callee.bindings[argument.type_attr])
            signature.input_arg.add(name=edge.name, type=edge.dtype)
        body.write(function.graph.ordered(function.results, body.edges, function.effects, function.graph.nodes))
        for n, ref in enumerate(function.results):
            signature.output_arg.add(name=f"output{n}", type=body.edge(ref).base)
            written.ret[f"output{n}"] = body.edge(ref).name
        for n, effect in enumerate(body.controls(function.effects)):
            signature.control_output.append(f"effect{n}")
            written.control_ret[f"effect{n}"] = effect


class Body:
    """The top-level graph, or a function's."""

    def __init__(self, program: Program, graph: SourceGraph, writer: NodeWriter) -> None:
        self._program, self._graph, self._writer = program, graph, writer
        self.edges: dict[TensorRef, Edge] = {}
        self.names: dict[str, str] = {}  # of the written nodes, by those of their sources
        self.depths: dict[str, int] = {}  # how many of TensorFlow 1's loops each node is in
        self.conditional: set[str] = set()  # the nodes after a Switch, which a run may skip
        self._blocked: set[str] = set()  # the nodes that must not run, and those that need them

    def edge(self, ref: TensorRef) -> Edge:
        if ref not in self.edges:
            raise ModelError(f"it has no output {ref.port}.").at(ref.node)
        return self.edges[ref]

    def controls(self, names: Sequence[str]) -> list[str]:
        return [self.names[name] for name in names if name in self.names and name not in self._blocked]

    def is_blocked(self, ref: TensorRef) -> bool:
        """Whether the tensor needs a node that must not run. One that is fed needs none."""
        return ref.node in self._blocked and self.edges[ref].node == self.names[ref.node]

    def placeholder(self, label: str, dtype: int) -> Edge:
        return self._writer.add(label, "Placeholder", [], {"dtype": dtype})[0]

    def write(self, nodes: Sequence[SourceNode]) -> None:
        """Write these nodes, except those that are written already. Tensors that are in `edges` stay as they are."""
        back_edges = []
        for node in nodes:
            if node.name in self.names:
                continue
            ahead = [n for n, ref in enumerate(node.inputs) if node.op in MERGES and ref not in self.edges]
            try:
                self._write_node(node, [ref for n, ref in enumerate(node.inputs) if n not in ahead], len(ahead))
            except ConversionError as error:
                raise error.at(node.name, node.op) from None
            back_edges += [(self._writer.node_defs[-1], n, ref) for n, ref in enumerate(node.inputs) if ahead]
        for node_def, port, ref in back_edges:
            node_def.input[port] = self.edge(ref).name

    def _write_node(self, node: SourceNode, refs: list[TensorRef], back_edges: int) -> None:
        inputs = [self.edge(ref) for ref in refs]
        inputs += inputs[:1] * back_edges
        site = Site(self._writer, node.name, inputs, self.controls(node.controls))
        blocked = [self.is_blocked(ref) for ref in refs]
        outputs = self._converted(site, node, inputs)
        if outputs is None:
            outputs = _write_blocked(
                site, node, [edge for edge, is_blocked in zip(inputs, blocked, strict=False) if not is_blocked]
            )
            blocked = [bool(outputs) or not self._writer.node_defs[-1].input]
        if all(blocked) if node.op in MERGES else any(blocked):
            self._blocked.add(node.name)
        self.names[node.name] = self._writer.node_defs[-1].name
        for port, edge in enumerate(outputs):
            self.edges.setdefault(TensorRef(node.name, port), edge)

        sources = [*(ref.node for ref in refs), *node.controls]
        depth = max((self.depths.get(name, 0) for name in sources), default=0)
        self.depths[node.name] = depth + (node.op in _ENTERS) - (node.op in _EXITS)
        if node.op in _SWITCHES or not self.conditional.isdisjoint(sources):
            self.conditional.add(node.name)

    def _converted(self, site: Site, node: SourceNode, inputs: list[Edge]) -> list[Edge] | None:
        """None if the node must not run."""
        op = node.op
        if op == "Const":
            return self._constant(site, node)
        if op in VARIABLE_OPS:
            return self._variable(site, node)
        if op not in self._program.convertible and op not in _STRUCTURE:
            return None
        attrs = node.own_attrs()
        if op == "IdentityN":  # an inlined call, too
            return site.add(op if inputs else "NoOp", inputs, {"T": len(inputs)})
        if op == "PlaceholderWithDefault":
            op = "Identity"
        elif op.removeprefix("Stateless") in _FUNCTIONAL:
            attrs.pop("output_shapes", None)  # they hold only for the shapes that the inputs had when it was traced
        elif "HashTable" in op:
            name = self._program.resource_name(resource_key(node, node.name))
            attrs |= {"shared_name": name, "use_node_name_sharing": False}
        elif op.startswith("InitializeTableFromTextFile"):
            file, folder = self._file_name(node.inputs[1]), self._program.library.folder
            if file is None or folder is None:
                return None
            path = confined(folder / os.fsdecode(file), folder)
            inputs = [inputs[0], site.op("Const", **constant_attrs(np.array(os.fsencode(path), object)))]
        return rewrites.write(site, op, inputs, attrs)

    def _file_name(self, ref: TensorRef) -> bytes | None:
        """From a constant, or from the variable in which TensorFlow 2 keeps an asset's path."""
        node = self._graph.nodes[origin(self._graph, ref).node]
        if node.op == "ReadVariableOp":
            node = self._graph.nodes[origin(self._graph, node.inputs[0]).node]
        value = node.array("value") if node.op == "Const" else _stored(node)
        return None if value is None else value.item()

    def _constant(self, site: Site, node: SourceNode) -> list[Edge]:
        array, dtype = node.array("value"), node.attr("value").dtype
        if array.nbytes < _LARGE or self._writer.in_function or not self.conditional.isdisjoint(node.controls):
            return site.add("Const", [], constant_attrs(array, dtype))
        edge = self.placeholder(node.name, dtype)
        self._program.constants[edge.name] = array
        return [site.op("Identity", edge)]

    def _variable(self, site: Site, node: SourceNode) -> list[Edge]:
        owner = self._program.library.variables.owner(node, node.name)
        value = _stored(owner or node)
        name = self._program.resource_name(owner.name if owner else resource_key(node, node.name))
        dtype = node.attr("dtype", None) or tf_dtype_number(np.dtype(np.float32) if value is None else value.dtype)
        attrs = {"dtype": dtype, "shared_name": name}
        is_handle = node.op == "VarHandleOp"
        attrs["shape"] = None if is_handle else () if value is None else value.shape
        op = "VarHandleOp" if is_handle else "VariableV2"
        if value is not None:
            self._program.stored[name] = _Variable(node.name, op, attrs, value)
        return site.add(op, [], attrs)


def _stored(variable: SourceNode) -> np.ndarray | None:
    with contextlib.suppress(ConversionError):  # it matters only if it is read, and then TensorFlow says so
        stored = variable.stored_value() if variable.stored_value else None
        return stored.array() if isinstance(stored, Tensor) else stored
    return None


def _write_blocked(site: Site, node: SourceNode, runnable: Sequence[Edge]) -> list[Edge]:
    """Placeholders replace the node's outputs, so a Session.run that needs one fails."""
    types = output_types(node.op, with_input_types(node.op, site.inputs, node.own_attrs()))
    if not types:
        return site.add("NoOp", [], {}, runnable)
    unfed = [site.add("Placeholder", [], {"dtype": dtype % REFERENCE}, site.inputs)[0] for _, dtype in types]
    return site.add("IdentityN", unfed, {"T": len(types)})
