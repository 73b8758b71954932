import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import CONSTANT, OracleTest, covers

INTEGERS = np.array(
    [b"0", b"-7", b" 42 ", b"\t-0012\n", b"2147483647", b"-2147483648", b"16777217", b"0" * 20 + b"5"], object
)


class ToNumberTest(OracleTest):
    @covers("StringToNumber")
    def test_integers(self):
        function = lambda x: [tf.strings.to_number(x, dtype) for dtype in (tf.int32, tf.int64)]
        self.check(function, INTEGERS.reshape(2, 4), also=[(INTEGERS[:0, None],), (INTEGERS[None, 1:2],)])

    def test_constants_fold_with_one_rounding(self):
        reals = (
            b"1.5",
            b" -.25 ",
            b"3.",
            b"1e-3",
            b"1E39",
            b"1e-60",
            b"-inf",
            b"nan",
            b"16777217",
            b"16777217.000000001",
        )
        function = lambda x, y: [tf.strings.to_number(x), tf.strings.to_number(y, tf.int64)]
        self.check(function, np.array(reals, object), np.array(b"-9000000000", object), modes=[CONSTANT], tolerance=0)

    def test_refusals(self):
        self.assertIn("only constant text", self.refusal(tf.strings.to_number, INTEGERS))
        self.assertIn("not a decimal i32", self.refusal(lambda: tf.strings.to_number("1_0", tf.int32)))
