"""Small graphs with the structure and the names of the usual YOLO exports: darkflow's, and tensorflow-yolo-v3's."""

import numpy as np
import tensorflow as tf

v1 = tf.compat.v1


def _weights(*shape):
    return np.random.default_rng(shape).normal(0, 1 / np.sqrt(np.prod(shape[:-1])), shape).astype(np.float32)


def _conv(x, channels, name, layout="NHWC", stride=1):
    with v1.name_scope(name):
        x = tf.nn.conv2d(x, _weights(3, 3, x.shape[layout.index("C")], channels), stride, "SAME", layout)
        return tf.nn.bias_add(x, _weights(channels), layout)


def _hidden(x, name, layout="NHWC"):
    return tf.nn.leaky_relu(_conv(x, 4, name, layout, 2), 0.1)


def graph_of(build, shape=(1, 32, 48, 3), name="input"):
    with tf.Graph().as_default() as graph:
        build(v1.placeholder(tf.float32, shape, name))
    return graph.as_graph_def()


def yolo_v1(length=1470, shape=(1, 8, 8, 3)):
    def build(x):
        tf.identity(tf.matmul(tf.reshape(_hidden(x, "0-convolutional"), [-1, 64]), _weights(64, length)), "output")

    return graph_of(build, shape)


def yolo_v2(channels=425, shape=(1, 32, 48, 3)):
    return graph_of(lambda x: tf.identity(_conv(_hidden(x, "0-conv"), channels, "1-conv", stride=2), "output"), shape)


def yolo_v3(tiny=False, layout="NHWC", classes=80, shape=(1, 32, 48, 3)):
    """The heads go from the coarsest grid to the finest."""
    heads = {"Conv_9": "Reshape", "Conv_12": "Reshape_4"}
    if not tiny:
        heads = {"Conv_6": "Reshape", "Conv_14": "Reshape_4", "Conv_22": "Reshape_8"}

    def build(x):
        features, rows = [tf.transpose(x, [0, 3, 1, 2]) if layout == "NCHW" else x], []
        with v1.name_scope("detector/yolo-v3-tiny" if tiny else "detector/yolo-v3"):
            for n in range(len(heads)):
                features.append(_hidden(features[-1], f"Conv_{n}", layout))
            for conv, reshape in heads.items():
                head = _conv(features.pop(), 3 * (5 + classes), conv, layout)
                rows.append(tf.sigmoid(tf.reshape(head, [tf.shape(x)[0], -1, 5 + classes], reshape)))
        tf.concat(rows, 1, "output_boxes")

    return graph_of(build, shape, "inputs")
