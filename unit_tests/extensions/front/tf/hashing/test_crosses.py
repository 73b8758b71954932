import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers

WORDS = np.array([b"", b"a", b"cat", b"a\0b\xff", b"seventeen letters", b"long " * 20], object)
NUMBERS = np.array([0, -1, 7, 2**31 - 1, -(2**31), 2**24 + 1])


def feed(rows, batch, width, features=WORDS):
    """A sparse column's indices and values, a sparse column of integers, and a dense column."""
    indices = np.array([[row, i] for i, row in enumerate(rows)], np.int64).reshape(-1, 2)
    return indices, features[: len(rows)], NUMBERS[: len(rows)], np.resize(features[::-1], (batch, width))


def columns(indices, first, second, dense):
    shape = tf.stack([tf.shape(dense, tf.int64)[0], 9])
    return {"indices": [indices] * 2, "values": [first, second], "shapes": [shape] * 2, "dense_inputs": [dense]}


class CrossesTest(OracleTest):
    def check_cross(self, op, features=WORDS, modes=(STATIC, DYNAMIC), **attrs):
        layouts = ([1], 2, 1), ([], 2, 1), ([], 0, 1), ([0, 1], 2, 0), ([0, 2, 1, 2], 3, 1)
        self.check(
            lambda *inputs: list(op(**columns(*inputs), **attrs)),
            *feed([0, 0, 0, 2, 3, 3], 5, 2, features),
            dynamic=[[None, 2], [None], [None], [None, None]],
            also=[feed(*layout, features) for layout in layouts],
            modes=modes,
        )

    def test_hashed_strings(self):
        attrs = {"hashed_output": True, "hash_key": -5, "out_type": tf.int64, "internal_type": tf.int64}
        self.check_cross(tf.raw_ops.SparseCross, modes=[DYNAMIC], num_buckets=10**9 + 7, **attrs)

    @covers("SparseCross")
    def test_dense_integers(self):
        def function(x, y):
            crossed = tf.sparse.cross_hashed([x, y], 1000)
            return crossed.indices, crossed.values, crossed.dense_shape

        self.check(function, NUMBERS.reshape(2, 3), NUMBERS[:4].reshape(2, 2))

    @covers("SparseCrossV2")
    def test_joined(self):
        self.check_cross(tf.raw_ops.SparseCrossV2, sep=b"\xff-")

    def test_joined_by_default_separator(self):
        attrs = {"hashed_output": False, "hash_key": 0, "out_type": tf.string, "internal_type": tf.int64}
        self.check_cross(tf.raw_ops.SparseCross, modes=[DYNAMIC], num_buckets=0, **attrs)

    @covers("SparseCrossHashed")
    def test_salted(self):
        attrs = {"num_buckets": 99991, "salt": [137, -173]}
        self.check_cross(tf.raw_ops.SparseCrossHashed, NUMBERS, strong_hash=False, **attrs)
        self.check_cross(tf.raw_ops.SparseCrossHashed, modes=[DYNAMIC], strong_hash=True, **attrs)

    def test_hashes_without_buckets_are_refused(self):
        self.assertIn("num_buckets is 0", self.refusal(lambda x: tf.sparse.cross_hashed([x, x]).values, NUMBERS[None]))
