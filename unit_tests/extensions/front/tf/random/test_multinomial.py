import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats


class StatelessMultinomialTest(OracleTest):
    @covers("StatelessMultinomial")
    def test_samples(self):
        """The batches are too small for TensorFlow to share them among threads."""
        masked = np.float32([[-np.inf, 1, np.nan, 0, np.inf], [-np.inf] * 5, [-1e9, -1e9, 300, 299, -1e9]])
        model = self.check(
            lambda logits, count, seed: tf.random.stateless_categorical(logits, count, seed),
            *(floats(3, 5), 3, [1, 2]),
            also=[[masked, 9, [-5, 2**31 - 1]], [floats(0, 4), 2, [1, 2]], [floats(2, 4), 0, [1, 2]]],
        )
        self.assertIn("threads", model.warnings[0])

    def test_a_large_vocabulary_is_summed_without_drift(self):
        model = self.check(
            lambda logits: tf.random.stateless_categorical(logits, 100, [3, 4], tf.int32),
            floats(1, 100_000),
            modes=(STATIC, DYNAMIC),
        )
        self.assertFalse(model.warnings)
