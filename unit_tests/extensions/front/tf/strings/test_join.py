import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, covers
from unit_tests.utils.text import SENTENCES, TextTest, noisy_strings, strings


def ngrams(x, splits, widths, pad_width=0, preserve=False, separator=" "):
    options = {"left_pad": "<", "right_pad": ">>", "pad_width": pad_width, "preserve_short_sequences": preserve}
    return tf.raw_ops.StringNGrams(data=x, data_splits=splits, separator=separator, ngram_widths=widths, **options)


class JoinTest(TextTest):
    @covers("StringJoin")
    def test_join(self):
        self.check_text(lambda x: [tf.strings.join([x, "é", x[::-1]], ", "), tf.strings.join([x]), "[" + x + "]"])

    def test_add_broadcasts(self):
        self.check(tf.add, SENTENCES[:, None], SENTENCES[:4], also=[(SENTENCES[:1, None], strings())])
        self.check(lambda x, y: tf.raw_ops.Add(x=x, y=y), np.array(b"a", object), np.array(b"\0", object))

    @covers("ReduceJoin")
    def test_reduce_join(self):
        def join(x):
            cases = [(-1, False, " "), ([0, 2], True, ""), ([2, 0], False, "é"), (None, False, "-")]
            return [tf.strings.reduce_join(x, *case) for case in cases]

        also = [(strings().reshape(shape),) for shape in [(2, 1, 0), (2, 0, 1)]]
        self.check(join, noisy_strings(24).reshape(2, 3, 4), also=also)

    @covers("UnsortedSegmentJoin")
    def test_segments(self):
        def join(x, ids):
            return [tf.strings.unsorted_segment_join(rows, ids, 4, "+\0-") for rows in (x, x[:, 0])]

        self.check(
            join,
            noisy_strings(10).reshape(5, 2),
            [3, 0, 3, 1, 0],
            also=[(SENTENCES[None], [2]), (strings(b"", b"", b"a", b"", b"b", b"")[:, None], [0, 1, 1, 1, 1, 0])],
        )

    @covers("StringNGrams")
    def test_ngrams(self):
        tokens, splits = noisy_strings(12, 3), np.int64([0, 0, 1, 3, 3, 9, 12])
        also = [(strings(), np.int64([0, 0, 0])), (strings(), np.int64([0])), (tokens[:1], np.int64([0, 1]))]
        self.check(lambda *ragged: [ngrams(*ragged, [1, 2]), ngrams(*ragged, [3, 2], -1)], tokens, splits, also=also)
        cases = [([3], 0, True), ([6, 5], 1, True, ""), ([2, 4], 2), ([], 1, True), ([2], -1, True)]
        self.check(
            lambda x, splits: [ngrams(x, tf.cast(splits, tf.int32), *case) for case in cases],
            *(tokens, splits),
            also=also,
            modes=[DYNAMIC],
        )
