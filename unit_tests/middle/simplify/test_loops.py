import keras
import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

import mo
from mo.middle.provenance import fused_origins
from mo.ops.control import Loop
from unit_tests.utils.dialects import both_dialects
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, floats

X, OTHER = floats(2, 5, 3), floats(3, 1, 3)
UNITS = 4


def frozen(model):
    """A Keras model as a function that can be built into any graph."""
    traced = tf.function(lambda x: model(x), autograph=False).get_concrete_function(
        tf.TensorSpec([None, None, 3], name="x")
    )
    constant = convert_variables_to_constants_v2(traced, lower_control_flow=False)
    graph_def, outputs = constant.graph.as_graph_def(), [output.name for output in constant.outputs]
    return lambda x: tf.import_graph_def(graph_def, {"x": x}, outputs)


def keras_model(module, *layers):
    y = x = module.Input([None, 3])
    for layer in layers:
        y = layer(y)
    model = module.Model(x, y)
    model.set_weights([floats(*weight.shape, low=-1, high=1, seed=n) for n, weight in enumerate(model.get_weights())])
    return frozen(model)


def dense(*parts, width, seed=0):
    joined = tf.concat(parts, 1)
    return tf.matmul(joined, floats(joined.shape[1], width, low=-1, high=1, seed=seed)) + floats(width, seed=seed)


def lstm(x, state, squash=tf.tanh):
    admit, content, forget, output = tf.split(dense(x, state[0], width=4 * UNITS), 4, 1)
    cell = state[1] * tf.sigmoid(forget + 1) + tf.sigmoid(admit) * tf.tanh(content)
    return squash(cell) * tf.sigmoid(output), cell


def gru(x, state, flipped=False):
    reset, update = tf.split(tf.sigmoid(dense(x, state[0], width=2 * UNITS)), 2, 1)
    content = tf.tanh(dense(x, reset * state[0], width=UNITS, seed=1))
    return [update * content + (1 - update) * state[0] if flipped else update * state[0] + (1 - update) * content]


def unrolled(cell, states, x, lengths=None):
    """In the manner of TensorFlow 1's dynamic_rnn."""
    steps, zeros = tf.shape(x)[1], tf.zeros([tf.shape(x)[0], UNITS])
    inputs = tf.TensorArray(tf.float32, steps).unstack(tf.transpose(x, [1, 0, 2]))

    def step(time, outputs, *old):
        new = cell(tf.ensure_shape(inputs.read(time), [None, 3]), old)
        if lengths is None:
            return time + 1, outputs.write(time, new[0]), *new
        keep = lambda before, after: tf.compat.v1.where(time >= lengths, before, after)
        return time + 1, outputs.write(time, keep(zeros, new[0])), *map(keep, old, new)

    start = [0, tf.TensorArray(tf.float32, steps), *[zeros + 0.5] * states]
    invariants = [tf.TensorShape([]), tf.TensorShape(None), *[tf.TensorShape([None, UNITS])] * states]
    _, outputs, *last = tf.while_loop(lambda time, *_: time < steps, step, start, invariants)
    return outputs.stack(), last


class RecurrentTest(FusionTest):
    def sequences(self, function, *arrays, other=(OTHER,), dynamic=None):
        layers = self.layers(function, *arrays or [X], other=list(other), dynamic=dynamic)
        return layers["LSTMSequence"], layers["GRUSequence"], layers["Loop"]

    def test_keras_layers(self):
        for module in keras, tf_keras:
            layers = module.layers
            cases = {
                "lstm": ([layers.LSTM(UNITS, return_sequences=True, return_state=True)], (1, 0, 0)),
                "last output": ([layers.LSTM(UNITS, go_backwards=True)], (1, 0, 0)),
                "gru": ([layers.GRU(UNITS, return_sequences=True), layers.GRU(3, reset_after=False)], (0, 2, 0)),
                "both ways": ([layers.Bidirectional(layers.GRU(UNITS, return_sequences=True))], (0, 2, 0)),
                "another activation": ([layers.LSTM(UNITS, activation="relu")], (0, 0, 1)),
            }
            for name, (stack, expected) in cases.items():
                with self.subTest(name, module=module.__name__):
                    self.assertEqual(self.sequences(keras_model(module, *stack)), expected)

    @both_dialects
    def test_cells_are_known_by_what_they_compute(self):
        self.assertEqual(self.sequences(lambda x: unrolled(lstm, 2, x)), (1, 0, 0))
        self.assertEqual(self.sequences(lambda x: unrolled(gru, 1, x)), (0, 1, 0))
        self.assertEqual(self.sequences(lambda x: unrolled(lambda x, s: gru(x, s, flipped=True), 1, x)), (0, 1, 0))

    def test_stacked_cells_in_one_loop(self):
        def stacked(x, state):
            first = gru(x, state[2:])
            return *lstm(first[0], state[:2]), *first

        self.assertEqual(self.sequences(lambda x: unrolled(stacked, 3, x)), (1, 1, 0))

    @both_dialects
    def test_rows_of_different_lengths(self):
        for cell, states, expected in (lstm, 2, (1, 0, 0)), (gru, 1, (0, 1, 0)):

            def function(x, lengths, cell=cell, states=states):
                outputs, last = unrolled(cell, states, x, lengths)
                return outputs, last[0]

            arrays, other = (floats(4, 5, 3), np.int32([5, 2, 0, 9])), (OTHER, np.int32([1, 0, 1]))
            self.assertEqual(
                self.sequences(function, *arrays, other=other, dynamic=[[None, None, 3], [None]]), expected
            )

    def test_a_sequence_op_stands_for_the_nodes_of_its_cell(self):
        function = tf.function(lambda x: unrolled(lstm, 2, x), autograph=False)
        graph = mo.convert_model(function.get_concrete_function(tf.TensorSpec(X.shape)))._legalized
        (sequence,) = (op for op in graph if op.type_name == "LSTMSequence")
        names = {name.rpartition("/")[2] for name in fused_origins(sequence)}
        self.assertLessEqual({"MatMul", "split", "Sigmoid", "Sigmoid_1", "Sigmoid_2", "Tanh", "Tanh_1"}, names)

    def test_the_cell_state_of_a_row_that_ends_early(self):
        arrays = floats(4, 5, 3), np.int32([5, 2, 0, 9])
        arrays[0][1, 2:] = np.nan
        layers = self.layers(lambda x, n: unrolled(lstm, 2, x, n), *arrays, dynamic=[[None, None, 3], [None]])
        self.assertEqual((layers["LSTMSequence"], layers["Loop"]), (1, 0))

    def test_keras_masks_with_holes(self):
        x = floats(4, 6, 3) * np.float32([[0, 1, 1, 0, 1, 0], [0] * 6, [1] * 6, [1, 1, 0, 0, 0, 0]])[..., None]
        for module in keras, tf_keras:
            layers = module.layers
            cases = {
                "lstm": ([layers.LSTM(UNITS, return_sequences=True, return_state=True)], (1, 0, 0)),
                "last output": ([layers.GRU(UNITS, go_backwards=True)], (0, 1, 0)),
                "both ways": ([layers.Bidirectional(layers.LSTM(UNITS, return_sequences=True))], (2, 0, 0)),
            }
            for name, (stack, expected) in cases.items():
                with self.subTest(name, module=module.__name__):
                    self.assertEqual(self.sequences(keras_model(module, layers.Masking(), *stack), x), expected)

    def test_an_output_that_is_read_in_the_skipped_steps_needs_the_loop(self):
        def function(x, lengths):
            rows, zeros = tf.transpose(x, [1, 0, 2]), tf.zeros([tf.shape(x)[0], UNITS])

            def step(time, total, state):
                (new,) = gru(rows[time], [state])
                return time + 1, total + new, tf.compat.v1.where(time >= lengths, state, new)

            return tf.while_loop(lambda time, *_: time < tf.shape(x)[1], step, [0, zeros, zeros])[1:]

        layers = self.layers(function, floats(3, 5, 3), np.int32([5, 2, 0]), dynamic=[[None, None, 3], [None]])
        self.assertEqual((layers["GRUSequence"], layers["Loop"]), (0, 1))

    def test_near_misses_stay_loops(self):
        def peephole(x, state):
            return lstm(tf.concat([x, state[1]], 1), state)

        def state_is_read(x, state):
            return *lstm(x, state[:2]), state[2] + state[1]

        for n, (cell, states) in enumerate(
            [(lambda x, s: lstm(x, s, tf.sigmoid), 2), (peephole, 2), (state_is_read, 3)]
        ):
            with self.subTest(n):
                self.assertEqual(self.sequences(lambda x, cell=cell, n=states: unrolled(cell, n, x)), (0, 0, 1))


class LoopFormTest(FusionTest):
    def loop(self, function, *arrays, also=()):
        model = self.check(function, *arrays, also=also, modes=[DYNAMIC])
        (loop,) = [op for op in model._legalized if isinstance(op, Loop)]
        return loop, [op.type_name for op in loop.body if op.inputs and op.outputs], op_counts(model)

    @both_dialects
    def test_rows_pass_through_ports_and_invariants_are_hoisted(self):
        function = lambda x, y: tf.scan(lambda total, row: total * tf.exp(y) + row, x, tf.zeros(tf.shape(x)[1:]))
        loop, body, _ = self.loop(function, floats(4, 3), 0.5, also=[(floats(1, 2), -1.0)])
        self.assertEqual((loop.carried, loop.sliced, len(loop.outputs)), (1, 1, 2))
        self.assertFalse({"Gather", "ScatterUpdate", "Less"} & set(body))

    def test_an_invariant_is_computed_once(self):
        function = lambda x, n: tf.while_loop(lambda i, _: i < n, lambda i, y: (i + 1, y * y + tf.exp(x)), [0, x])
        _, body, _ = self.loop(function, floats(3, low=0, high=0.1), 2, also=[(floats(3), 0), (floats(3), -2)])
        self.assertEqual(sorted(body), ["Add", "Multiply"])

    def test_zero_iterations_give_no_rows_of_an_earlier_inference(self):
        def function(x, n):
            rows = tf.TensorArray(tf.float32, 3, element_shape=[2])
            step = lambda i, rows: (i + 1, rows.write(i, tf.reshape(x, [2]) * tf.cast(i + 1, tf.float32)))
            return tf.while_loop(lambda i, _: i < n, step, [0, rows])[1].stack()

        _, body, _ = self.loop(function, floats(2), 3, also=[(floats(2), 0), (floats(2), 2)])
        self.assertNotIn("ScatterUpdate", body)

    def test_rows_out_of_order_and_uneven_steps_stay(self):
        def function(x):
            count = tf.shape(x)[0]
            step = lambda i, rows: (i + 2, rows.write(count - 1 - i, x[i]))
            return tf.while_loop(
                lambda i, _: i < count, step, [0, tf.TensorArray(tf.float32, count, element_shape=[])]
            )[1].stack()

        loop, body, _ = self.loop(function, floats(5), also=[(floats(2),)])
        self.assertEqual(loop.sliced, 0)
        self.assertLessEqual({"ScatterUpdate", "Less"}, set(body))

    def test_an_unused_branch_output_is_pruned(self):
        function = lambda x, p: tf.cond(p, lambda: (x + 1, tf.exp(x)), lambda: (x * 2, tf.sin(x)))[0]
        self.assertEqual(self.layers(function, X, np.bool_(True)), {"If": 1, "Add": 1, "Multiply": 1})
