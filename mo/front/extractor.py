"""Extractors say what a source op means in IR, and the registry finds the one for a node."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

from mo.ir.value import Value


class FrontExtractorOp:
    """Translates one kind of source node. The loader registers every enabled subclass that a module holds."""

    op: ClassVar[str] = ""
    enabled: ClassVar[bool] = True

    also: ClassVar[tuple[str, ...]] = ()  # more ops that it translates
    accepts: ClassVar[tuple[type, ...]] = (Value,)  # the kinds of input that it can take
    writes: ClassVar[bool] = False  # whether it changes the resource that is its first input
    limits: ClassVar[str] = ""  # what it refuses or does not match exactly, for the docs

    @classmethod
    def extract(cls, node: Any) -> bool:
        """Set `node.results`, or declare the node with `SomeOp.update_node_stat`. Returns `cls.enabled`."""
        raise NotImplementedError


def extractor(
    *ops: str, accepts: tuple[type, ...] = (Value,), writes: bool = False, limits: str = ""
) -> Callable[[Callable[..., Any]], type[FrontExtractorOp]]:
    """Make an extractor of `function(builder, node, *inputs)`, which returns the node's output or a list of them."""

    def define(function: Callable[..., Any]) -> type[FrontExtractorOp]:
        def extract(cls: type[FrontExtractorOp], node: Any) -> bool:
            results = function(node.scope.builder, node, *node.arguments)
            node.results = list(results) if type(results) in (list, tuple) else [results]
            return cls.enabled

        members = {"op": ops[0], "also": ops[1:], "accepts": accepts, "writes": writes, "limits": limits}
        about = {"extract": classmethod(extract), "__module__": function.__module__, "__doc__": function.__doc__}
        return type(function.__name__, (FrontExtractorOp,), members | about)

    return define


class Registry:
    """The extractors of one conversion. An op may have several, for different kinds of input; a later one wins."""

    def __init__(self, extractors: Iterable[type[FrontExtractorOp]]) -> None:
        self.by_op: dict[str, list[type[FrontExtractorOp]]] = {}
        for candidate in extractors:
            for op in (candidate.op, *candidate.also) if candidate.enabled and candidate.op else ():
                candidates = self.by_op.setdefault(op, [])
                candidates.insert(0, candidate)
                candidates.sort(key=lambda x: x.accepts != (Value,))  # plain tensors go to the plain extractor

    def __contains__(self, op: str) -> bool:
        return op in self.by_op

    def candidates(self, op: str) -> Sequence[type[FrontExtractorOp]]:
        """In the order in which they are tried."""
        return self.by_op.get(op, ())

    def asks_for(self, op: str, kind: type) -> bool:
        """Whether an extractor of `op` names this exact kind of input, rather than accepting any."""
        return any(kind in candidate.accepts for candidate in self.candidates(op))

    def may_write(self, op: str) -> bool:
        candidates = self.candidates(op)
        return not candidates or any(candidate.writes for candidate in candidates)

    def find(self, op: str, arguments: Sequence[Any]) -> type[FrontExtractorOp] | None:
        for candidate in self.by_op.get(op, ()):
            if all(isinstance(argument, candidate.accepts) for argument in arguments):
                return candidate
        return None
