import unittest

import numpy as np
import tensorflow as tf

import mo
from mo.errors import ShapeError
from unit_tests.extensions.front.tf.math.test_arithmetic import apply
from unit_tests.utils.graph_defs import FLOAT, const, graph_def, node
from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
COMPARISONS = "Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"


class ComparisonTest(OracleTest):
    @covers(*COMPARISONS)
    def test_every_pair(self):
        large = [-(2**31), -1, 2**24, 2**24 + 1, 2**31 - 2, 2**31 - 1]
        for x in np.float32([0, -0.0, 1, np.inf, np.nan]), np.int32(large), np.int64(large), np.uint8([0, 9, 255]):
            with self.subTest(dtype=x.dtype):
                self.check(lambda x, y: apply(COMPARISONS, x, y), x[:, None], x)
        self.check(lambda x: apply(COMPARISONS, x, 2**24 + 1), large)

    def test_shapes_that_cannot_be_equal(self):
        def function(x):
            return [op(x=x[:, :2], y=[1, 2, 3], incompatible_shape_error=False) for op in (raw.Equal, raw.NotEqual)]

        self.check(function, ints(1, 2), dynamic=[[None, 2]])

    @covers("ApproximateEqual")
    def test_approximate_equality(self):
        self.check(lambda x, y: raw.ApproximateEqual(x=x, y=y, tolerance=0.5), [1.0, 1, 1, 1], [1.25, 1.5, 0, np.nan])

    @covers("LogicalAnd", "LogicalOr", "LogicalNot")
    def test_logic(self):
        names = "LogicalAnd", "LogicalOr", "Equal", "NotEqual"
        self.check(lambda x, y: [*apply(names, x, y), ~x], [[True], [False]], [True, False])

    @covers("Select")
    def test_a_vector_chooses_rows(self):
        for shape in (), (3,), (3, 3):
            self.check(lambda c, x, y: raw.Select(condition=c, x=x, y=y), floats(*shape) > 0, ints(3, 3), -ints(3, 3))

    @covers("SelectV2")
    def test_all_three_operands_broadcast(self):
        self.check(tf.where, floats(4, 1, 3) > 0, floats(2, 1), np.float32(np.nan))
        self.check(tf.where, floats(4) > 0, np.int32(2**30 + 1), ints(2, 1))
        self.check(tf.where, floats(4) > 0, floats(4, seed=1) > 0, floats(4, seed=2) > 0)

    def test_strings(self):
        words = np.array([b"a", b"bc"], object)
        self.check(tf.where, [[True], [False]], words, words[:1])


class MalformedSelectTest(unittest.TestCase):
    def test_a_condition_larger_than_the_branches_is_refused(self):
        operands = const("c", np.ones((2, 3), bool)), const("x", np.float32([[1], [2]]))
        with self.assertRaisesRegex(ShapeError, "larger than the branches"):
            mo.convert_model(graph_def(*operands, node("y", "Select", "c", "x", "x", T=FLOAT)))
