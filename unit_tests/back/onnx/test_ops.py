"""What the extractors' tests do not reach: the table of translations, and ONNX Runtime's own faults."""

import importlib
import pkgutil
import unittest

import numpy as np
import onnxruntime
import tensorflow as tf

import mo.ops
from mo.back.onnx.lowering import _translations
from mo.convert import convert
from mo.ir.op import Op
from mo.model import Model
from mo.ops import reduction
from mo.ops.builder import Builder
from mo.ops.detection import RegionYolo
from mo.ops.elementwise import Divide, Mod, Power
from mo.options import Options
from mo.target import Target
from unit_tests.utils.onnx_runtime import onnx_session, run_onnx
from unit_tests.utils.oracle import assert_same, build_graph, floats, ints, run_tensorflow

UNTRANSLATED = {
    "are bases of other ops": "AlongAxis BatchBlocks Binary Comparison DepthBlocks FloatTest Pointwise Pool Quantizer "
    "Reduction Unary View _ByCoordinates",
    "are parts of an ONNX graph, not nodes": "Const Parameter Result",
    "are gone after mo.middle.portable": "ByTarget Erfc QuantizeDequantize Scanned SetRow",
    "are made only when legalising for OpenVINO": "FakeQuantize",
    "are OpenVINO Tokenizers ops, without a standard form": "RegexNormalization",
}


def converted(function, *arrays, dynamic=False):
    graph, outputs = build_graph(function, arrays, [[None] * x.ndim if dynamic else x.shape for x in arrays])
    return convert(Options(graph.as_graph_def(), outputs=tuple(outputs), target=Target(onnx=True)))


def run_op(make, *arrays, dynamic=False):
    """`make(builder, *inputs)` gives an IR op, which no extractor has had the chance to avoid."""
    b, feed = Builder(), {f"x{n}": x for n, x in enumerate(arrays)}
    inputs = [b.parameter(name, x.dtype, [None] * x.ndim if dynamic else x.shape) for name, x in feed.items()]
    for name, x in zip(feed, inputs, strict=True):
        x.producer.names = (name,)
    b.result(b(make(b, *inputs)), ("y",))
    return run_onnx(Model(b.graph, False, [], target=Target(onnx=True)), feed)[0]


class TableTest(unittest.TestCase):
    def test_every_op_has_a_translation_or_a_reason(self):
        modules = [importlib.import_module(x.name) for x in pkgutil.walk_packages(mo.ops.__path__, "mo.ops.")]
        classes = {x for module in modules for x in vars(module).values() if isinstance(x, type)}
        lacking = {x.__name__ for x in classes - {Op} if issubclass(x, Op) and not _translations(x)}

        self.assertEqual(lacking, set(" ".join(UNTRANSLATED.values()).split()))


class IntegerTest(unittest.TestCase):
    def test_sums_and_products_wrap(self):
        for dtype in np.int32, np.int64:
            x = ints(3, 5, low=np.iinfo(dtype).min, high=np.iinfo(dtype).max, dtype=dtype) | 1
            for kind, function in (reduction.ReduceSum, np.sum), (reduction.ReduceProd, np.prod):
                for rows, dynamic in (x, False), (x, True), (x[:, :0], False), (x[:, :0], True):
                    got = run_op(lambda b, x, kind=kind: kind(x, b.ints([1])), rows, dynamic=dynamic)
                    assert_same(got, function(rows, 1, dtype))
                got = run_op(lambda b, x, axes, kind=kind: kind(x, axes, True), x, np.int64([-2]))
                assert_same(got, function(x, 0, dtype, keepdims=True))

    def test_a_mean_is_exact_and_rounds_toward_zero(self):
        got = run_op(lambda b, x: reduction.ReduceMean(x, b.ints([1])), np.int64([[2**60 + 1, 2], [-7, 0]]))
        assert_same(got, np.int64([2**59 + 1, -3]))

    def test_a_power_is_exact_and_wraps(self):
        x, y = np.int64([[3], [-7], [0]]), np.int64([0, 1, 39, 70])
        assert_same(run_op(lambda b, x, y: Power(x, y), x, y), x**y)

    def test_the_least_integer_over_minus_one(self):
        for dtype in np.int32, np.int64:
            x, y = dtype([np.iinfo(dtype).min, 7, -7]), dtype([-1, -1, 2])
            assert_same(run_op(lambda b, x, y: Divide(x, y), x, y), dtype([x[0], -7, -4]))
            assert_same(run_op(lambda b, x, y: Mod(x, y), x, y), dtype([0, 0, -1]))

    def test_a_loop_that_never_runs_does_not_divide_by_zero(self):
        def function(x, n):
            return tf.while_loop(lambda i, y: i < n, lambda i, y: (i + 1, y * 2 + x // n), (0, x))[1]

        x, n = ints(3), np.array(0, np.int32)
        assert_same(run_onnx(converted(function, x, n), {"x0:0": x, "x1:0": n})[0], x)


class ScatterTest(unittest.TestCase):
    def test_threads_lose_no_update(self):
        places, ones = ints(400_000, 2, low=0, high=2), np.ones(400_000, np.float32)
        proto = converted(lambda at, x: tf.scatter_nd(at, x, [2, 2]), places, ones).to_onnx()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 4
        session = onnxruntime.InferenceSession(proto.SerializeToString(), options)
        feed = {port.name: x for port, x in zip(session.get_inputs(), (places, ones), strict=True)}

        self.assertNotIn("ScatterND", [node.op_type for node in proto.graph.node])
        for _ in range(3):
            np.testing.assert_array_equal(session.run(None, feed)[0].ravel(), np.bincount(places @ [2, 1]))


class RandomTest(unittest.TestCase):
    def test_unseeded_draws_are_uniform_and_independent(self):
        session = onnx_session(converted(lambda: [tf.random.uniform([20_000]) for _ in range(2)]))
        draws = np.array(session.run(None, {}) + session.run(None, {}))

        self.assertTrue(draws.min() >= 0 and draws.max() < 1)
        np.testing.assert_allclose(np.quantile(draws, [0.1, 0.5, 0.9]), [0.1, 0.5, 0.9], atol=0.02)
        np.testing.assert_allclose(np.corrcoef(draws), np.eye(4), atol=0.05)

    def test_the_first_numbers_of_nodes_differ(self):
        session = onnx_session(converted(lambda: [tf.random.uniform([]) for _ in range(30)]))
        self.assertGreater(np.ptp(session.run(None, {})), 0.4)

    def test_integers_fill_their_range(self):
        (got,) = onnx_session(converted(lambda: tf.random.uniform([999], -3, 4, tf.int32))).run(None, {})
        self.assertEqual(set(got), set(range(-3, 4)))

    def test_a_seed_gives_tensorflows_numbers_in_every_inference(self):
        graph, outputs = build_graph(
            lambda: tf.raw_ops.RandomUniform(shape=[7], dtype=tf.float32, seed=-3, seed2=9), [], []
        )
        model = convert(Options(graph.as_graph_def(), outputs=tuple(outputs), target=Target(onnx=True)))
        session, state = onnx_session(model), {}
        name = session.get_outputs()[1].name.removeprefix("next_")
        with tf.compat.v1.Session(graph=graph) as oracle:
            for _ in range(3):
                got, state[name] = session.run(None, state)
                assert_same(got, oracle.run(outputs[0]), 0)
        self.assertIn(name, " ".join(model.warnings))

    def test_a_seed_in_a_loop_is_warned_of(self):
        model = converted(
            lambda x: tf.map_fn(lambda row: row + tf.random.uniform([4], seed=1), x), floats(9, 4), dynamic=True
        )
        (got,) = run_onnx(model, {"x0:0": np.zeros((9, 4), np.float32)})

        self.assertEqual(len(np.unique(got)), got.size)
        self.assertIn("not TensorFlow's", " ".join(model.warnings))


class OtherOpsTest(unittest.TestCase):
    def test_transforms_in_old_and_new_opsets(self):
        def function(x):
            spectra = [tf.signal.rfft(x, [length]) for length in (400, 512, 1500)]
            return [tf.abs(z) for z in spectra] + [tf.signal.irfft(z) for z in spectra]

        x = floats(2, 1500)
        model, answers = converted(function, x), run_tensorflow(*build_graph(function, [x], [x.shape]), {"x0:0": x})
        for opset in 17, 20:
            for got, want in zip(run_onnx(model, {"x0:0": x}, opset), answers, strict=True):
                assert_same(got, want)

    def test_tails_are_accurate_where_a_consumer_magnifies_them(self):
        x = np.float32([-12, -9, -6, -1, 3])
        for activation in tf.sigmoid, tf.nn.silu, tf.nn.gelu:

            def function(x, activation=activation):
                return tf.math.log(tf.abs(activation(x)))

            (want,) = run_tensorflow(*build_graph(function, [x], [x.shape]), {"x0:0": x})
            assert_same(run_onnx(converted(function, x), {"x0:0": x})[0], want)
        self.assertEqual([node.op_type for node in converted(tf.sigmoid, x).to_onnx().graph.node], ["Sigmoid"])

    def test_a_broadcast_from_one_to_none(self):
        x = floats(3, 1)
        (got,) = run_onnx(converted(lambda x: tf.exp(tf.broadcast_to(x, [3, 0])), x), {"x0:0": x})
        self.assertEqual(got.shape, (3, 0))

    def test_unique_rows_with_nans(self):
        x = np.float32([[1, np.nan], [1, 0], [1, np.nan], [1, 0], [2, 0]])
        rows, labels = run_onnx(converted(lambda x: tuple(tf.raw_ops.UniqueV2(x=x, axis=[0])), x), {"x0:0": x})

        assert_same(labels, np.int32([0, 1, 2, 1, 3]))
        assert_same(rows, x[[0, 1, 2, 4]])

    def test_region_yolo(self):
        x = floats(2, 16, 3, 5)
        for options in {"do_softmax": True}, {"do_softmax": False, "mask": (0, 1)}:

            def make(b, x, options=options):
                return RegionYolo(x, coords=4, classes=3, num=2, **options)

            b = Builder()
            assert_same(run_op(make, x), b(make(b, b.const(x))).tensor.array())
