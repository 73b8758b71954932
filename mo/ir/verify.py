"""Checks the invariants of a graph. A failure is a bug of ours or of an extension, never of the model."""

from __future__ import annotations

from mo.ir.graph import Graph
from mo.ir.types import TensorType, unify


def verify(root: Graph) -> None:
    for graph in root.nested():
        assert all(op in graph for op in graph.parameters + graph.results), "an input or output is not in the graph"
        for op in graph.ordered():  # which reports a cycle
            assert all(value.producer in graph for value in op.inputs), f"{op} has a producer that was removed"
            assert all((op, port) in value.uses for port, value in enumerate(op.inputs)), (
                f"{op} is missing from the uses of an input"
            )
            inferred = op.infer()
            types = [inferred] if isinstance(inferred, TensorType) else inferred
            for value, (dtype, shape) in zip(op.outputs, types, strict=True):
                assert value.dtype == dtype, f"{op} gives {dtype}, not {value.dtype}"
                unify([value.shape, shape])
                assert all(use in graph and use.inputs[port] is value for use, port in value.uses), f"stale use of {op}"
