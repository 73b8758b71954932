import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class ReorderingTest(OracleTest):
    @covers("Reverse", "ReverseV2")
    def test_reverse(self):
        x = floats(2, 3, 4)
        self.check(lambda x, flags: raw.Reverse(tensor=x, dims=flags), x, [True, False, True], also=[(x, [False] * 3)])
        self.check(tf.reverse, x, [-1, 0], also=[(x, [1]), (x, ints(0))])

    @covers("ReverseSequence")
    def test_reverse_sequence(self):
        def flip(x, lengths):
            return [tf.reverse_sequence(x, lengths, time, batch) for time, batch in [(1, 0), (0, 1), (2, 0), (0, 2)]]

        self.check(flip, ints(3, 3, 3) + 2**30, np.int64([2, 0, 3]))

    @covers("Roll")
    def test_roll(self):
        x = floats(3, 4)
        self.check(tf.roll, x, [1, -6], [0, -1], also=[(x, [1, 2], [1, 1]), (x, [0], [0]), (x, [-4], [1])])
        self.check(tf.roll, x, 5, 1)
