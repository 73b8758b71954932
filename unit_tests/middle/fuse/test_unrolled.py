"""Unrolled RNNs become sequence ops."""

import collections

import keras
import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

import mo
from mo.middle.provenance import fused_origins
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, build_graph, floats

X, OTHER = floats(2, 4, 3), floats(3, 4, 3)
UNITS = 5


def dense(*parts, width, seed=0):
    joined = tf.concat(parts, 1)
    return joined @ floats(joined.shape[1], width, low=-1, high=1, seed=seed) + floats(width, seed=seed)


def lstm(x, state, seed=0, forget_bias=1.0):
    admit, content, forget, output = tf.split(dense(x, state[0], width=4 * UNITS, seed=seed), 4, 1)
    cell = state[1] * tf.sigmoid(forget + forget_bias) + tf.sigmoid(admit) * tf.tanh(content)
    return tf.tanh(cell) * tf.sigmoid(output), cell


def summed_lstm(x, state):
    """Its MatMuls are added, so the batch sizes broadcast."""
    gates = dense(x, width=4 * UNITS) + state[0] @ floats(UNITS, 4 * UNITS, low=-1, high=1, seed=1)
    admit, forget, content, output = tf.split(gates, 4, 1)
    cell = tf.sigmoid(forget) * state[1] + tf.sigmoid(admit) * tf.tanh(content)
    return tf.sigmoid(output) * tf.tanh(cell), cell


def gru(x, state):
    reset, update = tf.split(tf.sigmoid(dense(x, state[0], width=2 * UNITS)), 2, 1)
    return [update * state[0] + (1 - update) * tf.tanh(dense(x, reset * state[0], width=UNITS, seed=1))]


def start(x):
    return [tf.fill([tf.shape(x)[0], UNITS], number) for number in (0.5, -0.25)]


def history(cell, inputs, state=None):
    """The states after each step."""
    states = [state or start(inputs[0])]
    for x in inputs:
        states.append(cell(x, states[-1]))
    return states[1:]


def static_rnn(cell, inputs, state=None):
    return [state[0] for state in history(cell, inputs, state)]


def keras_model(module, layers, batch):
    y = x = module.Input(X.shape[1:])
    for layer in layers:
        y = layer(y)
    model = module.Model(x, y)
    model.set_weights([floats(*weight.shape, low=-1, high=1, seed=n) for n, weight in enumerate(model.get_weights())])
    traced = tf.function(lambda x: model(x), autograph=False)
    frozen = convert_variables_to_constants_v2(traced.get_concrete_function(tf.TensorSpec([batch, 4, 3], name="x")))
    return lambda x: tf.import_graph_def(frozen.graph.as_graph_def(), {"x": x}, [y.name for y in frozen.outputs])


class UnrolledTest(OracleTest):
    def rolled(self, function, modes=(DYNAMIC,)):
        """The length of each sequence op, and the optimised graph's ops, once the numbers are checked."""
        also = [[OTHER]] if DYNAMIC in modes else []
        model = self.check(function, X, dynamic=[[None, 4, 3]], also=also, modes=modes, tolerance=1e-4)
        lengths = [op.x.shape[1] for op in model.graph.ordered() if op.type_name in ("LSTMSequence", "GRUSequence")]
        return lengths, collections.Counter(op.type_name for op in model.graph)

    def assert_all_rolled(self, function, layers, modes=(DYNAMIC,)):
        lengths, ops = self.rolled(function, modes)
        self.assertEqual((lengths, ops["Split"], ops["Tanh"]), ([4] * layers, 0, 0))

    def test_keras_layers(self):
        for module, mode in (keras, STATIC), (tf_keras, DYNAMIC):
            layers, options = module.layers, {"unroll": True, "return_sequences": True}
            stack = [
                layers.Bidirectional(layers.LSTM(2, **options)),
                layers.GRU(3, **options),
                layers.GRU(2, reset_after=False, go_backwards=True, **options),
                layers.LSTM(3, unroll=True, return_state=True),
            ]
            with self.subTest(module.__name__):
                self.assert_all_rolled(keras_model(module, stack, len(X) if mode == STATIC else None), 5, [mode])

    def test_stacked_and_bidirectional_cells(self):
        def function(x):
            inputs = tf.unstack(x, axis=1)
            both = zip(static_rnn(lstm, inputs), static_rnn(gru, inputs[::-1])[::-1], strict=True)
            return tf.stack(static_rnn(lstm, [tf.concat(pair, 1) for pair in both]), 1)

        self.assert_all_rolled(function, 3)

    def test_ways_to_cut_the_input_and_to_join_the_outputs(self):
        def function(x):
            outputs = static_rnn(lstm, [tf.nn.relu(x[:, n]) for n in range(4)])
            return tf.concat(outputs, 0), tf.concat(outputs, 1), tf.stack([dense(y, width=2) for y in outputs], 2)

        self.assert_all_rolled(function, 1)

    def test_inputs_and_outputs_in_another_order(self):
        def function(x):
            inputs = tf.unstack(x, axis=1)
            outputs = static_rnn(lstm, [inputs[n] for n in (0, 2, 1)])
            return tf.stack([outputs[n] for n in (1, 0, 2)]), outputs[1], static_rnn(gru, inputs[1:3])[-1]

        self.assertEqual(sorted(self.rolled(function)[0]), [2, 3])

    def test_states_packed_in_one_tensor(self):
        for order, expected in (-1, [4]), (1, []):  # in the second, each step takes the states in the other order

            def packed(x, state, order=order):
                return tf.split(tf.concat(lstm(x, state)[::-1], 1), 2, 1)[::order]

            with self.subTest(order=order):
                self.assertEqual(self.rolled(lambda x, f=packed: static_rnn(f, tf.unstack(x, axis=1)))[0], expected)

    def test_a_cell_state_that_is_read_ends_a_sequence(self):
        def function(x):
            states = history(lstm, tf.unstack(x, axis=1))
            return states[1][1], *states[3]

        self.assertEqual(self.rolled(function)[0], [2, 2])

    def test_a_decoder_is_rolled_until_it_reads_its_own_output(self):
        def function(x):
            state = history(lstm, tf.unstack(x, axis=1))[-1]
            for _ in range(3):
                state = lstm(dense(state[0], width=3), state)
            return state

        self.assertEqual(self.rolled(function)[0], [4])

    def test_layers_that_read_each_other_make_no_cycle(self):
        def function(x):
            inputs = tf.unstack(x, axis=1)
            first, second = lstm(inputs[0], start(x)), gru(inputs[1], start(x))
            return lstm(dense(second[0], width=3), first)[0], gru(dense(first[0], width=3), second)[0]

        self.assertEqual(self.rolled(function)[0], [2])

    def test_steps_that_differ_stay_apart(self):
        for name, change in {"weights": {"seed": 1}, "bias": {"forget_bias": 2.0}}.items():

            def function(x, change=change):
                inputs = tf.unstack(x, axis=1)
                return lstm(inputs[3], history(lstm, inputs[:3])[-1], **change)

            with self.subTest(name):
                self.assertEqual(self.rolled(function)[0], [3])

    def test_swapped_states_and_lone_steps_stay(self):
        self.assertEqual(self.rolled(lambda x: lstm(x[:, 1], lstm(x[:, 0], start(x))[::-1]))[0], [])

    def test_constant_first_states(self):
        for name, first, expected in ("zeros", np.zeros((2, UNITS), "f"), [4]), ("folded", floats(2, UNITS), [3]):
            function = lambda x, first=first: static_rnn(summed_lstm, tf.unstack(x, axis=1), [tf.constant(first)] * 2)
            with self.subTest(name):
                self.assertEqual(self.rolled(function, [STATIC])[0], expected)

    def test_batch_sizes_still_broadcast(self):
        function = lambda x, state: static_rnn(summed_lstm, tf.unstack(x, axis=1), [state, state * 2])[-1]
        also = [[X[:1], floats(3, UNITS)], [X, floats(1, UNITS)]]
        dynamic = [[None, 4, 3], [None, UNITS]]
        model = self.check(function, X, floats(2, UNITS), dynamic=dynamic, also=also, modes=[DYNAMIC])
        self.assertIn("LSTMSequence", [op.type_name for op in model.graph])

    def test_the_length_cannot_be_reshaped_and_the_nodes_are_recorded(self):
        graph, outputs = build_graph(lambda x: static_rnn(lstm, tf.unstack(x, axis=1))[-1], [X], [[None, 4, 3]])
        model = mo.convert_model(graph.as_graph_def(), output=outputs)
        with self.assertRaises(RuntimeError):
            model.to_openvino().reshape([2, 8, 3])
        (sequence,) = (op for op in model.graph if op.type_name == "LSTMSequence")
        self.assertLessEqual({"Tanh", "Tanh_7"}, set(fused_origins(sequence)))
