import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class SetTest(OracleTest):
    @covers("Unique", "UniqueWithCounts")
    def test_elements_come_in_order_of_first_appearance(self):
        def function(x):
            return tuple(raw.Unique(x=x)), tuple(raw.UniqueWithCounts(x=x, out_idx=tf.int64))

        self.check(function, [2**24 + 1, 2**24, 3, 2**24, -1, 3], also=[[ints(0)], [[0]], [ints(500, high=90)]])
        self.check(function, [np.nan, 0.0, -0.0, 2.0, np.nan, 1.0, 2.0])
        for x in ints(0), [True, True, False], ints(20, dtype=np.int8), ints(20, dtype=np.int64):
            self.check(function, x)

    def test_a_long_constant(self):
        self.check(lambda x: tuple(tf.unique_with_counts(x)), ints(9000, high=6000))

    def test_each_output_alone(self):
        for port in range(3):
            self.check(lambda x, port=port: tf.unique_with_counts(x)[port], ints(30))

    @covers("UniqueV2", "UniqueWithCountsV2")
    def test_whole_slices(self):
        def function(x):
            return [tuple(op(x=x, axis=[axis])) for op in (raw.UniqueV2, raw.UniqueWithCountsV2) for axis in (0, -2, 2)]

        also = [[ints(2, 40, 2, low=0, high=2)], [ints(1, 2, 9, low=0, high=2)]]
        self.check(function, ints(12, 1, 2, low=-1, high=2), also=also)
        self.check(lambda x: tuple(raw.UniqueV2(x=x, axis=ints(0))), ints(20))

    def test_strings(self):
        def function(x, y):
            rows = raw.UniqueV2(x=tf.stack([x, x], 1), axis=[0])
            return [*tf.unique_with_counts(x), *raw.ListDiff(x=x, y=y), *rows]

        x, y = np.array([b"a", b"", b"a\0", b"\xff", b"a", b"", b"ab" * 20], object), np.array([b"a", b"c"], object)
        self.check(function, x, y, also=[(x[:0], y), (x[1:2], y[:0])])

    def test_sets_of_strings_are_refused(self):
        message = self.refusal(lambda x: tf.sets.union(x, x).values, np.array([[b"a"]], object))
        self.assertIn("cannot sort strings", message)

    @covers("ListDiff")
    def test_difference_of_lists(self):
        def function(x, y):
            return tuple(raw.ListDiff(x=x, y=y))

        self.check(function, ints(20), ints(7), also=[(ints(0), ints(3)), (ints(3), ints(0)), (ints(3), ints(3))])
        self.check(function, floats(3), floats(0))
        self.check(function, floats(0), floats(3))

    @covers("DenseToDenseSetOperation")
    def test_operations_on_rows(self):
        def function(a, b):
            operations = "a-b", "b-a", "intersection", "union"
            return [tuple(raw.DenseToDenseSetOperation(set1=a, set2=b, set_operation=name)) for name in operations]

        a, b = ints(2, 3, 5, low=-2, high=4), ints(2, 3, 4, low=-2, high=4)
        self.check(function, a, b, also=[(a, a), (a, ints(2, 3, 0)), (a + 2**24, b + 2**24)])
        self.check(function, ints(2, 3, dtype=np.int8), ints(2, 0, dtype=np.int8))
