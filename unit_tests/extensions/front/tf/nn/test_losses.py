import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops


class ClassificationTest(OracleTest):
    @covers("SoftmaxCrossEntropyWithLogits")
    def test_cross_entropy(self):
        def entropy(x, y):
            return list(raw.SoftmaxCrossEntropyWithLogits(features=x, labels=y))

        labels = floats(3, 5, low=0, high=1)
        also = [(floats(3, 5) * 100, labels[:1]), (floats(1, 5), labels), (floats(3, 1), labels)]
        self.check(entropy, floats(3, 5, seed=1), labels, also=also)

    @covers("SparseSoftmaxCrossEntropyWithLogits")
    def test_sparse_cross_entropy(self):
        def entropy(x, y):
            return list(raw.SparseSoftmaxCrossEntropyWithLogits(features=x, labels=y))

        masked = np.array([[1, -np.inf, 2], [90, -90, 0]], np.float32)
        self.check(entropy, floats(3, 5), [4, 0, 2], also=[(masked, [0, 1])])
        self.check(entropy, floats(3, 5), np.array([4, 0, 2], np.int64))

    @covers("InTopK", "InTopKV2")
    def test_in_top_k(self):
        def inside(x, y, k):
            fixed = [raw.InTopK(predictions=x, targets=y, k=n) for n in (0, 1, 3)]
            return [*fixed, raw.InTopKV2(predictions=x, targets=y, k=k)]

        rows = [[1, 2, 2]] * 4 + [[3, 2, 1], [1, np.nan, 0], [1, np.nan, 0], [np.inf, 0, 1], [2, -np.inf, 1]]
        self.check(inside, rows, [0, 2, 3, -1, 1, 0, 1, 0, 0], 2)
