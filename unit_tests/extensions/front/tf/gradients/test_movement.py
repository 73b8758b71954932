import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import OracleTest, covers, floats


class MovementGradientTest(OracleTest):
    @covers("StridedSliceGrad")
    def test_strided_slice(self):
        slices = gradient_of(lambda x: x[:, 1], lambda x: x[..., None, ::-2], lambda x: x[-1, 1:3, 0], lambda x: x[5:])
        self.check(slices, floats(2, 4, 5), also=[[floats(6, 2, 1)]])

    @covers("MirrorPadGrad")
    def test_mirror_pad(self):
        pads = [[0, 0], [2, 1], [0, 2]]
        gradients = gradient_of(lambda x: tf.pad(x, pads, "REFLECT"), lambda x: tf.pad(x, pads, "SYMMETRIC"))
        self.check(gradients, floats(2, 3, 4), also=[[floats(1, 5, 3)]])

    @covers("ConcatOffset")
    def test_concat_offset(self):
        def function(axis, *tensors):
            return tf.raw_ops.ConcatOffset(concat_dim=axis, shape=[tf.shape(x) for x in tensors])

        rows = [0, floats(1, 2), floats(0, 2), floats(4, 2)]
        self.check(function, -1, floats(2, 3), floats(2, 1), floats(2, 4), also=[rows])
