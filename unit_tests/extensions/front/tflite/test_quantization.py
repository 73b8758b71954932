import numpy as np

from unit_tests.utils.lite import LiteTest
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
