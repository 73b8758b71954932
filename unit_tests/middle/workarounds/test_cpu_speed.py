"""The structure that leads the CPU plugin to its faster kernels."""

import tensorflow as tf

from mo.middle.workarounds import cpu_speed
from mo.ops.elementwise import Add, Subtract
from mo.ops.normalization import MVN
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, floats
from unit_tests.utils.workarounds import regression_test_of


def ranks_of(op_class, model):
    return [op.output.rank for op in model._legalized if isinstance(op, op_class)]


class CpuSpeedTest(OracleTest):
    @regression_test_of(cpu_speed.flatten_layer_norm)
    def test_a_layer_norm_of_rank_four_runs_at_rank_two(self):
        def function(x):
            mean, variance = tf.nn.moments(x, [-1], keepdims=True)
            return (x - mean) * tf.math.rsqrt(variance + 1e-3)

        self.assertEqual(ranks_of(MVN, self.check(function, floats(2, 3, 4, 5), modes=[STATIC])), [2])

    @regression_test_of(cpu_speed.preprocess_by_rows)
    def test_only_a_dynamic_image_is_shifted_by_rows(self):
        function = lambda x: tf.nn.conv2d(x - floats(3), floats(3, 3, 3, 4), 1, "SAME")
        for mode, rank in (DYNAMIC, 3), (STATIC, 4):
            model = self.check(function, floats(1, 5, 6, 3), dynamic=[[1, None, None, 3]], modes=[mode])
            self.assertEqual(ranks_of(Add | Subtract, model), [rank])
