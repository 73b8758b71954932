import itertools
import tempfile
from pathlib import Path

import numpy as np

import mo
from mo.ir.tensor import Stored
from mo.ops.const import Const
from mo.ops.elementwise import Convert
from mo.ops.shape import Transpose
from unit_tests.utils.lite import LiteGraph, LiteTest, options, run_litert
from unit_tests.utils.oracle import assert_same, compile_model, floats, run_model

CONV = options("Conv2DOptions", strideW=1, strideH=1, fusedActivationFunction=3)
ACTIVATIONS = {np.int8: (0.02, -9), np.uint8: (0.02, 120), np.int16: (0.0001, 0)}


def integers(dtype, *shape):
    limits = np.iinfo(dtype)
    return np.random.default_rng(len(shape)).integers(limits.min + 1, limits.max, shape, dtype, endpoint=True)


def convolutions(dtype, batch=1, per_channel=True):
    """Two layers with a RELU6 each. Returns the file and a feed."""
    g, (scale, zero_point) = LiteGraph(), ACTIVATIONS[dtype]
    x = g.input(integers(dtype, batch, 6, 5, 16), scale=scale, zero_point=zero_point)
    for size in 3, 1:
        scales = np.linspace(0.001, 0.002, 16) if per_channel and dtype != np.uint8 else np.array(0.002)
        stored, middle = (np.uint8, 131) if dtype == np.uint8 else (np.int8, 0)
        weights = g.const(integers(stored, 16, size, size, 16), scale=scales, zero_point=middle)
        bias = (floats(16) / (scales * scale)).astype(np.int64 if dtype == np.int16 else np.int32)
        operands = [x, weights, g.const(bias, scale=scales * scale)]
        x = g.op("CONV_2D", operands, CONV, g.tensor(dtype, (), scale, zero_point))
    return g.finish(x), g.feed


def precisions(model, kind):
    layers = (op.get_rt_info() for op in compile_model(model).get_runtime_model().get_ops())
    return {x["runtimePrecision"].astype(str) for x in layers if x["layerType"].astype(str) == kind}


def weights_of(model):
    return [op.tensor for op in model._legalized if isinstance(op, Const) and op.tensor.size > 16]


class ConvolutionTest(LiteTest):
    def test_floats_by_default_with_eight_bit_weights(self):
        for dtype, per_channel in itertools.product(ACTIVATIONS, (True, False)):
            with self.subTest(dtype=dtype, per_channel=per_channel):
                content, feed = convolutions(dtype, per_channel=per_channel)
                model = self.compare(content, [feed], steps=2 if dtype == np.int16 else 1)
                self.assertEqual(precisions(model, "Convolution"), {"f32"})
                self.assertEqual([x.dtype.itemsize for x in weights_of(model)], [1, 1])
                self.assertEqual(sum(isinstance(op, Transpose) for op in model.graph), 2)
                casts = [op for op in model._legalized if isinstance(op, Convert) and op.x.tensor is None]
                self.assertEqual(len(casts), 2, "only the input and the output are integers")

    def test_fast_int8(self):
        model = mo.convert_model(convolutions(np.int8)[0], fast_int8=True)
        self.assertEqual(precisions(model, "Convolution"), {"u8"})
        for dtype in np.int16, np.uint8:
            content, feed = convolutions(dtype)
            model = self.compare(content, [feed], steps=2, fast_int8=True)
            self.assertNotIn("FakeQuantize", {op.type_name for op in model._legalized})

    def test_weights_shared_with_a_transposed_convolution(self):
        """Sums of seven-bit weights do not saturate on any processor."""
        g, weights = LiteGraph(), integers(np.int8, 16, 3, 3, 16) // 2
        x = g.input(integers(np.int8, 1, 6, 6, 16), scale=0.02, zero_point=-128)
        operands = [x, g.const(weights, scale=0.001), g.const(np.zeros(16, np.int32), scale=2e-5)]
        forward = g.op("CONV_2D", operands, CONV, g.tensor(np.int8, (), 0.05))
        operands = [g.const(np.int32([1, 6, 6, 16])), g.const(weights.swapaxes(0, 3), scale=0.001), x]
        strides = options("TransposeConvOptions", strideW=1, strideH=1)
        backward = g.op("TRANSPOSE_CONV", operands, strides, g.tensor(np.int8, (), 0.05))
        for fast in False, True:
            self.compare(g.finish([forward, backward]), [g.feed], steps=1, fast_int8=fast)

    def test_transposing_large_weights_is_deferred(self):
        largest = max(weights_of(mo.convert_model(convolutions(np.int8)[0])), key=lambda x: x.size)
        self.assertNotIsInstance(largest, Stored)

    def test_reshape_after_read_model(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        larger, feed = convolutions(np.int8, batch=3)
        for release in "2023.3", "2026.5":
            first = mo.convert_model(convolutions(np.int8)[0], openvino_version=release)
            model = mo.read_model(first.save(folder / release)).reshape({"t0": [3, 6, 5, 16]})
            self.assertEqual(len(model._legalized), len(first._legalized))
            self.assertEqual([x.dtype for x in weights_of(model)], [np.int8] * 2)
            np.testing.assert_allclose(run_model(model, feed)[0], run_litert(larger, [feed])[0][0], atol=1)


class ArithmeticTest(LiteTest):
    def test_ties_round_as_in_litert_and_fold_when_frozen(self):
        def halving(dtype, zero_point, scale):
            g, steps = LiteGraph(), np.arange(-64, 64).reshape(1, 64, 2, 1)
            own, doubled = ({"scale": np.float32(scale) * n, "zero_point": zero_point} for n in (1, 2))
            x = g.input((steps + zero_point).astype(dtype), **own)
            zeros = g.const(np.full(steps.shape, zero_point, dtype), **own)
            window = options("Pool2DOptions", padding=1, strideW=1, strideH=1, filterWidth=2, filterHeight=1)
            reals = g.input(np.float32(steps / 8))
            outputs = [
                g.op("QUANTIZE", [x], outputs=g.tensor(dtype, **doubled)),
                g.op("ADD", [x, zeros], options("AddOptions"), g.tensor(dtype, **doubled)),
                g.op("QUANTIZE", [reals], outputs=g.tensor(dtype, (), 0.25, zero_point)),
                g.op("AVERAGE_POOL_2D", [x], window, g.tensor(dtype, **own)),
            ]
            return g.finish(outputs), g.feed

        for (dtype, zero_point), scale in itertools.product([(np.int8, -20), (np.uint8, 121)], (0.25, 0.1, 0.0371)):
            with self.subTest(dtype=dtype, scale=scale):
                content, feed = halving(dtype, zero_point, scale)
                self.compare(content, [feed])
        content, feed = halving(np.int8, -20, 0.25)
        values = [f"{name}[1 64 2 1]->[{' '.join(map(str, x.flat))}]" for name, x in feed.items()]
        frozen = mo.convert_model(content, input=",".join(values))
        self.assertEqual([x.tensor is not None for x in frozen.graph.outputs[:3]], [True] * 3)
        for got, want in zip(run_model(frozen, {}), run_litert(content, [feed])[0], strict=True):
            assert_same(got, want)

    def test_a_wide_constant_is_exact(self):
        g, wide = LiteGraph(), np.array([2**40 + 12345, -(2**33), 7])
        y = g.op("DEQUANTIZE", [g.const(wide, scale=2.0**-30)])
        self.compare(g.finish(y), [{}], answers=[[(wide / 2**30).astype(np.float32)]], tolerance=0)

    def test_moved_elements_do_not_pass_through_integers(self):
        def build(g):
            def like():
                return g.tensor(np.int8, (), 0.03, 5)

            x = g.op("QUANTIZE", [g.input(floats(2, 6))], outputs=like())
            x = g.op("PAD", [x, g.const(np.int32([[0, 0], [1, 1]]))], outputs=like())
            other = g.const(integers(np.int8, 1, 8), scale=0.03, zero_point=5)
            x = g.op("CONCATENATION", [x, other], options("ConcatenationOptions"), like())
            return g.op("DEQUANTIZE", [g.op("RESHAPE", [x, g.const(np.int32([-1, 4]))], outputs=like())])

        model = self.check(build)
        self.assertEqual({op.output.dtype.kind for op in model._legalized if op.inputs and op.outputs}, {"f"})

    def test_shared_weights_and_unquantised_activations_of_a_matmul(self):
        g, x, weights = LiteGraph(), floats(4, 64), integers(np.int8, 64, 64)
        operands = [g.input(x), g.op("DEQUANTIZE", [g.const(weights, scale=0.01)])]
        outputs = [g.op("BATCH_MATMUL", operands, options("BatchMatMulOptions", adjY=flag)) for flag in (False, True)]
        content, answers = g.finish(outputs), [[x @ (w * np.float32(0.01)) for w in (weights, weights.T)]]
        model = self.compare(content, [g.feed], answers=answers, tolerance=1e-4)
        self.assertEqual([x.dtype for x in weights_of(model)], [np.int8] * 2)
        self.compare(content, [g.feed], answers=answers, tolerance=0.2, fast_int8=True)


class HalfTest(LiteTest):
    def test_float16_weights_stay_so(self):
        g, weights = LiteGraph(), floats(16, 3, 3, 16).astype(np.float16)
        operands = [g.op("DEQUANTIZE", [g.const(x)]) for x in (weights, weights[:, 0, 0, 0])]
        content = g.finish(g.op("CONV_2D", [g.input(floats(1, 4, 4, 16)), *operands], CONV))
        model = self.compare(content, [g.feed], compress_to_fp16=False, tolerance=1e-4)
        xml = model.save(Path(self.enterContext(tempfile.TemporaryDirectory())) / "m")
        self.assertLess(xml.with_suffix(".bin").stat().st_size, weights.nbytes + 512)
