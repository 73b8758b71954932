import tensorflow as tf

from unit_tests.utils.complex import on_complex
from unit_tests.utils.oracle import OracleTest, floats

MARGINS = [[1, 0], [2, 1]]


class PartByPartTest(OracleTest):
    def test_moving(self):
        def function(z):
            return [
                [tf.reshape(z, [-1, 2]), tf.squeeze(tf.expand_dims(z, 1), 1), tf.transpose(z), z[::-1, None, 1:]],
                [
                    tf.concat([z, -z], 1),
                    tf.split(z, 2, 1),
                    tf.split(z, [1, -1]),
                    tf.unstack(z, 3),
                    tf.unstack(z[:1], 1),
                ],
                [tf.pad(z, MARGINS), tf.pad(z, MARGINS, constant_values=1 - 2j), tf.pad(z, MARGINS, "REFLECT")],
                [tf.gather(z, [2, 0], axis=1), tf.gather_nd(z, [[1, 2]]), tf.linalg.band_part(z, 0, 1)],
                [tf.tile(z, [2, 1]), tf.roll(z, 1, 1), tf.reverse(z, [0]), tf.stack([z, z]), tf.signal.fftshift(z)],
                [tf.fill([2], z[0, 0]), tf.broadcast_to(z, [2, 3, 4]), tf.where(tf.math.real(z) > 0, z, 1j)],
            ]

        self.check(on_complex(function), floats(2, 3, 4))

    def test_adding(self):
        def function(z):
            sums = tf.add_n([z, z, z]), tf.reduce_sum(z, 0), tf.reduce_mean(z, 1), tf.cumsum(z, 1)
            return sums, tf.nn.bias_add(z, z[0]), tf.scatter_nd([[1], [1], [0]], z, [2, 4])

        self.check(on_complex(function), floats(2, 3, 4))

    def test_shapes(self):
        raw = tf.raw_ops
        function = on_complex(lambda z: [op(input=z) for op in (raw.Shape, raw.Size, raw.Rank)] + tf.shape_n([z, z[0]]))
        self.check(function, floats(2, 3, 4))
