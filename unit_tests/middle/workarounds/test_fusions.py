"""Valid graphs that OpenVINO's own rewrites would change."""

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest


class RewriteFaultsTest(WorkaroundTest):
    def test_an_output_that_is_a_view_of_a_convolution_s_input(self):
        def function(x):
            y = tf.nn.softsign(x)
            return tf.reshape(y, [5, 4, 6]), tf.nn.conv2d(y, floats(1, 3, 5, 3), 1, "SAME")

        self.check(function, floats(2, 3, 4, 5), dynamic=[[None, 3, 4, 5]])

    def test_a_cell_with_another_activation(self):
        def cell(x, hidden, state, squash):
            gates = tf.matmul(tf.concat([x, hidden], 1), floats(5, 8)) + floats(8)
            admit, content, forget, output = tf.split(gates, 4, 1)
            state = state * tf.sigmoid(forget + 1) + tf.sigmoid(admit) * tf.tanh(content)
            return squash(state) * tf.sigmoid(output), state

        for squash in tf.sigmoid, tf.nn.relu:
            arrays = floats(4, 3), floats(4, 2), floats(4, 2, seed=1)
            self.check(lambda *x, squash=squash: cell(*x, squash), *arrays, dynamic=[[None, 3], [None, 2], [None, 2]])

    def test_large_integers_chosen_by_floats(self):
        function = lambda x, ids: [tf.where(x > 0, ids, ids - 1), tf.where(~(x < 0) & (x < 9), ids, 0)]
        self.check(function, [1.0, -1.0, 2.0], [2**30 + 1, 2**31 - 1, 2**24 + 1])

    def test_same_padding_survives_a_pad_before_it(self):
        def windows(x):
            padded = [tf.pad(x, [[0, 0], [1, n], [1, 0], [0, 0]]) for n in range(3)]
            return [
                tf.nn.conv2d(padded[0], floats(2, 2, 3, 1), [2, 1], "SAME"),
                tf.nn.depthwise_conv2d(padded[1], floats(3, 3, 3, 1), [1, 2, 2, 1], "SAME"),
                tf.nn.avg_pool2d(padded[2], 3, 2, "SAME"),
            ]

        self.check(windows, floats(1, 4, 3, 3), dynamic=[[None, None, None, 3]], also=[[floats(2, 3, 4, 3)]])

    def test_a_pad_before_a_strided_pointwise_convolution(self):
        def layers(x, padding):
            x = tf.nn.depthwise_conv2d(x, floats(2, 3, 4, 1), [1, 1, 1, 1], "SAME") + floats(4)
            x = tf.pad(x, widths) if isinstance(padding, str) else x
            return tf.nn.conv2d(x, floats(1, 1, 4, 3), [2, 1], padding)

        widths = [[0, 0], [1, 1], [0, 2], [0, 0]]
        for padding in "SAME", "VALID", widths:
            with self.subTest(padding):
                self.check(lambda x, padding=padding: layers(x, padding), floats(1, 3, 4, 4))

    def test_empty_parts_keep_their_length(self):
        self.check(lambda x, y: tf.concat([x, y], 1), floats(0, 1), floats(0, 2), dynamic=[[0, 1], [None, None]])

    def test_an_output_may_be_a_view_of_what_is_resized(self):
        def outputs(x):
            pooled = tf.nn.max_pool2d(x, 2, 2, "VALID")
            return tf.expand_dims(pooled, 2), tf.raw_ops.ResizeNearestNeighbor(images=pooled, size=[2, 2])

        self.check_unoptimised(outputs, floats(1, 4, 4, 2))

    def test_slopes_that_are_as_many_as_the_second_axis_is_long(self):
        slopes, x = np.float32([-0.5, 0.5]), floats(3, 2, 2, 2)
        for spelling in (
            lambda x: tf.nn.relu(x) + (x - tf.abs(x)) * slopes * 0.5,
            lambda x: tf.nn.relu(x) - tf.nn.relu(-x) * slopes,
            lambda x: tf.nn.relu(x) + -tf.nn.relu(-x) * slopes,
        ):
            self.check_unoptimised(spelling, x)

    def test_the_abs_of_a_joined_vector_that_has_other_readers(self):
        self.check(lambda x, y: [(z := tf.concat([x, y], 0)) + 1, tf.abs(z)], floats(5), floats(2))

    def test_a_convolution_s_input_that_is_also_joined(self):
        def function(x):
            return tf.concat([y := tf.nn.softsign(x), x], 0), tf.nn.conv2d(y, floats(1, 2, 4, 4), 1, "VALID")

        self.check(function, floats(1, 6, 6, 4), dynamic=[[None, 6, 6, 4]])

    def test_a_list_of_one_index_along_a_new_axis(self):
        self.check(lambda x: tf.gather(x[None], [0]), floats(4, 4, 3))

    def test_an_empty_transpose(self):
        self.check(lambda x: tf.transpose(x, [2, 0, 1]) * 2, floats(0, 16, 1))

    def test_a_vector_along_the_second_axis_of_a_product(self):
        for size in 4, 6:
            function = lambda x, size=size: tf.nn.relu(x @ floats(2, 4) + floats(4)) * floats(size, 1, 1)
            self.check(function, floats(2, size, 5, 2), dynamic=[[None, size, 5, 2]])

    def test_new_axes_of_an_empty_tensor_with_a_dynamic_size(self):
        self.check(lambda x: [x[:, None] * 2, tf.squeeze(x * 3, 3)], floats(4, 0, 5, 1), dynamic=[[None, 0, 5, 1]])

    def test_a_bias_of_a_product_with_dynamic_columns(self):
        function = lambda x, y: tf.matmul(x, y, transpose_a=True) + floats(1, 4)
        self.check(function, floats(1, 1, 3, 1), floats(1, 1, 3, 4), dynamic=[[1, 1, None, 1], [1, None, None, None]])

    def test_unstacked_parts_joined_again(self):
        function = lambda x: [tf.concat(tf.unstack(x, axis=1), axis) for axis in range(3)]
        self.check(function, floats(3, 2, 4, 5), dynamic=[[None, 2, None, None]])

    def test_parts_of_a_split_repeated(self):
        function = lambda x: tf.concat([part for part in tf.split(x, 2, 2) for _ in range(2)], 2)
        self.check(function, floats(3, 3, 4, 2))

    def test_negative_numbers_computed_from_sizes(self):
        def function(x):
            less = tf.shape(x) - 2
            return tf.abs(less), tf.abs(tf.cast(less, "float32")), tf.zeros(tf.where(tf.equal(less, -1), 1, 2))

        self.check(function, floats(1, 3), also=[[floats(4, 1)]])

    def test_the_abs_of_a_vector_of_special_numbers(self):
        self.check(lambda x: [tf.abs(x), 1 / tf.abs(x)], [-0.0, 0.0, -2.0, -float("inf"), float("nan")])

    def test_a_softmax_that_drops_its_axis(self):
        functions = [
            lambda x: (powers := tf.exp(x)) / tf.reduce_sum(powers, 1),
            lambda x: (powers := tf.exp(x - tf.reduce_max(x, 1))) / tf.reduce_sum(powers, 1, keepdims=True),
        ]
        for function in functions:
            self.check(function, floats(4, 4))

    def test_a_padded_batch_ahead_of_space_to_depth(self):
        def function(x):
            padded = tf.pad(tf.transpose(x, [1, 0, 2, 3]), [[1, 0], [0, 0], [1, 1], [0, 2]])
            return tf.transpose(tf.nn.space_to_depth(tf.transpose(padded, [0, 2, 3, 1]), 2), [3, 0, 1, 2])

        self.check_unoptimised(function, floats(4, 4, 4, 4))

    def test_twice_the_size_of_an_open_slice(self):
        def function(x, start):
            return [tf.ones(tf.shape(y) * 2) for y in (x[1:], x[start:], tf.pad(x, [[2, 2]])[::-1])]

        self.check(function, floats(4), 1, dynamic=[[None], []])

    def test_a_split_of_what_can_only_be_empty(self):
        self.check(lambda x, n: tf.split(x[:, :n], 2, 1), floats(3, 1), 0, dynamic=[[3, 1], []])

    def test_a_split_of_what_only_we_know_to_be_empty(self):
        def function(x, y):
            stop = tf.cast(tf.math.ceil(tf.cast(tf.raw_ops.Shape(input=y)[0], tf.float32) * 0.5), tf.int32)
            return tf.split(x[:, :stop], 2, 1)

        self.check(function, floats(3, 1), floats(0), dynamic=[[None, 1], [0]])

    def test_the_last_element_of_a_reversed_and_padded_vector(self):
        self.check(lambda x: tf.reduce_mean(x[::-1, -1]), np.int32([[2, 5], [1, -9]]))

    def test_a_factor_for_each_column_before_a_kernel_of_that_width(self):
        def function(x):
            y = tf.nn.conv2d(x, floats(2, 2, 1, 2), 3, "VALID") * np.float32([[0.75], [0]])
            return tf.nn.conv2d(y, floats(2, 2, 2, 2), 1, "SAME")

        self.check(function, floats(2, 7, 6, 1), dynamic=[[None, 7, 6, 1]])

    def test_a_factor_for_each_column_before_padding(self):
        def function(x):
            padded = tf.pad(tf.nn.relu6(x) * floats(3, 1), [[0, 0], [0, 0], [0, 2], [0, 0]])
            return tf.nn.conv2d(padded, floats(3, 3, 4, 1), [1, 2], "SAME")

        self.check(lambda x: function(tf.nn.conv2d(x, floats(3, 1, 2, 4), 1, "VALID")), floats(2, 7, 3, 2))

    def test_a_reduction_that_keeps_an_axis_before_a_new_one(self):
        self.check(lambda x: tf.reduce_mean(x[..., None], 1, keepdims=True), floats(1, 3, 4))
        self.check(lambda x: tf.reduce_sum(tf.reshape(x, [3, 4, 1, 4]), 0, keepdims=True), floats(3, 4, 4))

    def test_a_transposed_convolution_to_one_channel_and_one_column(self):
        def function(x):
            return tf.nn.conv2d_transpose(x, floats(3, 1, 1, 3), tf.shape(x) * [1, 2, 1, 0] + [0, 0, 0, 1], [2, 1])

        self.check(function, floats(5, 3, 1, 3), dynamic=[[5, 3, None, 3]])
