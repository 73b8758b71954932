import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from unit_tests.utils.oracle import covers, floats, ints
from unit_tests.utils.xla import XlaTest, computation


class XlaReductionTest(XlaTest):
    @covers("XlaReduce")
    def test_each_computation(self):
        def reductions(x):
            starts = [(tf.add, 0.0), (tf.multiply, 1.0), (tf.maximum, -np.inf), (tf.minimum, -1.0)]
            numbers = [xla.reduce(x, start, [0, 2], computation(function)) for function, start in starts]
            tests = [(tf.logical_and, True), (tf.logical_or, False)]
            return numbers + [xla.reduce(x > 0, start, [0], computation(test, tf.bool)) for test, start in tests]

        self.check(reductions, floats(2, 3, 4))

    @covers("XlaVariadicReduce", "XlaVariadicReduceV2")
    def test_several_operands(self):
        def reductions(x, y):
            def step(a, b, c, d):
                return tf.function(tf.maximum)(c, a), b + d

            mixed, alike = computation(step, tf.float32, tf.int32), computation(step, tf.float32, tf.float32)
            return [
                xla.variadic_reduce([x, y], [-np.inf, 0], [1], mixed),
                xla.gen_xla_ops.xla_variadic_reduce([x, -x], [-np.inf, 0.0], [0], alike),
            ]

        self.check(reductions, floats(3, 4), ints(3, 4, high=2**28))

    @covers("XlaReduceWindow")
    def test_windows(self):
        def pools(x):
            plain = {"window_strides": [1, 2, 1, 1], "padding": [[0, 0], [1, 1], [0, 1], [0, 0]]}
            dilated = {**plain, "base_dilations": [1, 1, 2, 1], "window_dilations": [1, 2, 1, 1]}
            return [
                xla.reduce_window(x, start, computation(function), window, **options)
                for function, start in [(tf.add, 0.0), (tf.maximum, -np.inf), (tf.minimum, 0.5)]
                for window, options in [([1, 3, 2, 1], plain), ([2, 2, 3, 2], dilated)]
            ]

        self.check(pools, floats(2, 6, 5, 3), also=[[floats(3, 2, 4, 2)]])

    def test_an_argmax_as_jax_writes_it(self):
        def better(x, i, y, j):
            takes_x = (x > y) | tf.math.is_nan(x)
            return tf.where(takes_x, x, y), tf.where(takes_x | (tf.equal(x, y) & (i < j)), i, j)

        def argmax(x, places):
            step = computation(better, tf.float32, tf.int32)
            return [xla.variadic_reduce([x, places], [-np.inf, 0], axes, step) for axes in ([1], [2, 0])]

        tied = lambda *shape: (np.round(floats(*shape)), ints(*shape, low=0, high=99))
        self.check(argmax, *tied(2, 7, 3), also=[tied(1, 1, 4), tied(3, 0, 2), tied(2, 16, 1)])

    def test_other_computations_over_windows_are_refused(self):
        for function in lambda a, b: a + b * b, lambda a, b: a + a, tf.subtract:
            message = self.refusal(lambda x, f=function: xla.reduce_window(x, 0.0, computation(f), [2]), floats(3))
            self.assertIn("its computation is not a sum", message)

    def test_a_computation_on_tensors_is_refused(self):
        step = computation(lambda a, b: tf.reduce_max(tf.stack([a, b])))
        self.assertIn(
            "more than arithmetic on scalars", self.refusal(lambda x: xla.reduce(x, 0.0, [0], step), floats(3))
        )
