"""Attention beside the neighbours that the CPU plugin's fused kernel mishandles."""

import itertools

import tensorflow as tf

from mo.middle.workarounds import attention
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


def swapped(x):
    return tf.transpose(x, [0, 2, 1, 3])


def attend(q, k, v):
    return tf.nn.softmax(tf.matmul(q, k, transpose_b=True) * 0.25) @ v


def operands(*shape):
    return [floats(*shape, seed=n) for n in range(3)]


class AttentionTest(WorkaroundTest):
    @regression_test_of(attention.isolate_attention)
    def test_as_many_queries_as_heads(self):
        for before, after in itertools.product([tf.identity, swapped, lambda x: swapped(x) * 0.5], repeat=2):

            def function(q, k, v, before=before, after=after):
                return tf.cumsum(after(attend(before(tf.cumsum(q)), tf.cumsum(k), tf.cumsum(v))))

            self.check(function, *operands(2, 4, 4, 8), tolerance=1e-4)

    def test_as_many_queries_as_heads_after_a_reshape(self):
        def function(x):
            return tf.cumsum(attend(swapped(tf.cumsum(x)), floats(2, 4, 6, 8), floats(2, 4, 6, 8, seed=1) + 9))

        self.check_reshaped(function, floats(2, 5, 4, 8), floats(2, 4, 4, 8))

    @regression_test_of(attention.isolate_attention)
    def test_a_gate_on_the_result(self):
        functions = [
            lambda q, k, v: swapped(attend(q, k, v)) * tf.sigmoid(swapped(q)),
            lambda q, k, v: [(y := attend(q, k, v)) * tf.abs(q), y],
        ]
        for function in functions:
            self.check(function, *operands(2, 3, 5, 4), tolerance=1e-4)

    def test_the_usual_form_needs_nothing(self):
        function = lambda *inputs: swapped(attend(*map(swapped, inputs)))
        model = self.check(function, *operands(2, 5, 3, 4), tolerance=1e-4)
        self.assertEqual(op_counts(model)["Maximum"], 0)
