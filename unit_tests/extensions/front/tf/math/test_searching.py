import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


class SearchingTest(OracleTest):
    @covers("LowerBound", "UpperBound")
    def test_equal_elements_and_both_ends(self):
        function = lambda rows, x: [tf.searchsorted(rows, x, "left"), tf.searchsorted(rows, x, "right", tf.int64)]
        self.check(function, np.sort(ints(2, 8, low=-4, high=4)), ints(2, 12), also=[(ints(3, 1), ints(3, 5))])

    @covers("Bucketize")
    def test_a_boundary_belongs_to_the_bucket_above(self):
        for x in ints(3, 5), ints(3, 5).astype(np.float32) / 2, np.float32([np.nan, np.inf, -np.inf]):
            self.check(
                lambda x: [tf.raw_ops.Bucketize(input=x, boundaries=edges) for edges in ([-2, 0, 0.5, 3], [])], x
            )

    @covers("NthElement")
    def test_nth_element(self):
        function = lambda x, n: [tf.raw_ops.NthElement(input=x, n=n, reverse=reverse) for reverse in (False, True)]
        self.check(function, floats(2, 7), 2, also=[(floats(3, 4), 0)])
