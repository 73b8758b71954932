import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.ops.gen_xla_ops import xla_dynamic_update_slice

import mo
from mo.ops.movement import Concat
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import STATIC, assert_same, build_graph, floats, run_model, run_tensorflow

LENGTH = 20
CACHE, ROW = floats(2, 3, LENGTH, 4), floats(2, 3, 1, 4, seed=1)
ANY_BATCH = [[None, 3, LENGTH, 4], [None, 3, 1, 4]]


def one_row(x):
    """With a length that holds however the IR is reshaped."""
    return tf.reshape(x, [-1, 3, 1, 4])


def attention(query, keys, values):
    return tf.matmul(tf.nn.softmax(tf.matmul(query, keys, transpose_b=True)), values)


def attend(cache, row):
    row = one_row(row)
    return attention(row, tf.concat([cache, row], 2), tf.concat([cache * 2, -row], 2))


def masked(x, update, start):
    """Stands in for XlaDynamicUpdateSlice, for which TensorFlow needs XLA."""
    return tf.where(tf.equal(tf.range(LENGTH), start[-2])[:, None], update, x)


def copies(model):
    """How many Concats append to a cache."""
    ops = [op for graph in model.graph.nested() for op in graph]
    return sum(isinstance(op, Concat) and op.output.shape[-2:] == (LENGTH + 1, 4) for op in ops)


def gather_beams(x, beams, order=(1, 2, 3, 0)):
    return tf.transpose(tf.gather(tf.transpose(x, order), beams, batch_dims=1), np.argsort(order))


class CachesTest(FusionTest):
    def test_attention_reads_the_cache_where_it_is(self):
        self.assertEqual(copies(self.check(attend, CACHE, ROW, dynamic=ANY_BATCH, also=[(CACHE[:1], ROW[:1])])), 0)

    def test_the_batch_may_be_merged_with_the_heads(self):
        def merged(cache, row):
            row = tf.reshape(row, ROW.shape)
            operands = row, tf.concat([cache, row], 2), tf.concat([cache * 2, -row], 2)
            return attention(*(tf.reshape(x, [6, -1, 4]) for x in operands))

        self.assertEqual(copies(self.check(merged, CACHE, ROW, modes=[STATIC])), 0)

    def test_a_reshape_that_mixes_rows_stays(self):
        def mixed(cache, row):
            keys = tf.reshape(tf.concat([cache, one_row(row)], 2), [6, 4, LENGTH + 1])
            return tf.matmul(tf.reshape(row, [6, 1, 4]), keys)

        self.assertEqual(copies(self.check(mixed, CACHE, ROW, modes=[STATIC])), 1)

    def test_the_cache_may_be_reshaped_to_any_length(self):
        graph, outputs = build_graph(attend, [CACHE, ROW], [[2, 3, None, 4], ROW.shape])
        model = mo.convert_model(graph.as_graph_def(), input=f"x0{list(CACHE.shape)},x1", output=outputs)
        for length in (0, 3):
            feed, reshaped = {"x0:0": CACHE[:, :, :length], "x1:0": ROW}, model.to_openvino()
            for shape in ([2, 3, -1, 4], [2, 3, length, 4]):
                reshaped.reshape({"x0:0": shape})
                assert_same(run_model(reshaped, feed)[0], run_tensorflow(graph, outputs, feed)[0])

    def test_a_decoder_writes_to_its_cache_after_reading_it(self):
        def decode(cache, row, update=xla_dynamic_update_slice):
            def step(i, past, x):
                x = one_row(x)
                keys, values = (tf.concat([old, new], 2) for old, new in zip(tf.unstack(past), (x, -x), strict=True))
                both = tf.stack([keys, values])
                past = update(both[:, :, :, :-1], both[:, :, :, -1:], i * tf.constant([0, 0, 0, 1, 0]))
                return i + 1, tf.reshape(past, tf.shape(both[:, :, :, :-1])), attention(x, keys, values)

            return tf.while_loop(lambda i, *_: i < 5, step, (0, tf.stack([cache, -cache]), row))[1:]

        model = self.check(decode, CACHE, ROW, dynamic=ANY_BATCH, twin=lambda *x: decode(*x, masked))
        self.assertEqual((copies(model), op_counts(model)["ScatterUpdate"]), (0, 1))

    def test_a_cache_that_is_not_stacked_is_read_before_it_is_written(self):
        def decode(cache, row, update=xla_dynamic_update_slice):
            def step(i, past, x):
                x = tf.reshape(x, ROW.shape)
                keys = tf.concat([past, x], 2)
                y = attention(x, keys, tf.concat([past, -x], 2))
                return i + 1, tf.reshape(update(keys[:, :, :-1], keys[:, :, -1:], [0, 0, i, 0]), CACHE.shape), y

            return tf.while_loop(lambda i, *_: i < 5, step, (0, cache, row))[1:]

        self.assertEqual(copies(self.check(decode, CACHE, ROW, modes=[STATIC], twin=lambda *x: decode(*x, masked))), 0)

    def test_beams_are_gathered_without_transposes(self):
        x, beams = floats(2, 3, 4, 5), np.int32([[3, 3, 0, 1], [0, 2, 1, 1], [1, 0, 0, 2]])
        other = floats(3, 1, 2, 5), np.int32([[1, 1]])
        self.assertNotIn(
            "Transpose", self.layers(gather_beams, x, beams, dynamic=[[None] * 4, [None] * 2], other=other)
        )
        self.assertIn("Transpose", self.layers(lambda *x: gather_beams(*x, (1, 2, 0, 3)), x, beams))

    def test_a_matrix_has_no_axis_of_beams(self):
        self.check(lambda x: tf.reverse_sequence(x, [2, 0, 3], 0, 1), floats(5, 3), dynamic=[[None, 3]])
