import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla

from unit_tests.utils.oracle import covers, floats, ints
from unit_tests.utils.xla import XlaTest


def comparator(function, *dtypes):
    scalars = [tf.TensorSpec([], dtype) for dtype in dtypes for _ in range(2)]
    return tf.function(function, autograph=False).get_concrete_function(*scalars)


class SortTest(XlaTest):
    @covers("XlaVariadicSort")
    def test_ties_keep_their_order(self):
        greater = comparator(lambda a, b, c, d: a > b, tf.int32, tf.float32)

        def sorts(keys, values):
            return [xla.xla_variadic_sort([keys, values], axis, greater, is_stable=True) for axis in (0, 1)]

        also = [[ints(*shape) + np.int32(2**30), floats(*shape)] for shape in [(1, 70), (16, 2), (0, 3)]]
        self.check(sorts, ints(3, 11, low=0, high=4), floats(3, 11), also=also)
