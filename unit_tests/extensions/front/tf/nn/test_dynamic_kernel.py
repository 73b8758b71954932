import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, floats

raw = tf.raw_ops


class DynamicKernelTest(OracleTest):
    def test_paddings_strides_and_groups(self):
        def function(x, w):
            return [
                tf.nn.conv2d(x, w, [2, 3], "SAME"),
                tf.nn.conv2d(x, w, 1, "VALID", dilations=[2, 1]),
                tf.nn.conv2d(x, w, 2, [[0, 0], [1, 2], [3, 0], [0, 0]]),
            ]

        also = [(floats(1, 7, 5, 4), floats(1, 4, 2, 6)), (floats(0, 5, 5, 1), floats(2, 2, 1, 1))]
        self.check(function, floats(2, 6, 7, 3), floats(3, 2, 3, 4), also=also, modes=[DYNAMIC], tolerance=1e-5)

    def test_depthwise_and_three_dimensions(self):
        def function(x, w):
            return tf.nn.depthwise_conv2d(x[:, 0], w[0], [1, 2, 2, 1], "SAME"), tf.nn.conv3d(x, w, [1] * 5, "VALID")

        also = [(floats(1, 2, 3, 4, 1), floats(1, 3, 1, 1, 1))]
        self.check(function, floats(2, 3, 4, 5, 3), floats(2, 2, 3, 3, 2), also=also, modes=[DYNAMIC])

    def test_channels_first(self):
        def twin(x, w):
            return tf.transpose(tf.nn.conv2d(tf.transpose(x, [0, 2, 3, 1]), w, [2, 1], "SAME"), [0, 3, 1, 2])

        def function(x, w):
            return tf.nn.conv2d(x, w, [2, 1], "SAME", "NCHW")

        self.check(function, floats(2, 3, 5, 4), floats(2, 3, 3, 2), twin=twin, modes=[DYNAMIC])

    def test_transposed(self):
        def function(x, w):
            results = []
            for padding in "SAME", "VALID":
                options = {"filter": w, "strides": [1, 2, 2, 1], "padding": padding}
                for forward, backward in [
                    (raw.Conv2D, raw.Conv2DBackpropInput),
                    (raw.DepthwiseConv2dNative, raw.DepthwiseConv2dNativeBackpropInput),
                ]:
                    y = forward(input=x, **options)
                    results.append(backward(input_sizes=tf.shape(x), out_backprop=y, **options))
            return results

        also = [(floats(1, 4, 5, 2), floats(1, 4, 2, 1))]
        self.check(function, floats(2, 6, 7, 3), floats(3, 2, 3, 2), also=also, modes=[DYNAMIC])
