import unittest

import numpy as np
import tensorflow as tf

from mo.tools.check.matching import match_outputs, ranked_difference
from unit_tests.tools.check.test_check import TIED, CheckCase
from unit_tests.utils.oracle import floats

BOXES = np.random.default_rng(0).random((1, 6, 4), np.float32)
SCORES = np.float32([[0.9, 0.7001, 0.7, 0.5, 0.3001, 0.3]])
CLASSES = np.float32([[1, 89, 90, 2, 3, 4]])
ONES = np.ones((1, 2), np.float32)


def detections(order):
    return [x[:, order] for x in (BOXES, SCORES, CLASSES)]


def counts(got, want, tolerance=0.02):
    matches = match_outputs([range(len(want))], got, want, "diff", tolerance)
    return {(match.reordered, match.swapped) for match in matches.values()}


class MatchingTest(unittest.TestCase):
    def test_a_large_class_hides_neither_a_wrong_box_nor_a_wrong_class(self):
        want = np.float32([[90, 0.9, 0.25, 0.5], [3, 0.8, 0.5, 0.75]])
        for column, error in (2, 0.09), (0, 1):
            got = want + np.float32(error) * (np.arange(4) == column)
            self.assertTrue(ranked_difference(got, want, "diff").exceeds(0.02))
        self.assertFalse(ranked_difference(want + np.float32([0, 1e-4, 0, 0]), want, "diff").exceeds(1e-3))

    def setUp(self):
        self.want = detections([0, 1, 2, 3, 4])

    def test_near_ties_reorder_and_swap_at_the_cut_off(self):
        for order, expected in ([0, 2, 1, 3, 4], (2, 0)), ([0, 1, 2, 3, 5], (0, 1)), ([0, 2, 1, 3, 5], (2, 1)):
            got = detections(order)
            self.assertEqual(counts(got, self.want), {expected})
            packed = [[np.dstack(side)[0]] for side in (got, self.want)]
            self.assertEqual(counts(*packed, tolerance=1e-3), {expected})

    def test_rows_that_do_not_tie_must_keep_their_order(self):
        self.assertFalse(counts(detections([1, 0, 2, 3, 4]), self.want))

    def test_boxes_and_classes_must_move_together(self):
        boxes, scores, classes = detections([0, 2, 1, 3, 4])
        self.assertFalse(counts([boxes, scores, self.want[2]], self.want))
        self.assertFalse(counts([self.want[0], scores, classes], self.want))

    def test_a_wrong_box(self):
        for row, value in (0, 2), (3, 2), (4, np.nan):
            got = detections([0, 2, 1, 3, 4])
            got[0][0, row, 1] = value
            self.assertFalse(counts(got, self.want))

    def test_flat_scores_do_not_put_every_row_at_the_cut_off(self):
        scores = np.float32([[0.504, 0.503, 0.502, 0.501]])
        self.assertFalse(counts([scores, np.array([[9, 1, 2, 3]])], [scores, np.array([[0, 1, 2, 3]])]))
        scores = np.full((1, 4), 0.5, np.float32)
        self.assertFalse(counts([scores, np.array([[0, 7, 8, 9]])], [scores, np.array([[0, 1, 2, 3]])]))

    def test_rows_stay_in_their_image(self):
        scores, indices = np.float32([[0.9, 0.5, 0.1]] * 2), np.arange(6).reshape(2, 3)
        matches = match_outputs([[0, 1]], [scores, indices[::-1]], [scores, indices], "diff", 0.02)
        self.assertFalse(any(match.has_scores for match in matches.values()))
        self.assertFalse(counts([scores, indices % 3], [scores, indices]))

    def test_without_scores_nothing_is_at_the_cut_off(self):
        self.assertEqual(counts([np.array([1, 0, 2])], [np.arange(3)]), {(2, 0)})
        self.assertFalse(counts([np.array([0, 1, 5])], [np.arange(3)]))


def top_three(x):
    return tuple(tf.math.top_k(tf.tanh(tf.matmul(x, TIED), name="squashed"), 3))


def detector(x):
    scores = tf.tanh(tf.matmul(x, TIED), name="squashed")
    corners = 1 / (np.arange(602, dtype=np.float32)[:, None] + np.float32([2, 2, 1, 1]))
    found = tf.image.combined_non_max_suppression(corners[None, :, None], scores[..., None], 4, 4, clip_boxes=False)
    return tuple(found)


class RankedOutputsTest(CheckCase):
    def test_near_ties_agree_and_a_fault_does_not(self):
        # The weights before an NMS stay f32, so an error within the tolerance stands in for their rounding.
        for function, flags in (top_three, ()), (detector, self.plant("b.add(b(Tanh(x)), [2e-4] + [0.0] * 601)")):
            with self.subTest(function.__name__):
                self.save(function, ONES)
                report = self.check("-i", "inputs.npz", "--outputs_only", *flags)
                self.assertEqual(report["verdict"], "agrees")
                self.assertEqual([row["matched"]["reordered"] for row in report["outputs"][:2]], [2, 2])
                report = self.check("-i", "inputs.npz", *self.plant("b(Tanh(b.mul(x, 1.01)))"), status=3)
                self.assertEqual((report["verdict"], report["first_mismatch"]), ("differs", "squashed:0"))

    def test_saved_outputs(self):
        self.save(top_three, ONES)
        values, indices = (x.numpy() for x in top_three(ONES))
        np.savez("tied.npz", i0=ONES, o0=values, o1=indices[:, [1, 0, 2]])
        np.savez("wrong.npz", i0=ONES, o0=values, o1=indices[:, [2, 1, 0]])
        self.assertEqual(self.check("--reference", "tied.npz", "--compress_to_fp16=False")["verdict"], "agrees")
        self.check("--reference", "wrong.npz", "--compress_to_fp16=False", status=3)

    def test_names_do_not_make_a_ranking(self):
        scores, classes = np.float32([0.9, 0.9, 0.1]), np.int32([1, 2, 3])
        self.save(lambda x, y: (tf.abs(x, name="TopKV2"), tf.abs(y, name="detection_classes")), scores, classes)
        np.savez("saved.npz", i0=scores, i1=classes, o0=scores, o1=classes[[1, 0, 2]])
        self.check("--reference", "saved.npz", status=3)


class NamesTest(CheckCase):
    def test_outputs_go_by_their_signature_names(self):
        module = tf.Module()
        module.serve = tf.function(lambda x: {"probabilities": tf.tanh(x)}, input_signature=[tf.TensorSpec([3])])
        tf.saved_model.save(module, "saved", module.serve)
        status, out, err = self.mo("check", "saved", *self.plant("b(Sigmoid(x))"))
        self.assertEqual(status, 3, err)
        self.assertIn("First mismatch: 'probabilities'", err)
        self.assertNotIn("PartitionedCall:0", out)

    def test_a_long_table_shows_its_worst_rows_without_their_prefix(self):
        def deep(x):
            with tf.name_scope("a_model/with_a_long_scope"):
                for n in range(40):
                    x = tf.tanh(x, name="squashed") if n == 20 else tf.sin(x, name=f"wave_{n}")
            return x

        self.save(deep, floats(3))
        out = self.mo("check", "net.pb", *self.plant("b(Sigmoid(x))"))[1]
        self.assertRegex(out, r"fault .* \.\.\./squashed:0")
        self.assertEqual((out.count("with_a_long_scope"), "wave_3:0" in out, "--all_rows" in out), (1, False, True))
        self.assertIn(".../wave_3:0", self.mo("check", "net.pb", "--all_rows")[1])
