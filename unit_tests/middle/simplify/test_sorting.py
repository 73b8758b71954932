import numpy as np
import tensorflow as tf

from mo.ir.dims import high
from mo.ops.sorting import TopK
from unit_tests.utils.oracle import DYNAMIC, OracleTest, floats, ints


def sorted_rows(scores, rows):
    return tf.gather(rows, tf.nn.top_k(scores, tf.size(scores)).indices)


class NarrowSortTest(OracleTest):
    def most_sorted(self, function):
        arrays = np.float32(ints(20, low=0, high=4)), floats(20, 2)
        also = [[x[:n] for x in arrays] for n in (3, 0)]
        model = self.check(function, *arrays, dynamic=[[None], [None, 2]], also=also, modes=[DYNAMIC])
        (sort,) = [op for op in model.graph if isinstance(op, TopK)]
        return high(sort.output.shape[0])

    def test_only_the_first_rows_are_sorted(self):
        def function(scores, rows):
            rows = sorted_rows(scores, rows)
            return rows[:3], tf.gather(tf.reduce_sum(rows * 2, 1), tf.range(tf.minimum(5, tf.size(scores))))

        self.assertEqual(self.most_sorted(function), 5)

    def test_near_misses(self):
        for n, function in enumerate([
            lambda scores, rows: sorted_rows(scores, rows)[-3:],
            lambda scores, rows: sorted_rows(scores, rows)[:-3],
            lambda scores, rows: (sorted_rows(scores, rows) + rows)[:3],
            lambda scores, rows: tf.cumsum(sorted_rows(scores, rows), reverse=True)[:3],
        ]):  # fmt: skip
            with self.subTest(n):
                self.assertEqual(self.most_sorted(function), float("inf"))
