"""Valid graphs that the CPU plugin gets wrong unless they are rewritten."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import cpu_kernels
from unit_tests.utils.oracle import STATIC, floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


class CpuKernelsTest(WorkaroundTest):
    @regression_test_of(cpu_kernels.fix_empty_gather)
    def test_a_gather_of_no_indices(self):
        self.check(lambda x, at: tf.gather(x, at, axis=1) * 2, floats(1, 9), np.zeros((0, 16), np.int32))

    def test_a_string_input_that_is_also_two_outputs(self):
        self.check(lambda x: [x, x], np.array([[b"a", b""], [b"bc", b"d"]], object))

    @regression_test_of(cpu_kernels.select_booleans_by_logic)
    def test_a_boolean_select_with_a_constant_branch(self):
        self.check(lambda x: tf.where(x, True, x), True, also=[[False]])

    @regression_test_of(cpu_kernels.select_booleans_by_logic)
    def test_a_boolean_select_whose_condition_is_a_branch(self):
        self.check(lambda x: tf.where(rolled := tf.roll(x, 1, 0), x, rolled), floats(4, 3) > 0)

    @regression_test_of(cpu_kernels.swap_hw_of_single_channel_conv)
    def test_one_channel_under_a_kernel_that_fits_its_rows_once(self):
        flat = lambda x: tf.nn.conv2d(x, floats(2, 3, 1, 16), [1, 2], "VALID")
        self.check(flat, floats(2, 5, 4, 1), dynamic=[[None, None, None, 1]], also=[[floats(1, 4, 9, 1)]])
        for kernel in (2, 2, 3), (1, 1, 3):
            deep = lambda x, kernel=kernel: tf.nn.conv3d(x, floats(*kernel, 1, 2), [1, 1, 1, 2, 1], "VALID")
            self.check(deep, floats(2, 4, 4, 4, 1), dynamic=[[None, 4, None, 4, 1]])

    def test_an_empty_gather_follows_a_reshape(self):
        self.check_reshaped(lambda x: tf.concat([tf.gather(x, np.int32([])), x], 0), floats(1, 5, 4), floats(1, 2, 4))

    def test_a_dimension_that_a_reshape_makes_negative_still_truncates(self):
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

    @regression_test_of(cpu_kernels.tile_single_channel)
    def test_a_pooled_image_tiled_along_every_axis(self):
        function = lambda x: tf.tile(tf.nn.avg_pool2d(x, [3, 1], [1, 2], "VALID"), [3, 2, 2, 2])
        self.check(function, floats(1, 3, 5, 1), dynamic=[[1, None, 5, 1]], also=[[floats(1, 7, 5, 1)]])

    @regression_test_of(cpu_kernels.tile_single_channel)
    def test_one_channel_tiled_along_two_axes(self):
        function = lambda x: [tf.tile(x, [1, 3, 1, 2]), tf.tile(x, [1, 1, 2, 3])]
        self.check(function, floats(2, 1, 3, 2), dynamic=[[None, 1, None, None]])

    @regression_test_of(cpu_kernels.tile_axis_by_axis)
    def test_a_volume_tiled_by_counts_from_an_input(self):
        self.check(tf.tile, floats(4, 4, 1, 3, 2), [1, 2, 2, 3, 2], dynamic=[[4, 4, 1, 3, 2], [5]])

    def test_a_part_of_a_mask_that_is_two_outputs(self):
        self.check(lambda x: [tf.split(x, 3)[2]] * 2, floats(3, 1, 4, 3) > 0)

    @regression_test_of(cpu_kernels.split_kernel_of_remainder)
    def test_a_remainder_of_operands_that_broadcast(self):
        for shapes in ((2, 1, 4), (3, 1)), ((3, 40), ()):
            self.check(tf.math.floormod, floats(*shapes[0]), floats(*shapes[1], seed=1))

    @regression_test_of(cpu_kernels.pin_lrn_channels)
    def test_a_local_response_after_padding_by_computed_amounts(self):
        def function(x, n):
            padded = tf.pad(tf.nn.conv2d(x, floats(1, 1, 1, 2), 1, "SAME"), [[0, 0], [n, 0], [0, 0], [0, 0]])
            return tf.nn.lrn(padded, 2, 1, 0.1, 0.75)

        self.check(function, floats(2, 6, 6, 1), 1, dynamic=[[2, None, 6, 1], []])

    def test_a_mean_over_an_input_of_no_axes(self):
        def function(x, axes):
            y = tf.nn.conv2d(tf.reduce_mean(x, axes, True), floats(2, 2, 2, 2), 1, "SAME", dilations=2)[:1, 1:, :, 1:]
            return tf.raw_ops.ResizeNearestNeighbor(images=y, size=tf.raw_ops.Shape(input=y)[1:3] * 2)

        self.check(function, floats(1, 3, 1, 2), np.int32([]), dynamic=[[None, 3, 1, 2], [0]])

    @regression_test_of(cpu_kernels.fix_empty_matmul)
    def test_a_matmul_whose_inner_dimension_is_zero(self):
        self.check(lambda x: x @ floats(0, 4) + 1, floats(5, 0), dynamic=[[None, 0]])

    def test_an_integer_quotient_of_a_matmul(self):
        self.check(lambda x: (x @ np.float32([[1, 1], [1, 1]])) // 1.5, np.float32(np.mgrid[:40, :40].reshape(2, -1).T))

    def test_a_tie_between_levels_after_a_matmul(self):
        def function(x):
            return tf.quantization.fake_quant_with_min_max_args(x @ np.float32([[1], [1]]), -4, 3.5, 4) @ floats(1, 2)

        self.check(function, np.float32(np.mgrid[-8:8, :2].reshape(2, -1).T / 4))

    @regression_test_of(cpu_kernels.block_sum_fusion_into_narrow_conv)
    def test_a_sum_after_a_small_convolution_of_one_channel(self):
        def function(x, y):
            summed = tf.nn.conv2d(x, floats(1, 2, 1, 4), 1, "SAME") + floats(4) + y
            return tf.nn.conv2d(summed, floats(3, 3, 4, 2), 1, "SAME")

        dynamic = [[None, None, None, 1], [None, None, None, 4]]
        self.check(function, floats(1, 3, 2, 1), floats(1, 3, 2, 4), dynamic=dynamic)

    @regression_test_of(cpu_kernels.decompose_mean_over_batch)
    def test_the_mean_of_few_channels_over_a_batch_in_a_second_inference(self):
        pooled = lambda x: tf.nn.max_pool(x, 2, 1, "SAME")
        functions = [
            lambda x: tf.reduce_mean(pooled(x), [0, 1, 2]),
            lambda x: tf.reduce_mean(tf.reduce_mean(pooled(x), [1, 2], keepdims=True), 0, keepdims=True),
            lambda x: tf.reduce_mean(tf.reduce_mean(pooled(x), [1, 2]), 0),
        ]
        for function in functions:
            self.check(function, floats(2, 5, 3, 3), dynamic=[[None, 5, 3, 3]], also=[[floats(2, 5, 3, 3, seed=1)]])

    @regression_test_of(cpu_kernels.round_true_quotient)
    def test_a_quotient_that_is_an_integer_is_not_rounded_down(self):
        def function(x):
            return x[: tf.cast(tf.floor(tf.cast(tf.shape(x)[0], tf.float32) / 41), tf.int32)]

        self.check(function, floats(82), also=[[floats(41)]])

    @regression_test_of(cpu_kernels.pad_before_space_to_batch)
    def test_a_dimension_that_is_smaller_than_its_block(self):
        self.check(lambda x: tf.space_to_batch(x, [6, 6], [[6, 8], [0, 4]]), floats(1, 4, 2, 2), modes=[STATIC])

    @regression_test_of(cpu_kernels.gather_rows_instead_of_slicing)
    def test_a_carried_value_of_a_loop_over_rows(self):
        function = lambda x, y: tf.scan(lambda total, row: total + row * y, x, tf.zeros_like(x[0]))
        self.check(function, floats(4, 3), 1.5, modes=[STATIC])

    @regression_test_of(cpu_kernels.flatten_batched_gather)
    def test_a_gather_from_a_batch_of_one(self):
        function = lambda x, at: tf.raw_ops.GatherV2(params=x, indices=at, axis=1, batch_dims=1)
        self.check(function, floats(1, 5), [[3, 1]], modes=[STATIC])

    @regression_test_of(cpu_kernels.flatten_elementwise_of_high_rank)
    def test_one_op_on_six_axes_and_on_seven(self):
        def function(x, y, mask):
            return tf.where(mask[..., 0, 0] > 0, y, 0.0), tf.where(mask > 0, x, 0.0), y * y, x * x

        arrays = floats(2, 3, 2, 1, 3, 3, 2), floats(2, 3, 2, 2, 3, 2), np.float32([1, -1]).reshape(2, 1, 1, 1, 1)
        dynamic = [[None, None, None, 1, None, 3, 2], [*[None] * 5, 2], [None, 1, 1, 1, 1]]
        self.check(function, *arrays, dynamic=dynamic)


class Avx2KernelsTest(WorkaroundTest):
    @regression_test_of(cpu_kernels.classify_floats_by_comparison)
    def test_a_value_that_is_read_again_after_it_is_classified(self):
        x = np.float32([1, -0.5, 0, np.inf, -np.inf, np.nan, 2e38, -2e38, 1e-30])
        for test in tf.math.is_finite, tf.math.is_inf, tf.math.is_nan:
            self.check(lambda x, test=test: tf.where(test(y := x * 1.5), 7.0, y) + tf.where(test(y), y, 2.0), x)

    def test_half_and_single_floats_are_classified(self):
        tests = tf.math.is_finite, tf.math.is_inf, tf.math.is_nan
        arrays = [np.array([0, -65504, np.inf, -np.inf, np.nan], dtype) for dtype in ("f2", "f4")]
        self.check(lambda *arrays: [test(x) for x in arrays for test in tests], *arrays)
