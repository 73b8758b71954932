import random
import unittest

import numpy as np

import mo
from mo.errors import ConversionError, InternalError, ModelError
from unit_tests.extensions.front.tflite.test_densify import pruned, sparse
from unit_tests.extensions.front.tflite.test_detection import detector
from unit_tests.utils.lite import LiteGraph, options
from unit_tests.utils.oracle import floats, ints


def models():
    g = LiteGraph(dynamic=True)
    x = g.input(ints(1, 4, 4, 8, dtype=np.int8), scale=0.1)
    filters = sparse(g, pruned(2, 1, 1, 8, dtype=np.int8), "dddsd", blocks={3: 4})
    g.subgraph.tensors[filters].quantization = g.subgraph.tensors[x].quantization
    operands = x, filters, g.const(ints(2), scale=floats(2, low=0.1, high=0.2))
    y = g.op("CONV_2D", operands, options("Conv2DOptions", strideW=1, strideH=1), g.tensor(np.int8, scale=0.5))
    return [g.finish(g.op("RESHAPE", [y, g.const(np.int32([-1, 2]))])), detector(LiteGraph(), boxes=4)]


def mutated(content, luck):
    """With a few bytes or aligned words overwritten. The file's identifier stays."""
    content = bytearray(content)
    for _ in range(luck.choice([1, 1, 2, 5])):
        position = luck.randrange(8, len(content) - 4)
        if luck.random() < 0.5:
            content[position] = luck.choice([0, 1, 2, 255, luck.randrange(256)])
        else:
            word = luck.choice([0, 1, 4, -1, -4, 2**31 - 1, -(2**31), 1 << 20, luck.randrange(len(content))])
            position -= position % 4
            content[position : position + 4] = word.to_bytes(4, "little", signed=True)
    return bytes(content)


class DamageTest(unittest.TestCase):
    def test_a_truncated_file_is_called_damaged(self):
        for content in models():
            for length in range(8, len(content) - 8, 7):
                with self.assertRaisesRegex(ModelError, "damaged or cut short", msg=length):
                    mo.convert_model(content[:length])

    def test_too_few_too_many_and_absent_inputs(self):
        for inputs, text in ([], "have 0 inputs"), ([0] * 4, "have 4 inputs"), ([None, 0], "'x' is absent"):
            g = LiteGraph()
            g.input(floats(1, 1, 1, 1))
            with self.assertRaisesRegex(ModelError, text):
                mo.convert_model(g.finish(g.op("CONV_2D", inputs)))

    def test_operands_that_tensorflows_extractors_do_not_expect(self):
        for op, inputs, text in (
            ("SHAPE", [0], "i32 or i64"),
            ("ADD", [1, 2], "must be equal"),
            ("SLICE", [1], "1 inputs"),
        ):
            g = LiteGraph(dynamic=True)
            g.input(floats(2)), g.input(np.array([b"a"], object)), g.const(np.int64([1]))
            with self.assertRaisesRegex(ConversionError, text):
                mo.convert_model(g.finish(g.op(op, inputs)))

    def test_a_mutated_file_is_converted_or_refused(self):
        files, refused = models(), 0
        for seed in range(400):
            try:
                mo.convert_model(mutated(files[seed % len(files)], random.Random(seed)))
            except ConversionError as error:
                self.assertNotIsInstance(error, InternalError, f"seed {seed}: {error}")
                refused += 1
        self.assertTrue(100 < refused < 400, refused)
