import itertools

import numpy as np
from ai_edge_litert.schema_py_generated import TensorType

from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints

NUMERIC = "SUM", "MEAN", "REDUCE_PROD", "REDUCE_MAX", "REDUCE_MIN"
LOGICAL = "REDUCE_ANY", "REDUCE_ALL"


def reduced(g, names, array, **quantization):
    x = g.input(array, **quantization)
    return [
        g.op(name, [x, g.const(axes)], options("ReducerOptions", keepDims=keep), g.tensor(array.dtype, **quantization))
        for name in names
        for axes, keep in [(0, False), ([1, -1, 1], True)]
    ]


class ReductionTest(LiteTest):
    @covers(*(f"TFL.{name}" for name in NUMERIC + LOGICAL))
    def test_reductions(self):
        self.check(lambda g: reduced(g, NUMERIC, floats(2, 3, 2)) + reduced(g, LOGICAL, floats(2, 3, 2) > -1))
        self.check(lambda g: reduced(g, NUMERIC, ints(2, 3, 2)))

    def test_quantised(self):
        array = ints(2, 3, 2, low=-30, high=30, dtype=np.int8)
        self.check(lambda g: reduced(g, NUMERIC, array, scale=0.05, zero_point=4), steps=1)

    @covers("TFL.ARG_MAX", "TFL.ARG_MIN")
    def test_the_first_extreme_wins(self):
        def build(g):
            array = ints(3, 4, 20, low=0, high=3, dtype=np.int8)
            for x, axis, dtype in (g.input(np.float32(array)), [-1], "int64"), (g.input(array, scale=0.1), 1, "int32"):
                for kind in "Max", "Min":
                    given = options(f"Arg{kind}Options", outputType=getattr(TensorType, dtype.upper()))
                    yield g.op(f"ARG_{kind.upper()}", [x, g.const(axis)], given, g.tensor(dtype))

        self.check(lambda g: list(build(g)))

    @covers("TFL.CUMSUM")
    def test_cumsum(self):
        def build(g):
            operands = g.input(floats(2, 4, 3)), g.const(-2)
            flags = itertools.product([False, True], repeat=2)
            return [g.op("CUMSUM", operands, options("CumsumOptions", exclusive=e, reverse=r)) for e, r in flags]

        self.check(build)
