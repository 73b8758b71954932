import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


class VolumePatchesTest(OracleTest):
    @covers("ExtractVolumePatches")
    def test_each_padding(self):
        def patches(x):
            return [tf.extract_volume_patches(x, [1, 2, 3, 1, 1], [1, 1, 2, 3, 1], pad) for pad in ("SAME", "VALID")]

        self.check(patches, floats(2, 4, 6, 5, 3), also=[[floats(1, 2, 3, 7, 1)]])
        self.check(patches, ints(1, 3, 5, 4, 2, high=2**30))
