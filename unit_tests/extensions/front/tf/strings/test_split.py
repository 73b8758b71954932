import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, covers
from unit_tests.utils.text import SENTENCES, TextTest, noisy_strings, strings


class SplitTest(TextTest):
    @covers("StringSplitV2")
    def test_whitespace_and_separators(self):
        self.check_text(lambda x: [tf.raw_ops.StringSplitV2(input=x, sep=sep) for sep in ("", ",", "aa")])

    def test_limits_and_longer_separators(self):
        cases = [("", 0), ("", 1), ("", 2), (" ", 1), ("aa", 2), ("é", -1), (b"\x80", -1), ("aabaa", -1)]
        self.check(
            lambda x: [tf.raw_ops.StringSplitV2(input=x, sep=sep, maxsplit=limit) for sep, limit in cases],
            SENTENCES,
            also=[(noisy_strings(400),), (strings(),), (strings(b"aabaabaaabaaabaa", b"a" * 301),)],
            modes=[DYNAMIC],
        )

    @covers("StringSplit")
    def test_sets_of_delimiters(self):
        cases = [(" ,", True), (",", False), ("", True)]
        self.check_text(lambda x: [tf.raw_ops.StringSplit(input=x, delimiter=d, skip_empty=skip) for d, skip in cases])

    def test_separator_must_be_constant(self):
        message = self.refusal(lambda x, y: tf.raw_ops.StringSplitV2(input=x, sep=y[0]), SENTENCES, strings(b","))
        self.assertIn("the separator", message)
