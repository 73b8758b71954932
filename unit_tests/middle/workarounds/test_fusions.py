"""Valid graphs that OpenVINO's own rewrites would change."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import fusions
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


class FusionsTest(WorkaroundTest):
    @regression_test_of(fusions.block_in_place_transpose)
    def test_an_output_that_is_a_view_of_a_convolution_s_input(self):
        def function(x):
            y = tf.nn.softsign(x)
            return tf.reshape(y, [5, 4, 6]), tf.nn.conv2d(y, floats(1, 3, 5, 3), 1, "SAME")

        self.check(function, floats(2, 3, 4, 5), dynamic=[[None, 3, 4, 5]])

    @regression_test_of(fusions.block_lstm_cell_fusion)
    def test_a_cell_with_its_gates_in_another_order(self):
        def cell(x, hidden, state, order):
            gates = tf.matmul(tf.concat([x, hidden], 1), floats(5, 8)) + floats(8)
            parts = tf.split(gates, 4, 1)
            input_gate, candidate, forget, output = (parts[n] for n in order)
            state = state * tf.sigmoid(forget + 1) + tf.sigmoid(input_gate) * tf.tanh(candidate)
            return tf.tanh(state) * tf.sigmoid(output), state

        for order in (3, 1, 2, 0), (0, 2, 1, 3):
            arrays = floats(4, 3), floats(4, 2), floats(4, 2, seed=1)
            self.check(lambda *x, order=order: cell(*x, order), *arrays, dynamic=[[None, 3], [None, 2], [None, 2]])

    @regression_test_of(fusions.block_integer_select_fusion)
    def test_large_integers_chosen_by_floats(self):
        function = lambda x, ids: [tf.where(x > 0, ids, ids - 1), tf.where(~(x < 0) & (x < 9), ids, 0)]
        self.check(function, [1.0, -1.0, 2.0], [2**30 + 1, 2**31 - 1, 2**24 + 1])

    @regression_test_of(fusions.block_pad_fusion)
    def test_same_padding_survives_a_pad_before_it(self):
        def layers(x):
            pooled = tf.nn.max_pool2d(x, 2, 1, "SAME")  # so that no Transpose follows the Pad
            padded = [tf.pad(pooled, [[0, 0], [1, n], [1, 0], [0, 0]]) for n in range(3)]
            return [
                tf.nn.conv2d(padded[0], floats(2, 2, 3, 1), [2, 1], "SAME"),
                tf.nn.depthwise_conv2d(padded[1], floats(3, 3, 3, 1), [1, 2, 2, 1], "SAME"),
                tf.nn.avg_pool2d(padded[2], 3, 2, "SAME"),
            ]

        self.check(layers, floats(1, 4, 3, 3), dynamic=[[None, None, None, 3]], also=[[floats(2, 3, 4, 3)]])

    @regression_test_of(fusions.pad_before_strided_1x1_conv)
    def test_a_pad_before_a_strided_pointwise_convolution(self):
        def layers(x, padding):
            x = tf.nn.depthwise_conv2d(x, floats(2, 3, 4, 1), [1, 1, 1, 1], "SAME") + floats(4)
            x = tf.pad(x, widths) if isinstance(padding, str) else x
            return tf.nn.conv2d(x, floats(1, 1, 4, 3), [2, 1], padding)

        widths = [[0, 0], [1, 1], [0, 2], [0, 0]]
        for padding in "SAME", "VALID", widths:
            with self.subTest(padding):
                self.check(lambda x, padding=padding: layers(x, padding), floats(1, 3, 4, 4))

    @regression_test_of(fusions.block_in_place_transpose)
    def test_an_output_may_be_a_view_of_what_is_resized(self):
        def outputs(x):
            pooled = tf.nn.max_pool2d(x, 2, 2, "VALID")
            return tf.expand_dims(pooled, 2), tf.raw_ops.ResizeNearestNeighbor(images=pooled, size=[2, 2])

        self.check_unoptimised(outputs, floats(1, 4, 4, 2))

    @regression_test_of(fusions.add_axes_to_slope)
    def test_slopes_that_are_as_many_as_the_second_axis_is_long(self):
        slopes, x = np.float32([-0.5, 0.5]), floats(3, 2, 2, 2)
        for formula in (
            lambda x: tf.nn.relu(x) + (x - tf.abs(x)) * slopes * 0.5,
            lambda x: tf.nn.relu(x) - tf.nn.relu(-x) * slopes,
            lambda x: tf.nn.relu(x) + -tf.nn.relu(-x) * slopes,
        ):
            self.check_unoptimised(formula, x)

    @regression_test_of(fusions.block_in_place_transpose)
    def test_a_convolution_s_input_that_is_also_concatenated(self):
        def function(x):
            return tf.concat([y := tf.nn.softsign(x), x], 0), tf.nn.conv2d(y, floats(1, 2, 4, 4), 1, "VALID")

        self.check(function, floats(1, 6, 6, 4), dynamic=[[None, 6, 6, 4]])

    @regression_test_of(fusions.block_unsqueeze_gather_fusion)
    def test_a_list_of_one_index_along_a_new_axis(self):
        self.check(lambda x: tf.gather(x[None], [0]), floats(4, 4, 3))

    @regression_test_of(fusions.block_bias_fusion_into_matmul)
    def test_a_vector_along_the_second_axis_of_a_matmul(self):
        for size in 4, 6:
            function = lambda x, size=size: tf.nn.relu(x @ floats(2, 4) + floats(4)) * floats(size, 1, 1)
            self.check(function, floats(2, size, 5, 2), dynamic=[[None, size, 5, 2]])

    @regression_test_of(fusions.block_bias_fusion_into_matmul)
    def test_a_bias_of_a_matmul_with_dynamic_columns(self):
        function = lambda x, y: tf.matmul(x, y, transpose_a=True) + floats(1, 4)
        self.check(function, floats(1, 1, 3, 1), floats(1, 1, 3, 4), dynamic=[[1, 1, None, 1], [1, None, None, None]])

    @regression_test_of(fusions.block_split_concat_fusion)
    def test_unstacked_parts_concatenated_again(self):
        function = lambda x: [tf.concat(tf.unstack(x, axis=1), axis) for axis in range(3)]
        self.check(function, floats(3, 2, 4, 5), dynamic=[[None, 2, None, None]])

    @regression_test_of(fusions.block_split_concat_fusion)
    def test_parts_of_a_split_repeated(self):
        function = lambda x: tf.concat([part for part in tf.split(x, 2, 2) for _ in range(2)], 2)
        self.check(function, floats(3, 3, 4, 2))

    @regression_test_of(fusions.block_softmax_fusion)
    def test_a_softmax_that_drops_its_axis(self):
        functions = [
            lambda x: (powers := tf.exp(x)) / tf.reduce_sum(powers, 1),
            lambda x: (powers := tf.exp(x - tf.reduce_max(x, 1))) / tf.reduce_sum(powers, 1, keepdims=True),
        ]
        for function in functions:
            self.check(function, floats(4, 4))

    @regression_test_of(fusions.block_space_to_batch_fusion)
    def test_a_padded_batch_ahead_of_space_to_depth(self):
        def function(x):
            padded = tf.pad(tf.transpose(x, [1, 0, 2, 3]), [[1, 0], [0, 0], [1, 1], [0, 2]])
            return tf.transpose(tf.nn.space_to_depth(tf.transpose(padded, [0, 2, 3, 1]), 2), [3, 0, 1, 2])

        self.check_unoptimised(function, floats(4, 4, 4, 4))

    @regression_test_of(fusions.block_scale_fusion_into_conv)
    def test_a_factor_for_each_column_before_a_kernel_of_that_width(self):
        def function(x):
            y = tf.nn.conv2d(x, floats(2, 2, 1, 2), 3, "VALID") * np.float32([[0.75], [0]])
            return tf.nn.conv2d(y, floats(2, 2, 2, 2), 1, "SAME")

        self.check(function, floats(2, 7, 6, 1), dynamic=[[None, 7, 6, 1]])

    @regression_test_of(fusions.block_scale_fusion_into_conv)
    def test_a_factor_for_each_column_before_padding(self):
        def function(x):
            padded = tf.pad(tf.nn.relu6(x) * floats(3, 1), [[0, 0], [0, 0], [0, 2], [0, 0]])
            return tf.nn.conv2d(padded, floats(3, 3, 4, 1), [1, 2], "SAME")

        self.check(lambda x: function(tf.nn.conv2d(x, floats(3, 1, 2, 4), 1, "VALID")), floats(2, 7, 3, 2))

    @regression_test_of(fusions.block_reduce_hoisting)
    def test_a_reduction_that_keeps_an_axis_before_a_new_one(self):
        self.check(lambda x: tf.reduce_mean(x[..., None], 1, keepdims=True), floats(1, 3, 4))
        self.check(lambda x: tf.reduce_sum(tf.reshape(x, [3, 4, 1, 4]), 0, keepdims=True), floats(3, 4, 4))

    @regression_test_of(fusions.isolate_single_channel_deconv)
    def test_a_transposed_convolution_to_one_channel_and_one_column(self):
        def function(x):
            return tf.nn.conv2d_transpose(x, floats(3, 1, 1, 3), tf.shape(x) * [1, 2, 1, 0] + [0, 0, 0, 1], [2, 1])

        self.check(function, floats(5, 3, 1, 3), dynamic=[[5, 3, None, 3]])

    def test_a_dimension_from_a_constant_over_a_reduction(self):
        def function(x):
            size = tf.cast(tf.shape(x), tf.float32)
            scales = 600 / tf.reduce_min(size), 90 / (tf.reduce_max(size) + 1), [990, 980] - tf.reduce_sum(size)
            return [tf.range(tf.cast(tf.round(size * scale), tf.int32)[0]) for scale in scales]

        self.check(function, floats(9, 8), also=[[np.zeros((533, 400), np.float32)], [floats(107, 80)]])

    def test_a_reduction_as_the_second_operand(self):
        def function(x):
            kinds = tf.subtract, tf.divide, tf.pow, tf.math.floormod
            return [kind(tf.constant([[3.0], [5.0]]), tf.reduce_sum(x + n, 1, True)) for n, kind in enumerate(kinds)]

        self.check(function, floats(2, 3, low=0))

    def test_a_pointwise_transposed_convolution_of_one_dynamic_dimension(self):
        def function(x):
            return tf.nn.conv2d_transpose(x, floats(1, 1, 1, 4), tf.shape(x) * [1, 1, 1, 0] + [0, 0, 0, 1], 1)

        self.check(function, floats(2, 6, 4, 4), dynamic=[[2, 6, None, 4]], also=[[floats(2, 6, 7, 4)]])

    @regression_test_of(fusions.block_divide_fusion_into_reduce)
    def test_a_resize_that_keeps_the_aspect_ratio(self):
        def function(x):
            size = tf.cast(tf.shape(x), tf.float32)
            return tf.image.resize(x[..., None], tf.cast(size * (20 / tf.reduce_min(size)), tf.int32))

        self.check(function, floats(9, 8), modes=[DYNAMIC])

    @regression_test_of(fusions.block_channel_fusion_into_reduce)
    def test_a_bias_after_a_reduction_of_rank_3(self):
        bias = floats(3)
        for function in [
            lambda x: tf.reduce_sum(x, -1) + bias,
            lambda x: tf.nn.relu(tf.reduce_max(x, 2, keepdims=True)) * bias[:, None],
            lambda x: tf.reduce_mean(x, 0) - bias[:, None],
        ]:
            self.check(function, floats(2, 3, 8), modes=[STATIC, DYNAMIC])

    @regression_test_of(fusions.add_axes_before_broadcasting)
    def test_activations_whose_constant_adds_axes(self):
        slope = np.float32([[[0.1]]])
        for function in lambda x: tf.maximum(x, x * slope), lambda x: x * tf.sigmoid(x * slope):
            self.check(function, floats(3, 4), modes=[STATIC])

    @regression_test_of(fusions.block_broadcasting_prelu_fusion)
    def test_slopes_that_broadcast_their_input(self):
        self.check(lambda x: tf.nn.relu(x) - floats(3, 4) * tf.nn.relu(-x), floats(1, 4), modes=[STATIC])


class OverhangingConvolutionTest(WorkaroundTest):
    @regression_test_of(fusions.pad_before_overhanging_conv)
    def test_a_window_that_covers_only_padding(self):
        def function(x):
            sides = [1, 3], [3, 0]
            return [tf.nn.conv2d(x, floats(3, 2, 1, 1), 1, [[0, 0], [0, 0], pads, [0, 0]]) for pads in sides]

        self.check(function, floats(2, 7, 6, 1))

    @regression_test_of(fusions.pad_before_overhanging_conv)
    def test_a_wide_pad_that_openvino_would_fuse(self):
        function = lambda x: tf.nn.conv2d(tf.pad(x, [[0, 0], [2, 0], [1, 3], [0, 0]]), floats(3, 2, 1, 1), 1, "VALID")
        self.check_unoptimised(function, floats(2, 7, 6, 1))
        self.check(function, floats(2, 7, 6, 1))
