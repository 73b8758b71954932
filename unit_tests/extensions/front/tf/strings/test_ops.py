import numpy as np
import tensorflow as tf

from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import CONSTANT, DYNAMIC, STATIC, covers, floats
from unit_tests.utils.text import SENTENCES, TextTest, noisy_strings

WORDS = np.array([b"", b"a", b"ab", b"a\0b", "é€".encode(), b"\xff"], object)


class StringsTest(TextTest):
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

    @covers("StringLower", "StringUpper", "StringStrip")
    def test_case_and_strip(self):
        self.check_text(lambda x: [tf.strings.lower(x), tf.strings.upper(x[:, None]), tf.strings.strip(x)])

    @covers("Substr")
    def test_substr(self):
        def cut(x):
            cases = [(0, 3), (1, -1), (2, 0), (-2, 1), (-1, 5), (np.int64(1), np.int64(2**40))]
            return [tf.strings.substr(x + "aé", *case, unit) for case in cases for unit in ("BYTE", "UTF8_CHAR")]

        self.check_text(cut, modes=[DYNAMIC])
        self.check(tf.strings.substr, SENTENCES[2:, None], [0, 4, -3], [2, 1, 9])

    def test_a_chain_unpacks_and_packs_once(self):
        model = self.check_text(lambda x: tf.strings.strip(tf.concat([tf.strings.lower(x)[::-1], ["A "]], 0)) + "!")
        self.assertEqual([op_counts(model)[op] for op in ("StringTensorUnpack", "StringTensorPack")], [1, 1])

    def test_large_constants_fold(self):
        def words(x):
            return tf.strings.split(tf.strings.regex_replace(tf.strings.lower(x) + "a", " +", "_"), "_").values

        self.assertFalse(op_counts(self.check(words, np.tile(noisy_strings(300), 10), modes=[CONSTANT])))

    def test_strings_that_follow_from_a_shape(self):
        self.check(lambda x: tf.strings.upper(tf.fill(tf.shape(x), "a")) + "b", floats(2, 3), modes=[STATIC, DYNAMIC])

    def test_unicode_case(self):
        self.check_text(lambda x: tf.strings.upper(tf.strings.lower(x, "utf-8") + "ß", "utf-8"))
