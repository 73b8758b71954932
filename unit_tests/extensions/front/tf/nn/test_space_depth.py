import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.data_format import channels_first
from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
CASES = [  # the shape, the blocks and the paddings
    ((2, 5), [3], [[1, 0]]),
    ((2, 5, 3), [2], [[1, 2]]),
    ((2, 5, 4, 3), [2, 3], [[1, 0], [2, 3]]),
    ((1, 4, 2, 2), [6, 6], [[6, 8], [0, 4]]),
    ((1, 3, 4, 4), [1, 2, 3], [[1, 0], [0, 0], [1, 1]]),
    ((2, 3, 4, 2, 3), [2, 2, 3], [[1, 0], [2, 0], [0, 1]]),
    ((1, 3, 2, 2, 1, 2), [2, 2], [[1, 0], [2, 0]]),
]


def there_and_back(x, blocks, margins):
    batched = tf.space_to_batch_nd(x, blocks, margins)
    return batched, tf.batch_to_space(batched, blocks, np.flip(margins, 1))


class BatchBlocksTest(OracleTest):
    @covers("SpaceToBatchND", "BatchToSpaceND")
    def test_ranks(self):
        for shape, blocks, margins in CASES:
            with self.subTest(shape=shape):
                self.check(lambda x, blocks=blocks, margins=margins: there_and_back(x, blocks, margins), floats(*shape))

    def test_margins_given_at_inference_time(self):
        for shape, blocks, margins in CASES:
            with self.subTest(shape=shape):
                x, more = floats(*shape), np.int32(margins) + np.int32(blocks)[:, None]
                self.check(
                    lambda x, margins, blocks=blocks: [
                        y := tf.space_to_batch_nd(x, blocks, margins),
                        tf.batch_to_space(y, blocks, margins),
                    ],
                    x,
                    margins,
                    dynamic=[[None] * len(shape), more.shape],
                    also=[[x, more]],
                )

    def test_blocks_given_at_inference_time(self):
        x, margins = floats(2, 5, 4, 3), [[1, 0], [2, 0]]
        self.check(
            lambda x, blocks: there_and_back(x, blocks, margins),
            x,
            [2, 3],
            dynamic=[[None] * 4, [2]],
            also=[[x, [3, 2]]],
        )

    def test_between_pools_the_data_stays_channels_first(self):
        def pooled(x):
            return tf.nn.max_pool2d(x, 2, 1, "SAME")

        def function(x):
            batched = pooled(tf.space_to_batch(pooled(x), [2, 3], [[1, 2], [2, 3]]))
            return pooled(tf.batch_to_space(batched, [2, 3], [[1, 0], [2, 1]]))

        model = self.check(function, floats(2, 5, 7, 4))
        self.assertEqual([op.type_name for op in model._legalized.ordered()].count("Transpose"), 2)

    @covers("SpaceToBatch", "BatchToSpace")
    def test_square_blocks(self):
        def both(x):
            batched = raw.SpaceToBatch(input=x, paddings=[[1, 0], [1, 1]], block_size=2)
            return batched, raw.BatchToSpace(input=batched, crops=[[0, 2], [1, 0]], block_size=2)

        self.check(both, ints(2, 3, 4, 3, high=2**30))


class DepthBlocksTest(OracleTest):
    @covers("DepthToSpace", "SpaceToDepth")
    def test_both_ways(self):
        for x in floats(2, 6, 12, 36), ints(1, 6, 6, 36, high=2**30):
            self.check(lambda x: [op(x, n) for op in (tf.nn.depth_to_space, tf.nn.space_to_depth) for n in (2, 3)], x)

    def test_channels_first(self):
        for op in tf.nn.depth_to_space, tf.nn.space_to_depth:
            twin = channels_first(lambda x, op=op: op(x, 2))
            self.check(lambda x, op=op: op(x, 2, data_format="NCHW"), floats(2, 8, 4, 6), twin=twin)


class PatchesTest(OracleTest):
    WINDOWS = tuple(
        {"strides": [1, *strides, 1], "rates": [1, *rates, 1], "padding": padding}
        for strides, rates, padding in itertools.product([(1, 1), (2, 3), (4, 5)], [(1, 1), (2, 3)], ["SAME", "VALID"])
    )

    @covers("ExtractImagePatches")
    def test_patches(self):
        self.check(
            lambda x: [raw.ExtractImagePatches(images=x, ksizes=[1, 3, 2, 1], **window) for window in self.WINDOWS],
            floats(2, 8, 10, 3),
            also=[[floats(1, 7, 5, 2)]],
        )

    @covers("Dilation2D")
    def test_dilation_ignores_the_padding(self):
        for dtype in np.float32, np.int32:
            w = ints(3, 2, 3, dtype=dtype)
            self.check(
                lambda x, w=w: [raw.Dilation2D(input=x, filter=w, **window) for window in self.WINDOWS[:8]],
                ints(2, 8, 10, 3, low=-50, high=0, dtype=dtype),
            )
