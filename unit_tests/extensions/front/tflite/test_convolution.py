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

    def test_groups(self):
        given = options("Conv2DOptions", strideW=1, strideH=1, dilationHFactor=2)
        self.check(
            lambda g: g.op(
                "CONV_2D", [g.input(floats(1, 5, 5, 6)), g.const(floats(4, 2, 2, 3)), g.const(floats(4))], given
            )
        )

    @covers("TFL.DEPTHWISE_CONV_2D")
    def test_depthwise_conv_2d(self):
        # The stated multiplier counts only where the channels are dynamic.
        for channels, stated, dynamic_axes in (6, 1, [0]), (3, 0, [0, 1]), (1, 6, [0]), (2, 3, [3]):
            given = options("DepthwiseConv2DOptions", strideW=2, strideH=1, dilationHFactor=2, depthMultiplier=stated)

            def build(g, given=given, shape=(2, 7, 6, channels), dynamic_axes=dynamic_axes):
                operands = g.input(floats(*shape), dynamic_axes), g.const(floats(1, 3, 2, 6)), g.const(floats(6))
                return g.op("DEPTHWISE_CONV_2D", operands, given)

            self.check(build)

    @covers("TFL.TRANSPOSE_CONV")
    def test_transpose_conv(self):
        def build(g):
            x, filters = g.input(floats(2, 4, 3, 2)), g.const(floats(5, 3, 4, 2))
            for padding, size, bias in (0, (8, 9), []), (0, (7, 7), [floats(5)]), (1, (9, 10), []), (1, (10, 12), []):
                given = options("TransposeConvOptions", padding=padding, strideH=2, strideW=3)
                given.fusedActivationFunction = len(bias)
                yield g.op("TRANSPOSE_CONV", [g.const([2, *size, 5]), filters, x, *map(g.const, bias)], given)

        self.check(lambda g: list(build(g)))

    @covers("TFL.CONV_3D", "TFL.CONV_3D_TRANSPOSE")
    def test_three_dimensions(self):
        def build(g):
            x, filters = g.input(floats(2, 6, 5, 7, 2)), g.const(floats(2, 3, 2, 2, 3))
            for padding in 0, 1:
                given = options("Conv3DOptions", padding=padding, strideD=2, strideH=1, strideW=3, dilationHFactor=2)
                yield (y := g.op("CONV_3D", [x, filters, g.const(floats(3))], given))
                yield g.op("CONV_3D_TRANSPOSE", [g.const([2, 6, 5, 7, 2]), filters, y, g.const(floats(2))], given)

        self.check(lambda g: list(build(g)))

    def test_int8_with_a_scale_for_each_channel(self):
        def build(g):
            scales = floats(4, low=0.01, high=0.02)
            x = g.input(ints(1, 5, 5, 3, low=-128, high=128, dtype=np.int8), scale=0.1, zero_point=-3)
            filters = g.const(ints(4, 3, 3, 3, low=-127, high=128, dtype=np.int8), scale=scales)
            operands = x, filters, g.const(ints(4), scale=scales * 0.1)
            given = options("Conv2DOptions", strideW=1, strideH=1)
            return g.op("CONV_2D", operands, given, g.tensor(np.int8, scale=0.7, zero_point=5))

        self.check(build, steps=1)
