import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import covers
from unit_tests.utils.text import SENTENCES, TextTest


class UnicodeTest(TextTest):
    @covers("UnicodeDecode", "UnicodeDecodeWithOffsets")
    def test_decode(self):
        def decode(x):
            options = {"input": x, "input_encoding": "UTF-8"}
            return (
                tf.raw_ops.UnicodeDecode(**options, errors="ignore", Tsplits=tf.int32),
                tf.raw_ops.UnicodeDecodeWithOffsets(**options, replacement_char=63, replace_control_characters=True),
            )

        self.check_text(decode)

    @covers("UnicodeEncode")
    def test_encode(self):
        def encode(points, splits):
            options = {"input_values": points, "input_splits": splits, "output_encoding": "UTF-8"}
            return [tf.raw_ops.UnicodeEncode(**options, errors=errors) for errors in ("replace", "ignore")]

        edges = [0, 0x80, 0x800, 0xD800, 0xE000, 0xFFFF, 0x10000, 0x40000, 0x110000]
        points = np.int32([edge + step for edge in edges for step in (-1, 0)])
        also = [(points[:0], np.int64(splits)) for splits in ([0], [0, 0])]
        self.check(encode, points, np.int64([0, 0, 1, 7, 18]), also=also)

    @covers("UnicodeTranscode")
    def test_transcode_repairs_utf8(self):
        self.check_text(lambda x: tf.strings.unicode_transcode(x[:, None], "utf8", "UTF-8"))

    def test_other_encodings_are_refused(self):
        self.assertIn("only UTF-8", self.refusal(lambda x: tf.strings.unicode_decode(x, "UTF-16-BE").values, SENTENCES))
