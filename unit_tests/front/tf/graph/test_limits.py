import unittest

import numpy as np

import mo
from unit_tests.utils.graph_defs import AttrValue, const, graph_def, node, placeholder

X, ZERO = placeholder("x", [-1]), const("zero", np.int32(0))


class LimitsTest(unittest.TestCase):
    def assert_refused(self, message, *nodes, **flags):
        self.assertRaisesRegex(mo.ConversionError, message, mo.convert_model, graph_def(*nodes), **flags)

    def test_too_many_outputs(self):
        for op, inputs, attribute in [
            ("Split", ["zero", "x"], "num_split"),
            ("Unpack", ["x"], "num"),
            ("DynamicPartition", ["x", "zero"], "num_partitions"),
        ]:
            nodes = X, ZERO, node("y", op, *inputs, **{attribute: AttrValue(i=100_001)})
            for flags in {}, {"output": "y"}, {"output": "y:0"}:
                self.assert_refused(f"'y'.*{attribute} is 100,001", *nodes, **flags)

    def test_an_attribute_that_sizes_a_constant(self):
        spectrogram = node("y", "AudioSpectrogram", "x", window_size=AttrValue(i=2**20 + 1), stride=AttrValue(i=1))
        self.assert_refused("'y'.*window_size is", placeholder("x", [-1, 1]), spectrogram)

    def test_more_elements_than_int64_counts(self):
        relu = node("y", "Relu", "x")
        self.assert_refused("'x'.*int64", placeholder("x", [2**62, 2]), relu)
        self.assert_refused("'x'.*int64", placeholder("x", [-1, 2**32]), relu, batch=2**32)
        self.assert_refused(
            "'y'.*int64", placeholder("x", [2**62]), ZERO, node("y", "ConcatV2", "x", "x", "zero", N=AttrValue(i=2))
        )
        self.assert_refused(
            "'y'.*int64", placeholder("x", [8]), const("n", np.int64([2**62])), node("y", "Tile", "x", "n")
        )
