"""Valid graphs that the CPU runtime gets wrong unless they are rewritten."""

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.options import Options
from mo.options.options import InputSpec
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, floats, run_model


class RuntimeFaultsTest(OracleTest):
    def check_reshaped(self, function, first, second):
        """Convert for the shape of `first`, and let OpenVINO reshape the IR for `second`."""
        graph, names = build_graph(function, [first], [[None] * first.ndim])
        model = convert(Options(graph.as_graph_def(), (InputSpec("x0", first.shape),), tuple(names))).to_openvino()
        model.reshape(list(second.shape))
        for got, want in zip(run_model(model, {"x0:0": second}), tf.nest.flatten(function(second)), strict=True):
            assert_same(got, want.numpy())

    def check_unoptimised(self, function, *arrays, dynamic=None):
        graph, names = build_graph(function, arrays, dynamic or [x.shape for x in arrays])
        model = convert(Options(graph.as_graph_def(), outputs=tuple(names), optimize=False))
        results = run_model(model, {f"x{i}:0": x for i, x in enumerate(arrays)})
        for got, want in zip(results, tf.nest.flatten(function(*map(tf.constant, arrays))), strict=True):
            assert_same(got, want.numpy())

    def test_an_output_that_is_a_view_of_a_convolution_s_input(self):
        def function(x):
            y = tf.nn.softsign(x)
            return tf.reshape(y, [5, 4, 6]), tf.nn.conv2d(y, floats(1, 3, 5, 3), 1, "SAME")

        self.check(function, floats(2, 3, 4, 5), dynamic=[[None, 3, 4, 5]])

    def test_a_branch_output_outlasts_the_resizing_of_other_layers(self):
        def function(x, y, z, p):
            return tf.cond(p, lambda: z * 3, lambda: tf.transpose(z)) * 3, tf.nn.softplus(x) * tf.sigmoid(y)

        for dtype in np.float16, np.float32:
            arrays = floats(2, 1, 2, 18), floats(2, 1, 1, 18), floats(1, 3, dtype=dtype)
            larger = floats(900, 1, 2, 18), floats(900, 1, 1, 18), floats(1, 50, dtype=dtype)
            dynamic = [[None, 1, 2, 18], [None, 1, 1, 18], [1, None], []]
            self.check(function, *arrays, False, dynamic=dynamic, also=[(*larger, True)])

    def test_a_loop_whose_condition_folds_to_false(self):
        def function(x):
            count = tf.shape(tf.reshape(x, [-1, 2]))[1] - 2
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, y * y), [0, x])[1]

        self.check(function, floats(3, 2))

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

    def test_a_gather_of_no_indices(self):
        self.check(lambda x, at: tf.gather(x, at, axis=1) * 2, floats(1, 9), np.zeros((0, 16), np.int32))

    def test_a_string_input_that_is_also_two_outputs(self):
        self.check(lambda x: [x, x], np.array([[b"a", b""], [b"bc", b"d"]], object))

    def test_a_loop_of_no_trips_keeps_its_initial_shape(self):
        def replaced(count, x):
            shapes = [tf.TensorShape([]), tf.TensorShape([None, 2])]
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, floats(4, 2) + y[0, 0]), [0, x], shapes)

        self.check(replaced, 0, floats(3, 2), also=[[2, floats(3, 2)]])

    def test_a_loop_of_no_trips_may_be_smaller_than_any_trip_makes_it(self):
        def grown(count, x):
            shapes = [tf.TensorShape([]), tf.TensorShape([None, 2])]
            step = lambda i, y: (i + 1, tf.concat([y, floats(4, 2)], 0))
            return tf.while_loop(lambda i, _: i < count, step, [0, x], shapes)

        self.check(grown, 0, floats(3, 2), also=[[2, floats(3, 2)]])

    def test_a_loop_of_no_trips_gives_a_value_that_its_body_never_reads(self):
        def replaced(count, x, z):
            return tf.while_loop(lambda i, _: i < count, lambda i, _: (i + 1, z * 2), [0, x])

        x, z = floats(5), floats(5, seed=1)
        self.check(replaced, 3, x, z, dynamic=[[], [5], [5]], also=[[0, x, z]])

    def test_a_loop_that_static_sizes_keep_from_starting(self):
        def doubled(x):
            count = tf.raw_ops.Size(input=x) % 4
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, y + x), [0, x])[1]

        self.check(doubled, floats(2, 3, 2), also=[[floats(1, 3, 2)]])

    def test_a_boolean_select_with_a_constant_branch(self):
        self.check(lambda x: tf.where(x, True, x), True, also=[[False]])

    def test_a_boolean_select_whose_condition_is_a_branch(self):
        self.check(lambda x: tf.where(rolled := tf.roll(x, 1, 0), x, rolled), floats(4, 3) > 0)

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

    def test_one_channel_under_a_kernel_that_fits_its_rows_once(self):
        flat = lambda x: tf.nn.conv2d(x, floats(2, 3, 1, 16), [1, 2], "VALID")
        self.check(flat, floats(2, 5, 4, 1), dynamic=[[None, None, None, 1]], also=[[floats(1, 4, 9, 1)]])
        for kernel in (2, 2, 3), (1, 1, 3):
            deep = lambda x, kernel=kernel: tf.nn.conv3d(x, floats(*kernel, 1, 2), [1, 1, 1, 2, 1], "VALID")
            self.check(deep, floats(2, 4, 4, 4, 1), dynamic=[[None, 4, None, 4, 1]])

    def test_unique_of_sizes(self):
        def distinct(x, count):
            sizes = tf.raw_ops.Shape(input=x)
            rows = tf.raw_ops.UniqueV2(x=tf.reshape(tf.tile(sizes, [2]), [-1, 2]), axis=[0])
            step = lambda i, total: (i + 1, total + tf.reduce_sum(tf.unique(sizes + 1).y) * i)
            return *tf.unique_with_counts(sizes), *rows, tf.while_loop(lambda i, _: i < count, step, [0, 0])[1]

        self.check(distinct, floats(3, 2, 3, 1), 3, also=[[floats(2, 2, 2, 2), 2]])

    def test_slopes_that_are_as_many_as_the_second_axis_is_long(self):
        slopes, x = np.float32([-0.5, 0.5]), floats(3, 2, 2, 2)
        for spelling in (
            lambda x: tf.nn.relu(x) + (x - tf.abs(x)) * slopes * 0.5,
            lambda x: tf.nn.relu(x) - tf.nn.relu(-x) * slopes,
            lambda x: tf.nn.relu(x) + -tf.nn.relu(-x) * slopes,
        ):
            self.check_unoptimised(spelling, x)

    def test_a_size_from_a_running_total_of_sizes(self):
        self.check(lambda x: tf.range(tf.cumsum(tf.raw_ops.Shape(input=x))[-1]), floats(2, 3))

    def test_the_abs_of_a_joined_vector_that_has_other_readers(self):
        self.check(lambda x, y: [(z := tf.concat([x, y], 0)) + 1, tf.abs(z)], floats(5), floats(2))

    def test_a_convolution_s_input_that_is_also_joined(self):
        def function(x):
            return tf.concat([y := tf.nn.softsign(x), x], 0), tf.nn.conv2d(y, floats(1, 2, 4, 4), 1, "VALID")

        self.check(function, floats(1, 6, 6, 4), dynamic=[[None, 6, 6, 4]])

    def test_a_list_of_one_index_along_a_new_axis(self):
        self.check(lambda x: tf.gather(x[None], [0]), floats(4, 4, 3))

    def test_a_pointwise_transposed_convolution_of_one_dynamic_size(self):
        def function(x):
            return tf.nn.conv2d_transpose(x, floats(1, 1, 1, 4), tf.shape(x) * [1, 1, 1, 0] + [0, 0, 0, 1], 1)

        self.check(function, floats(2, 6, 4, 4), dynamic=[[2, 6, None, 4]], also=[[floats(2, 6, 7, 4)]])

    def test_an_empty_gather_follows_a_reshape(self):
        self.check_reshaped(lambda x: tf.concat([tf.gather(x, np.int32([])), x], 0), floats(1, 5, 4), floats(1, 2, 4))

    def test_a_loop_that_a_reshape_keeps_from_starting(self):
        def grown(x):
            step, shapes = lambda i, y: (i + 1, tf.concat([y, y[:1]], 0)), [[], [None, None]]
            return tf.while_loop(lambda i, _: i < tf.size(x) % 4, step, [0, x], list(map(tf.TensorShape, shapes)))[1]

        self.check_reshaped(grown, floats(5, 5), floats(4, 5))

    def test_a_carried_size_that_follows_from_the_one_before(self):
        def function(x, y, z):
            step = lambda i, last: (i + 1, tf.tile(y, [1, (tf.shape(last)[0] - tf.shape(last)[1]) % 4 + 1, 1]))
            shapes = [tf.TensorShape([]), tf.TensorShape([None] * 3)]
            _, last = tf.while_loop(lambda i, _: i < 2, step, [0, x], shapes)
            return tf.concat([tf.linalg.band_part(last, 1, 1), z], 2)

        self.check(function, floats(4, 3, 4), floats(4, 3, 4, seed=1), floats(4, 9, 1))

    def test_an_empty_transpose(self):
        self.check(lambda x: tf.transpose(x, [2, 0, 1]) * 2, floats(0, 16, 1))

    def test_a_vector_along_the_second_axis_of_a_product(self):
        for size in 4, 6:
            function = lambda x, size=size: tf.nn.relu(x @ floats(2, 4) + floats(4)) * floats(size, 1, 1)
            self.check(function, floats(2, size, 5, 2), dynamic=[[None, size, 5, 2]])

    def test_a_branch_output_that_the_runtime_converts(self):
        def function(x, z, p):
            chosen = tf.cond(p, lambda: z, lambda: tf.concat([z, z], 1))
            return chosen, tf.nn.softplus(tf.nn.max_pool2d(x, 2, 1, "SAME"))

        for z in floats(2, 3, dtype=np.float16), floats(2, 3) > 0:
            self.check(function, floats(2, 9, 9, 2), z, False, also=[(floats(90, 9, 9, 2), z, True)])

    def test_new_axes_of_an_empty_tensor_with_a_dynamic_size(self):
        self.check(lambda x: [x[:, None] * 2, tf.squeeze(x * 3, 3)], floats(4, 0, 5, 1), dynamic=[[None, 0, 5, 1]])

    def test_a_size_that_a_reshape_makes_negative_still_truncates(self):
        self.check_reshaped(lambda x: tf.truncatediv(1 - tf.shape(x)[0], 2), floats(1, 4), floats(4, 4))

    def test_indices_that_repeat_only_after_a_reshape(self):
        def function(x):
            sparse = tf.sparse.reorder(tf.SparseTensor(tf.cast(x[:, :1], tf.int64), x[:, 1], [9]))
            return sparse.values, tf.tensor_scatter_nd_update(tf.zeros(1), tf.zeros_like(sparse.indices), x[:, 1])

        self.check_reshaped(function, np.float32([[1, 5]]), np.float32([[4, 1], [0, 2], [2, 3]]))

    def test_an_average_of_quantised_values_is_not_rounded(self):
        def function(x, y):
            pooled = tf.nn.avg_pool2d(tf.quantization.fake_quant_with_min_max_args(x, -4, 3.5, 4), [1, 2], 1, "VALID")
            return tf.einsum("abcd,b->c", pooled, y), tf.reduce_mean(pooled, [1, 2]) @ floats(2, 3)

        self.check(function, floats(1, 2, 2, 2), floats(2))

    def test_a_pooled_image_tiled_along_every_axis(self):
        function = lambda x: tf.tile(tf.nn.avg_pool2d(x, [3, 1], [1, 2], "VALID"), [3, 2, 2, 2])
        self.check(function, floats(1, 3, 5, 1), dynamic=[[1, None, 5, 1]], also=[[floats(1, 7, 5, 1)]])

    def test_one_channel_tiled_along_two_axes(self):
        function = lambda x: [tf.tile(x, [1, 3, 1, 2]), tf.tile(x, [1, 1, 2, 3])]
        self.check(function, floats(2, 1, 3, 2), dynamic=[[None, 1, None, None]])

    def test_a_scalar_invariant_is_not_overwritten(self):
        self.check(lambda x, least: tf.map_fn(lambda item: tf.maximum(least, item), x), [1.0, 3.0, 2.0, -1.0], 0.0)

    def test_a_volume_tiled_by_counts_from_an_input(self):
        self.check(tf.tile, floats(4, 4, 1, 3, 2), [1, 2, 2, 3, 2], dynamic=[[4, 4, 1, 3, 2], [5]])

    def test_a_constant_state_beside_a_dynamic_batch(self):
        def function(x):
            state, peepholes = floats(1, 2), dict.fromkeys(["wci", "wcf", "wco"], floats(2))
            weights = {"w": floats(5, 8), "b": floats(8), **peepholes}
            return tf.raw_ops.BlockLSTMV2(seq_len_max=np.int64(4), x=x, cs_prev=state, h_prev=state, **weights).h

        self.check(function, floats(4, 1, 3), dynamic=[[4, None, 3]])

    def test_carried_scalars_that_change_places(self):
        def swapped(count, x, y):
            return tf.while_loop(lambda i, *_: i < count, lambda i, x, y: (i + 1, y, x), [0, x, y])[1:]

        self.check(swapped, 3, 1.0, 2.0)

    def test_a_loop_over_strings_is_refused(self):
        def function(count, x):
            return tf.while_loop(lambda i, _: i < count, lambda i, x: (i + 1, tf.gather(x, [1, 0])), [0, x])

        self.assertIn("cannot pass strings into", self.refusal(function, 3, np.array([b"a", b"bc"], object)))

    def test_a_part_of_a_mask_that_is_two_outputs(self):
        self.check(lambda x: [tf.split(x, 3)[2]] * 2, floats(3, 1, 4, 3) > 0)

    def test_a_bias_of_a_product_with_dynamic_columns(self):
        function = lambda x, y: tf.matmul(x, y, transpose_a=True) + floats(1, 4)
        self.check(function, floats(1, 1, 3, 1), floats(1, 1, 3, 4), dynamic=[[1, 1, None, 1], [1, None, None, None]])

    def test_a_split_of_what_can_only_be_empty(self):
        self.check(lambda x, n: tf.split(x[:, :n], 2, 1), floats(3, 1), 0, dynamic=[[3, 1], []])

    def test_the_last_element_of_a_reversed_and_padded_vector(self):
        self.check(lambda x: tf.reduce_mean(x[::-1, -1]), np.int32([[2, 5], [1, -9]]))

    def test_a_local_response_after_padding_by_run_time_amounts(self):
        def function(x, n):
            padded = tf.pad(tf.nn.conv2d(x, floats(1, 1, 1, 2), 1, "SAME"), [[0, 0], [0, n], [0, 0], [0, 0]])
            return tf.nn.lrn(padded, 2, 1, 0.1, 0.75)

        self.check(function, floats(2, 6, 6, 1), 1, dynamic=[[2, None, 6, 1], []])

    def test_a_factor_for_each_column_before_a_kernel_of_that_width(self):
        def function(x):
            y = tf.nn.conv2d(x, floats(2, 2, 1, 2), 3, "VALID") * np.float32([[0.75], [0]])
            return tf.nn.conv2d(y, floats(2, 2, 2, 2), 1, "SAME")

        self.check(function, floats(2, 7, 6, 1), dynamic=[[None, 7, 6, 1]])

    def test_a_loop_of_no_trips_whose_result_a_reshape_makes_larger(self):
        def replaced(x):
            count, shapes = tf.cast(x[0, 0], tf.int32), [tf.TensorShape([]), tf.TensorShape([None, None])]
            return tf.while_loop(lambda i, _: i < count, lambda i, _: (i + 1, x * 2), [0, x[:1]], shapes)[1]

        self.check_reshaped(replaced, np.float32([[2, 1]]), np.float32([[0, 1], [2, 3]]))

    def test_a_mean_over_an_input_of_no_axes(self):
        def function(x, axes):
            y = tf.nn.conv2d(tf.reduce_mean(x, axes, True), floats(2, 2, 2, 2), 1, "SAME", dilations=2)[:1, 1:, :, 1:]
            return tf.raw_ops.ResizeNearestNeighbor(images=y, size=tf.raw_ops.Shape(input=y)[1:3] * 2)

        self.check(function, floats(1, 3, 1, 2), np.int32([]), dynamic=[[None, 3, 1, 2], [0]])
