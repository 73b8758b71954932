"""Valid graphs that OpenVINO gets wrong if it can constant-fold them while loading."""

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import constant_folding
from unit_tests.utils.oracle import assert_same, floats, run_model
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


class ConstantFoldingTest(WorkaroundTest):
    def test_a_loop_whose_condition_folds_to_false(self):
        def function(x):
            count = tf.shape(tf.reshape(x, [-1, 2]))[1] - 2
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, y * y), [0, x])[1]

        self.check(function, floats(3, 2))

    @regression_test_of(constant_folding.block_constant_folding)
    def test_a_loop_that_static_shapes_keep_from_starting(self):
        def doubled(x):
            count = tf.raw_ops.Size(input=x) % 4
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, y + x), [0, x])[1]

        self.check(doubled, floats(2, 3, 2), also=[[floats(1, 3, 2)]])

    @regression_test_of(constant_folding.block_constant_folding)
    def test_unique_of_dimensions(self):
        def distinct(x, count):
            sizes = tf.raw_ops.Shape(input=x)
            rows = tf.raw_ops.UniqueV2(x=tf.reshape(tf.tile(sizes, [2]), [-1, 2]), axis=[0])
            step = lambda i, total: (i + 1, total + tf.reduce_sum(tf.unique(sizes + 1).y) * i)
            return *tf.unique_with_counts(sizes), *rows, tf.while_loop(lambda i, _: i < count, step, [0, 0])[1]

        self.check(distinct, floats(3, 2, 3, 1), 3, also=[[floats(2, 2, 2, 2), 2]])

    @regression_test_of(constant_folding.block_constant_folding)
    def test_a_dimension_from_a_running_total_of_dimensions(self):
        self.check(lambda x: tf.range(tf.cumsum(tf.raw_ops.Shape(input=x))[-1]), floats(2, 3))

    def test_a_loop_that_a_reshape_keeps_from_starting(self):
        def grown(x):
            step, shapes = lambda i, y: (i + 1, tf.concat([y, y[:1]], 0)), [[], [None, None]]
            return tf.while_loop(lambda i, _: i < tf.size(x) % 4, step, [0, x], list(map(tf.TensorShape, shapes)))[1]

        self.check_reshaped(grown, floats(5, 5), floats(4, 5))

    def test_a_carried_dimension_that_follows_from_the_one_before(self):
        def function(x, y, z):
            step = lambda i, last: (i + 1, tf.tile(y, [1, (tf.shape(last)[0] - tf.shape(last)[1]) % 4 + 1, 1]))
            shapes = [tf.TensorShape([]), tf.TensorShape([None] * 3)]
            _, last = tf.while_loop(lambda i, _: i < 2, step, [0, x], shapes)
            return tf.concat([tf.linalg.band_part(last, 1, 1), z], 2)

        self.check(function, floats(4, 3, 4), floats(4, 3, 4, seed=1), floats(4, 9, 1))

    def test_a_carried_dimension_that_starts_from_a_lookup(self):
        def function(x, y, z, indices):
            step = lambda i, last: (i + 1, tf.tile(y, [1, (tf.shape(last)[0] - tf.shape(last)[1]) % 4 + 1, 1]))
            shapes = [tf.TensorShape([]), tf.TensorShape([None] * 3)]
            _, last = tf.while_loop(lambda i, _: i < 2, step, [0, tf.gather(x, indices)], shapes)
            return tf.concat([tf.linalg.band_part(last, 1, 1), z], 2)

        self.check(function, floats(4, 3, 4), floats(4, 3, 4, seed=1), floats(4, 9, 1), np.int32([1, 0, 3, 3]))

    @regression_test_of(constant_folding.block_constant_folding)
    def test_a_slice_that_shrinks_as_its_input_grows(self):
        function = lambda x: [x[:20][-2:9][1:], x[:20][7:-5:-1]]
        self.check(function, floats(6), also=[[floats(10)], [floats(30)]])

    @regression_test_of(constant_folding.block_constant_folding)
    def test_signed_arithmetic_on_dimensions_that_have_a_range(self):
        def function(x, y):
            first, second = tf.shape(x[:4])[0], tf.shape(y[:4])[0]
            gaps = first - second, first - tf.shape(x[:4])[0], tf.cast(first, "float32") - 2
            counts = [tf.cast(fold(gap), "int32") + 1 for gap in gaps for fold in (tf.abs, tf.square)]
            return [*counts, *map(tf.range, counts), tf.ones([tf.maximum(first - second, -first + second)])]

        self.check(function, floats(3), floats(2), also=[[floats(2), floats(2)], [floats(1), floats(9)]])

    def test_a_range_of_dimensions_beside_a_list_of_dynamic_length(self):
        function = lambda x, y: tf.shape(x[:4]) - tf.range(tf.shape(y)[0])
        self.check(function, floats(3, 2), floats(2), also=[[floats(5, 2), floats(1)]])

    def test_a_constant_state_beside_a_dynamic_batch(self):
        def function(x):
            state, peepholes = floats(1, 2), dict.fromkeys(["wci", "wcf", "wco"], floats(2))
            weights = {"w": floats(5, 8), "b": floats(8), **peepholes}
            return tf.raw_ops.BlockLSTMV2(seq_len_max=np.int64(4), x=x, cs_prev=state, h_prev=state, **weights).h

        self.check(function, floats(4, 1, 3), dynamic=[[4, None, 3]])

    def test_a_search_in_an_empty_batch(self):
        self.check(tf.searchsorted, floats(0, 1), floats(0, 4), dynamic=[[0, 1], [0, 4]])

    def test_unique_of_what_a_reshape_makes_empty(self):
        model = self.check(lambda x: tf.unique(x).y, floats(3)).reshape({"x0": [0]})
        assert_same(run_model(model, {"x0:0": floats(0)})[0], floats(0))
