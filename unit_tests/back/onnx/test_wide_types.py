"""Values beyond 32 bits, which ONNX holds and OpenVINO's CPU plugin does not."""

import functools
import unittest

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.errors import UnsupportedError
from mo.options import Options
from mo.target import Target
from unit_tests.utils.onnx_runtime import run_onnx
from unit_tests.utils.oracle import CONSTANT, assert_same, build_graph, floats, ints, run_tensorflow

raw = tf.raw_ops
WIDE = np.int64, np.uint32, np.uint64
IDS = np.array([0, 0, 0, 2, 2, 3] * 4, np.int32)


def large(dtype, *shape, seed=0):
    """Integers of every magnitude."""
    shape, rng, limits = shape or (24,), np.random.default_rng(seed), np.iinfo(dtype)
    shifts = rng.integers(0, limits.bits - 8, shape) * rng.integers(0, 2, shape)
    return rng.integers(limits.min, limits.max, shape, dtype) >> shifts.astype(dtype)


def converted(function, *arrays, onnx=True, shapes=None):
    graph, outputs = build_graph(function, arrays, shapes or [x.shape for x in arrays])
    return convert(Options(graph.as_graph_def(), outputs=tuple(outputs), target=Target(onnx=onnx))), graph, outputs


def op_types(function, *arrays, shapes=None):
    return [node.op_type for node in converted(function, *arrays, shapes=shapes)[0].to_onnx().graph.node]


class WideTest(unittest.TestCase):
    def check(self, function, *arrays, tolerance=0, constants=True):
        arrays = list(map(np.asarray, arrays))
        feed = {f"x{i}:0": x for i, x in enumerate(arrays)}
        for shapes in [None, [CONSTANT] * len(arrays)][: 1 + constants]:
            model, graph, outputs = converted(function, *arrays, shapes=shapes)
            answers = run_tensorflow(graph, outputs, {} if shapes else feed)
            for name, got, want in zip(outputs, run_onnx(model, feed), answers, strict=True):
                with self.subTest(output=name, dtype=arrays[0].dtype.name, constant=bool(shapes)):
                    assert_same(got, want, tolerance, name)
            self.assertEqual(model.warnings, [])

    def check_each(self, functions, *arrays, **options):
        self.check(lambda *inputs: [function(*inputs) for function in functions], *arrays, **options)


class IntegerTest(WideTest):
    def test_arithmetic(self):
        ops = tf.add, tf.subtract, tf.multiply, tf.maximum, tf.minimum, tf.less, tf.greater_equal, tf.equal
        divisions = tf.math.floordiv, tf.math.floormod, tf.truncatediv
        for dtype in WIDE:
            self.check_each(ops + divisions, large(dtype), large(dtype, seed=1))
        self.check_each([tf.truncatemod, tf.math.squared_difference], large(np.int64), large(np.int64, seed=1))

    def test_numbers_that_differ_only_in_the_top_bit_of_the_lower_word(self):
        x = np.array([2**31, 1, 2**32 - 1, 0, -(2**31) - 1, -1, 2**40 + 2**31, 2**40] * 4)
        extremes = tf.maximum, tf.minimum, lambda x, y: tf.clip_by_value(x, 1, 2**31 + 5)
        self.check_each(extremes, x, x.reshape(-1, 2)[:, ::-1].ravel())
        self.check_each([tf.sign, tf.abs, tf.negative, tf.nn.relu, tf.square], x)
        for axis in 0, 1:
            reductions = tf.reduce_max, tf.reduce_min, tf.argmax, tf.argmin
            self.check_each([functools.partial(f, axis=axis) for f in reductions], np.tile(x.reshape(-1, 2), 4))

    def test_power(self):
        self.check(tf.pow, np.array([3, -7, 2, 2, -1, 3]), np.array([39, 21, 62, 2**32, 2**40 + 1, 2**62 + 5]))

    def test_bits(self):
        bits = tf.bitwise
        for dtype in WIDE:
            self.check_each([bits.bitwise_and, bits.bitwise_xor], large(dtype), large(dtype, seed=1))
            self.check_each([bits.invert, lambda x: raw.PopulationCount(x=x)], large(dtype))
            distances = np.array([*range(0, 66, 3), 100, -1]).astype(dtype)
            self.check_each([bits.left_shift, bits.right_shift], large(dtype), distances)

    def test_the_bits_of_jax(self):
        from jax import lax
        from jax.experimental import jax2tf

        def function(x, y):
            shifts = lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic
            return [f(x, y) for f in shifts], lax.bitcast_convert_type(x, np.int32)

        distances = np.arange(-2, 46, 2).astype(np.uint32)
        self.check(jax2tf.convert(function, with_gradient=False), large(np.uint32), distances, constants=False)

    def test_casts(self):
        types = *WIDE, np.int32, np.int16, np.uint8, np.float64, np.float32, bool
        for dtype in WIDE:
            self.check(lambda x: [tf.cast(x, other) for other in types], large(dtype))
        self.check(lambda x: [tf.cast(tf.cast(x, other), tf.int64) for other in types[1:6]], large(np.int64))
        self.check(lambda x: tf.cast(x, tf.int64), floats(9, low=-1e18, high=1e18, dtype=np.float64))

    def test_bitcasts(self):
        for dtype, width in (np.int64, 1), (np.uint64, 1), (np.uint32, 2), (np.int32, 2), (np.int16, 4):
            others = tf.int64, tf.uint64, tf.uint8, *([tf.uint32] if width < 4 else [])
            self.check(lambda x, others=others: [tf.bitcast(x, other) for other in others], large(dtype, 5, width))

    def test_reductions(self):
        reductions = tf.reduce_sum, tf.reduce_prod, tf.reduce_max, tf.reduce_min, tf.reduce_mean, tf.cumsum
        for dtype in WIDE:
            self.check_each([functools.partial(f, axis=n) for f in reductions for n in (0, 1)], large(dtype, 5, 9))
        self.check(tf.math.reduce_euclidean_norm, np.array([2**30 + 1, 5]))

    def test_extremes_of_nothing(self):
        for dtype in np.int32, np.int64, np.float32, np.float64:
            arrays, feed = [np.zeros((0, 3), dtype)], {"x0:0": np.zeros((0, 3), dtype)}
            model, *source = converted(
                lambda x: [tf.reduce_max(x, 0), tf.reduce_min(x, 0)], *arrays, shapes=[[None, 3]]
            )
            np.testing.assert_array_equal(run_onnx(model, feed), run_tensorflow(*source, feed))

    def test_products(self):
        self.check_each([tf.matmul, functools.partial(tf.einsum, "ij,kj->ik")], *large(np.int64, 2, 4, 4))

    def test_ranking(self):
        for dtype in WIDE:
            self.check(tf.unique_with_counts, np.tile(large(dtype), 2))
        for dtype in np.int64, np.uint32:
            self.check_each([tf.argmax, tf.argmin, lambda x: tf.math.top_k(x, 5)], np.tile(large(dtype), 2))
        with self.assertRaisesRegex(UnsupportedError, "no TopK of u64"):
            converted(tf.math.top_k, large(np.uint64))

    def test_searching(self):
        x = large(np.int64)
        self.check(lambda rows, values: tf.searchsorted(rows, values), np.sort(x), x + ints(24, low=-1, high=2))
        self.check(lambda x: raw.Bucketize(input=x, boundaries=[-1e15, 0, 1e10, 1e18]), x)
        self.check(lambda x: tf.histogram_fixed_width(x, np.array([-(2**50), 2**50]), 7), x)

    def test_range(self):
        self.check(tf.range, 2**60 + 1, 2**60 + 12, 3)
        self.check(tf.range, -(2**40), 2**41, 2**39 + 1)

    def test_segments(self):
        math = tf.math
        unsorted = math.unsorted_segment_max, math.unsorted_segment_min, math.unsorted_segment_sum
        ordered = math.segment_max, math.segment_min, math.segment_mean
        for x in *map(large, WIDE), large(np.int64) * 1e200:
            self.check(lambda x: [f(x, IDS, 5) for f in unsorted[:2]] + [f(x, np.sort(IDS)) for f in ordered[:2]], x)
            self.check(lambda x: [unsorted[2](x, IDS, 5), ordered[2](x, np.sort(IDS))], x, tolerance=1e-14)

    def test_scatters(self):
        scatters = (
            tf.tensor_scatter_nd_max,
            tf.tensor_scatter_nd_min,
            tf.tensor_scatter_nd_add,
            tf.tensor_scatter_nd_sub,
        )
        for dtype in WIDE:
            self.check(lambda x, y: [f(x, IDS[:, None], y) for f in scatters], large(dtype, 4), large(dtype, seed=1))
            self.check(lambda x: tf.scatter_nd(IDS[:, None], x, [5]), large(dtype))

    def test_sparse_tensors(self):
        def function(indices, values):
            x = tf.SparseTensor(indices, values, [2**20, 2**40])
            results = tf.sparse.reshape(x, [-1, 2**35]), tf.sparse.slice(x, [0, 5], [9, 2**39]), tf.sparse.reorder(x)
            return [(y.indices, y.values, y.dense_shape) for y in results]

        self.check(function, np.array([[3, 2**38], [3, 7], [2**19, 2**39 + 1]]), large(np.int64, 3))

    def test_stateless_random_numbers(self):
        def function(seed, high):
            draw = functools.partial(tf.random.stateless_uniform, [7], seed)
            full = [draw(minval=None, dtype=dtype) for dtype in WIDE]
            return draw(), draw(-(2**62), 2**62 + 9, tf.int64), draw(np.int64(3), high, tf.int64), full

        self.check(function, np.array([2**40 + 3, -(2**50)]), 2**45, constants=False)

    def test_random_numbers_fill_a_wide_range(self):
        high = np.array(2**50)
        model, *_ = converted(lambda high: tf.random.uniform([2000], -high, high, tf.int64, seed=1), high)
        (numbers,) = run_onnx(model, {"x0:0": high})
        self.assertLess(np.abs(numbers).max(), high)
        for part in numbers % 4, numbers // 2**49 + 2:
            np.testing.assert_allclose(np.bincount(part), 500, atol=100)


class DoubleTest(WideTest):
    def test_remainders(self):
        x, y = floats(2, 9, dtype=np.float64)
        self.check_each([tf.math.floormod, tf.truncatemod], x * 1e12, y)

    def test_histogram(self):
        self.check(lambda x: tf.histogram_fixed_width(x, np.array([1, 1 + 1e-9]), 5), 1 + np.arange(20) * 7e-11)

    def test_fourier_transforms(self):
        def function(x):
            spectrum = tf.signal.fft(tf.complex(x, x * x))
            return tf.math.real(spectrum), tf.math.imag(tf.signal.rfft(x)), tf.signal.irfft(spectrum)

        for length in 16, 12:
            self.check(function, floats(2, length, dtype=np.float64), tolerance=1e-12)

    def test_what_is_computed_in_single_precision_warns(self):
        for function in tf.math.lgamma, tf.math.erfc, tf.linalg.qr:
            x = floats(3, 3, dtype=np.float64)
            self.assertRegex(converted(function, x)[0].warnings[0], "only as accurate as f32")
            self.assertEqual(converted(function, x, onnx=False)[0].warnings, [])


class PlainOpTest(unittest.TestCase):
    def test_integer_arithmetic(self):
        x = ints(3, 4)
        self.assertEqual(op_types(lambda x: x % 3, x), ["Mod"])
        self.assertEqual(op_types(lambda x: tf.truncatediv(x, 3), x), ["Div"])
        self.assertEqual(op_types(lambda x: x // 3, x), ["Div", "Mul", "Sub", "Less", "Cast", "Sub"])
        self.assertEqual(op_types(lambda x: tf.cast(x, tf.int8), x), ["Cast"])
        self.assertEqual(op_types(tf.reduce_max, x), ["ReduceMax"])

    def test_repeated_updates_need_no_search_for_the_last(self):
        self.assertNotIn("GatherND", op_types(tf.tensor_scatter_nd_update, floats(4), IDS[:, None], floats(24)))

    def test_float_arithmetic(self):
        x = floats(3, 4)
        self.assertEqual(op_types(tf.truncatemod, x, x), ["Mod"])
        self.assertEqual(op_types(tf.reduce_max, x, shapes=[[None, 4]]), ["ReduceMax"])


class OneTargetTest(unittest.TestCase):
    def test_a_warning_comes_when_its_target_is_written(self):
        model, *_ = converted(tf.matmul, ints(2, 2), ints(2, 2))
        self.assertEqual(model.warnings, [])
        model.to_openvino()
        self.assertEqual(model.warnings, converted(tf.matmul, ints(2, 2), ints(2, 2), onnx=False)[0].warnings)
        self.assertRegex(model.warnings[0], "CPU plugin")

    def test_a_refusal_comes_when_its_target_is_written(self):
        function, x = functools.partial(tf.bitcast, type=tf.int32, name="bits"), large(np.int64)
        model, *_ = converted(function, x)
        for attempt in model.to_openvino, lambda: converted(function, x, onnx=False):
            with self.assertRaisesRegex(UnsupportedError, "(?s)bits.*IR cannot reinterpret"):
                attempt()

    def test_a_model_that_was_converted_for_ir_keeps_its_64_bits(self):
        x = large(np.int64)
        model, *_ = converted(lambda x: tf.bitwise.right_shift(x, 40), x, onnx=False)
        np.testing.assert_array_equal(run_onnx(model, {"x0:0": x})[0], x >> 40)
