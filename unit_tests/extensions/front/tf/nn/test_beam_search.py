import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats, ints


def decoder(width, paths, merges=False):
    def decode(logits, lengths):
        options = {"beam_width": width, "top_paths": paths, "merge_repeated": merges}
        return list(tf.raw_ops.CTCBeamSearchDecoder(inputs=logits, sequence_length=lengths, **options))

    return decode


class BeamSearchTest(OracleTest):
    @covers("CTCBeamSearchDecoder")
    def test_narrow_beams_are_pruned_as_in_tensorflow(self):
        also = [(floats(12, 30, classes), ints(30, low=4, high=13)) for classes in (3, 9)]
        self.check(decoder(4, 4), floats(9, 3, 4), [9, 3, 6], also=also, modes=[STATIC, DYNAMIC])

    def test_a_wide_beam_with_impossible_labels_and_empty_rows(self):
        logits = floats(8, 3, 5) * 4
        logits[::2, :, 1] = -np.inf
        also = [(floats(1, 2, 2), [1, 0])]
        self.check(decoder(100, 1, merges=True), logits, [8, 0, 5], also=also, modes=[DYNAMIC])

    def test_too_wide_a_beam_is_refused(self):
        self.assertIn("limit of 4,096", self.refusal(decoder(5000, 1), floats(2, 1, 3), [2]))
