import numpy as np

from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints

ARITHMETIC = ["ADD", "SUB", "MUL", "DIV", "FLOOR_DIV", "FLOOR_MOD", "SQUARED_DIFFERENCE", "MAXIMUM", "MINIMUM"]
COMPARISONS = ["EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"]
UNARY = ["ABS", "NEG", "SIGN", "SQUARE", "EXP", "SIN", "COS", "FLOOR", "CEIL", "ROUND"]


def covers_builtins(*names):
    return covers(*(f"TFL.{name}" for name in names))


class ElementwiseTest(LiteTest):
    def check_ops(self, names, *arrays, dtype=None):
        def build(g):
            operands = list(map(g.input, arrays))
            return [g.op(name, operands, None, g.tensor(dtype or arrays[-1].dtype)) for name in names]

        self.check(build)

    @covers_builtins(*UNARY, "SQRT", "RSQRT", "LOG")
    def test_unary(self):
        self.check_ops(UNARY, np.arange(-12, 12, dtype=np.float32).reshape(3, 8) / 4)
        self.check_ops(["SQRT", "RSQRT", "LOG"], floats(3, 4, low=0.1))
        self.check_ops(["ABS", "NEG", "SIGN"], ints(3, 4))

    @covers_builtins(*ARITHMETIC, "POW", "ATAN2", "ADD_N")
    def test_arithmetic(self):
        self.check_ops(ARITHMETIC, floats(2, 1, 4), floats(3, 1))
        self.check_ops(ARITHMETIC, ints(9, 4, low=-99, high=99), np.int32([-7, -2, 3, 5]))
        self.check_ops(["ATAN2", "ADD_N"], floats(3, 4), floats(3, 4, seed=1))
        self.check_ops(["POW"], floats(3, 4, low=0.1), floats(4))
        self.check_ops(["POW"], ints(3, 4), np.int32([0, 1, 2, 5]))

    def test_fused_activations(self):
        def build(g):
            for dtype in np.float32, np.int32:
                operands = g.input(ints(9, 4).astype(dtype)), g.const(np.array([-3, -1, 1, 2], dtype))
                for activation, name in enumerate(["Add", "Sub", "Mul", "Div"]):
                    given = options(f"{name}Options", fusedActivationFunction=activation % 3 + 1)
                    yield g.op(name.upper(), operands, given, g.tensor(dtype))

        self.check(lambda g: list(build(g)))

    def test_quantised(self):
        def build(g):
            x = g.input(ints(9, 4, low=-128, high=128, dtype=np.int8), scale=0.02, zero_point=3)
            y = g.input(ints(4, low=-128, high=128, dtype=np.int8), scale=0.03, zero_point=-20)
            names = "ADD", "SUB", "MUL", "SQUARED_DIFFERENCE", "MAXIMUM", "MINIMUM", "FLOOR_DIV", "FLOOR_MOD"
            cases = [("NEG", [y]), *((name, [x, y]) for name in names)]
            return [g.op(name, operands, None, g.tensor(np.int8, scale=0.05, zero_point=9)) for name, operands in cases]

        self.check(build, steps=1)

    @covers_builtins(*COMPARISONS)
    def test_comparisons(self):
        for dtype in np.float32, np.int64:
            self.check_ops(COMPARISONS, ints(9, 4).astype(dtype), ints(4).astype(dtype), dtype=bool)

    @covers_builtins("LOGICAL_AND", "LOGICAL_OR", "LOGICAL_NOT", "BITWISE_XOR", "RIGHT_SHIFT")
    def test_logic_and_bits(self):
        self.check_ops(["LOGICAL_AND", "LOGICAL_OR"], floats(5, 4) > 0, floats(4) > 0)
        self.check_ops(["LOGICAL_NOT"], floats(5, 4) > 0)
        for dtype in np.int8, np.uint16, np.int32:
            x, y = ints(5, 4, low=-999, high=999).astype(dtype), np.array([0, 1, 3, 40], dtype)
            self.check_ops(["BITWISE_XOR", "RIGHT_SHIFT"], x, y)

    @covers_builtins("SELECT", "SELECT_V2")
    def test_select(self):
        for condition in floats(4, 4) > 0, np.array([True, False, False, True]):
            self.check_ops(["SELECT", "SELECT_V2"], condition, floats(4, 4), floats(4, 4, seed=1))

    @covers_builtins("CAST")
    def test_cast(self):
        def build(g):
            sources = map(g.input, [floats(9, low=0, high=99), ints(9, low=-999, high=999), floats(9) > 0])
            dtypes = np.float32, np.int64, np.int32, np.int8, np.uint8, bool
            return [g.op("CAST", [x], None, g.tensor(dtype)) for x in sources for dtype in dtypes]

        self.check(build)

    def test_cast_saturates(self):
        for dtype in np.uint8, np.int16, np.int32:
            x = np.float32([-np.inf, -3e9, -4e4, -1.7, 1.7, 300, 4e4, 2**31 - 128, 2**31, np.inf])
            self.check_ops(["CAST"], x, dtype=dtype)

    def test_complex_numbers(self):
        def build(g):
            z = g.op("CAST", [g.input(floats(2, 3))], None, g.tensor(np.complex64))
            for _ in range(2):
                z = g.op("MUL", [z, g.const(np.complex64([1 + 2j, 3j, -1]))], None, g.tensor(np.complex64))
            return g.op("CAST", [z])

        self.check(build)

    @covers_builtins("FAKE_QUANT")
    def test_fake_quant(self):
        given = options("FakeQuantOptions", min=-1.1, max=1.5, numBits=5)
        self.check(lambda g: g.op("FAKE_QUANT", [g.input(floats(9, 7))], given))
