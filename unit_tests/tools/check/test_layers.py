import unittest

import tensorflow as tf

import mo
from unit_tests.utils.oracle import build_graph, floats


class ProbesTest(unittest.TestCase):
    def test_channels_first_layers_get_rows_whatever_follows_them(self):
        def network(x):
            x = tf.nn.conv2d(x, floats(3, 3, 3, 4), 1, "SAME", name="first")
            x = tf.nn.max_pool2d(x, 2, 2, "VALID", name="largest")
            x = tf.nn.avg_pool2d(x, 2, 1, "VALID", name="mean")
            x = tf.nn.conv2d(x, floats(1, 1, 4, 5), 1, "SAME", name="second")
            return tf.reshape(tf.nn.max_pool2d(x, 2, 1, "VALID", name="last"), [-1, 5])

        graph, outputs = build_graph(network, [floats(1, 8, 10, 3)], [(1, 8, 10, 3)])
        rows = [(row["tensor"], row["type"], row["status"]) for row in mo.check(graph, output=outputs)["layers"]]
        types = {
            "first": "Convolution",
            "largest": "MaxPool",
            "mean": "AvgPool",
            "second": "Convolution",
            "last": "MaxPool",
        }
        self.assertEqual(rows[1:-1], [(f"{name}:0", kind, "ok") for name, kind in types.items()])
