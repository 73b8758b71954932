import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, floats, ints

raw = tf.raw_ops


def move(x):
    """Every kind of movement, on a tensor of shape [?, 4, 3]."""
    return [
        tf.reshape(x, [-1, 3]), tf.transpose(x), tf.concat([x, x], 1), tf.stack([x, x], 1), tf.unstack(x, 3, -1),
        tf.split(x, 2, 1), tf.split(x, [1, 2], 2), x[:, ::-2, None, 1], x[:, -1], tf.slice(x, [0, 1, 0], [-1, 2, 2]),
        tf.gather(x, [3, 0], axis=1), tf.tile(x, [1, 2, 1]),
        raw.Pad(input=x, paddings=[[0, 0], [1, 2], [0, 1]]), tf.pad(x, [[0, 0], [1, 2], [0, 1]], "SYMMETRIC"),
        tf.broadcast_to(x, [2, tf.shape(x)[0], 4, 3]), tf.reverse(x, [1]), tf.roll(x, 1, 2), raw.ZerosLike(x=x),
    ]  # fmt: skip


class MovementOfEveryTypeTest(OracleTest):
    def test_strings(self):
        x = np.array([b"long enough for the heap " * (n % 3) + b"%d" % n for n in range(24)], object).reshape(2, 4, 3)
        self.check(lambda x: [move(x), tf.gather_nd(x, [[1, 2]]), tf.pad(x, [[1, 0]] * 3, constant_values="-")], x)

    def test_numbers_and_booleans(self):
        for dtype in bool, np.float16, np.float64, np.int8, np.uint8, np.int16, np.int64:
            with self.subTest(dtype=dtype):
                x = (
                    ints(2, 4, 3, low=-(2**30), high=2**30).astype(dtype)
                    if np.dtype(dtype).kind in "iu"
                    else ints(2, 4, 3, low=0, high=3).astype(dtype)
                )
                self.check(lambda x: [move(x), tf.gather_nd(x, [[1, 2]])], x, modes=[STATIC, DYNAMIC], tolerance=0)

    def test_empty_tensors(self):
        self.check(move, floats(0, 4, 3))
