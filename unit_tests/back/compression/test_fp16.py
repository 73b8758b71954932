import io
import unittest
from unittest import mock

import numpy as np
import tensorflow as tf

from mo.back.ir.writer import write_ir
from mo.convert import convert
from mo.ir import tensor
from mo.options import Options
from mo.progress import Progress
from unit_tests.utils.oracle import assert_same, build_graph, floats, ints, run_model, run_tensorflow

X = floats(8, 64, low=-1, high=1)
W, W2, W3 = (floats(64, 64, seed=seed) / 8 for seed in range(3))
RAW = 37.77 + 0.03 * X


def normalised(y, samples):
    return tf.nn.batch_normalization(y, samples.mean(0), samples.var(0), None, None, 1e-12)


class Fp16Test(unittest.TestCase):
    def compressed(self, function, x=X, optimize=True):
        """How many weight tensors are compressed, once the IR has proved to be within 2% of TensorFlow."""
        graph, outputs = build_graph(function, [x], [x.shape])
        options = Options(graph.as_graph_def(), outputs=tuple(outputs), compress_to_fp16=True, optimize=optimize)
        model = convert(options)
        for got, want in zip(run_model(model, {"x0:0": x}), run_tensorflow(graph, outputs, {"x0:0": x}), strict=True):
            assert_same(got, want, 2e-2)
        return write_ir(model._legalized, "m", io.BytesIO(), io.BytesIO(), True, Progress()).compressed

    def test_the_large_weights_of_each_kind_of_layer(self):
        self.assertEqual(self.compressed(lambda x: tf.nn.softmax(tf.nn.relu(x @ W + W[0]) @ W2)), 2)
        self.assertEqual(self.compressed(lambda x: tf.gather(W, x), ints(5, low=0)), 1)
        self.assertEqual(self.compressed(lambda x: tf.nn.conv1d(x[None], W.reshape(2, 64, 32), 1, "SAME")), 1)

        def lstm(x):
            state, cell = tf.zeros([2, 16]), tf.zeros([16])
            weights, bias = floats(80, 64) / 8, W[0]
            return tf.raw_ops.BlockLSTM(
                seq_len_max=4, x=tf.reshape(x, [4, 2, 64]), cs_prev=state, h_prev=state, w=weights, b=bias,
                wci=cell, wcf=cell, wco=cell, cell_clip=-1.0,
            ).h  # fmt: skip

        self.assertEqual(self.compressed(lstm), 1)

    def test_a_first_layer_stays_if_it_is_a_small_share_of_the_weights(self):
        self.assertEqual(self.compressed(lambda x: tf.nn.relu(x @ W) @ floats(64, 4000)), 1)
        self.assertEqual(self.compressed(lambda x: tf.nn.relu(x @ W) @ floats(64, 2000)), 2)

    def test_small_weights_and_other_constants_of_any_size_stay(self):
        self.assertEqual(self.compressed(lambda x: x @ W[:, :16]), 0)
        self.assertEqual(self.compressed(lambda x: x[:1] * W + W2), 0)
        self.assertEqual(self.compressed(lambda x: normalised(x, RAW), RAW), 0)
        self.assertEqual(self.compressed(lambda x: tf.gather(W.reshape(-1, 4), x), ints(5, low=0)), 0)

    def test_an_offset_that_is_subtracted_keeps_every_layer_that_carries_it(self):
        for optimize in True, False:
            self.assertEqual(self.compressed(lambda x: normalised(x @ W, RAW @ W) @ W2, RAW, optimize), 1)
            self.assertEqual(self.compressed(lambda x: normalised(x @ W @ W2, RAW @ W @ W2), RAW, optimize), 0)

    def test_an_offset_that_is_large_only_beside_the_weights(self):
        weights = W / 50
        self.assertEqual(self.compressed(lambda x: x @ weights - (RAW @ weights).mean(0), RAW), 0)

    def test_one_column_with_an_offset(self):
        table = W.copy()
        table[:, 3] = 37.77 + 0.03 * table[:, 3]
        self.assertEqual(self.compressed(lambda x: normalised(tf.gather(table, x), table), ints(5, low=0)), 0)

    def test_weights_that_differ_only_in_their_last_digits(self):
        def layer_norm(x):
            rows = tf.gather(100 + W, x)
            mean, variance = tf.nn.moments(rows, [-1], keepdims=True)
            return (rows - mean) * tf.math.rsqrt(variance)

        self.assertEqual(self.compressed(layer_norm, ints(5, low=0)), 0)

    def test_masks_and_grid_positions_are_not_offsets(self):
        mask = np.triu(np.full((8, 8), -1e4, np.float32), 1)
        self.assertEqual(self.compressed(lambda x: tf.nn.softmax(tf.matmul(x @ W, x @ W2, False, True) + mask)), 2)
        self.assertEqual(self.compressed(lambda x: tf.sigmoid(x @ W) + np.arange(64, dtype=np.float32)), 1)

    def test_a_phase_keeps_every_layer_before_it(self):
        for function in tf.sin, tf.cos:
            self.assertEqual(self.compressed(lambda x, f=function: f(tf.nn.relu(x @ W) @ (W2 * 500)) @ W3), 1)

    def test_a_rounding_or_a_sum_near_zero_keeps_every_layer_before_it(self):
        for function in tf.round, tf.math.reciprocal, lambda y: tf.math.log(tf.abs(y)):
            self.assertEqual(self.compressed(lambda x, f=function: f(tf.tanh(x @ W) @ (W2 * 8))), 0)

    def test_an_exponential_a_division_or_a_rounding_keeps_the_layer_before_it(self):
        self.assertEqual(self.compressed(lambda x: tf.exp(tf.nn.relu(x @ W) @ W2)), 1)
        self.assertEqual(self.compressed(lambda x: 1 / (x @ W)), 0)
        self.assertEqual(
            self.compressed(lambda x: tf.cast(tf.gather(np.rint(W * 2e4), x), tf.int32), ints(5, low=0)), 0
        )

    def test_a_norm_is_a_harmless_divisor(self):
        self.assertEqual(self.compressed(lambda x: x / tf.norm(x @ W, axis=1, keepdims=True)), 1)

    def test_filters_before_a_logarithm_stay_unless_an_activation_follows_them(self):
        self.assertEqual(self.compressed(lambda x: tf.math.log(tf.abs(x @ W) @ np.abs(W2))), 0)
        self.assertEqual(self.compressed(lambda x: tf.math.log(tf.sigmoid(x @ W))), 1)

    def test_the_search_crosses_loops_and_branches(self):
        def looped(x):
            body = lambda i, phase, total: (i + 1, x @ (W * 500) + tf.cast(i, tf.float32), total + tf.sin(phase))
            return tf.while_loop(lambda i, *_: i < 3, body, [0, x, x])[2]

        self.assertEqual(self.compressed(looped), 0)
        self.assertEqual(self.compressed(lambda x: tf.sin(tf.cond(x[0, 0] < 2, lambda: x @ (W * 500), lambda: x))), 0)

    def test_one_overflow_keeps_the_weights(self):
        weights = W.copy()
        weights[3, 4] = 1e5
        self.assertEqual(self.compressed(lambda x: x @ weights), 0)

    def test_a_tiny_weight_among_larger_ones_does_not_matter(self):
        weights = W.copy()
        weights[7, :], weights[:, 5] = 1e-9, 0
        self.assertEqual(self.compressed(lambda x: x @ weights), 1)

    def test_a_whole_tiny_channel_matters(self):
        weights = W.copy()
        weights[:, 7] *= 1e-9
        with mock.patch.object(tensor, "BLOCK_BYTES", 5000):
            self.assertEqual(self.compressed(lambda x: x @ weights), 0)
