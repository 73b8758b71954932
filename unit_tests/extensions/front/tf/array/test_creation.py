import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class CreationTest(OracleTest):
    @covers("Fill", "Empty")
    def test_fill(self):
        def fill(shape, value):
            return raw.Fill(dims=shape, value=value), raw.Empty(shape=shape, dtype=value.dtype, init=True)

        for value in 1.5, 2**30 + 1, True, b"text":
            with self.subTest(value=value):
                self.check(fill, [2, 3], value, dynamic=[[2], []], also=[([0, 2], value)])
        self.check(fill, ints(0), 1.5, dynamic=[[0], []])

    @covers("ZerosLike", "OnesLike")
    def test_like(self):
        self.check(lambda *xs: [op(x=x) for op in (raw.ZerosLike, raw.OnesLike) for x in xs], floats(2, 3), 4, [True])

    @covers("BroadcastTo")
    def test_broadcast_to(self):
        also = [(floats(1, 1), [1, 0, 2]), (floats(3, 2), [1, 3, 2])]
        self.check(tf.broadcast_to, floats(3, 1), [2, 3, 4], dynamic=[[None, None], [3]], also=also)

    @covers("Range")
    def test_range(self):
        self.check(tf.range, 1, 10, 3, also=[(5, -4, -2), (3, 3, 1), (2**30, 2**30 + 3, 1)])
        self.check(tf.range, *np.int64([7, 0, -1]))
        self.check(lambda stop: tf.range(stop), 4.5)

    def test_float_range_has_the_same_length(self):
        also = [(0.0, n * step, step) for n in range(12) for step in (0.1, -0.3, 0.7)]
        self.check(tf.range, 0.0, 0.3, 0.1, also=[*also, (1.0, 2.0, 0.25)])
        for step in 0.1, 0.7:
            self.check(lambda stop, step=step: tf.range(0.0, stop, step), step, also=[[n * step] for n in range(40)])

    @covers("LinSpace")
    def test_lin_space(self):
        self.check(
            lambda a, b, n: raw.LinSpace(start=a, stop=b, num=n), -1.0, 2.0, 7, also=[(3.0, 1.0, 1), (3.0, 1.0, 2)]
        )

    def test_one_hot_of_a_scalar_with_a_depth_given_at_inference_time(self):
        self.check(lambda index, depth: tf.one_hot(index, depth), 1, 3, also=[[0, 1]])

    @covers("OneHot")
    def test_one_hot_ignores_indices_out_of_range(self):
        def encode(indices, depth, on, off):
            return [raw.OneHot(indices=indices, depth=depth, on_value=on, off_value=off, axis=axis) for axis in (-1, 0)]

        indices = [[0, -1, 2], [3, -3, 9]]
        for on, off in (2.0, -1.0), (2**30 + 1, 0), (True, False), (b"yes", b"no"):
            with self.subTest(on=on):
                self.check(
                    encode,
                    indices,
                    3,
                    on,
                    off,
                    also=[(indices, 1, on, off), (indices, 0, on, off), (ints(0, 2), 3, on, off)],
                )
        self.check(encode, np.uint8(200), 201, 1.0, 0.0)
