import itertools

import numpy as np
import tensorflow as tf

import mo
from unit_tests.utils.oracle import (
    STATIC,
    OracleTest,
    assert_same,
    build_graph,
    compile_model,
    covers,
    floats,
    run_model,
    run_tensorflow,
)

raw = tf.raw_ops
RANGES = [(-1.0, 1.0), (0.0, 6.0), (-0.1, 63.65), (0.5, 2.0), (-3.0, -1.0), (0.0, 255.0)]
WITH_TIES = np.concatenate([floats(60, low=-7, high=7), np.arange(-12, 12, dtype=np.float32) / 2]).reshape(7, 4, 3)
FORMS = [{"num_bits": bits, "narrow_range": narrow} for bits in (2, 8, 11) for narrow in (False, True)]


class FakeQuantTest(OracleTest):
    @covers("FakeQuantWithMinMaxArgs")
    def test_fixed_ranges(self):
        def function(x):
            return [raw.FakeQuantWithMinMaxArgs(inputs=x, min=a, max=b, **form) for a, b in RANGES for form in FORMS]

        self.check(function, WITH_TIES)

    @covers("FakeQuantWithMinMaxVars")
    def test_ranges_at_inference_time(self):
        def function(x, low, high):
            return [raw.FakeQuantWithMinMaxVars(inputs=x, min=low, max=high, **form) for form in FORMS]

        self.check(function, WITH_TIES, -1.0, 1.0, also=[[WITH_TIES, *limits] for limits in [*RANGES, (0.0, 0.0)]])

    @covers("FakeQuantWithMinMaxVarsPerChannel")
    def test_per_channel(self):
        def function(x, low, high):
            return [raw.FakeQuantWithMinMaxVarsPerChannel(inputs=x, min=low, max=high, **form) for form in FORMS]

        self.check(function, WITH_TIES, [-1.0, 0.0, 0.5], [1.0, 0.0, 6.0])

    def test_ties_go_up_before_a_layer(self):
        def function(x):
            levelled = [raw.FakeQuantWithMinMaxArgs(inputs=x, min=a, max=b) for a, b in RANGES]
            return [tf.reshape(y, [-1, 3]) @ floats(3, 2) for y in levelled]

        self.check(function, WITH_TIES)

    def test_convolutions_run_in_eight_bits(self):
        def weights(*shape):
            limit = floats(shape[-1], low=1, high=2)
            return raw.FakeQuantWithMinMaxVarsPerChannel(
                inputs=floats(*shape), min=-limit, max=limit, narrow_range=True
            )

        def function(x):
            x = raw.FakeQuantWithMinMaxArgs(inputs=x, min=0, max=4)
            return [
                tf.nn.conv2d(x, weights(3, 3, 16, 8), 1, "SAME"),
                tf.nn.depthwise_conv2d(x, weights(3, 3, 16, 1), [1] * 4, "SAME"),
            ]

        exact = self.check(function, floats(1, 6, 6, 16, low=0, high=4), tolerance=1e-4)
        self.assertEqual(sum("--fast_int8" in warning for warning in exact.warnings), 1)

        # The data fills half of its range, for larger sums would saturate on a processor without VNNI.
        x = floats(1, 6, 6, 16)
        graph, outputs = build_graph(function, [x], [x.shape])
        model = mo.convert_model(graph.as_graph_def(), fast_int8=True)
        for got, want in zip(run_model(model, {"x0:0": x}), run_tensorflow(graph, outputs, {"x0:0": x}), strict=True):
            assert_same(got, want, 1e-4)
        layers = [op.get_rt_info() for op in compile_model(model).get_runtime_model().get_ops()]
        found = [info["runtimePrecision"].astype(str) for info in layers if info["layerType"] == "Convolution"]
        self.assertEqual(found, ["u8", "u8"])
        self.assertEqual(sum(op.type_name == "Transpose" for op in model._legalized), 3)


class QuantizeAndDequantizeTest(OracleTest):
    @covers("QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4")
    def test_every_option(self):
        def function(x, low, high):
            for signed, given, narrow in itertools.product([True, False], repeat=3):
                form = {"input": x, "signed_input": signed, "range_given": given, "narrow_range": narrow}
                yield raw.QuantizeAndDequantizeV4(input_min=low[0], input_max=high[0], round_mode="HALF_UP", **form)
                yield raw.QuantizeAndDequantizeV2(input_min=low[0], input_max=high[0], **form)
                yield raw.QuantizeAndDequantizeV3(input_min=low, input_max=high, axis=1, num_bits=4, **form)

        limits = [-128.0, -8.0, 0.0, -1.0], [127.0, 7.0, 3.0, 5.0]
        self.check(lambda *inputs: list(function(*inputs)), WITH_TIES, *limits)

    @covers("QuantizeAndDequantize", "QuantizeAndDequantizeV3")
    def test_oldest_form_and_bits_at_inference_time(self):
        def function(x, bits):
            return [
                raw.QuantizeAndDequantizeV3(input=x, input_min=-2.0, input_max=3.0, num_bits=bits),
                raw.QuantizeAndDequantizeV2(input=x, input_min=0.0, input_max=0.0, name="old"),
            ]

        def make_old(graph_def):
            graph_def.versions.producer = 21
            node = next(node for node in graph_def.node if node.name == "old")
            node.op = "QuantizeAndDequantize"
            del node.input[1:]

        self.check(function, WITH_TIES, 5, also=[[WITH_TIES * 0, 8]], edit=make_old)

    def test_two_in_a_row_before_a_layer(self):
        def function(x):
            quantized = tf.quantization.fake_quant_with_min_max_args
            twice = quantized(quantized(x, 0, 255 / 64), 0, 15 / 64, num_bits=4)
            return twice @ quantized(floats(3, 2), 0, 3.75, num_bits=4)

        self.check(function, floats(8, 3))

    def test_ties_go_to_even_before_a_layer(self):
        def function(x):
            form = {"input": x, "input_min": -128.0, "input_max": 127.0, "range_given": True}
            weights = tf.quantization.fake_quant_with_min_max_args(floats(3, 2), -2, 2, num_bits=6)
            return [raw.QuantizeAndDequantizeV2(narrow_range=n, **form) @ weights for n in (False, True)]

        model = self.check(function, WITH_TIES.reshape(-1, 3), modes=[STATIC])
        self.assertIn("FakeQuantize", {op.type_name for op in model._legalized})
