import numpy as np

from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints


class ConvolutionTest(LiteTest):
    @covers("TFL.CONV_2D")
    def test_conv_2d(self):
        for padding, activation in (0, 0), (1, 1), (0, 2), (1, 3):
            given = options("Conv2DOptions", padding=padding, strideW=2, strideH=1, fusedActivationFunction=activation)

            def build(g, given=given):
                operands = g.input(floats(2, 7, 6, 3)), g.const(floats(4, 3, 2, 3)), g.const(floats(4))
                return g.op("CONV_2D", operands, given)

            self.check(build)

    def test_int8_with_a_scale_for_each_channel(self):
        def build(g):
            scales = floats(4, low=0.01, high=0.02)
            x = g.input(ints(1, 5, 5, 3, low=-128, high=128, dtype=np.int8), scale=0.1, zero_point=-3)
            filters = g.const(ints(4, 3, 3, 3, low=-127, high=128, dtype=np.int8), scale=scales)
            operands = x, filters, g.const(ints(4), scale=scales * 0.1)
            given = options("Conv2DOptions", strideW=1, strideH=1)
            return g.op("CONV_2D", operands, given, g.tensor(np.int8, scale=0.7, zero_point=5))

        self.check(build, steps=1)
