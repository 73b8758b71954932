import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import OracleTest, covers, floats


def tied(*shape):
    return floats(*shape).round()


class PoolingGradientTest(OracleTest):
    @covers("AvgPoolGrad", "MaxPoolGrad", "MaxPoolGradV2", "MaxPoolGradWithArgmax")
    def test_images(self):
        gradients = gradient_of(
            lambda x: tf.nn.avg_pool2d(x, [3, 2], [2, 1], "SAME"),
            lambda x: tf.nn.avg_pool2d(x, 2, 3, "VALID"),
            lambda x: tf.nn.max_pool2d(x, [3, 4], [2, 1], "SAME"),
            lambda x: tf.nn.max_pool2d(x, 3, 2, [[0, 0], [1, 2], [2, 0], [0, 0]]),
            lambda x: tf.raw_ops.MaxPoolV2(input=x, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1], padding="VALID"),
            lambda x: tf.nn.max_pool_with_argmax(x, 2, 1, "VALID")[0],
        )
        self.check(gradients, tied(2, 5, 6, 3), also=[[tied(1, 8, 3, 2)]])

    @covers("AvgPool3DGrad", "MaxPool3DGrad")
    def test_volumes(self):
        gradients = gradient_of(
            lambda x: tf.nn.avg_pool3d(x, [2, 3, 2], [1, 2, 2], "SAME"),
            lambda x: tf.nn.max_pool3d(x, [2, 3, 2], [1, 2, 2], "SAME"),
        )
        self.check(gradients, floats(2, 3, 4, 5, 2), also=[[floats(1, 4, 5, 2, 3)]])
