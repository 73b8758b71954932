import numpy as np

from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints

POOLS = "AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D"
WINDOWS = [
    options("Pool2DOptions", padding=n, strideH=2, strideW=1, filterHeight=3, filterWidth=2, fusedActivationFunction=n)
    for n in (0, 1)
]


class PoolingTest(LiteTest):
    @covers(*(f"TFL.{name}" for name in POOLS))
    def test_floats(self):
        def build(g):
            x = g.input(floats(2, 6, 5, 3), (0, 1, 2))
            return [g.op(name, [x], window) for name in POOLS for window in WINDOWS]

        self.check(build)

    def test_the_scale_of_the_input_is_ignored(self):
        def build(g):
            x = g.input(ints(1, 6, 5, 3, low=-128, high=128, dtype=np.int8), scale=0.1, zero_point=3)
            cases = [(name, window) for name in POOLS[:2] for window in WINDOWS]
            return [g.op(name, [x], window, g.tensor(np.int8, scale=0.2, zero_point=-9)) for name, window in cases]

        self.check(build, steps=1)
