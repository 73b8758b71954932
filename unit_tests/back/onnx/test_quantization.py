"""Every model runs in ONNX Runtime's default session, which rewrites what it finds between quantisers."""

import collections
import itertools
import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf

import mo
from unit_tests.middle.lower.test_linear_quantization import CONV, convolutions, integers
from unit_tests.utils.lite import LiteGraph, options, run_litert
from unit_tests.utils.onnx_runtime import run_onnx
from unit_tests.utils.oracle import assert_same, build_graph, floats, run_model, run_tensorflow

EVERY_INT8 = np.arange(-128, 128, dtype=np.int8)


def kernels(model):
    """The op types that ONNX Runtime runs."""
    with tempfile.TemporaryDirectory() as folder:
        settings = onnxruntime.SessionOptions()
        settings.optimized_model_filepath = str(Path(folder, "optimized.onnx"))
        onnxruntime.InferenceSession(model.to_onnx().SerializeToString(), settings, ["CPUExecutionProvider"])
        return collections.Counter(node.op_type for node in onnx.load(settings.optimized_model_filepath).graph.node)


def stored_types(model, larger_than=64):
    arrays = map(onnx.numpy_helper.to_array, model.to_onnx().graph.initializer)
    return sorted(x.dtype.name for x in arrays if x.size > larger_than)


def sources(model, op_type):
    """What produces the inputs of the first such node."""
    nodes = model.to_onnx().graph.node
    producers = {name: node.op_type for node in nodes for name in node.output}
    return [producers.get(name) for name in next(node for node in nodes if node.op_type == op_type).input]


class LiteCase(unittest.TestCase):
    def compare(self, content, feed, steps=0, opset=None, answer=None):
        model = mo.convert_model(content, onnx=True)
        for got, want in zip(run_onnx(model, feed, opset), answer or run_litert(content, [feed])[0], strict=True):
            self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape))
            np.testing.assert_allclose(got.astype(float), want, 1e-6, steps)
        return model


class IntegerLayerTest(LiteCase):
    def test_convolutions_with_weights_of_full_range(self):
        for dtype, per_channel in itertools.product((np.int8, np.uint8), (True, False)):
            with self.subTest(dtype=dtype, per_channel=per_channel):
                model = self.compare(*convolutions(dtype, per_channel=per_channel), steps=1)
                self.assertEqual(sources(model, "Conv"), ["DequantizeLinear"] * 3)
                self.assertEqual(stored_types(model), ["uint8"] * 2)
                self.assertEqual(kernels(model)["QLinearConv"], 2)

    def test_the_largest_depthwise_sums_do_not_saturate(self):
        for channels, multiplier, size in (32, 1, 3), (32, 1, 5), (5, 1, 2), (4, 2, 3), (1, 1, 3), (1, 16, 3):
            g, count = LiteGraph(), channels * multiplier
            x = g.input(integers(np.int8, 1, 7, 7, channels) | 96, scale=0.02, zero_point=-128)
            scales = np.linspace(0.001, 0.002, count)
            weights = g.const(np.full((1, size, size, count), 127, np.int8), scale=scales, axis=3)
            bias = g.const(np.arange(count, dtype=np.int32) * 500, scale=scales * 0.02)
            window = options("DepthwiseConv2DOptions", strideW=1, strideH=1, depthMultiplier=multiplier)
            y = g.op("DEPTHWISE_CONV_2D", [x, weights, bias], window, g.tensor(np.int8, (), size**2 / 200, -128))
            with self.subTest(channels=channels, multiplier=multiplier, size=size):
                self.assertEqual(kernels(self.compare(g.finish(y), g.feed, steps=1))["QLinearConv"], 1)

    def test_fully_connected(self):
        for shape, dynamic, has_bias in itertools.product([(3, 64), (2, 3, 64)], (False, True), (False, True)):
            g, scales = LiteGraph(dynamic), np.linspace(0.001, 0.002, 24)
            x = g.input(integers(np.int8, *shape), scale=0.02, zero_point=-9)
            bias = g.const(np.arange(24, dtype=np.int32) * 999, scale=scales * 0.02) if has_bias else None
            operands = [x, g.const(integers(np.int8, 24, 64), scale=scales), bias]
            given = options("FullyConnectedOptions", keepNumDims=True, fusedActivationFunction=1)
            y = g.op("FULLY_CONNECTED", operands, given, g.tensor(np.int8, (), 0.03, -20))
            with self.subTest(shape=shape, dynamic=dynamic, has_bias=has_bias):
                self.assertEqual(kernels(self.compare(g.finish(y), g.feed, steps=1))["QGemm"], 1)

    def test_a_bias_of_another_scale_stays_out_of_the_kernel(self):
        def layer(factor):
            g = LiteGraph()
            x = g.input(integers(np.int8, 1, 4, 4, 8), scale=0.02)
            bias = g.const(np.arange(8, dtype=np.int32) * (8000 // factor), scale=2e-5 * factor)
            operands = [x, g.const(integers(np.int8, 8, 1, 1, 8), scale=0.001), bias]
            return g.finish(g.op("CONV_2D", operands, CONV, g.tensor(np.int8, (), 0.02))), g.feed

        content, feed = layer(1)
        model = self.compare(layer(4)[0], feed, steps=1, answer=run_litert(content, [feed])[0])
        self.assertNotIn("QLinearConv", kernels(model))

    def test_sixteen_bits(self):
        content, feed = convolutions(np.int16)
        proto = self.compare(content, feed, steps=2).to_onnx()
        self.assertEqual(proto.opset_import[0].version, 21)
        self.assertIn("QuantizeLinear", {node.op_type for node in proto.graph.node})
        self.compare(content, feed, steps=2, opset=17)

    def test_the_input_of_a_float_layer_is_not_quantised(self):
        g, x, weights = LiteGraph(), floats(4, 64), integers(np.int8, 64, 64)
        operands = [g.input(x), g.const(weights, scale=0.01), None]
        content = g.finish(g.op("FULLY_CONNECTED", operands, options("FullyConnectedOptions")))
        model = self.compare(content, g.feed, steps=1e-5, answer=[x @ (weights.T * np.float32(0.01))])
        self.assertEqual(stored_types(model), ["int8"])
        self.assertLessEqual(set(kernels(model)), {"MatMul", "FusedMatMul", "Gemm"})

    def test_float_weights_between_quantisers_are_not_quantised(self):
        g = LiteGraph()
        x = g.op("DEQUANTIZE", [g.input(integers(np.int8, 1, 6, 6, 8), scale=0.02)])
        y = g.op("CONV_2D", [x, g.const(floats(8, 1, 1, 8)), g.const(floats(8))], CONV)
        self.compare(g.finish(g.op("QUANTIZE", [y], outputs=g.tensor(np.int8, (), 0.02))), g.feed)


class RoundingTest(LiteCase):
    def test_a_sum_is_fused_unless_it_has_ties(self):
        for scale, is_fused in (0.0517, True), (0.0625, False):
            g = LiteGraph()
            x, y = g.input(EVERY_INT8, scale=0.03125, zero_point=3), g.const(EVERY_INT8 * 0, scale=0.0213)
            total = g.op("ADD", [x, y], options("AddOptions"), g.tensor(np.int8, (), scale, -5))
            with self.subTest(scale):
                self.assertEqual("QLinearAdd" in kernels(self.compare(g.finish(total), g.feed)), is_fused)

    def test_an_average_is_fused_unless_it_has_ties(self):
        for dtype, (size, padding, is_fused) in itertools.product(
            (np.int8, np.uint8), [(3, 1, True), (9, 1, True), (2, 1, False), (3, 0, False)]
        ):
            g, like = LiteGraph(), {"scale": 0.037, "zero_point": 11}
            window = options(
                "Pool2DOptions", padding=padding, strideW=1, strideH=1, filterWidth=size, filterHeight=size
            )
            y = g.op(
                "AVERAGE_POOL_2D", [g.input(integers(dtype, 2, 9, 9, 20), **like)], window, g.tensor(dtype, **like)
            )
            with self.subTest(dtype=dtype, size=size, padding=padding):
                found = kernels(self.compare(g.finish(y), g.feed))
                self.assertEqual(any(name.startswith("QLinear") for name in found), is_fused)

    def test_quantisers_in_a_row_are_not_merged(self):
        g = LiteGraph()
        x = g.input(floats(2, 200) * 9)
        for scale, zero_point in (0.11, 0), (0.037, 5), (0.037, -60):
            x = g.op("DEQUANTIZE", [g.op("QUANTIZE", [x], outputs=g.tensor(np.int8, (), scale, zero_point))])
        self.compare(g.finish(x), g.feed)

    def test_a_scale_for_each_channel_of_an_activation(self):
        g = LiteGraph()
        like = g.tensor(np.int8, (50, 3), [0.011, 0.023, 0.037], [0, 5, -9], axis=1)
        y = g.op("QUANTIZE", [g.input(floats(50, 3) * 3)], outputs=like)
        self.compare(g.finish([y, g.op("DEQUANTIZE", [y])]), g.feed)

    def test_softmax_of_wide_and_narrow_logits(self):
        for scale, width in itertools.product((0.003, 0.1, 2.0), (2, 16, 256)):
            g = LiteGraph()
            x = g.input(np.stack([EVERY_INT8, integers(np.int8, 256)]).reshape(-1, width), scale=scale)
            y = g.op("SOFTMAX", [x], options("SoftmaxOptions", beta=1.0), g.tensor(np.int8, (), 1 / 256, -128))
            with self.subTest(scale=scale, width=width):
                self.compare(g.finish(y), g.feed, steps=1)


class FakeQuantizationTest(unittest.TestCase):
    def convert(self, function, x, **flags):
        graph, outputs = build_graph(function, [x], [x.shape])
        model = mo.convert_model(graph.as_graph_def(), **flags)
        for got, want in zip(run_onnx(model, {"x0:0": x}), run_tensorflow(graph, outputs, {"x0:0": x}), strict=True):
            assert_same(got, want, 1e-5)
        return model

    def layers(self, x):
        def weights(*shape):
            limit = floats(shape[-1], low=1, high=2)
            quantize = tf.quantization.fake_quant_with_min_max_vars_per_channel
            return quantize(floats(*shape), -limit, limit, narrow_range=True)

        x = tf.quantization.fake_quant_with_min_max_args(x, 0, 4)
        dense = tf.reshape(x, [-1, 16]) @ weights(16, 80) + floats(80)
        return [tf.nn.conv2d(x, weights(3, 3, 16, 8), 1, "SAME") + floats(8), dense]

    def test_layers_read_integers(self):
        model = self.convert(self.layers, floats(1, 6, 6, 16, low=0, high=4))
        self.assertEqual(stored_types(model, larger_than=100), ["uint8"] * 2)
        for op_type in "Conv", "Gemm":
            self.assertEqual(sources(model, op_type)[:2], ["DequantizeLinear"] * 2)

    def test_an_ir_that_is_read_back(self):
        x, folder = floats(1, 6, 6, 16), Path(self.enterContext(tempfile.TemporaryDirectory()))
        first = self.convert(self.layers, x, fast_int8=True, compress_to_fp16=False)
        model = mo.read_model(first.save(folder / "m"))
        self.assertIn("FakeQuantize", {op.type_name for op in model.graph})
        for got, want in zip(run_onnx(model, {"x0:0": x}), run_model(first, {"x0:0": x}), strict=True):
            assert_same(got, want, 1e-4)
        self.assertEqual(sources(model, "Conv")[:2], ["DequantizeLinear"] * 2)
