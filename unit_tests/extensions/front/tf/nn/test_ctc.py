import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class CtcTest(OracleTest):
    @covers("CTCGreedyDecoder")
    def test_greedy_decoder(self):
        def decode(x, lengths):
            return [
                list(raw.CTCGreedyDecoder(inputs=x, sequence_length=lengths, merge_repeated=merge, blank_index=blank))
                for merge, blank in [(True, -1), (False, -1), (True, 0), (True, -2)]
            ]

        tied = ints(9, 4, 3, low=0, high=3, dtype=np.float32)
        also = [(floats(5, 2, 20), [5, 3]), (floats(3, 2, 4), [0, 0]), (floats(1, 1, 4), [1])]
        self.check(decode, tied, [9, 0, 4, 7], also=also)

    @covers("CTCLoss")
    def test_loss(self):
        def losses(x, indices, labels, lengths):
            return [
                raw.CTCLoss(
                    inputs=x,
                    labels_indices=indices,
                    labels_values=labels,
                    sequence_length=lengths,
                    preprocess_collapse_repeated=collapse,
                    ctc_merge_repeated=merge,
                    ignore_longer_outputs_than_inputs=True,
                ).loss
                for collapse, merge in itertools.product([False, True], repeat=2)
            ]

        # Repeats, a gap, no steps, too many labels, no valid path, only a blank, and padding with blanks.
        rows = np.array([[0, 0, 2], [1, -1, 2], [1, -1, -1], [0, 1, 2], [1, 1, -1], [3, -1, -1], [2, 3, 3]], np.int32)
        self.check(
            losses, floats(6, 7, 4), np.argwhere(rows >= 0), rows[rows >= 0], [6, 4, 0, 2, 2, 3, 5], tolerance=1e-4
        )
