"""Per-class NMS, as the Object Detection API has written it over the years, becomes one batched NMS."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.ops.control import If
from unit_tests.utils.detectors import rows_where, single_shot, top_rows
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import build_graph, floats, ints

CLASSES, MOST = 4, 6


def candidates(count, per_class=1, seed=0):
    """Boxes, some of them outside the window, and scores with many ties."""
    corners = floats(count, per_class, 2, low=-0.5, high=1.1, seed=seed)
    boxes = np.concatenate([corners, corners + floats(count, per_class, 2, low=0.1, high=0.6, seed=seed + 1)], 2)
    return boxes, np.float32(ints(count, CLASSES, low=0, high=16, seed=seed) / 16)


def clipped(boxes, *fields):
    sides = [tf.maximum(tf.minimum(side, 1.0), 0.0) for side in tf.split(boxes, 4, 1)]
    area = tf.squeeze((sides[2] - sides[0]) * (sides[3] - sides[1]), [1])
    return rows_where(area > 0, tf.concat(sides, 1), *fields)


def filtering(boxes, scores, label, least=0.3, overlap=0.3, between=tf.identity):
    boxes, scores, extra = clipped(*rows_where(scores > least, boxes, scores, boxes * 2))
    scores = between(scores)
    kept = tf.image.non_max_suppression(boxes / 2, scores, tf.minimum(MOST, tf.shape(boxes)[0]), overlap)
    scores = tf.gather(scores, kept)
    return scores, tf.gather(boxes, kept) + 1, tf.zeros_like(scores) + label, tf.gather(extra, kept)


def padding(boxes, scores, label, sigma=0.0):
    most = tf.minimum(MOST, tf.shape(boxes)[0])
    kept, scores = tf.image.non_max_suppression_with_scores(boxes, scores, most, 0.3, 0.8, sigma)
    count = tf.shape(kept)[0]
    kept, scores = (tf.concat([x, tf.zeros(most - count, x.dtype)], 0) for x in (kept, scores))
    scores = tf.where(tf.range(most) < count, scores, -1 * tf.ones(most))
    return scores, tf.gather(boxes, kept), tf.zeros_like(scores) + label, kept


def sliced(scores, label):
    return tf.reshape(tf.slice(scores, [0, label], tf.stack([tf.shape(scores)[0], 1])), [-1])


def detector(one_class, column=sliced, labels=range(CLASSES)):
    def function(boxes, scores):
        boxes = tf.unstack(boxes, axis=1)
        found = [one_class(boxes[label % len(boxes)], column(scores, label), label) for label in labels]
        return [tf.concat(parts, 0) for parts in zip(*found, strict=True)]

    return function


class BatchedSuppressionTest(FusionTest):
    def counts(self, function, per_class=1):
        dynamic = [[None, per_class, 4], [None, CLASSES]]
        boxes, scores = candidates(40, per_class)
        also = [(boxes, scores * 0), (boxes[:3], scores[:3]), (boxes, scores * np.float32([0, 1, 0, 1]))]
        self.check(function, boxes, scores, dynamic=dynamic, also=also, modes=["dynamic"])
        return self.layers(function, boxes, scores, dynamic=dynamic, other=candidates(55, per_class, seed=2))

    def test_filters_become_masks(self):
        for per_class in 1, CLASSES:
            with self.subTest(per_class=per_class):
                counts = self.counts(detector(filtering), per_class)
                self.assertEqual((counts["NonMaxSuppression"], counts["NonZero"]), (1, 0))

    def test_classes_that_are_padded(self):
        for per_class in 1, CLASSES:
            with self.subTest(per_class=per_class):
                self.assertEqual(self.counts(detector(padding), per_class)["NonMaxSuppression"], 1)

    def test_other_spellings(self):
        def own_threshold(boxes, scores, label):
            return filtering(boxes, tf.sqrt(scores), label, least=0.2 * label)

        def masked(boxes, scores, _):
            boxes, scores = (tf.boolean_mask(x, scores >= 0.5) for x in (boxes, scores))
            return [tf.gather(boxes, tf.image.non_max_suppression(boxes, scores, MOST))]

        for n, function in enumerate([
            detector(own_threshold, lambda scores, label: scores[:, label], labels=[3, 0, 2]),
            detector(masked, lambda scores, label: tf.unstack(scores, axis=1)[label]),
        ]):  # fmt: skip
            with self.subTest(n):
                self.assertEqual(self.counts(function)["NonMaxSuppression"], 1)

    def test_layers_do_not_grow_with_the_classes(self):
        def function(labels):
            return lambda *inputs: top_rows(5, *detector(filtering, labels=labels)(*inputs))

        two, four = (
            self.layers(function(range(n)), *candidates(20), dynamic=[[None, 1, 4], [None, 4]]) for n in (2, 4)
        )
        self.assertEqual(two, four)

    def test_near_misses(self):
        def numbers_among_the_filtered(boxes, scores, _):
            return [tf.image.non_max_suppression(*rows_where(scores > 0.5, boxes, scores), MOST)]

        def one_class_escapes(boxes, scores):
            found = [filtering(boxes[:, 0], scores[:, label], label)[0] for label in range(CLASSES)]
            return tf.concat(found, 0), found[1]

        for n, function in enumerate([
            detector(lambda boxes, scores, label: filtering(boxes, scores, label, overlap=0.1 * (label + 1))),
            detector(lambda *inputs: filtering(*inputs, between=tf.cumsum)),
            detector(numbers_among_the_filtered),
            one_class_escapes,
        ]):  # fmt: skip
            with self.subTest(n):
                counts = self.layers(function, *candidates(40), dynamic=[[None, 1, 4], [None, CLASSES]])
                self.assertEqual(counts["NonMaxSuppression"], CLASSES)


class PruningTest(FusionTest):
    def is_pruned(self, finish):
        def function(boxes, scores):
            return finish(*detector(filtering)(boxes, scores))

        boxes, tied = candidates(60)
        scores = floats(60, CLASSES, low=0, high=1)
        alike = np.tile(np.float32([0.1, 0.1, 0.5, 0.5]), [60, 1, 1])
        best_are_alike = np.where(np.arange(60)[:, None, None] < 30, alike, boxes), np.sort(scores, 0)[::-1]
        also = [(boxes, tied), best_are_alike, (boxes, scores * 0), (boxes[:2], scores[:2])]
        dynamic = [[None, 1, 4], [None, CLASSES]]
        model = self.check(function, boxes, scores, dynamic=dynamic, also=also, modes=["dynamic", "static"])
        return any(isinstance(op, If) for op in model.graph)

    def test_only_the_best_candidates_are_tried_first(self):
        self.assertTrue(self.is_pruned(lambda *fields: (*(best := top_rows(6, *fields)), tf.size(best[0]))))

    def test_check_compares_no_tensor_that_has_lost_rows(self):
        def function(boxes, scores):
            return top_rows(3, *detector(filtering)(boxes, tf.sigmoid(scores)))

        graph, outputs = build_graph(function, arrays := candidates(200), [x.shape for x in arrays])
        feed = Path(self.enterContext(tempfile.TemporaryDirectory()), "feed.npz")
        np.savez(feed, x0=arrays[0], x1=floats(200, CLASSES))
        report = mo.check(graph.as_graph_def(), output=outputs, input_data=feed)
        self.assertEqual({row["status"] for row in report["layers"] + report["outputs"]}, {"ok"})

    def test_near_misses(self):
        for n, finish in enumerate([
            lambda scores, *fields: (*top_rows(6, scores, *fields), tf.size(scores)),
            lambda scores, *fields: top_rows(6, -scores, *fields),
            lambda scores, *_: tf.nn.top_k(scores, tf.minimum(6, tf.size(scores))).indices,
            lambda scores, *fields: (*top_rows(6, scores, *fields), tf.reduce_sum(scores)),
        ]):  # fmt: skip
            with self.subTest(n):
                self.assertFalse(self.is_pruned(finish))


class DetectorTest(unittest.TestCase):
    def test_outputs_keep_their_static_dimensions_under_a_dynamic_batch(self):
        function = tf.function(single_shot).get_concrete_function(tf.TensorSpec([None, None, None, 3], tf.uint8))
        network = mo.convert_model(function).to_openvino()
        self.assertEqual([str(port.partial_shape) for port in network.outputs], ["[?,8,4]", "[?,8]", "[?,8]", "[?]"])
