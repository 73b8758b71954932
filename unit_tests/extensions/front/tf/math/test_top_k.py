import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


class RankingTest(OracleTest):
    @covers("ArgMax", "ArgMin")
    def test_the_first_extreme_wins(self):
        def function(x):
            return [[tf.argmax(x, axis), tf.argmin(x, axis, tf.int32)] for axis in (0, 1, -1)]

        for dtype in np.float32, np.int32, np.uint8, bool:
            with self.subTest(dtype=dtype):
                self.check(function, ints(3, 20, 300, low=0, high=4, dtype=dtype))
        self.check(function, ints(4, 50) + 2**30)
        self.check(function, np.float32([[-np.inf] * 3, [np.inf] * 3, [-0.0, 0, -0.0]]))

    def test_axis_known_only_at_inference_time(self):
        self.check(tf.argmax, ints(2, 3, 4), 1, also=[[ints(2, 3, 4), -1]])

    @covers("TopKV2")
    def test_equal_values_keep_their_order(self):
        for length in 6, 40, 3000:
            for dtype in np.float32, np.int64:
                x = ints(3, length, dtype=dtype)
                self.check(lambda x: [tf.math.top_k(x, k) for k in (0, 1, 2, 6, tf.shape(x)[1])], x)
        self.check(lambda x: tf.math.top_k(x, 3, index_type=tf.int64), ints(9, dtype=np.int8))

    def test_k_known_only_at_inference_time(self):
        x = np.float32([[1, -np.inf, 3, -np.inf]])
        self.check(tf.math.top_k, x, 2, also=[[x, 0], [x, 4], [floats(2, 0), 0], [floats(0, 3), 2]])

    @covers("TopK")
    def test_k_as_an_attribute(self):
        def make_old(graph_def):
            (node,) = (node for node in graph_def.node if node.op == "TopKV2")
            node.op, node.attr["k"].i = "TopK", 2
            del node.input[1], node.attr["Tk"], node.attr["index_type"]

        self.check(lambda x: tf.math.top_k(x, 2), floats(3, 5), edit=make_old)
