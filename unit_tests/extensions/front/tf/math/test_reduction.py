import numpy as np
import tensorflow as tf

from unit_tests.extensions.front.tf.math.test_arithmetic import any_ints
from unit_tests.utils.oracle import OracleTest, covers, floats, ints

NUMERIC = "Sum", "Mean", "Prod", "Max", "Min"
AXES = [], 1, [-1], [0, 2], [2, 1, 0]


def reductions(names, x, all_axes=AXES, keeps=(False, True)):
    ops = [getattr(tf.raw_ops, name) for name in names]
    return [op(input=x, axis=tf.cast(a, tf.int32), keep_dims=keep) for op in ops for a in all_axes for keep in keeps]


class ReductionTest(OracleTest):
    @covers(*NUMERIC, "EuclideanNorm", "L2Loss")
    def test_floats(self):
        self.check(lambda x: [reductions([*NUMERIC, "EuclideanNorm"], x), tf.nn.l2_loss(x)], floats(2, 3, 4))

    @covers("All", "Any")
    def test_booleans(self):
        self.check(lambda x: reductions(["All", "Any"], x), floats(2, 3, 2) > 0, also=[[floats(2, 0, 2) > 0]])

    def test_integers_are_exact_and_wrap(self):
        for dtype in np.int32, np.int8, np.uint8, np.int16:
            with self.subTest(dtype=dtype):
                self.check(lambda x: reductions(NUMERIC, x, [1, [0, 2]], [False]), any_ints(2, 3, 20, dtype=dtype))
        self.check(lambda x: reductions(["Max", "Min", "Mean"], x, [1]), ints(3, 40, dtype=np.int64) + 2**30)
        self.check(lambda x: reductions([*NUMERIC, "EuclideanNorm"], x, [1], [True]), ints(9, 3))

    def test_integers_stay_exact_in_the_next_op(self):
        x = ints(8, 3, low=900, high=1200)
        self.check(lambda x: [y * 3 + 1 for y in reductions(NUMERIC, x * x * 1001 + x, [1])], x)

    def test_empty_tensors(self):
        self.check(lambda x: reductions(NUMERIC, x, [0, 1, [0, 1]]), floats(0, 3))
        self.check(lambda x: reductions(["Sum", "Prod", "Max", "Min"], x, [0, 1], [False]), ints(0, 3))

    def test_a_row_that_is_all_masked(self):
        self.check(lambda mask, x: tf.reduce_max(tf.where(mask, x, -np.inf), 1), [[True], [False]], floats(2, 3))

    def test_axes_known_only_at_inference_time(self):
        def function(x, axes):
            return reductions(["Sum", "Mean", "Max"], x, [axes])

        x = floats(2, 3, 4)
        for axes, others in (1, -1), ([0, -1], [2, 1]), ([0, 1, 2], [2, 0, 1]):
            self.check(function, x, axes, dynamic=[[None] * 3, np.shape(axes)], also=[[x, others]])

    def test_a_dynamic_number_of_axes_needs_keep_dims(self):
        x = ints(2, 3, 4)
        self.check(lambda x, axes: tf.reduce_sum(x, axes, True), x, [1], also=[[x, [0, 2]], [x, np.int32([])]])
        self.assertIn("number of axes", self.refusal(tf.reduce_sum, x, [1], dynamic=[x.shape, [None]]))
