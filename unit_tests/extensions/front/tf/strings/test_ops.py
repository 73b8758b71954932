import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers

WORDS = np.array([b"", b"a", b"ab", b"a\0b", "é€".encode(), b"\xff"], object)


class StringsTest(OracleTest):
    @covers("Equal", "NotEqual")
    def test_equality(self):
        def compare(x, y):
            return tf.equal(x, y), tf.not_equal(x, y), tf.equal(x, "a"), tf.equal("", y), tf.equal(y, "a\0")

        also = [(WORDS[:1, None], WORDS[:1]), (WORDS[:, None], WORDS[:2])]
        self.check(compare, WORDS[:, None], WORDS, also=also)
        self.check(compare, np.array(b"a", object), np.array(b"ab", object))

    @covers("StringLength")
    def test_length(self):
        self.check(
            lambda x: [tf.strings.length(x, unit) for unit in ("BYTE", "UTF8_CHAR")],
            WORDS.reshape(2, 3),
            also=[(WORDS[:1, None],)],
        )
