import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, OTHER, KERNEL = floats(2, 9, 8, 3), floats(1, 7, 11, 3), floats(3, 3, 3, 4)
MARGINS = [[0, 0], [1, 2], [0, 2], [0, 0]]


def conv(x, padding="VALID", strides=1):
    return tf.nn.conv2d(x, KERNEL, strides, padding)


class PaddingTest(FusionTest):
    def test_zero_padding_goes_into_the_convolution(self):
        networks = [
            lambda x: conv(tf.pad(x, MARGINS), strides=2),
            lambda x: tf.nn.depthwise_conv2d(tf.pad(x, MARGINS), KERNEL, [1] * 4, "VALID"),
            lambda x: tf.nn.conv1d(tf.pad(x[:, 0], [[0, 0], [2, 0], [0, 0]]), KERNEL[0], 1, "VALID"),
        ]
        for n, network in enumerate(networks):
            with self.subTest(n):
                self.assertEqual(self.layers(network, X, other=[OTHER])["Pad"], 0)

    def test_other_padding_stays(self):
        networks = [
            lambda x: conv(tf.pad(x, MARGINS, constant_values=1)),
            lambda x: conv(tf.pad(x, MARGINS, "REFLECT")),
            lambda x: conv(tf.pad(x, MARGINS), "SAME", 2),
            lambda x: conv(tf.pad(x[..., :2], [[0, 0], [1, 1], [0, 0], [1, 0]])),
        ]
        for n, network in enumerate(networks):
            with self.subTest(n):
                self.assertEqual(self.layers(network, X, other=[OTHER])["Pad"], 1)


class DilationTest(FusionTest):
    def test_space_to_batch_becomes_dilation(self):
        networks = [
            lambda x: tf.nn.convolution(x, KERNEL, padding="SAME", dilations=[2, 3]),
            lambda x: tf.nn.convolution(x, KERNEL, padding="VALID", dilations=2),
            lambda x: tf.nn.depthwise_conv2d(x, KERNEL, [1] * 4, "SAME", dilations=[2, 2]),
            lambda x: tf.nn.convolution(x[:, 0], KERNEL[0], padding="SAME", dilations=3),
        ]
        for n, network in enumerate(networks):
            with self.subTest(n):
                layers = self.layers(network, X, other=[OTHER])
                self.assertFalse(layers.keys() & {"SpaceToBatch", "BatchToSpace", "Pad", "ShapeOf"})

    def test_a_convolution_that_pads_each_block_stays(self):
        def network(x):
            blocks = tf.space_to_batch(x, [2, 2], [[0, 1], [0, 0]])
            return tf.batch_to_space(conv(blocks, "SAME", 2), [2, 2], [[0, 1], [0, 0]])

        self.assertEqual(self.layers(network, X)["SpaceToBatch"], 1)


class InputScaleTest(FusionTest):
    def test_a_factor_for_each_channel_goes_into_the_weights(self):
        layers = self.layers(lambda x: conv((x - floats(3)) / floats(3, low=1), "SAME"), X, other=[OTHER])
        self.assertEqual([layers[kind] for kind in ("Subtract", "Divide", "Convolution")], [1, 0, 1])

    def test_a_factor_for_each_column_stays(self):
        self.assertEqual(self.layers(lambda x: conv(x * floats(8, 1)), X)["Multiply"], 1)


class WholeRowsTest(FusionTest):
    def test_few_channels_are_prepared_row_by_row(self):
        networks = [
            (lambda x: conv(x - floats(3), "SAME"), 1),
            (lambda x: conv(floats(1, 1, 3) * x + 1, "SAME", 2), 2),
            (lambda x: conv(tf.pad((2 - x) / 4 - floats(3), MARGINS)), 2),
        ]
        for n, (network, rows) in enumerate(networks):
            with self.subTest(n):
                self.assertEqual(self.layers(network, X, other=[OTHER])["Tile"], rows)

    def test_one_channel(self):
        network = lambda x: tf.nn.conv2d(x - 0.5, KERNEL[:, :, :1], 1, "SAME")
        self.assertEqual(self.layers(network, X[..., :1], other=[OTHER[..., :1]])["Tile"], 1)

    def test_other_arithmetic_stays(self):
        networks = [
            lambda x: conv(x - floats(8, 3)),
            lambda x: conv(x[..., :1] - floats(3)),
            lambda x: (conv(shifted := x - floats(3)), shifted),
            lambda x: tf.nn.conv2d(tf.concat([x, x], 3) - floats(6), floats(1, 1, 6, 2), 1, "SAME"),
        ]
        for n, network in enumerate(networks):
            with self.subTest(n):
                self.assertEqual(self.layers(network, X)["Tile"], 0)


class FlattenTest(FusionTest):
    def transposes(self, features):
        network = lambda x: tf.matmul(tf.reshape(conv(x), [-1, features]), floats(features, 30))
        return self.layers(network, X, dynamic=[[None, *X.shape[1:]]], other=[floats(3, 9, 8, 3)])["Transpose"]

    def test_a_dense_layer_reads_channels_first(self):
        self.assertEqual(self.transposes(7 * 6 * 4), 1)

    def test_rows_that_are_not_whole_images_keep_their_order(self):
        self.assertEqual(self.transposes(6 * 4), 2)


class ComposedConvolutionsTest(FusionTest):
    def convolutions(self, channels=2, padding="VALID", strides=(1, 1), between=lambda x: x):
        first, bias, second = floats(2, 3, channels, 16), floats(16), floats(3, 2, 16, 8)

        def function(x):
            x = tf.nn.conv2d(x, first, strides[0], [[0, 0], [1, 0], [2, 1], [0, 0]]) + bias
            return tf.nn.conv2d(between(x), second, strides[1], padding)

        return self.layers(function, floats(1, 9, 8, channels), other=[floats(2, 6, 11, channels)])["Convolution"]

    def test_two_without_an_activation_become_one(self):
        self.assertEqual(self.convolutions(), 1)
        self.assertEqual(self.convolutions(strides=(1, 2)), 1)

    def test_near_misses_stay(self):
        for miss in {"padding": "SAME"}, {"strides": (2, 1)}, {"between": tf.nn.relu}, {"channels": 16}:
            with self.subTest(miss):
                self.assertEqual(self.convolutions(**miss), 2)


class ZeroShiftTest(FusionTest):
    def test_only_zeros_are_dropped(self):
        weights = floats(3, 3, 3, 4)
        for mean, left in ([0.0, 0.0, 0.0], set()), ([0.0, 0.5, 0.0], {"Multiply", "Subtract"}):
            layers = self.layers(lambda x, m=mean: tf.nn.conv2d(x * 0.25 - m, weights, 1, "SAME"), floats(1, 5, 6, 3))
            self.assertEqual(layers.keys() & {"Multiply", "Subtract"}, left)
