import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import OracleTest, covers, floats


class FilterGradientTest(OracleTest):
    @covers("Conv2DBackpropFilter", "DepthwiseConv2dNativeBackpropFilter")
    def test_images(self):
        gradients = gradient_of(
            lambda x, w: tf.nn.conv2d(x, w, [2, 1], "SAME"),
            lambda x, w: tf.nn.conv2d(x, w, 2, [[0, 0], [1, 2], [0, 1], [0, 0]]),
            lambda x, w: tf.nn.depthwise_conv2d(x, w, [1, 2, 2, 1], "VALID"),
        )
        w = floats(3, 2, 3, 4)
        self.check(
            gradients, floats(2, 5, 6, 3), w, dynamic=[[None] * 3 + [3], w.shape], also=[[floats(1, 4, 3, 3), w]]
        )

    def test_groups_and_dilations(self):
        def function(x, grad):
            return tf.compat.v1.nn.conv2d_backprop_filter(
                x, [2, 2, 2, 6], grad, [1] * 4, "SAME", dilations=[1, 2, 1, 1]
            )

        def twin(x, grad):
            """TensorFlow has no CPU kernel for this."""
            x = tf.pad(x, [[0, 0], [1, 1], [0, 1], [0, 0]])
            taps = [tf.reshape(x[:, i : i + 4, j : j + 3], [-1, 2, 2]) for i in (0, 2) for j in (0, 1)]
            return tf.reshape(tf.einsum("kmgi,mgo->kigo", tf.stack(taps), tf.reshape(grad, [-1, 2, 3])), [2, 2, 2, 6])

        self.check(function, floats(2, 4, 3, 4), floats(2, 4, 3, 6), twin=twin)

    @covers("Conv3DBackpropFilterV2")
    def test_volumes(self):
        w = floats(2, 1, 3, 2, 3)
        gradients = gradient_of(lambda x, w: tf.nn.conv3d(x, w, [1, 1, 2, 2, 1], "SAME"))
        self.check(gradients, floats(2, 3, 4, 5, 2), w, dynamic=[[None] * 4 + [2], w.shape])
