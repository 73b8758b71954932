import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers

raw = tf.raw_ops
VALUES, WEIGHTS = np.int64([3, 0, 3, 7, 1, 1]), np.float32([1, 0, 0.5, 2, 3, -3])


def dense_and_sparse(bincount, count, weights, **parts):
    none = tf.zeros([0], tf.int32)
    return [
        bincount(**parts, size=np.int64(5), weights=weights),
        bincount(**parts, size=np.int64(8), weights=none, binary_output=True),
        count(**parts, weights=weights, binary_output=False, minlength=2),
        count(**parts, weights=none, binary_output=True, maxlength=4),
    ]


class CountsTest(OracleTest):
    @covers("RaggedBincount", "RaggedCountSparseOutput")
    def test_ragged(self):
        def count(splits, values, weights):
            ops = raw.RaggedBincount, raw.RaggedCountSparseOutput
            return dense_and_sparse(*ops, weights, splits=splits, values=values)

        also = [(np.int64([0, 0, 0]), VALUES[:0], WEIGHTS[:0]), (np.int64([0, 6]), VALUES, WEIGHTS[:0])]
        self.check(count, np.int64([0, 0, 3, 6, 6]), VALUES, WEIGHTS, also=also)

    @covers("SparseBincount", "SparseCountSparseOutput")
    def test_sparse(self):
        def count(indices, values, shape, weights):
            ops = raw.SparseBincount, raw.SparseCountSparseOutput
            return dense_and_sparse(*ops, weights, indices=indices, values=values, dense_shape=shape)

        indices = np.int64([[0, 0], [0, 1], [0, 5], [2, 2], [2, 3], [2, 4]])
        for columns, shape in (indices, np.int64([4, 6])), (indices[:, 1:], np.int64([6])):
            dynamic = [[None, len(shape)], [None], [len(shape)], [None]]
            also = [(columns[:0], VALUES[:0], shape, WEIGHTS[:0])]
            self.check(count, columns, VALUES, shape, WEIGHTS, dynamic=dynamic, also=also)

    @covers("DenseCountSparseOutput")
    def test_dense(self):
        def count(x):
            return [tf.nest.flatten(tf.sparse.bincount(y, axis=-1), expand_composites=True) for y in (x, x[0])]

        self.check(count, VALUES.reshape(2, 3), also=[(VALUES[None, :0],)])
