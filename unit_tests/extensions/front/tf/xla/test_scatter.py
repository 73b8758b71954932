import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla
from tensorflow.compiler.xla.xla_data_pb2 import ScatterDimensionNumbers

from unit_tests.utils.oracle import covers, floats, ints
from unit_tests.utils.xla import XlaTest, computation


def scatter(x, indices, updates, function, **numbers):
    step = computation(function, x.dtype)
    return xla.scatter(x, indices, updates, step, ScatterDimensionNumbers(**numbers), indices_are_sorted=False)


class XlaScatterTest(XlaTest):
    @covers("XlaScatter")
    def test_each_computation_on_rows_that_repeat_or_are_missing(self):
        numbers = {"update_window_dims": [1], "inserted_window_dims": [0], "scatter_dims_to_operand_dims": [0]}
        functions = tf.add, tf.multiply, tf.maximum, tf.minimum, lambda _, new: new, lambda old, new: old * 2 - new

        def scatters(*operands):
            return [scatter(*operands, function, **numbers, index_vector_dim=1) for function in functions]

        self.check(scatters, floats(4, 3), [2, -1, 0, 2, 4], floats(5, 3), also=[[floats(2, 5), [1], floats(1, 5)]])
        self.check(scatters, ints(4, 3), np.int64([[3], [1], [3]]), ints(3, 3))

    def test_windows_out_of_bounds_are_skipped(self):
        numbers = {"update_window_dims": [0, 2], "inserted_window_dims": [1], "scatter_dims_to_operand_dims": [2, 1]}
        function = lambda *operands: scatter(*operands, tf.add, **numbers, index_vector_dim=0)
        self.check(function, floats(3, 4, 5), [[0, 3, 4, 1], [1, 3, 0, 4]], floats(2, 4, 2))
