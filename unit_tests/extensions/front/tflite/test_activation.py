import numpy as np

import mo
from mo.errors import UnsupportedError
from unit_tests.utils.lite import LiteGraph, LiteTest, options
from unit_tests.utils.oracle import covers, floats

SINGLE_OPS = [
    ("RELU", None, "Relu"),
    ("RELU6", None, "Clamp"),
    ("RELU_N1_TO_1", None, "Clamp"),
    ("RELU_0_TO_1", None, "Clamp"),
    ("LOGISTIC", None, "Sigmoid"),
    ("TANH", None, "Tanh"),
    ("ELU", None, "Elu"),
    ("HARD_SWISH", None, "HSwish"),
    ("GELU", None, "Gelu"),
    ("GELU", options("GeluOptions", approximate=True), "Gelu"),
    ("LEAKY_RELU", options("LeakyReluOptions", alpha=1.5), "PRelu"),
    ("SOFTMAX", options("SoftmaxOptions", beta=1.0), "Softmax"),
    ("LOG_SOFTMAX", None, "LogSoftmax"),
]


def output_ops(model):
    return [type(y.producer).__name__ for y in model._legalized.outputs]


class ActivationTest(LiteTest):
    @covers(*(f"TFL.{name}" for name, _, _ in SINGLE_OPS))
    def test_each_is_one_op(self):
        model = self.check(
            lambda g: [g.op(name, [g.input(floats(2, 3, 9) * 4)], given) for name, given, _ in SINGLE_OPS]
        )
        self.assertEqual(output_ops(model), [op for _, _, op in SINGLE_OPS])

    def test_quantised(self):
        def build(g):
            x = g.input(np.arange(-128, 128, dtype=np.int8).reshape(32, 8), scale=0.05, zero_point=-7)
            fixed = {"LOGISTIC": (1 / 256, -128), "SOFTMAX": (1 / 256, -128), "TANH": (1 / 128, 0)}
            for name, given, _ in SINGLE_OPS:
                scale, zero_point = (fixed | {"LOG_SOFTMAX": (1 / 16, 127)}).get(name, (0.04, 5))
                yield g.op(name, [x], given, g.tensor(np.int8, scale=scale, zero_point=zero_point))

        self.check(lambda g: list(build(g)), steps=1)

    @covers("TFL.PRELU")
    def test_prelu(self):
        def build(g):
            x = g.input(floats(2, 3, 3, 3))
            return [
                g.op("PRELU", [x, g.const(floats(*shape))]) for shape in [(3,), (1, 1, 3), (3, 1, 1), (3, 3, 3), (1,)]
            ]

        self.assertEqual(set(output_ops(self.check(build))), {"PRelu"})

    def test_softmax_with_beta(self):
        self.check(lambda g: g.op("SOFTMAX", [g.input(floats(2, 3, 5))], options("SoftmaxOptions", beta=0.3)))

    @covers("TFL.L2_NORMALIZATION")
    def test_l2_normalization_down_to_zero(self):
        rows = floats(4, 5) * np.float32([[1], [1e-5], [1e-7], [0]])
        self.check(lambda g: g.op("L2_NORMALIZATION", [g.input(rows)], options("L2NormOptions")))

    @covers("TFL.LOCAL_RESPONSE_NORMALIZATION")
    def test_local_response_normalization(self):
        given = options("LocalResponseNormalizationOptions", radius=2, bias=1.5, alpha=0.3, beta=0.6)
        self.check(lambda g: g.op("LOCAL_RESPONSE_NORMALIZATION", [g.input(floats(2, 3, 2, 7))], given))

    def test_layer_normalization_as_the_converter_writes_it_is_fused(self):
        def build(g):
            def mean(x):
                return g.op("MEAN", [x, g.const([-1])], options("ReducerOptions", keepDims=True))

            x = g.input(floats(2, 5, 8))
            centred = g.op("SUB", [x, centre := mean(x)])
            moments = mean(g.op("SQUARED_DIFFERENCE", [x, centre])), g.op("SQUARE", [mean(centred)])
            variance = g.op("SUB", moments, options("SubOptions", fusedActivationFunction=1))
            return g.op("MUL", [centred, g.op("RSQRT", [g.op("ADD", [variance, g.const(1e-3)])])])

        self.assertEqual(output_ops(self.check(build)), ["MVN"])

    def test_a_fused_tanh_that_litert_would_skip_is_refused(self):
        g = LiteGraph()
        y = g.op("ADD", [g.input(floats(3)), g.const(1.0)], options("AddOptions", fusedActivationFunction=4))
        with self.assertRaisesRegex(UnsupportedError, "its fused activation, TANH"):
            mo.convert_model(g.finish(y))
