"""Which nodes are handles of one variable or table."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mo.front.tf.graph.node import SourceNode

_ANONYMOUS = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"  # the shared_name with which TensorFlow asks for a new resource
_DEFAULT_CONTAINER = "localhost"


class ResourceKey(NamedTuple):
    """What TensorFlow's resource manager looks a resource up by."""

    kind: str
    container: str | None  # None for a resource that is private to its node
    name: str


def resource_key(node: SourceNode, full_name: str) -> ResourceKey:
    """`full_name` is the node's name with those of the calls that it is in."""
    kind = "table" if "HashTable" in node.op else "resource" if node.op == "VarHandleOp" else "reference"
    name = node.text("shared_name", "").encode("latin-1", "replace").decode(errors="surrogateescape")
    if not name and node.node_def is not None and (kind != "table" or node.flag("use_node_name_sharing", False)):
        name = node.node_def.name
    if name in ("", _ANONYMOUS):
        return ResourceKey(kind, None, full_name)
    return ResourceKey(kind, node.text("container", "") or _DEFAULT_CONTAINER, name)


class SharedVariables:
    """For each variable of the top-level graph, the one handle whose stored value counts."""

    def __init__(
        self, handles: Iterable[SourceNode] = (), is_object: Callable[[SourceNode], bool] | None = None
    ) -> None:
        """Of the `handles` with one key, the first owns the variable.

        Keras gives several variables one shared name, and TensorFlow 2 loads each saved object as a variable of its
        own. So a handle for which `is_object` holds is never an alias.
        """
        groups: dict[ResourceKey, list[SourceNode]] = {}
        for node in handles:
            groups.setdefault(resource_key(node, node.name), []).append(node)
        self._owners = {
            key: [node for node in group if is_object and is_object(node)] or group[:1] for key, group in groups.items()
        }

    def owner(self, node: SourceNode, full_name: str) -> SourceNode | None:
        """The handle that has this one's value. None if no handle has."""
        owners = self._owners.get(resource_key(node, full_name), [])
        if len(owners) == 1:
            return owners[0]
        return node if node.stored_value else None
