"""The answers here come from the installed OpenVINO. `make test-old-openvino` runs the same checks on old releases."""

from unittest import mock

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.middle.legalize import legalize
from mo.middle.workarounds import old_control_flow, old_opsets, old_releases
from mo.progress import Progress
from mo.target import OLDEST, Target
from unit_tests.utils import oracle
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, floats, ints
from unit_tests.utils.workarounds import regression_test_of

LARGE = np.array([2**24 + 1, 2**24, 2**31 - 1, -(2**31), -(2**24) - 1, 2**31 - 1, 7, 123456789], np.int32)
NEIGHBOURS = np.array([2**24, 2**24 + 1, 2**31 - 2, 2**31 - 1, -(2**24), 2**31 - 1, -(2**31), 123456790], np.int32)
MODES = (DYNAMIC, STATIC)


class OldReleaseTest(OracleTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.object(oracle, "convert", self.convert_for_the_oldest))

    def convert_for_the_oldest(self, options):
        model = convert(options._replace(target=Target(OLDEST)))
        again = legalize(model._legalized, Target(OLDEST), [], Progress())
        self.assertEqual(*(sum(map(len, graph.nested())) for graph in (again, model._legalized)), "not idempotent")
        return model


class OpsetTest(OldReleaseTest):
    @regression_test_of(old_opsets.lower_reducing_scatter)
    def test_scatters_that_reduce(self):
        kinds = tf.tensor_scatter_nd_add, tf.tensor_scatter_nd_sub, tf.tensor_scatter_nd_min, tf.tensor_scatter_nd_max
        indices = [[[1, 2], [0, 1]], [[1, 2], [1, 0]]]
        nothing = floats(2, 3, 4), np.zeros([0, 2, 2], np.int32), floats(0, 2, 4)
        self.check(
            lambda *operands: [scatter(*operands) for scatter in kinds],
            *(floats(2, 3, 4), indices, floats(2, 2, 4)),
            dynamic=[[None] * 3, [None, None, 2], [None] * 3],
            also=[nothing],
            modes=MODES,
        )

    @regression_test_of(old_opsets.lower_right_shift)
    def test_every_distance_of_a_right_shift(self):
        self.check(tf.bitwise.right_shift, LARGE[:, None], np.arange(33, dtype=np.int32), modes=MODES)


class KernelTest(OldReleaseTest):
    @regression_test_of(old_releases.compare_integers_by_difference)
    def test_comparisons_of_large_integers(self):
        kinds = tf.equal, tf.not_equal, tf.less, tf.less_equal, tf.greater, tf.greater_equal
        for dtype in np.int32, np.int64:
            constant = NEIGHBOURS.astype(dtype)
            function = lambda x, y, constant=constant: [kind(x, other) for kind in kinds for other in (y, constant)]
            self.check(function, LARGE.astype(dtype), constant, modes=MODES)

    @regression_test_of(old_releases.select_integers_by_arithmetic)
    def test_select_of_large_integers(self):
        self.check(tf.where, np.arange(8) % 2 == 0, LARGE, NEIGHBOURS, modes=MODES)

    @regression_test_of(old_releases.decompose_integer_abs)
    def test_abs_of_large_integers(self):
        self.check(tf.abs, LARGE, modes=MODES)

    @regression_test_of(old_releases.wrap_before_narrowing)
    def test_a_sum_of_bytes_wraps(self):
        function = lambda indices, updates: tf.scatter_nd(indices, updates, [2])
        self.check(function, [[1], [1]], np.array([200, 100], np.uint8), modes=[STATIC])

    @regression_test_of(old_releases.select_identity_for_empty_axis)
    def test_reductions_of_an_empty_axis(self):
        def function(x):
            return tf.reduce_sum(x, 1), tf.reduce_prod(x, 1), tf.reduce_any(x > 0, 1), tf.reduce_all(x < 0, 1)

        self.check(function, floats(3, 2, low=1), also=[(floats(3, 0),)], modes=[DYNAMIC])

    @regression_test_of(old_releases.copy_input_to_output)
    def test_an_input_that_is_also_an_output(self):
        self.check(lambda x: (tf.tanh(x) * tf.exp(x), x), floats(2, 80), also=[(floats(4, 10),)], modes=[DYNAMIC])

    @regression_test_of(old_releases.make_concat_inputs_static)
    def test_a_static_concat_of_a_dynamic_input(self):
        def function(x, y):
            joined = tf.concat([x, tf.tanh(tf.nn.conv2d(y, floats(3, 1, 3, 1), [2, 1], "SAME"))], 1)
            filtered = tf.nn.depthwise_conv2d(joined, floats(3, 2, 1, 2), [1] * 4, "VALID")
            return tf.maximum(2.0, joined), -0.5 + filtered * [0.5, 0.75]

        shapes = [[1, 3, 3, 1], [None, 5, 3, 3]]
        self.check(function, floats(1, 3, 3, 1), floats(1, 5, 3, 3), dynamic=shapes, modes=[DYNAMIC])


class FusionTest(OldReleaseTest):
    @regression_test_of(old_releases.block_concat_reduce_fusion)
    def test_maximum_of_a_concat(self):
        self.check(lambda x, y: tf.reduce_max(tf.concat([x, y], 0), 0) + 1, floats(3), floats(1), modes=[STATIC])

    @regression_test_of(old_releases.eliminate_infinite_bound)
    def test_a_clip_without_an_upper_bound(self):
        self.check(lambda x: tf.clip_by_value(x, 0, np.inf), floats(9), modes=[STATIC])

    @regression_test_of(old_releases.block_broadcast_fusion_into_arithmetic)
    def test_arithmetic_on_a_dynamic_broadcast(self):
        self.check(lambda x, y: tf.fill(tf.shape(x), y) - x, floats(2, 3), 1.5, modes=[DYNAMIC])


class ControlFlowTest(OldReleaseTest):
    @regression_test_of(old_control_flow.give_branches_different_shapes)
    def test_branches_that_give_the_same_shape(self):
        function = lambda x, flag: tf.cond(flag, lambda: x + 1, lambda: -x)
        feeds = [(floats(5), False), (floats(5, seed=1), True)]
        self.check(function, floats(2), True, also=feeds, modes=[DYNAMIC])

    @regression_test_of(old_control_flow.make_initial_dims_dynamic)
    def test_a_list_that_starts_empty(self):
        def function(x):
            def step(i, kept):
                return i + 1, tf.cond(x[i, 0] > 0, lambda: kept.write(kept.size(), x[i]), lambda: kept)

            empty = tf.TensorArray(x.dtype, 0, dynamic_size=True, element_shape=[2])
            return tf.while_loop(lambda i, _: i < tf.shape(x)[0], step, [0, empty])[1].stack()

        self.check(function, np.float32([[1, 2], [-3, 4], [5, 6]]), dynamic=[[None, 2]], modes=[DYNAMIC])

    @regression_test_of(old_control_flow.pass_initial_values_around_loop)
    def test_no_iterations_after_some(self):
        function = lambda x, n: tf.while_loop(lambda i, _: i < n, lambda i, y: (i + 1, y * 2 + x), [0, x])[1]
        self.check(function, floats(3), 2, also=[(floats(2), 0), (floats(3, seed=1), 0)], modes=[DYNAMIC])

    def test_padded_non_max_suppression(self):
        def function(boxes, scores):
            return tf.image.non_max_suppression_padded(boxes, scores, 5, 0.3, pad_to_max_output_size=True, tile_size=8)

        corners = ints(12, 2, low=0, high=6).astype(np.float32)
        self.check(function, np.hstack([corners, corners + 4]), floats(12, low=0), modes=[STATIC])
