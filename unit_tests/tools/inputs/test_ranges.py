from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

import mo
from mo.tools.inputs.random import seeded_inputs
from unit_tests.tools.check.test_check import CheckCase
from unit_tests.tools.inputs.test_random import built
from unit_tests.utils.oracle import assert_same, floats

MEAN, DEVIATION = np.float32([37.77, -122.42, 2020, 0.002]), np.float32([0.03, 0.04, 3.5, 0.0001])
ROWS, IMAGES = ("f4", [200, 4]), ("f4", [None, 16, 16, 3])
ROUNDING_MEANS = """
import numpy as np
from mo.front.extractor import extractor

@extractor("Sub")
def subtract(b, node, x, mean):
    return b.sub(x, b.const(mean.require("the mean").astype(np.float16), x.dtype))
"""


def normalised(x, features=slice(None)):
    return (x - MEAN[features]) / DEVIATION[features]


def seeded(function, *specs, **flags):
    return list(seeded_inputs(built(function, *specs, **flags)[0]).values())


class RangeCase(CheckCase):
    def assert_fills(self, x, low, high):
        """Each feature on the last axis reaches both ends of its range, and no further."""
        rows, low, high = x.reshape(-1, x.shape[-1]).astype("f8"), np.float64(low), np.float64(high)
        np.testing.assert_allclose((rows.min(0) - low) / (high - low), 0, atol=0.06)
        np.testing.assert_allclose((rows.max(0) - low) / (high - low), 1, atol=0.06)

    def assert_raw(self, x, features=slice(None)):
        self.assert_fills(x, (MEAN - DEVIATION)[features], (MEAN + DEVIATION)[features])


class RangeTest(RangeCase):
    def test_every_form_of_a_normalisation(self):
        ones, zeros, variance = np.ones(4, "f4"), np.zeros(4, "f4"), DEVIATION**2

        def fused(x):
            x = tf.reshape(x, [-1, 5, 2, 4])
            return tf.compat.v1.nn.fused_batch_norm(x, ones, zeros, MEAN, variance - 1e-4, 1e-4, is_training=False)[0]

        for n, function in enumerate([
            normalised,
            lambda x: tf.nn.batch_normalization(x, MEAN, variance, zeros, ones, 0),
            lambda x: tf.nn.bias_add(x, -MEAN) * tf.math.rsqrt(variance),
            lambda x: -(MEAN - x) / DEVIATION,
            lambda x: tf.clip_by_value(normalised(x), -5, 5),
            lambda x: normalised(tf.clip_by_value(x, -3000, 3000)),
            lambda x: normalised(tf.where(tf.math.is_nan(x), MEAN, x)),
            lambda x: (tf.matmul(x, floats(4, 2)), normalised(x)),
            lambda x: tf.cond(x[0, 0] > 0, lambda: normalised(x), lambda: x),
            lambda x: tf.map_fn(normalised, x),
        ]):  # fmt: skip
            with self.subTest(n):
                self.assert_raw(*seeded(function, ROWS))
        self.assert_raw(seeded(fused, ROWS)[0][:, :3], slice(3))

    def test_keras_layers(self):
        batch_norm = keras.layers.BatchNormalization(epsilon=1e-12)
        batch_norm.build((None, 3))
        batch_norm.set_weights([np.ones(3), np.zeros(3), MEAN[:3], DEVIATION[:3] ** 2])
        for layer in batch_norm, keras.layers.Normalization(mean=MEAN[:3], variance=DEVIATION[:3] ** 2):
            model = mo.convert_model(keras.Sequential([keras.Input([3], 200), layer, keras.layers.Dense(2)]))
            self.assert_raw(*seeded_inputs(model).values(), slice(3))

    def test_features_are_followed_through_movements_and_casts(self):
        def columns(x):
            return [normalised(column, n) for n, column in enumerate(tf.unstack(x, axis=1))]

        for n, function in enumerate([
            columns,
            lambda x: (normalised(x[:, :1], slice(1)), normalised(x[:, 3:0:-1], slice(3, 0, -1))),
            lambda x: (normalised(x[:, 0], 0), normalised(tf.gather(x, [2, 3, 1], axis=1), [2, 3, 1])),
            lambda x: list(map(normalised, tf.split(x, [1, 3], 1), [slice(1), slice(1, 4)])),
            lambda x: (tf.transpose(x) - MEAN[:, None]) / DEVIATION[:, None],
        ]):  # fmt: skip
            with self.subTest(n):
                self.assert_raw(*seeded(function, ROWS))
        (flat,) = seeded(lambda x: normalised(tf.reshape(tf.cast(x, "float32"), [-1, 4])), ("f8", [None, 800]))
        self.assert_raw(flat.reshape(-1, 4))

    def test_each_input_of_a_concat_gets_its_own_features(self):
        def model(place, year):
            return normalised(tf.concat([place, tf.cast(year, tf.float32)[:, None]], 1), slice(3))

        place, year = seeded(model, ("f4", [200, 2]), ("i8", [200]))
        self.assert_raw(place, slice(2))
        self.assertEqual(set(year), set(range(2017, 2024)))

    def test_images_are_pixels(self):
        for n, function in enumerate([
            lambda x: x * (1 / 255),
            lambda x: tf.image.resize(x, [8, 8]) / 127.5 - 1,
            lambda x: x[..., ::-1] - [127, 126, 128],
        ]):  # fmt: skip
            with self.subTest(n):
                self.assert_fills(*seeded(function, IMAGES), 0, 255)
        self.assert_fills(*seeded(lambda x: x * 255 - [127, 126, 128], IMAGES), 0, 1)
        self.assert_fills(*seeded(lambda x: (tf.cast(x, "float32") - 200) / 100, ("u1", [1, 16, 16, 3])), 100, 255)

    def test_clips_buckets_and_quantisation(self):
        for n, (function, low, high) in enumerate([
            (lambda x: tf.clip_by_value(x, 900, 1100), 890, 1110),
            (lambda x: tf.clip_by_value(x, MEAN - 1, MEAN + 1), MEAN - 1.1, MEAN + 1.1),
            (lambda x: tf.maximum(x, 100), 50, 200),
            (lambda x: tf.raw_ops.Bucketize(input=x, boundaries=[20, 30, 40]), 10, 50),
            (lambda x: tf.quantization.fake_quant_with_min_max_args(x, 0, 510), -25, 535),
            (lambda x: tf.quantization.fake_quant_with_min_max_vars(x, -102.0, 408.0), -127, 433),
            (lambda x: (tf.math.log(x) - 10) / 0.5, np.exp(9.5), np.exp(10.5)),
        ]):  # fmt: skip
            with self.subTest(n):
                self.assert_fills(*seeded(function, ROWS), low, high)

    def test_other_arithmetic_says_nothing(self):
        (usual,) = seeded(tf.tanh, ROWS)
        for function in [
            lambda x: x * 32768,
            lambda x: (1 - x) * -1e9,
            lambda x: tf.clip_by_value(x, -1e30, 1e30),
            lambda x: tf.sin(x[..., None] * [0.1, 0.001]),
            lambda x: tf.floor(x * 255 + 0.5),
            lambda x: tf.tanh(x) - 1000,
        ]:
            assert_same(*seeded(function, ROWS), usual)

    def test_inputs_stay_valid_and_follow_the_seed(self):
        model, run = built(lambda x, y: (tf.sqrt(x - 7), tf.math.log(y), y / 50, tf.cast(y, "float16")), ROWS, ROWS)
        first, again, other = (seeded_inputs(model, seed) for seed in (3, 3, 4))
        self.assertTrue(all(np.isfinite(answer).all() for answer in run(first)))
        assert_same(first["x0:0"], again["x0:0"])
        self.assertFalse(np.array_equal(first["x0:0"], other["x0:0"]))
        self.assertTrue(np.isfinite(seeded(lambda x: tf.cast(x, "float32") / 1e9, ("f2", [9]))).all())


class CheckTest(RangeCase):
    def fed(self, *flags):
        self.check("--outputs_only", "--dump", "dump", *flags)
        return np.load(next(Path("dump/set_0/inputs").iterdir()))

    def test_scales_are_found_that_fusion_moves_into_a_convolution(self):
        self.save(lambda x: tf.nn.conv2d(x, floats(1, 1, 3, 2), 1, "SAME"), floats(1, 16, 16, 3))
        x = self.fed("--mean_values", "[10,200,3000]", "--scale_values", "[1,20,300]", "--layout", "x0(nhwc->nchw)")
        self.assert_fills(x.transpose(0, 2, 3, 1), [9, 180, 2700], [11, 220, 3300])
        self.save(lambda x: tf.nn.conv2d(x * (1 / 255), floats(1, 1, 3, 2), 1, "SAME"), floats(1, 16, 16, 3))
        self.assert_fills(self.fed(), 0, 255)

    def test_rounded_means_are_caught(self):
        self.save(lambda x: tf.matmul(normalised(x), floats(4, 3)), floats(5, 4))
        self.check("--outputs_only", "--compress_to_fp16=False")
        Path("rounding.py").write_text(ROUNDING_MEANS)
        report = self.check("--outputs_only", "--extensions", "rounding.py", status=3)
        self.assertGreater(report["outputs"][0]["error"], 0.05)
