"""Valid graphs that the CPU runtime gets wrong unless they are rewritten."""

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest


class RuntimeFaultsTest(WorkaroundTest):
    def test_a_branch_output_outlasts_the_resizing_of_other_layers(self):
        def function(x, y, z, p):
            return tf.cond(p, lambda: z * 3, lambda: tf.transpose(z)) * 3, tf.nn.softplus(x) * tf.sigmoid(y)

        for dtype in np.float16, np.float32:
            arrays = floats(2, 1, 2, 18), floats(2, 1, 1, 18), floats(1, 3, dtype=dtype)
            larger = floats(900, 1, 2, 18), floats(900, 1, 1, 18), floats(1, 50, dtype=dtype)
            dynamic = [[None, 1, 2, 18], [None, 1, 1, 18], [1, None], []]
            self.check(function, *arrays, False, dynamic=dynamic, also=[(*larger, True)])

    def test_a_gather_of_no_indices(self):
        self.check(lambda x, at: tf.gather(x, at, axis=1) * 2, floats(1, 9), np.zeros((0, 16), np.int32))

    def test_a_string_input_that_is_also_two_outputs(self):
        self.check(lambda x: [x, x], np.array([[b"a", b""], [b"bc", b"d"]], object))

    def test_a_boolean_select_with_a_constant_branch(self):
        self.check(lambda x: tf.where(x, True, x), True, also=[[False]])

    def test_a_boolean_select_whose_condition_is_a_branch(self):
        self.check(lambda x: tf.where(rolled := tf.roll(x, 1, 0), x, rolled), floats(4, 3) > 0)

    def test_one_channel_under_a_kernel_that_fits_its_rows_once(self):
        flat = lambda x: tf.nn.conv2d(x, floats(2, 3, 1, 16), [1, 2], "VALID")
        self.check(flat, floats(2, 5, 4, 1), dynamic=[[None, None, None, 1]], also=[[floats(1, 4, 9, 1)]])
        for kernel in (2, 2, 3), (1, 1, 3):
            deep = lambda x, kernel=kernel: tf.nn.conv3d(x, floats(*kernel, 1, 2), [1, 1, 1, 2, 1], "VALID")
            self.check(deep, floats(2, 4, 4, 4, 1), dynamic=[[None, 4, None, 4, 1]])

    def test_a_pointwise_transposed_convolution_of_one_dynamic_size(self):
        def function(x):
            return tf.nn.conv2d_transpose(x, floats(1, 1, 1, 4), tf.shape(x) * [1, 1, 1, 0] + [0, 0, 0, 1], 1)

        self.check(function, floats(2, 6, 4, 4), dynamic=[[2, 6, None, 4]], also=[[floats(2, 6, 7, 4)]])

    def test_an_empty_gather_follows_a_reshape(self):
        self.check_reshaped(lambda x: tf.concat([tf.gather(x, np.int32([])), x], 0), floats(1, 5, 4), floats(1, 2, 4))

    def test_a_branch_output_that_the_runtime_converts(self):
        def function(x, z, p):
            chosen = tf.cond(p, lambda: z, lambda: tf.concat([z, z], 1))
            return chosen, tf.nn.softplus(tf.nn.max_pool2d(x, 2, 1, "SAME"))

        for z in floats(2, 3, dtype=np.float16), floats(2, 3) > 0:
            self.check(function, floats(2, 9, 9, 2), z, False, also=[(floats(90, 9, 9, 2), z, True)])

    def test_a_size_that_a_reshape_makes_negative_still_truncates(self):
        self.check_reshaped(lambda x: tf.truncatediv(1 - tf.shape(x)[0], 2), floats(1, 4), floats(4, 4))

    def test_indices_that_repeat_only_after_a_reshape(self):
        def function(x):
            sparse = tf.sparse.reorder(tf.SparseTensor(tf.cast(x[:, :1], tf.int64), x[:, 1], [9]))
            return sparse.values, tf.tensor_scatter_nd_update(tf.zeros(1), tf.zeros_like(sparse.indices), x[:, 1])

        self.check_reshaped(function, np.float32([[1, 5]]), np.float32([[4, 1], [0, 2], [2, 3]]))

    def test_an_average_of_quantised_values_is_not_rounded(self):
        def function(x, y):
            weights = tf.quantization.fake_quant_with_min_max_args(floats(2, 3), -2, 2, 6)
            pooled = tf.nn.avg_pool2d(tf.quantization.fake_quant_with_min_max_args(x, -4, 3.5, 4), [1, 2], 1, "VALID")
            return tf.einsum("abcd,b->c", pooled, y), tf.reduce_mean(pooled, [1, 2]) @ weights

        self.check(function, floats(1, 2, 2, 2), floats(2))

    def test_a_pooled_image_tiled_along_every_axis(self):
        function = lambda x: tf.tile(tf.nn.avg_pool2d(x, [3, 1], [1, 2], "VALID"), [3, 2, 2, 2])
        self.check(function, floats(1, 3, 5, 1), dynamic=[[1, None, 5, 1]], also=[[floats(1, 7, 5, 1)]])

    def test_one_channel_tiled_along_two_axes(self):
        function = lambda x: [tf.tile(x, [1, 3, 1, 2]), tf.tile(x, [1, 1, 2, 3])]
        self.check(function, floats(2, 1, 3, 2), dynamic=[[None, 1, None, None]])

    def test_a_volume_tiled_by_counts_from_an_input(self):
        self.check(tf.tile, floats(4, 4, 1, 3, 2), [1, 2, 2, 3, 2], dynamic=[[4, 4, 1, 3, 2], [5]])

    def test_a_part_of_a_mask_that_is_two_outputs(self):
        self.check(lambda x: [tf.split(x, 3)[2]] * 2, floats(3, 1, 4, 3) > 0)

    def test_a_local_response_after_padding_by_run_time_amounts(self):
        def function(x, n):
            padded = tf.pad(tf.nn.conv2d(x, floats(1, 1, 1, 2), 1, "SAME"), [[0, 0], [0, n], [0, 0], [0, 0]])
            return tf.nn.lrn(padded, 2, 1, 0.1, 0.75)

        self.check(function, floats(2, 6, 6, 1), 1, dynamic=[[2, None, 6, 1], []])

    def test_a_mean_over_an_input_of_no_axes(self):
        def function(x, axes):
            y = tf.nn.conv2d(tf.reduce_mean(x, axes, True), floats(2, 2, 2, 2), 1, "SAME", dilations=2)[:1, 1:, :, 1:]
            return tf.raw_ops.ResizeNearestNeighbor(images=y, size=tf.raw_ops.Shape(input=y)[1:3] * 2)

        self.check(function, floats(1, 3, 1, 2), np.int32([]), dynamic=[[None, 3, 1, 2], [0]])

    def test_a_product_of_no_terms(self):
        self.check(lambda x: x @ floats(0, 4) + 1, floats(5, 0), dynamic=[[None, 0]])

    def test_a_whole_quotient_of_a_product(self):
        self.check(lambda x: (x @ np.float32([[1, 1], [1, 1]])) // 1.5, np.float32(np.mgrid[:40, :40].reshape(2, -1).T))

    def test_a_tie_between_levels_after_a_product(self):
        def function(x):
            return tf.quantization.fake_quant_with_min_max_args(x @ np.float32([[1], [1]]), -4, 3.5, 4) @ floats(1, 2)

        self.check(function, np.float32(np.mgrid[-8:8, :2].reshape(2, -1).T / 4))

    def test_a_sum_after_a_small_convolution_of_one_channel(self):
        def function(x, y):
            summed = tf.nn.conv2d(x, floats(1, 2, 1, 4), 1, "SAME") + floats(4) + y
            return tf.nn.conv2d(summed, floats(3, 3, 4, 2), 1, "SAME")

        dynamic = [[None, None, None, 1], [None, None, None, 4]]
        self.check(function, floats(1, 3, 2, 1), floats(1, 3, 2, 4), dynamic=dynamic)

    def test_the_mean_of_few_channels_over_a_batch_in_a_second_run(self):
        pooled = lambda x: tf.nn.max_pool(x, 2, 1, "SAME")
        functions = [
            lambda x: tf.reduce_mean(pooled(x), [0, 1, 2]),
            lambda x: tf.reduce_mean(tf.reduce_mean(pooled(x), [1, 2], keepdims=True), 0, keepdims=True),
            lambda x: tf.reduce_mean(tf.reduce_mean(pooled(x), [1, 2]), 0),
        ]
        for function in functions:
            self.check(function, floats(2, 5, 3, 3), dynamic=[[None, 5, 3, 3]], also=[[floats(2, 5, 3, 3, seed=1)]])
