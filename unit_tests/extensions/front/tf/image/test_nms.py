import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
HARD = ("NonMaxSuppression", "NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionV4")
BOXES_AND_SCORES = [[None, 4], [None]]


def on_a_grid(count, seed=0):
    """Boxes that are often flipped, flat or equal, whose overlaps are round numbers, and scores that often tie."""
    return ints(count, 4, low=0, high=5, dtype=np.float32, seed=seed), ints(count, dtype=np.float32, seed=seed) / 4


def scattered(count, seed=0):
    return floats(count, 4, low=0, high=1, seed=seed), floats(count, low=0, high=1, seed=seed)


def distinct(*shape, low=0.0, high=1.0):
    return np.random.default_rng(shape).permutation(np.linspace(low, high, np.prod(shape), dtype="f")).reshape(shape)


def every_hard_kind(boxes, scores, most, overlap, least):
    given = {"boxes": boxes, "scores": scores, "max_output_size": most}
    limits = {"iou_threshold": overlap, "score_threshold": least}
    return [
        raw.NonMaxSuppression(**given, iou_threshold=0.25),
        raw.NonMaxSuppressionV2(**given, iou_threshold=overlap),
        raw.NonMaxSuppressionV3(**given, **limits),
        *(raw.NonMaxSuppressionV4(**given, **limits, pad_to_max_output_size=pad) for pad in (False, True)),
    ]


def soft(boxes, scores, most, least, sigma):
    given = {"boxes": boxes, "scores": scores, "max_output_size": most, "score_threshold": least}
    given |= {"iou_threshold": tf.constant(0.5, boxes.dtype), "soft_nms_sigma": sigma}
    return [raw.NonMaxSuppressionV5(**given, pad_to_max_output_size=pad) for pad in (False, True)]


class SuppressionTest(OracleTest):
    @covers(*HARD)
    def test_limits_given_at_inference_time(self):
        also = [(*on_a_grid(60, n), 100, t, -np.inf) for n, t in enumerate([0.0, 0.25, 1 / 3, 0.5, 0.75, 1.0])]
        also += [(*on_a_grid(0), 3, 0.5, 0.0), (*on_a_grid(9), 0, 0.5, 0.0), (*on_a_grid(9), 4, 0.5, 9.0)]
        also += [(on_a_grid(4)[0], [-np.inf, np.nan, np.inf, 0], 4, 1.0, -np.inf), (*scattered(300), 50, 0.3, 0.2)]
        dynamic = [*BOXES_AND_SCORES, [], [], []]
        self.check(every_hard_kind, *on_a_grid(40), 30, 0.5, 0.25, dynamic=dynamic, also=also)

    def test_constant_limits(self):
        def function(boxes, scores):
            limits = [(0, 0.5, 0.0), (99, 0.0, -np.inf), (20, 0.5, 0.25), (99, 1.0, 0.0)]
            unlimited = tf.image.non_max_suppression(boxes, scores, 2**31 - 1)
            return unlimited, [every_hard_kind(boxes, scores, *each) for each in limits]

        self.check(function, *on_a_grid(50), dynamic=BOXES_AND_SCORES, also=[on_a_grid(0), on_a_grid(1)])

    def test_no_boxes(self):
        self.check(lambda *x: [every_hard_kind(*x, 3, 0.5, 0.0), soft(*x, 3, 0.0, 0.5)], *on_a_grid(0))

    def test_static_boxes_with_a_limit_of_zero_at_inference_time(self):
        boxes, also = on_a_grid(9), [(*on_a_grid(9), most) for most in (5, 0, 2)]
        self.check(lambda *x: every_hard_kind(*x, 0.5, 0.0), *boxes, 0, dynamic=[[9, 4], [9], []], also=also)

    def test_half_precision(self):
        def function(boxes, scores):
            return tf.image.non_max_suppression(boxes, scores, 20, np.float16(0.5), np.float16(0.25))

        self.check(function, *(x.astype(np.float16) for x in on_a_grid(30)))

    @covers("NonMaxSuppressionV5")
    def test_soft(self):
        also = [(*on_a_grid(40), 50, 0.0, 0.0), (*scattered(0), 3, 0.0, 0.5), (*scattered(9), 0, 0.0, 0.5)]
        also += [(*scattered(70), 99, -np.inf, 0.1), (scattered(30)[0], distinct(30, low=-1), 40, -0.5, 0.5)]
        dynamic = [*BOXES_AND_SCORES, [], [], []]
        self.check(soft, *scattered(40), 30, 0.1, 0.5, dynamic=dynamic, also=also)

    def test_soft_folds_negative_scores_as_it_runs_them(self):
        self.check(lambda *x: soft(*x, 40, -0.5, 0.5), scattered(30)[0], distinct(30, low=-1))

    def test_soft_with_flat_boxes(self):
        self.check(lambda *x: soft(*x, 40, 0.05, 0.5), on_a_grid(40)[0], distinct(40))

    @covers("NonMaxSuppressionWithOverlaps")
    def test_given_overlaps(self):
        def case(count, *limits):
            return ints(count, count, low=0, high=9, dtype=np.float32) / 8, on_a_grid(count)[1], *limits

        also = [case(0, 3, 0.5, 0.0), case(7, 0, 0.5, 0.0), case(30, 99, 0.875, -np.inf), case(5, 9, 1.0, 9.0)]
        self.check(tf.image.non_max_suppression_overlaps, *case(20, 4, 0.75, 0.25), also=also)
        self.check(tf.image.non_max_suppression_overlaps, *also[0])


def combined(boxes, scores, per_class=4, total=10, overlap=0.5, least=0.3):
    return [
        tuple(tf.image.combined_non_max_suppression(boxes, scores, per_class, total, overlap, least, flag, not flag))
        for flag in (False, True)
    ]


def batch(images, count, q, classes, low=0.0):
    return ints(images, count, q, 4, low=-1, high=6, dtype=np.float32) / 4, distinct(images, count, classes, low=low)


class CombinedTest(OracleTest):
    @covers("CombinedNonMaxSuppression")
    def test_shared_boxes(self):
        also = [batch(1, 2, 1, 2), batch(3, 0, 1, 2), batch(3, 50, 1, 1)]
        self.check(combined, *batch(2, 20, 1, 3), dynamic=[[None, None, 1, 4], [None] * 3], also=also)

    def test_boxes_of_each_class_and_limits_at_inference_time(self):
        also = [(*batch(2, 9, 1, 3), 2, 50, 0.0, 0.0), (*batch(2, 9, 3, 3), 3, 5, 0.5, 2.0)]
        also += [(*batch(4, 3, 41, 41), 50, 200, 0.25, 0.5), (*batch(2, 0, 2, 2), 3, 5, 0.5, 0.0)]
        self.check(combined, *batch(2, 20, 3, 3), 4, 20, 0.5, 0.3, also=also)

    def test_scores_below_that_of_a_vacant_slot(self):
        self.check(lambda *x: combined(*x, 12, 30, 0.1, -np.inf), *batch(2, 12, 1, 2, low=-4.0))

    def test_no_boxes(self):
        self.check(combined, *batch(2, 0, 1, 3))
