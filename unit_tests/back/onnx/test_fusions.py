"""Patterns that become one ONNX node, and those that ONNX Runtime must recognise."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf

import mo
from unit_tests.utils.onnx_runtime import run_onnx
from unit_tests.utils.oracle import assert_same, build_graph, floats, run_tensorflow

IMAGE, TOKENS = floats(2, 7, 6, 16), floats(2, 5, 16)
GAMMA, BETA = floats(16, seed=1), floats(16, seed=2)


def conv(x, seed=0):
    return tf.nn.conv2d(x, floats(3, 3, 16, 16, seed=seed) / 8, 1, "SAME")


def normalised(x):
    mean, variance = tf.nn.moments(x, [-1], keepdims=True)
    return (x - mean) * tf.math.rsqrt(variance + 1e-3)


def rms(x, axis=-1, of=None):
    return x * tf.math.rsqrt(tf.reduce_mean(tf.square(x if of is None else of), axis, True) + 1e-2)


def checked(function, x, opset=None):
    """The ModelProto, after its answers were compared with TensorFlow's."""
    graph, outputs = build_graph(function, [x], [[None, *x.shape[1:]]])
    model = mo.convert_model(graph.as_graph_def(), output=outputs, onnx=True)
    feed = {"x0:0": x}
    for got, want in zip(run_onnx(model, feed, opset), run_tensorflow(graph, outputs, feed), strict=True):
        assert_same(got, want)
    return model.to_onnx(opset)


def layers(proto):
    return [node.op_type for node in proto.graph.node if node.op_type not in ("Transpose", "Squeeze")]


def written(function, x, opset=None):
    return layers(checked(function, x, opset))


def executed(function, x, opset=None):
    """After ONNX Runtime's fusions that hold on any processor."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(Path(folder, "optimised.onnx"))
        onnxruntime.InferenceSession(checked(function, x, opset).SerializeToString(), options, ["CPUExecutionProvider"])
        return layers(onnx.load(options.optimized_model_filepath))


class ConvolutionBiasTest(unittest.TestCase):
    def test_a_bias_is_an_input(self):
        self.assertEqual(written(lambda x: conv(x) + BETA, IMAGE), ["Conv"])

    def test_a_shift_along_another_axis_stays(self):
        self.assertEqual(written(lambda x: conv(x) + floats(16, 1, 1), floats(2, 16, 3, 16)), ["Conv", "Add"])

    def test_a_shared_convolution_is_not_repeated(self):
        self.assertEqual(written(lambda x: [y := conv(x), y + BETA], IMAGE), ["Conv", "Add"])


class LayerNormTest(unittest.TestCase):
    def test_weights_are_inputs(self):
        self.assertEqual(written(lambda x: normalised(x) * GAMMA + BETA, TOKENS), ["LayerNormalization"])
        self.assertEqual(written(lambda x: normalised(x) * GAMMA, TOKENS), ["LayerNormalization"])

    def test_a_scale_per_row_stays(self):
        found = written(lambda x: normalised(x) * GAMMA[:, None], floats(2, 16, 16))
        self.assertEqual(found, ["LayerNormalization", "Mul"])


class RmsNormTest(unittest.TestCase):
    def test_it_is_one_node_from_opset_23(self):
        self.assertEqual(written(lambda x: GAMMA * rms(x), TOKENS, 23), ["RMSNormalization"])
        self.assertEqual(written(rms, TOKENS, 23), ["RMSNormalization"])

    def test_onnx_runtime_fuses_the_older_spelling(self):
        self.assertEqual(executed(lambda x: GAMMA * rms(x), TOKENS), ["SimplifiedLayerNormalization"])

    def test_another_axis_or_tensor_stays(self):
        self.assertNotIn("RMSNormalization", written(lambda x: rms(x, 1), TOKENS, 23))
        self.assertNotIn("RMSNormalization", written(lambda x: rms(x, of=x + 1), TOKENS, 23))


class BatchNormTest(unittest.TestCase):
    @staticmethod
    def block(scale, shift):
        return lambda x: tf.nn.relu(tf.nn.relu(conv(x)) * scale + shift)

    def test_a_scale_and_a_shift_per_channel(self):
        self.assertEqual(written(self.block(GAMMA, BETA), IMAGE), ["Conv", "Relu", "BatchNormalization", "Relu"])

    def test_an_empty_batch(self):
        self.assertEqual(
            written(lambda x: x * GAMMA[:7, None, None] + BETA[:7, None, None], IMAGE[:0]), ["BatchNormalization"]
        )

    def test_a_shift_along_another_axis_stays(self):
        self.assertNotIn("BatchNormalization", written(self.block(GAMMA, floats(6, 1)), IMAGE))

    def test_an_infinite_scale_stays(self):
        scale = np.float32([np.inf, *range(1, 7)])[:, None, None]
        self.assertEqual(written(lambda x: x * scale + BETA[:7, None, None], IMAGE), ["Mul", "Add"])


class PoolingTest(unittest.TestCase):
    @staticmethod
    def pooled(activation, pad=1, fill=0):
        pads = [[0, 0], [pad, 1], [0, 2], [0, 0]]
        return lambda x: tf.nn.max_pool2d(tf.pad(activation(conv(x)), pads, constant_values=fill), 3, 2, "VALID")

    def test_zeros_around_a_relu_are_the_padding_of_a_max_pool(self):
        self.assertEqual(written(self.pooled(tf.nn.relu), IMAGE), ["Conv", "Relu", "MaxPool"])

    def test_padding_that_can_be_the_maximum_stays(self):
        for function in self.pooled(tf.tanh), self.pooled(tf.nn.relu, pad=3), self.pooled(tf.nn.relu, fill=1):
            self.assertIn("Pad", written(function, IMAGE))

    def test_a_mean_of_the_image_is_a_global_pool(self):
        self.assertEqual(written(lambda x: tf.reduce_mean(conv(x), [1, 2]), IMAGE), ["Conv", "GlobalAveragePool"])

    def test_another_mean_stays(self):
        self.assertEqual(written(lambda x: tf.reduce_mean(conv(x), [1, 3]), IMAGE), ["Conv", "ReduceMean"])


class ActivationTest(unittest.TestCase):
    def test_gelu_is_one_node(self):
        for approximate in False, True:
            self.assertEqual(written(lambda x, a=approximate: tf.nn.gelu(x, a), TOKENS), ["Gelu"])

    def test_onnx_runtime_fuses_the_older_spellings_of_gelu(self):
        self.assertEqual(executed(tf.nn.gelu, TOKENS, 17), ["Gelu"])
        # It does not fuse this one into an output.
        self.assertEqual(executed(lambda x: tf.sin(tf.nn.gelu(x, True)), TOKENS, 17), ["FastGelu", "Sin"])

    def test_another_gate_stays(self):
        self.assertNotIn("Gelu", written(lambda x: 0.5 * x * (1 + tf.math.erf(x / 2)), TOKENS))

    def test_onnx_runtime_fuses_activations(self):
        self.assertEqual(executed(tf.nn.silu, TOKENS), ["QuickGelu"])
        self.assertEqual(executed(lambda x: tf.nn.relu6(conv(x) + BETA), IMAGE), ["FusedConv"])
        self.assertEqual(executed(lambda x: tf.nn.gelu(x @ floats(16, 16) + BETA), TOKENS), ["MatMul", "BiasGelu"])
        self.assertEqual(executed(lambda x: tf.nn.relu(x @ floats(16, 16) + BETA), TOKENS[0]), ["FusedGemm"])
