import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw, i64 = tf.raw_ops, np.int64
ORDERED = i64([[0, 1], [0, 3], [2, 0], [3, 2]]), floats(4), i64([5, 4])
SHUFFLED = i64([[3, 2], [0, 3], [3, 0], [0, 1]]), floats(4), i64([5, 4])
EMPTY = ints(0, 2, dtype=i64), floats(0), i64([5, 4])
WORDS = ORDERED[0], np.array([b"a", b"bb", b"", b"d"], object), ORDERED[2]
OPEN = [[None, 2], [None], [None]]


class SparseTest(OracleTest):
    def check_each(self, function, *more, dynamic=OPEN):
        """With entries in order, out of order, and absent."""
        dynamic = dynamic + [np.shape(x) for x in more]
        self.check(function, *SHUFFLED, *more, dynamic=dynamic, also=[(*ORDERED, *more), (*EMPTY, *more)])
        self.check(function, *EMPTY, *more, dynamic=dynamic)

    @covers("SparseToDense")
    def test_to_dense(self):
        def dense(indices, values, shape, default, validate=True):
            return raw.SparseToDense(
                sparse_indices=indices,
                output_shape=shape,
                sparse_values=values,
                default_value=default,
                validate_indices=validate,
            )

        self.check_each(lambda *x: dense(*x, validate=False), 7.0)
        self.check(dense, *ORDERED, -1.0, dynamic=[*OPEN, []], also=[(*EMPTY, 2.0), (*EMPTY[:2], i64([3, 0]), 2.0)])
        self.check(lambda *x: dense(*x, b"?"), *WORDS, dynamic=OPEN)
        self.check(dense, [1, 3], True, [5], False)
        self.check(dense, 2, 2**24 + 3, [4], 2**24 + 1)
        self.check(lambda *x: dense(*x, validate=False), [1, 1, 0], [4, 5, 6], [3], 0)

    @covers("SparseReshape")
    def test_reshape(self):
        def function(indices, values, shape, wanted):
            shapes = wanted, i64([-1]), i64([2, 10]), shape
            return [tuple(raw.SparseReshape(input_indices=indices, input_shape=shape, new_shape=s)) for s in shapes]

        self.check_each(function, i64([2, -1, 5]), dynamic=[[None, 2], [None], [2]])

    def test_reshape_beyond_the_precision_of_floats(self):
        def function(indices, shape):
            return tuple(raw.SparseReshape(input_indices=indices, input_shape=shape, new_shape=i64([-1, 3])))

        self.check(function, i64([[2999, 500_000], [1777, 3]]), i64([3000, 500_001]), dynamic=[[None, 2], [2]])

    def test_an_unknown_rank_is_refused(self):
        def function(indices, values, shape):
            return raw.SparseReorder(input_indices=indices, input_values=values, input_shape=shape)[0]

        self.assertIn("must be known", self.refusal(function, *ORDERED, dynamic=[[None, None], [None], [None]]))

    def test_embedding_bags(self):
        def function(ids):
            places = tf.where(ids >= 0)
            bags = tf.SparseTensor(places, tf.gather_nd(ids, places), tf.shape(ids, tf.int64))
            table = tf.constant(floats(9, 2))
            return [tf.nn.safe_embedding_lookup_sparse(table, bags, combiner=c) for c in ("sum", "mean", "sqrtn")]

        also = [[i64([[-1, -1]])], [ints(40, 3, high=9, dtype=i64)]]
        self.check(function, i64([[3, 3, 8], [-1, -1, -1], [0, -1, 5]]), also=also)

    @covers("UnravelIndex")
    def test_unravel(self):
        self.check(tf.unravel_index, [0, 22, 2**24 + 5], [5000, 7, 999], dynamic=[[None], [3]])
        self.check(tf.unravel_index, i64(7), i64([3, 4]), dynamic=[[], [2]])

    @covers("SparseFillEmptyRows")
    def test_fill_empty_rows(self):
        def function(indices, values, shape, default):
            return tuple(
                raw.SparseFillEmptyRows(indices=indices, values=values, dense_shape=shape, default_value=default)
            )

        self.check_each(function, 9.0)
        also = [(i64([[1], [0], [1]]), floats(3), i64([2]), 1.0), (*EMPTY[:2], i64([0, 4]), 1.0)]
        self.check(function, ints(90, 3, low=0, high=40, dtype=i64), floats(90), i64([40] * 3), 1.0, also=also)
        self.check(lambda *x: function(*x, b"?"), *WORDS)

    @covers("SparseReorder", "SparseSlice", "SparseConcat")
    def test_reorder_slice_and_join(self):
        def function(indices, values, shape):
            x = tf.sparse.reorder(tf.SparseTensor(indices, values, shape))
            cuts = ([0, 1], [3, 2]), ([2, 0], [9, 9]), ([7, 0], [1, 1])
            results = [x, *(tf.sparse.slice(x, *cut) for cut in cuts)]
            results += [tf.sparse.concat(axis, [x, x, x]) for axis in (0, -1)]
            return [(y.indices, y.values, y.dense_shape) for y in results]

        self.check_each(function)
        self.check(function, *WORDS, dynamic=OPEN)

    @covers("SparseTensorDenseAdd", "SparseTensorDenseMatMul")
    def test_arithmetic_with_a_dense_tensor(self):
        def function(indices, values, shape, dense):
            sparse = {"a_indices": indices, "a_values": values, "a_shape": shape}
            return [
                raw.SparseTensorDenseAdd(**sparse, b=dense),
                raw.SparseTensorDenseMatMul(**sparse, b=dense[:4]),
                raw.SparseTensorDenseMatMul(**sparse, b=dense, adjoint_a=True),
                raw.SparseTensorDenseMatMul(**sparse, b=dense, adjoint_b=True),
            ]

        self.check_each(function, floats(5, 4))
        self.check(function, i64([[1, 1], [1, 1]]), [2**24 + 1, 2], i64([5, 4]), ints(5, 4))
