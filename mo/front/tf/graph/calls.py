"""What the definitions of a model's functions tell before they are inlined."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from mo.errors import UnsupportedError
from mo.front.tf.proto.op_defs import op_def

_RESOURCE = 20  # DT_RESOURCE
_CALLER_SUFFIXES = ("Call", "If", "While", "Case")
_STATEFUL_CALLERS = ("StatefulPartitionedCall", "If", "While", "Case")
_REGION_STARTS = ("Switch", "RefSwitch", "_SwitchN", "Enter", "RefEnter")
_REGION_ENDS = ("Merge", "RefMerge", "Exit", "RefExit")


def inlined_size(name: str, definitions: Mapping[str, Any], sizes: dict[str, int]) -> int:
    """The number of nodes in a function once every call in it is inlined. `sizes` caches the results."""
    pending: list[tuple[str, list[str] | None]] = [(name, None)]
    while pending:
        current, callees = pending.pop()
        if callees is not None:
            sizes[current] += sum(sizes[callee] for callee in callees)
        elif current not in sizes:
            # Set before the callees are visited, so that recursion ends here. Inlining reports it.
            sizes[current] = len(definitions[current].node_def) + 1
            callees = [callee for callee in _callees(definitions[current], definitions) if callee in definitions]
            pending += [(current, callees), *((callee, None) for callee in callees)]
    return sizes[name]


def _callees(definition: Any, definitions: Container[str]) -> Iterator[str]:
    for node in definition.node_def:
        if node.op in definitions:
            yield node.op
        elif node.op.endswith(_CALLER_SUFFIXES):
            for value in node.attr.values():
                yield from (function.name for function in (value.func, *value.list.func))


def side_effects(definition: Any, definitions: Mapping[str, Any]) -> list[str]:
    """The nodes that run even if no result needs them.

    TensorFlow runs the control outputs and every stateful op. Of the latter, only writes can change a result.
    """
    declared = sorted(definition.control_ret.values())
    handles = {argument.name for argument in definition.signature.input_arg if argument.type == _RESOURCE}
    writes = [node for node in definition.node_def if _may_write(node, definitions, handles)]
    if {node.name for node in writes}.issubset(declared):
        return declared
    nodes = {node.name: node for node in definition.node_def}
    needed = _ancestors(nodes, [*definition.ret.values(), *declared])
    added = [node.name for node in writes if node.name not in needed and not _in_region(nodes, node)]
    needed |= _ancestors(nodes, added)
    if stranded := next((node for node in writes if node.name not in needed), None):
        raise UnsupportedError(
            "this stateful op is in a TensorFlow 1 branch or loop, and no result of its function depends on it.",
            "Export the model with tf.control_dependencies from it to a result of the branch or loop.",
        ).at(f"{definition.signature.name}/{stranded.name}", stranded.op)
    return declared + added


def _may_write(node: Any, definitions: Mapping[str, Any], handles: Container[str]) -> bool:
    if node.op in definitions:
        return definitions[node.op].signature.is_stateful
    if (signature := op_def(node.op)) is None:
        return any(source in handles for source in node.input)
    if signature.input_types[:1] == [_RESOURCE]:
        return not signature.outputs or node.op == "ResourceCountUpTo"
    return node.op in _STATEFUL_CALLERS


def _in_region(nodes: Mapping[str, Any], node: Any) -> bool:
    """Whether the node is inside a TensorFlow 1 branch or loop."""
    return any(nodes[name].op in _REGION_STARTS for name in _ancestors(nodes, node.input, _REGION_ENDS))


def _ancestors(nodes: Mapping[str, Any], inputs: Iterable[str], stop_ops: Container[str] = ()) -> set[str]:
    found, pending = set(), list(inputs)
    while pending:
        name = pending.pop().removeprefix("^").partition(":")[0]
        if name in nodes and name not in found and nodes[name].op not in stop_ops:
            found.add(name)
            pending += nodes[name].input
    return found
