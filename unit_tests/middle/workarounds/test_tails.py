"""Relative error in the tails and near the zeros of elementwise functions, and where the fast kernels stay."""

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.ir.verify import verify
from mo.middle.workarounds import tails
from mo.ops.builder import Builder
from mo.options import Options
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import OracleTest, build_graph, floats, run_model, run_tensorflow
from unit_tests.utils.workarounds import regression_test_of

softplus = tf.nn.softplus
TAIL = np.linspace(-60, 12, 64, dtype=np.float32).reshape(4, 16)
SMALL = np.geomspace(1e-12, 0.99, 32, dtype=np.float32).reshape(2, 16)
AROUND_ZERO = np.concatenate([-SMALL, SMALL, -5 * SMALL[1:], 5 * SMALL[1:]])
WEIGHTS = floats(16, 16)


def mish(x):
    return x * tf.tanh(softplus(x))


def decomposed_softplus(x):
    return tf.math.log(tf.exp(x) + 1)


def converted(function, x, shape=None, **options):
    graph, names = build_graph(function, [x], [shape or x.shape])
    model = convert(Options(graph.as_graph_def(), outputs=tuple(names), **options))
    verify(model._legalized)
    return model, run_tensorflow(graph, names, {"x0:0": x})


class TailsTest(OracleTest):
    def check_relative(self, function, x, tolerance=3e-5):
        """No absolute tolerance, which would hide the tails. Static and optimised, then dynamic and not."""
        for shape, optimize in (x.shape, True), ([None, *x.shape[1:]], False):
            model, answers = converted(function, x, shape, optimize=optimize)
            for n, (got, want) in enumerate(zip(run_model(model, {"x0:0": x}), answers, strict=True)):
                self.assertEqual(got.dtype, want.dtype)
                np.testing.assert_allclose(got.astype(float), want.astype(float), tolerance, 0, err_msg=f"output {n}")

    def check_consumers(self, function, x, *consumers):
        """Each gets an input of its own, so that no other consumer makes the function accurate for it."""
        self.check_relative(lambda x: [use(function(x - n / 64)) for n, use in enumerate(consumers)], x)

    @regression_test_of(tails.refine_tails)
    def test_softplus_before_magnifiers(self):
        self.check_consumers(
            softplus,
            TAIL,
            tf.identity,
            tf.sqrt,
            tf.math.rsqrt,
            tf.sign,
            lambda y: y > 0,
            lambda y: y**0.3,
            lambda y: 1 / (y + 1e-3),
            lambda y: tf.math.log(tf.maximum(y, 1e-12)),
            lambda y: tf.exp(-1e6 * tf.minimum(y, 1e-5)),
            lambda y: y / 1e-6 + 1,
            lambda y: y / tf.reduce_sum(y, 1, keepdims=True),
            lambda y: tf.sqrt(tf.transpose(tf.concat([y, y], 0))[1:]),
            lambda y: tf.sqrt(y @ np.abs(WEIGHTS)),
            lambda y: tf.argmax(y, 1),
        )

    def test_softplus_after_layers(self):
        def function(x):
            swap = np.eye(16, dtype=np.float32)[::-1]
            image = tf.nn.conv2d(x[None, None], swap[None, None], 1, "VALID")
            return tf.sqrt(softplus(x @ swap)), tf.math.log_sigmoid(-image)

        self.check_relative(function, TAIL)

    def test_softplus_across_bodies(self):
        def function(x):
            def step(i, total, older, newer):
                return i + 1, total + tf.math.log(older), newer, softplus(x - tf.cast(i, x.dtype))

            ones, count = tf.ones_like(x), tf.cast(x[-1, -1], tf.int32)
            total = tf.while_loop(lambda i, *_: i < count, step, [0, ones * 0, ones, ones])[1]
            outside = softplus(x + 1)
            return (
                total,
                tf.sqrt(tf.cond(count > 0, lambda: softplus(x + 2), lambda: x)),
                tf.cond(count > 0, lambda: tf.sqrt(outside), lambda: x),
            )

        self.check_relative(function, TAIL)

    def test_openvino_does_not_fuse_a_magnified_softplus(self):
        x = np.float32([[-80, -40, -25, -18, -2, 0, 3, 50]])
        for plus_one in lambda y: y + 1, lambda y: y + 0.5 + 0.5, lambda y: tf.reshape(1 + y, tf.shape(y)):
            self.check_relative(lambda x, plus_one=plus_one: tf.sqrt(tf.math.log(plus_one(tf.exp(x)))), x)

    @regression_test_of(tails.refine_tails)
    def test_mish_and_gelu(self):
        self.check_consumers(mish, TAIL, lambda y: tf.sqrt(tf.abs(y)), lambda y: y * 1e6)
        self.check_consumers(tf.nn.gelu, TAIL / 8, lambda y: tf.sqrt(tf.abs(y)), lambda y: 1 / y)

    @regression_test_of(tails.refine_tails)
    def test_erf(self):
        self.check_relative(lambda x: tf.math.erf(x) / x, AROUND_ZERO, 2e-6)
        self.check_relative(tf.math.erf, TAIL / 8, 2e-6)

    def test_special_values(self):
        x = np.float32([[np.nan, np.inf, -np.inf, 0, 3e38, -3e38]])
        self.check_relative(lambda x: (softplus(x), tf.math.erf(x)), x)

    def test_other_float_types(self):
        for dtype, tolerance in (tf.float16, 4e-3), (tf.bfloat16, 3e-2), (tf.float64, 3e-5):
            x = (TAIL / 8).astype(dtype.as_numpy_dtype)
            self.check_relative(lambda x: tf.sqrt(softplus(x) * 4 + 1e-4), x, tolerance)

    def test_kernels_that_need_no_work_around(self):
        near_zero = tf.tanh, tf.sinh, tf.asinh, tf.sin, tf.tan, tf.atan, tf.math.expm1, tf.nn.softsign, tf.nn.silu
        within_one = tf.asin, tf.atanh, tf.math.log1p
        self.check_relative(lambda x: [f(x) for f in near_zero] + [f(x / 5) for f in within_one], AROUND_ZERO)
        decaying = tf.sigmoid, tf.exp, tf.nn.silu, tf.cosh, tf.nn.softmax, lambda x: tf.math.erfc(x / -8)
        self.check_relative(lambda x: [f(x) for f in decaying], TAIL)

    def test_fast_kernels_stay_where_nothing_magnifies(self):
        def rms_norm(y):
            return y * tf.math.rsqrt(tf.reduce_mean(y * y, -1, keepdims=True) + 1e-12)

        for kernel, function in [
            ("SoftPlus", lambda x: softplus(x) @ WEIGHTS),
            ("SoftPlus", lambda x: tf.math.log(softplus(x) + 0.1)),
            ("SoftPlus", lambda x: tf.sigmoid(softplus(x) * 3)),
            ("SoftPlus", lambda x: tf.cond(x[0, 0] > 0, lambda: softplus(x), lambda: x) - 0.7),
            ("SoftPlus", mish),
            ("SoftPlus", lambda x: rms_norm(mish(x) + x)),
            ("Gelu", tf.nn.gelu),
            ("Gelu", lambda x: rms_norm(tf.nn.gelu(x))),
            ("Gelu", lambda x: tf.sqrt(tf.nn.gelu(x) @ WEIGHTS)),
            ("Erf", lambda x: tf.math.erf(x) + 1),
        ]:
            self.assertEqual(op_counts(converted(function, TAIL)[0])[kernel], 1)
        self.assertNotIn("Maximum", op_counts(converted(lambda x: x * tf.tanh(decomposed_softplus(x)), TAIL)[0]))

    def test_a_scale_that_grows_in_a_loop(self):
        def function(x):
            count = tf.cast(x[-1, -1], tf.int32)
            return tf.while_loop(lambda i, _: i < count, lambda i, y: (i + 1, y * 4), [0, softplus(x)])[1] + 1

        self.check_relative(function, TAIL)

    def test_applies_once(self):
        model, _ = converted(
            lambda x: [1 / f(x) for f in (softplus, decomposed_softplus, tf.math.erf, tf.nn.gelu)], TAIL
        )
        before = list(model._legalized)
        tails.refine_tails.rewrite(Builder(model._legalized))
        self.assertEqual(list(model._legalized), before)
