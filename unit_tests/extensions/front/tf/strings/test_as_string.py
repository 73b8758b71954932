import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import CONSTANT, DYNAMIC, OracleTest, covers, floats, ints

POWERS = 10 ** np.arange(10)
NUMBERS = np.concatenate([POWERS, POWERS - 1, -POWERS, 1 - POWERS, [2**31 - 1, -(2**31), 2**24 + 1, 2**31 - 65]])


class AsStringTest(OracleTest):
    @covers("AsString")
    def test_integers(self):
        also = [(NUMBERS[:0, None],), (ints(50, 40, low=-(2**31), high=2**31, dtype=np.int64),)]
        self.check(tf.as_string, NUMBERS.reshape(2, -1), also=also)

    def test_width_and_fill(self):
        def function(x, y):
            formats = (4, ""), (13, "0"), (3, "0"), (5, "-"), (3, "+"), (-1, " "), (2, "#")
            signed = [tf.as_string(x, width=width, fill=fill) for width, fill in formats]
            return signed, tf.as_string(y, width=2, fill="+"), tf.as_string(y > 9, width=7)

        self.check(function, NUMBERS.astype(np.int32), np.uint8([0, 9, 255]), modes=[DYNAMIC, CONSTANT])

    def test_constants_of_any_type_fold(self):
        def function(x, wide, text):
            formats = {}, {"precision": 2}, {"scientific": True}, {"shortest": True}, {"width": 12, "fill": "0"}
            reals = [tf.as_string(x, **attrs) for attrs in (*formats, {"fill": "+"}, {"fill": "#", "precision": 0})]
            return reals, tf.as_string(wide), tf.as_string(text), tf.as_string(text, width=4)

        for dtype in np.float16, np.float32, np.float64:
            reals = np.array([0, -0.0, 0.125, 2.5, -1e-7, 60000.1, np.inf, -np.inf, np.nan, -np.nan], dtype)
            self.check(
                function, reals, np.int64(-(2**63)), np.array([b"", b"a\xff", b"longer"], object), modes=[CONSTANT]
            )

    def test_computed_floats_are_refused(self):
        self.assertIn("only constants of f32", self.refusal(tf.as_string, floats(2)))
