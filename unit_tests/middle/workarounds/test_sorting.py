from unittest import mock

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import sorting
from mo.middle.workarounds.sorting import sort_by_heap
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats, ints
from unit_tests.utils.workarounds import WorkaroundTest, recording_workarounds, regression_test_of


class HeapSortTest(WorkaroundTest):
    @regression_test_of(sort_by_heap)
    def test_ties_keep_their_order(self):
        def function(x):
            return *tf.nn.top_k(x, 40), *tf.nn.top_k(x, tf.size(x))

        scores = np.float32([*ints(500, low=-3, high=4), -0.0, np.inf, -np.inf, -np.inf])
        self.check(function, scores, also=[[scores[:40]], [floats(900)]], modes=[STATIC, DYNAMIC])
        self.check(function, ints(500, low=-3, high=4) + 2**30, modes=[STATIC])

    def test_smallest_first(self):
        keys, places = ints(500, low=0, high=3), np.random.default_rng(0).permutation(500)[:, None]
        with recording_workarounds() as fired:
            self.check(lambda x: tf.ragged.stack_dynamic_partitions(tf.range(tf.size(x)), x, 3).flat_values, keys)
            self.check(lambda x: tf.sparse.reorder(tf.SparseTensor(x, tf.range(500), [500])).values, places)
        self.assertIn(sort_by_heap.name, fired)

    def test_keys_that_need_all_their_bits_or_more(self):
        def sort(x):
            return tf.nn.top_k(x, tf.size(x)).indices

        x = np.float32(ints(44_000, low=0, high=9000))
        self.check(sort, x, modes=[DYNAMIC])
        with mock.patch.object(sorting, "_LARGEST_KEY", 1e5):
            self.check(sort, x[:300], also=[[x[:400]]], modes=[DYNAMIC])

    def test_few_elements_keep_one_layer(self):
        with recording_workarounds() as fired:
            self.check(lambda x: tf.nn.top_k(x, 5), floats(5000))
        self.assertNotIn(sort_by_heap.name, fired)
