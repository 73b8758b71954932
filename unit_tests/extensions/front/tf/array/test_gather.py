import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class GatheringTest(OracleTest):
    @covers("Gather", "GatherV2")
    def test_gather_along_any_axis(self):
        def pick(x, indices, axis):
            return raw.Gather(params=x, indices=indices), raw.GatherV2(params=x, indices=indices, axis=axis)

        x = floats(3, 4, 5)
        for indices in 2, ints(2, 3, low=0, high=3, dtype=np.int64), ints(0):
            self.check(pick, x, indices, -2, also=[(x, indices, 0), (x, indices, 2)])

    def test_batch_dims(self):
        def pick(x, indices, axis):
            return [raw.GatherV2(params=x, indices=indices, axis=axis, batch_dims=n) for n in (1, 2, -1)]

        x, indices = floats(2, 3, 4, 5), ints(2, 3, 2, low=0, high=4)
        self.check(pick, x, indices, 2, also=[(x, indices, -1)])

    @covers("GatherNd")
    def test_gather_nd(self):
        for shape in (2,), (3,), (4, 1), (2, 2, 3), (0, 2), (2, 0):
            with self.subTest(shape=shape):
                dynamic = [[None] * 3, [None] * (len(shape) - 1) + [shape[-1]]]
                self.check(tf.gather_nd, floats(3, 4, 5), ints(*shape, low=0, high=3), dynamic=dynamic)

    @covers("ScatterNd")
    def test_scatter_nd_adds_repeated_indices(self):
        indices, dynamic = [[2], [0], [2]], [[None, 1], [None, None], [None]]
        for updates in floats(3, 2), ints(3, 2) + 2**25, ints(3, 2) > 0, ints(3, 2, low=100, high=255, dtype=np.uint8):
            with self.subTest(dtype=updates.dtype):
                also = [(ints(0, 1), updates[:0], [2, 2])]
                self.check(tf.scatter_nd, indices, updates, [4, 2], dynamic=dynamic, also=also)
        self.check(
            lambda i, x: tf.scatter_nd(i, x, [3, 3]),
            ints(4, 5, 2, low=0, high=3),
            floats(4, 5),
            dynamic=[[None, None, 2], [None, None]],
        )

    def test_ignored_bad_indices(self):
        def both(x, indices):
            picked = raw.GatherNd(params=x, indices=indices, bad_indices_policy="IGNORE")
            return picked, raw.ScatterNd(
                indices=indices, updates=picked + 1, shape=[2, 3, 2], bad_indices_policy="IGNORE"
            )

        self.check(both, floats(2, 3, 2), [[0, 1], [2, 0], [1, -1], [1, 2]], dynamic=[[None] * 3, [None, 2]])

    @covers("Where")
    def test_where(self):
        mask = ints(2, 3, 4) > 0
        self.check(tf.where, mask, also=[[mask & False], [mask[:0]]])
        self.check(tf.where, [0.0, -0.0, 0.25, np.nan, -1.0])

    @covers("MatrixBandPart")
    def test_matrix_band_part(self):
        x, bands = floats(2, 4, 5), [(-1, 0), (0, -1), (0, 0), (1, 2), (-1, -1)]
        x[0, 0, 4] = x[0, 3, 0] = np.inf
        self.check(lambda x: [tf.linalg.band_part(x, *band) for band in bands], x)
        self.check(tf.linalg.band_part, x, 2, 1, also=[(x, *band) for band in bands])
