import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats

SPLITS = np.int64([0, 2, 2, 5])


def ragged(values, *nested):
    return tf.RaggedTensor.from_nested_row_splits(values, nested, validate=False)


def parts(x):
    return [x.flat_values, *x.nested_row_splits]


def mapped(function, x, ragged_rank=0, dtype=tf.float32):
    spec = tf.RaggedTensorSpec(None, dtype, ragged_rank, getattr(x, "row_splits", tf.constant(SPLITS)).dtype)
    return parts(tf.map_fn(function, x, fn_output_signature=spec))


class RaggedVariantTest(OracleTest):
    @covers("RaggedTensorToVariant", "RaggedTensorFromVariant")
    def test_rows_in_and_out(self):
        def function(x, splits):
            return mapped(lambda row: tf.concat([row * 2, row[:1]], 0), ragged(x, splits))

        also = [(floats(4, 3), np.int64([0, 0, 4])), (floats(0, 2), np.int64([0, 0, 0]))]
        self.check(function, floats(5, 2), SPLITS, also=also)

    def test_arrays_of_tensorflow_1(self):
        tf.compat.v1.disable_control_flow_v2()
        self.addCleanup(tf.compat.v1.enable_control_flow_v2)
        also = [(floats(4, 3), np.int64([0, 0, 4]))]
        self.check(lambda x, splits: mapped(lambda row: row[1:], ragged(x, splits)), floats(5, 2), SPLITS, also=also)
        self.assertIn("TensorArrayScatterV3", self.checked_ops[DYNAMIC])

    def test_ragged_rows_to_dense_results(self):
        def function(x, outer, inner):
            rows = ragged(x, outer, inner)
            return tf.map_fn(lambda row: row.to_tensor(shape=[2, 3]), rows, fn_output_signature=tf.float32)

        also = [(floats(1), [0, 1], [0, 1])]
        self.check(function, floats(7), [0, 2, 2, 5], [0, 1, 1, 4, 6, 7], also=also)

    def test_dense_rows_to_ragged_results(self):
        also = [([0],), (np.int32([]),), ([1, 5, 0, 0, 2],)]
        self.check(lambda counts: mapped(tf.range, counts, dtype=tf.int32), [3, 0, 2], also=also)

    def test_nested_maps(self):
        def function(x, outer, inner):
            def reverse_each(rows):
                return tf.map_fn(lambda row: row[::-1], rows, fn_output_signature=tf.RaggedTensorSpec([None]))

            return mapped(reverse_each, ragged(x, outer, inner), 1)

        also = [(floats(2), np.int64([0, 0, 1]), np.int64([0, 2]))]
        self.check(function, floats(7), SPLITS, np.int64([0, 1, 1, 4, 6, 7]), also=also, modes=[DYNAMIC])

    def test_strings(self):
        def function(x, splits):
            return mapped(lambda row: row[::-1], ragged(x, splits), dtype=tf.string)

        words = np.array([b"a", b"", b"a longer string than fits inline", b"d", b"e"], object)
        self.check(function, words, SPLITS, also=[(words, np.int64([0, 0, 5]))], modes=[DYNAMIC])

    def test_a_batch_of_strings(self):
        def function(x, splits):
            rows = ragged(x, splits)._to_variant(batched_input=True)
            return parts(tf.RaggedTensor._from_variant(rows, tf.string, 1))

        words = np.array([b"a", b"", b"a longer string than fits inline", b"d", b"e"], object)
        self.check(function, words, SPLITS, also=[(words, np.int64([0, 0, 5]))], modes=[DYNAMIC])

    def test_elements_written_out_of_order_and_twice(self):
        def function(x, y):
            items = tf.TensorArray(tf.variant, 1, dynamic_size=True)
            for index, values in (2, x), (0, x), (1, y), (0, y[1:]):
                encoded = tf.raw_ops.RaggedTensorToVariant(
                    rt_nested_splits=[], rt_dense_values=values, batched_input=False
                )
                items = items.write(index, encoded)
            splits, values = tf.raw_ops.RaggedTensorFromVariant(
                encoded_ragged=items.stack(), input_ragged_rank=0, output_ragged_rank=1, Tvalues=tf.float32
            )
            return splits, values, items.size()

        self.check(function, floats(2, 3), floats(4, 3))

    def test_another_ragged_rank_is_refused(self):
        def function(x, splits):
            encoded = tf.raw_ops.RaggedTensorToVariant(
                rt_nested_splits=[splits], rt_dense_values=x, batched_input=False
            )
            return tf.raw_ops.RaggedTensorFromVariant(
                encoded_ragged=encoded, input_ragged_rank=2, output_ragged_rank=2, Tvalues=tf.float32
            )[1]

        self.assertIn("ragged rank of 2", self.refusal(function, floats(5), SPLITS))
