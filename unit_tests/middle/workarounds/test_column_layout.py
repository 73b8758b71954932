import tensorflow as tf

from mo.middle.workarounds import column_layout
from mo.ops.convolution import AnyConvolution
from mo.ops.shape import Transpose
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of

FIRST, DEPTHWISE, LAST, BIAS = floats(4, 1, 3, 6), floats(3, 1, 6, 1), floats(2, 1, 6, 5), floats(6)


def network(x):
    x = tf.nn.relu(tf.nn.conv2d(x, FIRST, [2, 1], [[0, 0], [2, 1], [0, 0], [0, 0]]) + BIAS)
    x = tf.nn.depthwise_conv2d(tf.nn.max_pool2d(x, [4, 1], 1, "SAME"), DEPTHWISE, [1] * 4, "SAME")
    return tf.nn.avg_pool2d(tf.nn.conv2d(x, LAST, 1, "SAME", dilations=[3, 1]), [3, 1], [2, 1], "SAME")


def kernels(model):
    return [op.weights.shape[-2:] for op in model._legalized.ordered() if isinstance(op, AnyConvolution)]


class ColumnLayoutTest(WorkaroundTest):
    @regression_test_of(column_layout.turn_columns_into_rows)
    def test_a_column_is_convolved_as_a_row(self):
        model = self.check(
            network, floats(2, 21, 1, 3), dynamic=[[None, None, 1, 3]], also=[[floats(1, 1, 1, 3)]], modes=[DYNAMIC]
        )
        self.assertEqual(kernels(model), [(1, 4), (1, 3), (1, 2)])
        self.assertEqual(sum(isinstance(op, Transpose) for op in model._legalized), 2)

    def test_it_can_be_reshaped_to_an_image(self):
        self.check_reshaped(network, floats(1, 12, 1, 3), floats(2, 9, 4, 3))

    def test_an_image_stays_upright(self):
        self.assertEqual(kernels(self.check(network, floats(1, 12, 2, 3), modes=[STATIC])), [(4, 1), (3, 1), (2, 1)])
