import unittest

import tensorflow as tf

from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.io.default_outputs import default_outputs

v1 = tf.compat.v1


def outputs(build, resources=False):
    with tf.Graph().as_default() as graph, v1.variable_scope("", use_resource=resources):
        x, labels = (v1.placeholder(tf.float32, [None, 3], name) for name in ("x", "labels"))
        logits = tf.add(tf.matmul(x, v1.get_variable("w", [3, 3])), v1.get_variable("b", [3]), "logits")
        loss = build(x, logits, labels)
        if loss is not None:
            v1.summary.scalar("loss", loss)
            v1.train.AdamOptimizer().minimize(loss, v1.train.get_or_create_global_step())
        v1.summary.histogram("sparsity", tf.nn.zero_fraction(logits))
        v1.summary.merge_all()
        v1.global_variables_initializer()
        v1.report_uninitialized_variables().mark_used()
        v1.train.Saver(sharded=resources)
    return [ref.node for ref in default_outputs(SourceGraph.from_graph_def(graph.as_graph_def()), (), [].append)]


def cross_entropy(x, logits, labels):
    return tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(labels, logits))


def with_probabilities(x, logits, labels):
    tf.nn.softmax(logits, name="probabilities")
    tf.reduce_mean(tf.cast(tf.equal(tf.argmax(logits, 1), tf.argmax(labels, 1)), tf.float32))
    return cross_entropy(x, logits, labels)


def by_hand(x, logits, labels):
    return -tf.reduce_sum(labels * tf.math.log(tf.nn.softmax(logits, name="probabilities") + 1e-9))


def sigmoid(x, logits, labels):
    return tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels, logits))


def squared_error(x, logits, labels):
    return v1.losses.mean_squared_error(labels, logits) + tf.nn.l2_loss(v1.trainable_variables()[0])


def autoencoder(x, logits, labels):
    return tf.reduce_mean(tf.square(logits - x))


def without_a_loss(x, logits, labels):
    tf.reduce_mean(logits * labels, name="score")


class DefaultOutputsTest(unittest.TestCase):
    def test_the_prediction_is_the_output_of_a_training_graph(self):
        cases = {
            cross_entropy: "logits",
            with_probabilities: "probabilities",
            by_hand: "probabilities",
            sigmoid: "logits",
            squared_error: "logits",
            autoencoder: "logits",
            without_a_loss: "score",
        }
        for build, name in cases.items():
            for resources in False, True:
                with self.subTest(build.__name__, resources=resources):
                    self.assertEqual(outputs(build, resources), [name])
