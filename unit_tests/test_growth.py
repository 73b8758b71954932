"""The work of a conversion grows in step with the graph. It is counted in calls, which no load on the machine moves."""

import cProfile
import tempfile
import unittest
from pathlib import Path

import tensorflow as tf

import mo
from unit_tests.utils.dialects import both_dialects
from unit_tests.utils.oracle import build_graph, floats


def chained(block):
    def function(x, count):
        for _ in range(count):
            x = block(x)
        return x

    return function


def repeated(step, *carried):
    trips = tf.shape(carried[0])[0]
    return tf.while_loop(lambda i, *_: i < trips, lambda i, *values: (i + 1, *step(*values)), [0, *carried])[1:]


def nested(x, depth, trips=None):
    trips = tf.shape(x)[0] if trips is None else trips
    step = lambda i, y: (i + 1, nested(tf.tanh(y), depth - 1, trips))
    return tf.while_loop(lambda i, _: i < trips, step, [0, x])[1] if depth else x


class GrowthTest(unittest.TestCase):
    def calls(self, function, size):
        graph, outputs = build_graph(lambda x: function(x, size), [floats(2, 3, 3, 4)], [[None, None, None, 4]])
        graph_def = graph.as_graph_def()
        with tempfile.TemporaryDirectory() as folder, cProfile.Profile() as profile:
            mo.convert_model(graph_def, output=outputs).save(Path(folder, "model.xml"))
        return sum(entry.callcount for entry in profile.getstats())

    def assert_linear(self, function, size):
        self.calls(function, 1)  # imports and caches
        small, medium, large = (self.calls(function, n * size) for n in (1, 2, 3))
        self.assertLess(large - medium, 1.05 * (medium - small))

    def test_long_chains(self):
        blocks = {
            "constant operands": lambda x: x * floats(4) + floats(4),
            "reciprocals": lambda x: 1 / (x + floats(4)),
            "residual convolutions": lambda x: x + tf.nn.relu(tf.nn.conv2d(x, floats(3, 3, 4, 4), 1, "SAME")),
            "reshapes": lambda x: tf.reshape(tf.tanh(tf.reshape(x, [-1, 4])), tf.shape(x)),
        }
        for name, block in blocks.items():
            with self.subTest(name):
                self.assert_linear(chained(block), 40)

    def test_a_wide_split(self):
        self.assert_linear(lambda x, count: tf.concat([tf.tanh(y) for y in tf.split(x, count)], 1), 100)

    @both_dialects
    def test_a_loop_that_carries_many_values(self):
        def function(x, count):
            step = lambda *values: [tf.tanh(y) + total for total in [tf.add_n(values)] for y in values]
            return tf.add_n(repeated(step, *(x + n for n in range(count))))

        self.assert_linear(function, 30)

    def test_nested_loops(self):
        self.assert_linear(nested, 6)
