import numpy as np
from ai_edge_litert import schema_py_generated as schema

import mo
from unit_tests.utils.lite import LiteGraph, LiteTest, options
from unit_tests.utils.oracle import covers, floats


class ConversionTest(LiteTest):
    @covers("TFL.QUANTIZE", "TFL.DEQUANTIZE")
    def test_each_type_saturates(self):
        def build(g):
            x = g.input(floats(2, 50) * 20)
            kinds = (np.int8, 0.1, -7), (np.uint8, 0.07, 100), (np.int16, 0.0007, 0)
            integers = [g.op("QUANTIZE", [x], outputs=g.tensor(dtype, (), *rest)) for dtype, *rest in kinds]
            return integers + [g.op("DEQUANTIZE", [y]) for y in integers]

        self.check(build)


def four_bits(g, numbers, **quantization):
    halves = np.append(numbers, np.zeros(numbers.size % 2, int)) & 15
    index = g.const((halves[::2] | halves[1::2] << 4).astype(np.uint8), **quantization)
    g.subgraph.tensors[index].type, g.subgraph.tensors[index].shape = schema.TensorType.INT4, list(numbers.shape)
    return index


def in_blocks(g, numbers, scales, /, **changes):
    index, details = four_bits(g, numbers), schema.BlockwiseQuantizationT()
    vars(details).update({"scales": g.const(scales), "zeroPoints": -1, "blockSize": 32} | changes)
    g.subgraph.tensors[index].quantization = table = schema.QuantizationParametersT()
    table.detailsType, table.details = schema.QuantizationDetails.BlockwiseQuantization, details
    return index


class FourBitTest(LiteTest):
    numbers = np.random.default_rng(0).integers(-8, 8, (24, 64))
    scales = floats(24, 2).astype(np.float16)

    def test_a_scale_for_each_channel(self):
        def build(g):
            x = g.input(self.numbers[:2, :7].astype(np.int8), scale=0.1, zero_point=2)
            weights = four_bits(g, self.numbers[:5, :7], scale=np.linspace(0.1, 0.2, 5))
            return g.op(
                "FULLY_CONNECTED", [x, weights, None], options("FullyConnectedOptions"), g.tensor("i1", (), 0.1)
            )

        self.check(build, steps=1)

    def test_a_scale_for_each_block(self):
        def build(g):
            return g.op("EMBEDDING_LOOKUP", [g.input(np.int32([3, 23, 0])), in_blocks(g, self.numbers, self.scales)])

        self.check(build)
        g, x = LiteGraph(), floats(3, 64)
        operands = [g.input(x), in_blocks(g, self.numbers, self.scales), None]
        content = g.finish(g.op("FULLY_CONNECTED", operands, options("FullyConnectedOptions")))
        answer = x @ (self.numbers * self.scales.repeat(32, 1)).astype(np.float32).T
        model = self.compare(content, [g.feed], answers=[[answer]], tolerance=1e-4)
        large = [op.output.dtype for op in model._legalized if not op.inputs and (op.output.tensor or x).size > x.size]
        self.assertEqual(large, [np.int8])

    def test_other_blocks_and_activations_are_refused(self):
        for changes in {"zeroPoints": 0}, {"blockSize": 48}, {"blockSize": 16}, {"scales": 99}:
            g = LiteGraph()
            content = g.finish(g.op("DEQUANTIZE", [in_blocks(g, self.numbers, self.scales, **changes)]))
            with self.subTest(changes), self.assertRaisesRegex(mo.ConversionError, "blocks|no tensor 99"):
                mo.convert_model(content)
        g = LiteGraph()
        y = g.op("QUANTIZE", [g.input(floats(2))], outputs=g.tensor(np.int8, (), 0.1))
        g.subgraph.tensors[y].type = schema.TensorType.INT4
        with self.assertRaisesRegex(mo.ConversionError, "INT4.*only for dense constants"):
            mo.convert_model(g.finish(y))
