"""A single-shot detector with the structure of the Object Detection API's TensorFlow 1 exports, and random weights."""

from typing import Any

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1
SIDE = 300
DETECTIONS = 100
OUTPUTS = ("detection_boxes", "detection_scores", "detection_classes", "num_detections")
# The width and stride of each separable convolution: MobileNet's, at an eighth of its width.
BLOCKS = ((16, 1), (16, 2), (16, 1), (32, 2), (32, 1), (64, 2), *[(64, 1)] * 5, (128, 2), (128, 1))
EXTRA_WIDTHS = (64, 32, 32, 16)


class _Layers:
    """Batch norms take their statistics from `feed`. Otherwise the features would fade, and the scores would tie."""

    def __init__(self, session: Any, feed: dict[Any, np.ndarray]) -> None:
        self.session, self.feed, self.random = session, feed, np.random.default_rng(0)

    def _kernel(self, side: int, x: Any, width: int) -> np.ndarray:
        shape = (side, side, x.shape[3], width)
        return self.random.normal(0, np.prod(shape[:3]) ** -0.5, shape).astype(np.float32)

    def _activated(self, x: Any) -> Any:
        seen = self.session.run(x, self.feed)
        mean, variance = seen.mean((0, 1, 2)), seen.var((0, 1, 2))
        scale, offset = self.random.uniform(0.8, 1.2, (2, x.shape[3])).astype(np.float32)
        return tf.nn.relu6(v1.nn.fused_batch_norm(x, scale, offset, mean, variance, is_training=False)[0])

    def convolution(self, x: Any, side: int, width: int, stride: int = 1) -> Any:
        return self._activated(tf.nn.conv2d(x, self._kernel(side, x, width), stride, "SAME"))

    def depthwise(self, x: Any, stride: int) -> Any:
        return self._activated(tf.nn.depthwise_conv2d(x, self._kernel(3, x, 1), [1, stride, stride, 1], "SAME"))

    def head(self, x: Any, per_cell: int, width: int, mean: float) -> Any:
        """`width` numbers around `mean` for each anchor."""
        y = tf.nn.conv2d(x, self._kernel(1, x, per_cell * width), 1, "SAME")
        y = tf.nn.bias_add(y, mean - self.session.run(y, self.feed).mean((0, 1, 2)))
        return tf.reshape(y, [tf.shape(x)[0], x.shape[1] * x.shape[2] * per_cell, width])


def _feature_maps(layers: _Layers, images: Any) -> list[Any]:
    trunk = [layers.convolution(images, 3, 16, stride=2)]
    for width, stride in BLOCKS:
        trunk.append(layers.convolution(layers.depthwise(trunk[-1], stride), 1, width))
    maps = [trunk[11], trunk[13]]
    for width in EXTRA_WIDTHS:
        maps.append(layers.convolution(layers.convolution(maps[-1], 1, width // 2), 3, width, stride=2))
    return maps


def _anchors(cells: int, scale: float, per_cell: int) -> np.ndarray:
    """The corners of each anchor of a square feature map."""
    stretch = np.sqrt([1, 2, 1 / 2, 3, 1 / 3, 1.2][:per_cell])
    halves = scale / 2 * np.stack([1 / stretch, stretch], 1)
    centres = (np.indices((cells, cells)).reshape(2, -1).T[:, None] + 0.5) / cells
    return np.concatenate([centres - halves, centres + halves], 2).reshape(-1, 4).astype(np.float32)


def _decoded(offsets: Any, anchors: np.ndarray) -> Any:
    batch = tf.shape(offsets)[0]
    top, left, bottom, right = tf.unstack(tf.transpose(tf.reshape(tf.tile(anchors[None], [batch, 1, 1]), [-1, 4])))
    down, across, taller, wider = tf.unstack(tf.transpose(tf.reshape(offsets, [-1, 4])))
    height, width = bottom - top, right - left
    y, x = down / 10 * height + (top + height / 2), across / 10 * width + (left + width / 2)
    height, width = tf.exp(taller / 5) * height, tf.exp(wider / 5) * width
    corners = tf.transpose(tf.stack([y - height / 2, x - width / 2, y + height / 2, x + width / 2]))
    return tf.reshape(corners, [batch, len(anchors), 4])


def _gathered(rows: Any, *fields: Any) -> list[Any]:
    return [tf.gather(field, rows) for field in fields]


def _filtered(condition: Any, *fields: Any) -> list[Any]:
    return _gathered(tf.cast(tf.reshape(tf.where(condition), [-1]), tf.int32), *fields)


def _one_class(boxes: Any, scores: Any, label: int, window: Any) -> tuple[Any, Any, Any]:
    boxes, scores = _filtered(scores > 1e-8, boxes, scores)
    sides, limits = tf.split(boxes, 4, 1), tf.unstack(window)
    boxes = tf.concat([tf.maximum(tf.minimum(x, limits[2 + n % 2]), limits[n % 2]) for n, x in enumerate(sides)], 1)
    top, left, bottom, right = tf.split(boxes, 4, 1)
    boxes, scores = _filtered(tf.squeeze((bottom - top) * (right - left), [1]) > 0, boxes, scores)
    limit = tf.minimum(DETECTIONS, tf.shape(boxes)[0])
    kept = tf.raw_ops.NonMaxSuppressionV2(boxes=boxes, scores=scores, max_output_size=limit, iou_threshold=0.6)
    boxes, scores = _gathered(kept, boxes, scores)
    return boxes, scores, tf.zeros_like(scores) + label


def _padded_or_clipped(x: Any) -> Any:
    def padded() -> Any:
        shape = tf.shape(x)
        return tf.concat([x, tf.zeros(tf.concat([tf.expand_dims(DETECTIONS - shape[0], 0), shape[1:]], 0))], 0)

    result = tf.cond(tf.shape(x)[0] > DETECTIONS, lambda: tf.gather(x, tf.range(DETECTIONS)), padded)
    result.set_shape([DETECTIONS, *x.shape[1:]])
    return result


def _one_image(boxes: Any, scores: Any, count: Any, window: Any) -> tuple[Any, ...]:
    classes = scores.shape[1]
    [boxes] = tf.unstack(tf.reshape(tf.slice(boxes, [0, 0, 0], tf.stack([count, -1, -1])), [-1, 1, 4]), axis=1)
    scores = tf.reshape(tf.slice(scores, [0, 0], tf.stack([count, -1])), [-1, classes])
    rows = tf.shape(scores)[0]
    found = [
        _one_class(boxes, tf.reshape(tf.slice(scores, [0, label], tf.stack([rows, 1])), [-1]), label, window)
        for label in range(classes)
    ]
    boxes, scores, labels = (tf.concat(parts, 0) for parts in zip(*found, strict=True))
    total = tf.shape(boxes)[0]
    with tf.control_dependencies([tf.Assert(tf.equal(total, tf.size(scores)), ["a box has no score"])]):
        order = tf.nn.top_k(scores, total).indices
    ranked = _gathered(order, boxes, scores, labels)
    best = _gathered(tf.range(tf.minimum(DETECTIONS, tf.shape(ranked[0])[0])), *ranked)
    return *map(_padded_or_clipped, best), tf.shape(best[0])[0]


def _detections(layers: _Layers, images: Any, classes: int) -> tuple[Any, ...]:
    resized = tf.map_fn(lambda x: tf.squeeze(v1.image.resize_bilinear(tf.expand_dims(x, 0), [SIDE, SIDE]), [0]), images)
    offsets, logits, anchors = [], [], []
    for level, features in enumerate(_feature_maps(layers, 2 / 255 * resized - 1)):
        per_cell = 6 if level else 3
        offsets.append(layers.head(features, per_cell, 4, mean=0))
        logits.append(layers.head(features, per_cell, 1 + classes, mean=-4))
        anchors.append(_anchors(features.shape[1], 0.2 + 0.15 * level, per_cell))
    boxes = tf.expand_dims(_decoded(tf.concat(offsets, 1), np.concatenate(anchors)), 2)
    scores = tf.sigmoid(tf.slice(tf.concat(logits, 1), [0, 0, 1], [-1, -1, -1]))
    counts, window = tf.ones([tf.shape(boxes)[0]], tf.int32) * boxes.shape[1], tf.constant([0.0, 0.0, 1.0, 1.0])
    boxes, scores, labels, counts = tf.map_fn(
        lambda row: _one_image(row[0], row[1], row[2], window),
        (boxes, scores, counts),
        fn_output_signature=(tf.float32, tf.float32, tf.float32, tf.int32),
    )
    return boxes, scores, labels + 1, tf.cast(counts, tf.float32)


def single_shot(session: Any, classes: int) -> tuple[dict[Any, np.ndarray], list[Any]]:
    """Builds it in the session's graph. Returns a sample for the input, and the outputs."""
    images = np.random.default_rng(0).integers(0, 256, (16, SIDE, SIDE, 3), np.uint8)
    image = v1.placeholder(tf.uint8, [None, None, None, 3], "image_tensor")
    results = _detections(_Layers(session, {image: images}), tf.cast(image, tf.float32), classes)
    # Rounding could swap two close scores, so the sample is the image whose closest scores are furthest apart.
    gaps = -np.diff(session.run(results[1], {image: images})).max(1)
    return {image: images[[gaps.argmax()]]}, [tf.identity(x, name) for x, name in zip(results, OUTPUTS, strict=True)]
