import itertools

import numpy as np

from mo.ops.shape import Transpose
from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints


class MatMulTest(LiteTest):
    @covers("TFL.FULLY_CONNECTED")
    def test_fully_connected(self):
        def build(g):
            weights, bias = g.const(floats(5, 6)), g.const(floats(5))
            for shape, keep in ((2, 6), False), ((2, 2, 3), False), ((2, 12), False), ((2, 3, 6), True), ((6,), True):
                given = options("FullyConnectedOptions", keepNumDims=keep, fusedActivationFunction=3)
                yield g.op("FULLY_CONNECTED", [g.input(floats(*shape)), weights, bias], given)
            yield g.op("FULLY_CONNECTED", [g.input(floats(3, 2, 4)), g.input(floats(2, 4), (0, 1)), None])

        self.check(lambda g: list(build(g)))

    def test_squeeze_and_excitation_stays_channels_first(self):
        def build(g):
            pool = options("Pool2DOptions", padding=1, strideH=1, strideW=1, filterHeight=3, filterWidth=3)
            images = g.op("MAX_POOL_2D", [g.input(floats(2, 5, 5, 4))], pool)
            operands = g.op("AVERAGE_POOL_2D", [images], pool), g.const(floats(4, 4)), g.const(floats(4))
            gates = g.op("FULLY_CONNECTED", operands, options("FullyConnectedOptions", keepNumDims=True))
            return g.op("MUL", [images, gates])

        self.assertEqual(sum(isinstance(op, Transpose) for op in self.check(build)._legalized), 2)

    def test_int8(self):
        def build(g):
            x = g.input(ints(2, 8, low=-128, high=128, dtype=np.int8), scale=0.1, zero_point=-3)
            weights = g.const(ints(5, 8, low=-127, high=128, dtype=np.int8), scale=0.01)
            operands = x, weights, g.const(ints(5) * 200, scale=0.001)
            return g.op("FULLY_CONNECTED", operands, None, g.tensor(np.int8, scale=0.3, zero_point=5))

        self.check(build, steps=1)

    def test_shuffled_weights(self):
        def build(g):
            x = g.input(ints(4, 32, low=0, high=256, dtype=np.uint8), scale=0.01, zero_point=128)
            weights = g.const(ints(8, 32, low=1, high=128, dtype=np.uint8) * 2 - 1, scale=0.01, zero_point=128)
            outputs = g.tensor(np.int16, scale=0.001), g.tensor(np.uint8, [4, 32])
            given = options("FullyConnectedOptions", weightsFormat=1)
            return g.op("FULLY_CONNECTED", [x, weights, g.const(ints(8) * 99, scale=0.0001)], given, outputs)[0]

        self.check(build, steps=1)

    @covers("TFL.BATCH_MATMUL")
    def test_batch_matmul(self):
        def build(g):
            operands = g.input(floats(2, 1, 4, 4)), g.input(floats(3, 4, 4))
            flags = itertools.product([False, True], repeat=2)
            return [g.op("BATCH_MATMUL", operands, options("BatchMatMulOptions", adjX=x, adjY=y)) for x, y in flags]

        self.check(build)

    def test_batch_matmul_of_int8(self):
        def build(g):
            x = g.input(ints(2, 3, 4, low=-128, high=128, dtype=np.int8), scale=0.1, zero_point=-3)
            y = g.input(ints(2, 4, 5, low=-128, high=128, dtype=np.int8), scale=0.01, zero_point=7)
            outputs = g.tensor(np.int8, scale=0.2, zero_point=5), g.tensor(np.int32)
            return [g.op("BATCH_MATMUL", [x, y], options("BatchMatMulOptions"), output) for output in outputs]

        self.check(build, steps=1)
