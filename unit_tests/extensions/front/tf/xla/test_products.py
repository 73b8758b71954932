import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla
from tensorflow.compiler.xla.xla_data_pb2 import ConvolutionDimensionNumbers, DotDimensionNumbers

from unit_tests.utils.oracle import covers, floats, ints
from unit_tests.utils.xla import XlaTest


def layouts(data, kernel, result):
    """Dimension numbers from the likes of "N01C", "01IO" and "NC01"."""

    def spatial(layout):
        return [layout.index(str(axis)) for axis in range(len(layout) - 2)]

    return ConvolutionDimensionNumbers(
        input_batch_dimension=data.index("N"),
        input_feature_dimension=data.index("C"),
        input_spatial_dimensions=spatial(data),
        kernel_input_feature_dimension=kernel.index("I"),
        kernel_output_feature_dimension=kernel.index("O"),
        kernel_spatial_dimensions=spatial(kernel),
        output_batch_dimension=result.index("N"),
        output_feature_dimension=result.index("C"),
        output_spatial_dimensions=spatial(result),
    ).SerializeToString()


def contraction(left, right, left_batch=(), right_batch=()):
    return DotDimensionNumbers(
        lhs_contracting_dimensions=left,
        rhs_contracting_dimensions=right,
        lhs_batch_dimensions=left_batch,
        rhs_batch_dimensions=right_batch,
    ).SerializeToString()


class XlaProductsTest(XlaTest):
    @covers("XlaConv", "XlaConvV2")
    def test_convolutions(self):
        def convolutions(x):
            usual, odd = layouts("N01C", "01IO", "N01C"), layouts("N10C", "O1I0", "1CN0")
            plain = [2, 1], [[1, 1], [0, 2]], [1, 1], [1, 2]
            spread = [1, 2], [[2, -1], [-1, 3]], [2, 3], [1, 1]
            transposed = [1, 1], [[2, 1], [2, 1]], [2, 2], [1, 1]
            return [
                xla.xla_conv(x, floats(3, 2, 4, 5), *plain, 1, usual, ""),
                xla.xla_conv_v2(x, floats(3, 3, 1, 8), *transposed, 4, usual, "", tf.float32),
                xla.xla_conv_v2(x, floats(6, 2, 2, 3), *spread, 2, odd, "", tf.float32),
            ]

        self.check(convolutions, floats(2, 6, 7, 4), also=[[floats(1, 3, 5, 4)]])

    def test_bytes_accumulate_in_the_preferred_type(self):
        def products(x):
            weights, numbers = ints(3, 4, 2, low=-128, high=128, dtype=np.int8), layouts("N0C", "0IO", "NC0")
            return [
                xla.xla_conv_v2(x, weights, [1], [[1, 1]], [1], [1], 1, numbers, "", tf.int32),
                xla.xla_dot_v2(x, weights, contraction([2], [1]), "", tf.int32),
            ]

        self.check(products, ints(2, 5, 4, low=-128, high=128, dtype=np.int8))

    def test_batch_groups_are_refused(self):
        def grouped(x):
            numbers = layouts("N0C", "0IO", "N0C")
            return xla.xla_conv_v2(x, floats(1, 4, 2), [1], [[0, 0]], [1], [1], 1, numbers, "", tf.float32, 2)

        self.assertIn("no batch groups", self.refusal(grouped, floats(2, 5, 4)))

    @covers("XlaDot", "XlaDotV2")
    def test_dots(self):
        def dots(x, y):
            return [
                xla.xla_dot(x, y, contraction([2], [0]), ""),
                xla.xla_dot_v2(x, y, contraction([2], [0], [1, 0], [1, 2]), "", tf.float32),
                xla.xla_dot_v2(x, y, contraction([2, 0], [0, 2]), "", tf.float32),
                xla.xla_dot_v2(x, y, contraction([], [], [1], [1]), "", tf.float32),
            ]

        self.check(dots, floats(2, 3, 4), floats(4, 3, 2))
