"""Helpers for tests that build IR graphs by hand."""

import collections

import numpy as np

from mo.ir.dump import expression
from mo.ir.verify import verify
from mo.middle.rules import Rule, apply_rules
from mo.model import Model
from unit_tests.utils.oracle import assert_same, run_model


def as_model(b, compress=False):
    """Name the ports of a hand-built graph, and wrap it."""
    for op in b.graph.parameters:
        op.names = op.names or (op.origin,)
    for i, op in enumerate(b.graph.results):
        op.names = op.names or (f"y{i}",)
    return Model(b.graph, compress, [])


def noise_for(graph, size=3):
    rng = np.random.default_rng(0)
    shapes = {x: [dim if isinstance(dim, int) else size for dim in x.shape] for x in graph.inputs}
    return {x.producer.origin: rng.uniform(-2, 2, shape).astype(x.dtype) for x, shape in shapes.items()}


def rewritten(b, y, *steps, feed=None):
    """`y` as text after these rules or passes, which must leave the graph valid and its numbers as they were."""
    b.result(y)
    b.graph.remove_dead()
    feed = feed or noise_for(b.graph)
    before = run_model(as_model(b), feed)
    for step in steps:
        apply_rules(b, [step]) if isinstance(step, Rule) else step(b)
        verify(b.graph)
    for got, want in zip(run_model(as_model(b), feed), before, strict=True):
        assert_same(got, want, 1e-4)
    return expression(b.graph.outputs[-1])


def op_counts(model):
    """How many layers of each type a converted model has, in its bodies too, without constants and ports."""
    names = (op.type_name for graph in model._legalized.nested() for op in graph)
    return collections.Counter(name for name in names if name not in ("Const", "Parameter", "Result"))
