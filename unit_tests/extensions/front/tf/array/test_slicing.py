import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats

raw = tf.raw_ops


class SlicingTest(OracleTest):
    @covers("Slice")
    def test_slice(self):
        x = floats(4, 5)
        self.check(tf.slice, x, [1, 2], [2, -1], also=[(x, [4, 0], [0, 5]), (x, [0, 5], [-1, -1])])
        self.check(lambda x, n: [tf.slice(x, [0, n], [-1, 2]), tf.slice(x, [0, 0], [n, -1])], x, 2)

    @covers("StridedSlice")
    def test_every_mask(self):
        s = np.s_
        subscripts = [
            s[:],
            s[1],
            s[-1, :, -2],
            s[..., 1],
            s[None, ..., None],
            s[1, None, ..., None, -1],
            s[:, None, 1:, 0],
            s[::-1, ..., ::2],
            s[0, 1, 2],
            s[None, 0, None, 1, ..., 2, None],
        ]
        self.check(lambda x: [x[subscript] for subscript in subscripts], floats(2, 3, 4))
        self.check(lambda x: [x[None], x[...]], 1.0)

    def test_bounds_beyond_the_ends(self):
        limits = [None, -9, -6, -2, 0, 4, 9]
        cuts = [slice(start, stop, step) for start in limits for stop in limits for step in (2, -1)]
        self.check(lambda x: [x[cut] for cut in cuts], floats(5), also=[[floats(1)], [floats(0)]])

    def test_non_constant_limits(self):
        def cut(x, start, stop, step):
            return x[start:stop:step], x[:, ::step], x[..., start::step], x[:stop:step]

        x, limits = floats(5, 4), (-9, -5, -1, 0, 3, 9)
        self.check(
            cut,
            x,
            1,
            4,
            2,
            also=[(x, start, stop, step) for start in limits for stop in limits for step in (1, -1, -3)],
        )
        self.check(tf.strided_slice, x, [0, 3], [4, 0], [2, -1], dynamic=[[None, None], [None], [None], [2]])

    def test_non_constant_index_beside_an_ellipsis_and_a_new_axis(self):
        x = floats(2, 3, 4)
        self.check(lambda x, i: [x[..., None, i], x[i, None, ...]], x, 1, also=[(x, -1), (x, -2)])

    def test_limits_beyond_32_bits(self):
        self.check(lambda x: tf.strided_slice(x, *np.int64([[1, 2**62], [2**63 - 1, -(2**63)], [1, -1]])), floats(3, 4))

    def test_one_dimension_of_a_shape_is_one_gather(self):
        model = self.check(lambda x: tf.shape(x)[1], floats(2, 3), modes=[DYNAMIC])
        gather = model._legalized.outputs[0].producer
        self.assertEqual([gather.type_name, gather.x.producer.type_name], ["Gather", "ShapeOf"])
