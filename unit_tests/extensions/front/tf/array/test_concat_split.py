import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class JoiningTest(OracleTest):
    @covers("Pack", "Unpack")
    def test_pack_and_unpack(self):
        self.check(lambda x, y: [tf.stack([x, y, x], axis) for axis in (0, 1, -1)], floats(2, 3), floats(2, 3, seed=1))
        self.check(lambda x: [tf.unstack(x, 1), tf.unstack(x, 2, 1), tf.unstack(x, 3, -1)], floats(1, 2, 3))
        self.check(lambda x: raw.Pack(values=tf.unstack(x, 3)[::-1]), ints(3))

    @covers("Concat", "ConcatV2")
    def test_concat_along_any_axis(self):
        def join(x, y, axis):
            return raw.Concat(concat_dim=axis, values=[x, y]), tf.concat([y, x, y], axis)

        x = floats(2, 3, 4)
        self.check(join, x, floats(2, 1, 4), 1, also=[(x, floats(2, 3, 2), -1), (x, floats(0, 3, 4), 0)])

    @covers("Split", "SplitV")
    def test_split_along_any_axis(self):
        def cut(x, axis):
            return [tf.split(x, parts, axis) for parts in (1, 2, [1, -1], [-1, 0, 2])]

        x = floats(2, 4, 6)
        self.check(cut, x, -1, also=[(x, 0), (x, 1)])

    def test_split_by_non_constant_lengths(self):
        x = floats(2, 6)
        self.check(
            lambda x, n: raw.SplitV(value=x, size_splits=n, axis=1, num_split=3), x, [1, 2, 3], also=[(x, [4, -1, 0])]
        )


class ParallelConcatTest(OracleTest):
    @covers("ParallelConcat")
    def test_parallel_stack(self):
        def function(x, y):
            return tf.parallel_stack([tf.reshape(part, [2, 3]) for part in (x, y, x)])

        self.check(function, floats(6), floats(3, 2))
