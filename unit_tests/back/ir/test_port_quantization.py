import tempfile
import unittest
from pathlib import Path

import numpy as np

import mo
from mo.cli.convert_command import port_lines
from unit_tests.utils.lite import LiteGraph


def converted(**flags):
    g = LiteGraph()
    x = g.input(np.zeros((1, 2, 2, 3), np.uint8), scale=0.5, zero_point=128, name="x")
    y = g.op("QUANTIZE", [x], outputs=g.tensor(np.int8, (1, 2, 2, 3), 0.25, -3, name="y"))
    return mo.convert_model(g.finish([g.op("DEQUANTIZE", [y], outputs=g.tensor(name="z")), y]), **flags)


def recorded(model):
    info = model.to_openvino()
    return {
        tag: tuple(float(info.get_rt_info(["quantization", tag, key]).astype(str)) for key in ("scale", "zero_point"))
        for tag in ("input_0", "output_0", "output_1")
        if info.has_rt_info(["quantization", tag])
    }


class PortQuantizationTest(unittest.TestCase):
    def test_it_survives_rearranging_reading_and_reshaping(self):
        wanted = {"input_0": (0.5, 128), "output_1": (0.25, -3)}
        model = converted(layout="x(nhwc->nchw)", reverse_input_channels=True)
        self.assertEqual(recorded(model), wanted)
        xml = model.save(Path(self.enterContext(tempfile.TemporaryDirectory())) / "m")
        for each in model, mo.read_model(xml):
            self.assertEqual(recorded(each.reshape({"x": [2, 3, 4, 4]})), wanted)

    def test_cuts_and_other_types(self):
        self.assertEqual(recorded(converted(input="y", output="z")), {"input_0": (0.25, -3)})
        self.assertEqual(recorded(converted(input="x{f32}", output="y")), {"output_0": (0.25, -3)})

    def test_the_summary(self):
        first, second, third = port_lines(converted())
        self.assertIn("u8[1,2,2,3]  scale 0.5, zero point 128", first)
        self.assertNotIn("scale", second)
        self.assertIn("i8[1,2,2,3]  scale 0.25, zero point -3", third)

    def test_means_and_scales_are_refused(self):
        for flags in {"mean_values": "[1,2,3]"}, {"scale_values": "[2]"}, {"scale": 2}:
            with self.subTest(flags), self.assertRaisesRegex(mo.ConversionError, "needs .*floating-point.*'x' is u8"):
                converted(**flags)
