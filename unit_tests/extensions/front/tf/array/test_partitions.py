import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

WORDS = np.array([b"a", b"bb", b"ccc"], object)


class PartitionTest(OracleTest):
    @covers("DynamicPartition")
    def test_partition(self):
        def function(data, partitions):
            return tf.dynamic_partition(data, partitions, 3)

        self.check(function, floats(2, 3, 2), [[2, 0, 0], [2, 2, 0]], also=[(floats(0, 3, 2), ints(0, 3))])
        for data, partitions in (WORDS, [1, 0, 1]), (floats(2), 1), (floats(0, 2), ints(0)):
            self.check(function, data, partitions)

    @covers("DynamicStitch")
    def test_the_last_row_for_an_index_wins(self):
        def function(i, j, x, y):
            return tf.dynamic_stitch([i, j], [x, y])

        self.check(function, [[3, 0], [1, 3]], 2, floats(2, 2, 3), floats(3))
        self.check(function, [2, 0, 1], [1, 3, 3], WORDS, WORDS, also=[(ints(0), ints(0), WORDS[:0], WORDS[:0])])

    @covers("ParallelDynamicStitch")
    def test_stitching_undoes_partitioning(self):
        def function(data, partitions):
            places, parts = (tf.dynamic_partition(x, partitions, 3) for x in (tf.range(tf.shape(data)[0]), data))
            return tf.raw_ops.ParallelDynamicStitch(indices=places, data=parts)

        self.check(function, floats(5, 2), [2, 0, 0, 2, 0])
