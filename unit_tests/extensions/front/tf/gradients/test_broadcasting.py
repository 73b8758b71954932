import numpy as np
import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import STATIC, OracleTest, assert_same, covers, floats, run_model


def summed(x, y, reshape=True):
    """As TensorFlow 1 writes it, without keep_dims."""
    shape, other = tf.raw_ops.Shape(input=x), tf.raw_ops.Shape(input=y)
    axes, _ = tf.raw_ops.BroadcastGradientArgs(s0=shape, s1=other)
    total = tf.reduce_sum(x * y, axes)
    return tf.reshape(total, shape) if reshape else total


class BroadcastGradientTest(OracleTest):
    @covers("BiasAddGrad")
    def test_bias(self):
        def function(x):
            return [tf.raw_ops.BiasAddGrad(out_backprop=x, data_format=name) for name in ("NHWC", "NCHW")]

        self.check(function, floats(2, 3, 4, 5), also=[[floats(0, 2, 1, 3)]])

    def test_binary_ops(self):
        shapes = [(2, 3, 4), (3, 4)], [(1, 1, 1), (3, 2)], [(2, 3, 4), (1, 1)], [(2, 1, 4), (0, 4)]
        others = [[floats(*x), floats(*y)] for x, y in shapes]
        self.check(gradient_of(tf.multiply, tf.subtract, tf.maximum), floats(2, 1, 4), floats(3, 1), also=others)

    @covers("BroadcastGradientArgs")
    def test_the_axes_follow_a_reshape(self):
        model = self.check(summed, floats(1, 4), floats(3, 4)).to_openvino()
        x, y = floats(3, 1), floats(3, 5)
        model.reshape({"x0:0": x.shape, "x1:0": y.shape})
        assert_same(run_model(model, {"x0:0": x, "x1:0": y})[0], (x * y).sum(1, keepdims=True))

    def test_constant_shapes(self):
        def function(x):
            pairs = ([2, 1, 1], [3, 1]), ([1, 2], [1, 2]), ([1, 2], [2]), ([], [1]), ([0, 1], [1, 1])
            return x, [tf.raw_ops.BroadcastGradientArgs(s0=np.int32(s0), s1=np.int32(s1)) for s0, s1 in pairs]

        self.check(function, floats(1), modes=[STATIC])

    def test_refuses_a_sum_of_unknown_rank(self):
        self.assertIn("rank", self.refusal(lambda x, y: summed(x, y, reshape=False), floats(1, 4), floats(3, 4)))
