import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, ints


class BitcastTest(OracleTest):
    @covers("Bitcast")
    def test_between_integers(self):
        dtypes, data = (np.int8, np.uint8, np.int16, np.uint16, np.int32), ints(24, low=0, high=256, dtype=np.uint8)
        for old in dtypes:

            def to_each(x, old=old):
                counts = [np.dtype(new).itemsize // np.dtype(old).itemsize for new in dtypes]
                return [
                    tf.bitcast(tf.reshape(x, [-1, n]) if n > 1 else x, new)
                    for n, new in zip(counts, dtypes, strict=True)
                ]

            with self.subTest(old):
                self.check(to_each, data.view(old))

    def test_a_constant_may_be_a_float(self):
        self.check(
            lambda x: x + tf.bitcast(tf.constant([[0, 16256], [0, 16384]], tf.int16), tf.float32), np.float32([1, 2])
        )
