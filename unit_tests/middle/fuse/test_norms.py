import keras
import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, OTHER = floats(2, 5, 8), floats(3, 4, 8)
IMAGE, OTHER_IMAGE = floats(2, 4, 5, 8), floats(1, 6, 3, 8)
GAIN, OFFSET = floats(8, seed=1), floats(8, seed=2)


def mean(x, axes=-1):
    return tf.reduce_mean(x, axes, keepdims=True)


def by_moments(x, axes=(-1,), offset=OFFSET, gain=GAIN):
    return tf.nn.batch_normalization(x, *tf.nn.moments(x, axes, keepdims=True), offset, gain, 1e-3)


def grouped(x, groups=2, axes=(1, 2, 4)):
    shape = tf.shape(x)
    parts = tf.reshape(x, [shape[0], shape[1], shape[2], groups, 8 // groups])
    return tf.reshape(by_moments(parts, axes, OFFSET.reshape(groups, -1), GAIN.reshape(groups, -1)), shape)


def conv(x):
    return tf.nn.conv2d(x, floats(1, 1, 8, 8), 1, "SAME")


class NormFusionTest(FusionTest):
    def test_layer_norm_however_it_is_written(self):
        decompositions = [
            by_moments,
            lambda x: by_moments(x, offset=None, gain=None),
            lambda x: (x - mean(x)) / tf.sqrt(mean(tf.square(x - mean(x))) + 1e-5) * GAIN + OFFSET,
            lambda x: GAIN * (x - mean(x)) * tf.math.rsqrt(mean(tf.math.squared_difference(x, mean(x))) + 1e-5),
            lambda x: (x - mean(x)) * (tf.math.rsqrt(mean(x**2) - tf.square(mean(x)) + 1e-5) * GAIN),
            lambda x: keras.ops.layer_normalization(x, GAIN, OFFSET),
        ]
        for n, decomposition in enumerate(decompositions):
            with self.subTest(n):
                layers = self.layers(decomposition, X, other=[OTHER])
                self.assertEqual((layers["MVN"], layers["ReduceMean"]), (1, 0))

    def test_near_misses_stay(self):
        misses = [
            lambda x: (x - mean(x)) / tf.sqrt(mean(tf.square(x - mean(x)), 1) + 1e-5),
            lambda x: (x - mean(x)) / tf.sqrt(mean(tf.square(x)) + 1e-5),
            lambda x: (x - mean(x)) / (tf.sqrt(mean(tf.square(x - mean(x)))) + 0.1),
            lambda x: tf.nn.batch_normalization(x * 2, *tf.nn.moments(x, [2], keepdims=True), OFFSET, GAIN, 1e-3),
        ]
        for n, miss in enumerate(misses):
            with self.subTest(n):
                self.assertEqual(self.layers(miss, X)["MVN"], 0)

    def test_layer_norm_of_an_image(self):
        self.assertEqual(self.layers(by_moments, IMAGE, other=[OTHER_IMAGE])["MVN"], 1)

    def test_instance_and_group_norm_need_no_transposes_of_their_own(self):
        for name, norm in {"instance": lambda x: by_moments(x, [1, 2]), "group": grouped}.items():
            with self.subTest(name):
                layers = self.layers(lambda x, norm=norm: conv(norm(conv(x))), IMAGE, other=[OTHER_IMAGE])
                self.assertEqual((layers["MVN"], layers["Transpose"]), (1, 2))

    def test_groups_normalised_over_other_axes_keep_their_form(self):
        layers = self.layers(lambda x: conv(grouped(conv(x), axes=(1, 2, 3))), IMAGE)
        self.assertEqual(layers["Transpose"], 4)

    def test_rms_norm_takes_the_form_that_the_cpu_plugin_fuses(self):
        rms = lambda x, axes: x * tf.math.rsqrt(mean(tf.square(x), axes) + 1e-6) * GAIN
        self.assertEqual(self.layers(lambda x: rms(x, -1), X, other=[OTHER])["Sqrt"], 1)
        self.assertEqual(self.layers(lambda x: rms(x, 1), X)["Sqrt"], 0)
