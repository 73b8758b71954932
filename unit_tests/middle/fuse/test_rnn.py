"""Simple cells, cells with work on their input, and the loops that stay loops."""

import keras
import numpy as np
import tensorflow as tf
import tf_keras

from mo.ops.control import Loop
from mo.ops.matmul import MatMul
from unit_tests.middle.simplify.test_loops import OTHER, UNITS, X, dense, gru, keras_model, unrolled
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import DYNAMIC, floats


class SequenceTest(FusionTest):
    def counts(self, function, x=X):
        layers = self.layers(function, x, other=[OTHER])
        return {name: count for name, count in layers.items() if name.endswith(("Sequence", "Loop"))}

    def test_simple_rnn(self):
        for module in keras, tf_keras:
            with self.subTest(module.__name__):
                first = module.layers.SimpleRNN(UNITS, return_sequences=True)
                second = module.layers.SimpleRNN(UNITS, activation="relu", go_backwards=True)
                self.assertEqual(self.counts(keras_model(module, first, second)), {"RNNSequence": 2})

    def test_simple_rnn_with_a_mask(self):
        model = keras_model(tf_keras, tf_keras.layers.Masking(), tf_keras.layers.SimpleRNN(UNITS))
        x = X * np.float32([[0, 1, 1, 0, 1], [1, 1, 0, 0, 0]])[..., None]
        self.assertEqual(self.counts(model, x), {"RNNSequence": 1})

    def test_a_matmul_for_each_gate(self):
        first = tf_keras.layers.LSTM(UNITS, implementation=1, recurrent_dropout=0.1, return_sequences=True)
        model = keras_model(tf_keras, first, tf_keras.layers.GRU(UNITS, implementation=1, recurrent_dropout=0.1))
        self.assertEqual(self.counts(model), {"LSTMSequence": 1, "GRUSequence": 1})

    def test_work_on_the_input_moves_out_with_the_cell(self):
        def function(x):
            scale = tf.reduce_max(x, 1)
            return unrolled(lambda row, state: gru(tf.nn.elu(dense(row * scale, width=5)), state), 1, x)

        self.assertEqual(self.counts(function), {"GRUSequence": 1})

    def test_near_misses_stay_loops(self):
        cells = {
            "another activation": lambda x, s: [tf.nn.elu(dense(x, s[0], width=UNITS))],
            "the input depends on the state": lambda x, s: gru(x * s[0][:, :3], s),
        }
        for name, cell in cells.items():
            with self.subTest(name):
                self.assertEqual(self.counts(lambda x, cell=cell: unrolled(cell, 1, x)), {"Loop": 1})


class ProjectionTest(FusionTest):
    def loop(self, function, also=(OTHER,)):
        model = self.check(function, X, dynamic=[[None, None, 3]], also=[[x] for x in also], modes=[DYNAMIC])
        (loop,) = (op for op in model.graph if isinstance(op, Loop))
        return loop

    def matrices(self, function, **keywords):
        return sorted(op.b.shape for op in self.loop(function, **keywords).body if isinstance(op, MatMul))

    def test_only_the_recurrent_matmuls_stay(self):
        options = {"recurrent_activation": "hard_sigmoid", "return_sequences": True}
        cases = [
            (tf_keras.layers.LSTM(UNITS, implementation=1, **options), [(4, 16)]),
            (tf_keras.layers.LSTM(UNITS, implementation=2, **options), [(4, 16)]),
            (tf_keras.layers.GRU(UNITS, implementation=1, reset_after=False, **options), [(4, 4), (4, 8)]),
            (tf_keras.layers.GRU(UNITS, implementation=1, reset_after=True, **options), [(4, 12)]),
        ]
        for n, (layer, expected) in enumerate(cases):
            with self.subTest(n):
                self.assertEqual(self.matrices(keras_model(tf_keras, layer)), expected)

    def test_a_concatenated_input_is_split_off(self):
        function = lambda x: unrolled(lambda row, s: [tf.sin(dense(row, s[0], width=UNITS))], 1, x)
        self.assertEqual(self.matrices(function), [(4, 4)])
        self.layers(function, X, other=[OTHER])

    def test_no_steps(self):
        function = lambda x: unrolled(lambda row, s: [tf.sin(dense(row, s[0], width=UNITS))], 1, x)[1]
        self.assertEqual(self.matrices(function, also=[floats(2, 0, 3), X]), [(4, 4)])

    def test_gates_share_only_the_ops_that_agree(self):
        def cell(row, state):
            first, second = (dense(row, width=UNITS, seed=n) + dense(state[0], width=UNITS, seed=n) for n in (1, 2))
            return [tf.sin(tf.cos(first) * 2) - tf.sin(tf.cos(second) * 3)]

        names = [op.type_name for op in self.loop(lambda x: unrolled(cell, 1, x)).body]
        self.assertEqual([names.count(name) for name in ("MatMul", "Cos", "Sin")], [1, 1, 2])

    def test_a_wide_projection_stays_in_the_loop(self):
        cell = lambda row, state: [state[0] + tf.reduce_max(dense(row, width=100), 1, keepdims=True)]
        self.assertEqual(self.matrices(lambda x: unrolled(cell, 1, x)), [(3, 100)])

    def test_the_last_row_is_the_final_state(self):
        def row(x, back):
            outputs, _ = unrolled(lambda row, s: [tf.sin(dense(row, s[0], width=UNITS))], 1, x)
            return tf.gather(outputs, tf.shape(x)[1] - back)

        for back, scans in (1, 0), (2, 1):
            with self.subTest(back):
                loop = self.loop(lambda x, back=back: row(x, back), also=[floats(1, 2, 3)])
                self.assertEqual(len(loop.outputs) - loop.carried, scans)
