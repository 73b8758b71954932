import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
FLAGS = list(itertools.product([False, True], repeat=2))


class MatMulTest(OracleTest):
    @covers("MatMul")
    def test_transposes(self):
        def function(x, y):
            return [raw.MatMul(a=x, b=y, transpose_a=first, transpose_b=second) for first, second in FLAGS]

        for make in floats, ints:
            self.check(function, make(3, 3), make(3, 3, seed=1))

    def test_empty_matrices(self):
        self.check(tf.matmul, floats(2, 0), floats(0, 3), also=[[floats(0, 2), floats(2, 3)]])

    @covers("BatchMatMul", "BatchMatMulV2")
    def test_batches(self):
        self.check(lambda x, y: raw.BatchMatMul(x=x, y=y, adj_y=True), floats(2, 3, 4), floats(2, 5, 4))
        self.check(
            lambda x, y: [raw.BatchMatMulV2(x=x, y=y, adj_x=first, adj_y=second) for first, second in FLAGS],
            floats(2, 1, 3, 3),
            floats(4, 3, 3),
        )

    @covers("BatchMatMulV3")
    def test_a_wider_result(self):
        x, y = ints(2, 3, 4, low=-128, high=128, dtype=np.int8), ints(4, 5, low=-128, high=128, dtype=np.int8)
        self.check(lambda x, y: raw.BatchMatMulV3(x=x, y=y, Tout=tf.int32), x, y)

    def test_refuses_dimensions_that_differ(self):
        def transpose(graph_def):
            next(node for node in graph_def.node if node.op == "MatMul").attr["transpose_b"].b = True

        self.assertIn("[2,3] and [3,4]", self.refusal(tf.matmul, floats(2, 3), floats(3, 4), edit=transpose))
