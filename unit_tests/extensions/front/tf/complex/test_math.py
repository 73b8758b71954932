import tempfile

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.errors import ConversionError
from mo.options import Options
from unit_tests.utils.complex import as_complex, as_real, on_complex
from unit_tests.utils.oracle import OracleTest, assert_same, covers, floats, run_model

raw = tf.raw_ops
ON_THE_AXES = np.array([[0, 2, -2, -2, 0, 0], [0, 0, 0, -0.0, 3, -3]], np.float32)


class PartsTest(OracleTest):
    @covers("Complex", "Real", "Imag", "ComplexAbs", "Angle", "Conj", "ConjugateTranspose")
    def test_taking_apart(self):
        def function(x, y):
            z = tf.complex(x, y)
            flipped = [raw.ConjugateTranspose(x=item, perm=[1, 0]) for item in (z, x)]
            return as_real([z, tf.abs(z), tf.math.angle(z), tf.math.conj(z), flipped, tf.complex(x[0, 0], y)])

        for dtype in np.float32, np.float64:
            self.check(function, floats(3, 1, dtype=dtype), floats(4, dtype=dtype))

    def test_magnitudes_whose_squares_do_not_fit(self):
        for scale in 1e-25, 1e25:
            self.check(on_complex(lambda z: [tf.abs(z), tf.sign(z)]), floats(2, 5) * np.float32(scale))
        self.check(on_complex(tf.abs), [[np.inf, 1, np.nan], [1, -np.inf, 1]])

    def test_casts(self):
        def function(x):
            z = as_complex(x)
            made = [tf.cast(item, tf.complex64) for item in (x, tf.cast(x, tf.int32), x > 0)]
            return as_real([made, [raw.Cast(x=z, DstT=t) for t in (tf.complex128, tf.float32, tf.int32, tf.bool)]])

        self.check(function, ON_THE_AXES * 1.25)


class ArithmeticTest(OracleTest):
    def test_of_one_operand(self):
        ops = raw.Neg, raw.Square, raw.Sqrt, raw.Rsqrt, raw.Exp, raw.Log, raw.Reciprocal, raw.Inv, raw.Sign, raw.Sin
        ops += raw.Cos, raw.OnesLike, raw.ZerosLike
        self.check(on_complex(lambda z: [op(x=z) for op in ops]), floats(2, 3, 7))

    def test_at_zero_and_on_the_branch_cut(self):
        functions = tf.sqrt, tf.sign, tf.math.angle, tf.math.log, lambda z: z**2, lambda z: z**0.5
        self.check(on_complex(lambda z: [f(z) for f in functions]), ON_THE_AXES)

    def test_of_two_operands(self):
        ops = raw.Add, raw.AddV2, raw.Sub, raw.Mul, raw.Div, raw.RealDiv, raw.Pow, raw.SquaredDifference
        self.check(on_complex(lambda z, w: [op(x=z, y=w) for op in ops]), floats(2, 3, 1), floats(2, 5))

    def test_guards_and_comparisons(self):
        ops = raw.MulNoNan, raw.DivNoNan, raw.Equal, raw.NotEqual
        self.check(on_complex(lambda z: [op(x=z[:, None], y=z) for op in ops]), ON_THE_AXES)

    def test_matmuls(self):
        def function(z, w):
            flags = [(False, False), (True, False), (False, True), (True, True)]
            return [
                [raw.MatMul(a=z[0], b=w[0], transpose_a=p, transpose_b=q) for p, q in flags],
                [raw.BatchMatMulV2(x=z, y=w, adj_x=p, adj_y=q) for p, q in flags],
                raw.BatchMatMulV3(x=z, y=w, Tout=tf.complex64),
                tf.einsum("bij,bkj->ik", z, w),
                tf.einsum("bij->jb", z),
            ]

        self.check(on_complex(function), floats(2, 2, 3, 3), floats(2, 2, 3, 3, seed=1))


class CarryingTest(OracleTest):
    def test_constants(self):
        large = (floats(40, 40) + 1j * floats(40, 40, seed=1)).astype(np.complex64)
        self.check(on_complex(lambda z: [z * (2 - 1j), z + large]), floats(2, 40))

    def test_loops_and_branches(self):
        def function(z):
            _, power = tf.while_loop(lambda i, w: i < tf.size(z), lambda i, w: (i + 1, w * z + 1j), (0, z))
            return tf.cond(tf.math.real(z[0]) > 0, lambda: power, lambda: tf.math.conj(power))

        self.check(on_complex(function), floats(2, 3, low=0.1, high=1), also=[[floats(2, 2, low=-1, high=0)]])

    def saved(self, function):
        module = tf.Module()
        module.weight = tf.Variable([1 + 2j, -3j], dtype=tf.complex64)
        serve = tf.function(lambda x: function(module.weight, tf.cast(x, tf.complex64)))
        folder = self.enterContext(tempfile.TemporaryDirectory())
        tf.saved_model.save(module, folder, serve.get_concrete_function(tf.TensorSpec([2], name="x")))
        return Options(folder)

    def test_a_variable(self):
        model = convert(self.saved(lambda weight, z: tf.math.imag(weight * z)))
        assert_same(run_model(model, {"x": np.float32([1, 2])})[0], np.float32([2, -6]))

    def test_complex_state_is_refused(self):
        with self.assertRaisesRegex(ConversionError, "writes this complex variable"):
            convert(self.saved(lambda weight, z: tf.abs(weight.assign_add(z))))

    def test_complex_inputs_and_outputs_are_refused_with_a_cut(self):
        self.assertRegex(self.refusal(tf.abs, [1j]), r"(?s)'x0'.*complex64.*--input")
        self.assertRegex(self.refusal(as_complex, floats(2, 3)), r"(?s)'y0'.*complex.*--output")
