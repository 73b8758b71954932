"""More ways to compare with TensorFlow, for faults that the usual conversion does not meet."""

import tensorflow as tf

from mo.convert import convert
from mo.options import Options
from mo.options.options import InputSpec
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, run_model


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
