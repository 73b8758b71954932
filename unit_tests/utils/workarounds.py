"""Ties each work-around to the tests that prove it, which `python -m unit_tests.canaries` reruns without it."""

import collections
import contextlib
import functools
import importlib
from pathlib import Path
from unittest import mock

import tensorflow as tf

from mo.convert import convert
from mo.errors import UnsupportedError
from mo.middle import legalize
from mo.options import Options
from mo.options.options import InputSpec
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, run_model


def regression_test_of(*entries):
    """Marks a test that fails unless each of these work-arounds changes a graph that it converts.

    The test is also each entry's canary: without the entry it should fail because OpenVINO is wrong, raises or crashes.
    So compare the answers with TensorFlow's before asserting anything about the graph.
    """

    def mark(test):
        @functools.wraps(test)
        def checked(self):
            with recording_workarounds() as fired:
                test(self)
            self.assertEqual({entry.name for entry in entries} - fired, set(), "these work-arounds never fired")

        checked.workarounds = entries
        checked.unchecked = test
        return checked

    return mark


def regression_tests():
    """Maps each work-around's name to its tests, as (class, method name). Imports only the modules that have some."""
    root, found = Path(__file__).parents[2], collections.defaultdict(list)
    for path in sorted(root.glob("unit_tests/**/test_*.py")):
        if "@regression_test_of(" not in path.read_text(encoding="utf-8"):
            continue
        module = importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
        for case in vars(module).values():
            if isinstance(case, type) and case.__module__ == module.__name__:
                for method, test in vars(case).items():
                    for entry in getattr(test, "workarounds", ()):
                        found[entry.name].append((case, method))
    return found


@contextlib.contextmanager
def recording_workarounds(disabled=()):
    """Yields the names of the work-arounds that have changed a graph. Those named in `disabled` are left out."""
    fired, make_passes = set(), legalize._workarounds

    def make_recording_passes(entries, target):
        recording = [entry._replace(rewrite=_recording(entry, fired)) for entry in entries]
        return make_passes(recording, target._replace(disabled=target.disabled.union(disabled)))

    with mock.patch.object(legalize, "_workarounds", make_recording_passes):
        yield fired


def _recording(entry, fired):
    def rewrite(*arguments):
        try:
            return entry.rewrite(*arguments)
        except UnsupportedError:  # a refusal is all that some can do
            fired.add(entry.name)
            raise

    @functools.wraps(entry.rewrite)
    def as_rule(b, op):
        result = rewrite(b, op)
        if result is not None:
            fired.add(entry.name)
        return result

    @functools.wraps(entry.rewrite)
    def as_pass(b):
        before = _edges(b.graph)
        rewrite(b)
        if _edges(b.graph) != before:
            fired.add(entry.name)

    return as_rule if entry.roots else as_pass


def _edges(graph):
    return {op: [(x.producer, x.index) for x in op.inputs] for nested in graph.nested() for op in nested.ordered()}


class WorkaroundTest(OracleTest):
    def check_reshaped(self, function, first, second):
        """Convert for the shape of `first`, and let OpenVINO reshape the IR for `second`."""
        graph, names = build_graph(function, [first], [[None] * first.ndim])
        model = convert(Options(graph.as_graph_def(), (InputSpec("x0", first.shape),), tuple(names))).to_openvino()
        model.reshape(list(second.shape))
        for got, want in zip(run_model(model, {"x0:0": second}), tf.nest.flatten(function(second)), strict=True):
            assert_same(got, want.numpy())

    def check_unoptimised(self, function, *arrays, dynamic=None):
        graph, names = build_graph(function, arrays, dynamic or [x.shape for x in arrays])
        model = convert(Options(graph.as_graph_def(), outputs=tuple(names), optimize=False))
        results = run_model(model, {f"x{i}:0": x for i, x in enumerate(arrays)})
        for got, want in zip(results, tf.nest.flatten(function(*map(tf.constant, arrays))), strict=True):
            assert_same(got, want.numpy())
