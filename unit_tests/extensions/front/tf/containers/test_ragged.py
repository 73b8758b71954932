import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw, i64 = tf.raw_ops, np.int64
NESTED = i64([0, 2, 2, 5]), i64([0, 0, 3, 4, 4, 6]), floats(6, 2)
HOLLOW = i64([0, 0, 0, 1]), i64([0, 0]), floats(0, 2)
NOTHING = i64([0]), i64([0]), floats(0, 2)
WORDS = *NESTED[:2], np.array([b"a", b"b", b"c", b"dd", b"e", b"f"], object)


def to_tensor(shape, values, default, partitions, kinds):
    return raw.RaggedTensorToTensor(
        shape=shape, values=values, default_value=default, row_partition_tensors=partitions, row_partition_types=kinds
    )


class RaggedTest(OracleTest):
    @covers("RaggedRange")
    def test_ranges(self):
        def function(starts, limits, deltas):
            return tuple(raw.RaggedRange(starts=starts, limits=limits, deltas=deltas))

        also = [(ints(0), ints(0), ints(0)), ([3], [3], [1])]
        self.check(function, [0, 5, 8, 2**24, -3], [3, 2, -1, 2**24 + 4, 4], [1, 1, -4, 3, 7], also=also)
        self.check(function, 0.0, [0.3, 0.6, 0.9, 2.1, -1.0], 0.3)
        self.check(function, i64(2), i64(9), i64(3))

    @covers("RaggedGather")
    def test_gather(self):
        def function(outer, inner, values, indices):
            return tuple(
                raw.RaggedGather(
                    params_nested_splits=[outer, inner],
                    params_dense_values=values,
                    indices=indices,
                    OUTPUT_RAGGED_RANK=indices.shape.rank + 1,
                )
            )

        self.check(function, *NESTED, [2, 1, 0, 2], also=[(*NESTED, ints(0)), (*HOLLOW, [2, 0])])
        self.check(function, *WORDS, ints(2, 3, 2, low=0, high=3))
        self.check(function, *HOLLOW, [2, 0])

    @covers("RaggedTensorToSparse")
    def test_to_sparse(self):
        def function(outer, inner, values):
            return tuple(raw.RaggedTensorToSparse(rt_nested_splits=[outer, inner], rt_dense_values=values))

        self.check(function, *NESTED, also=[HOLLOW, NOTHING])
        self.check(function, *WORDS[:2], WORDS[2][:, None])
        self.check(function, *HOLLOW)

    @covers("RaggedTensorToTensor")
    def test_padded_and_cut_to_a_shape(self):
        def function(outer, inner, values, default, wanted):
            shapes = i64(-1), i64([-1, 2, -1, -1]), i64([5, 4, 1, 2]), wanted
            return [to_tensor(shape, values, default, [outer, inner], ["ROW_SPLITS"] * 2) for shape in shapes]

        more = [7.0, 8.0], i64([2, -1, 4, -1])
        self.check(function, *NESTED, *more, also=[(*HOLLOW, *more), (*NOTHING, *more)])
        self.check(function, *HOLLOW, *more)

    def test_rows_given_by_ids(self):
        def function(count, outer, inner, splits, values):
            return [
                to_tensor(-1, values, b"?", [count, outer, inner], ["FIRST_DIM_SIZE", "VALUE_ROWIDS", "VALUE_ROWIDS"]),
                to_tensor(-1, values, b"?", [splits, inner], ["ROW_SPLITS", "VALUE_ROWIDS"]),
            ]

        self.check(function, 4, [0, 0, 2, 2, 2], [1, 1, 1, 2, 3, 3], [0, 2, 2, 5], WORDS[2])
