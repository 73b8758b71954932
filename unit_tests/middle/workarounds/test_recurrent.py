"""Work-arounds for recurrent layers."""

from tempfile import TemporaryDirectory

import numpy as np
import tensorflow as tf

import mo
from mo.middle.workarounds import recurrent
from unit_tests.middle.simplify import test_loops
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


def dense(*parts, width):
    joined = tf.concat(parts, 1)
    return tf.matmul(joined, tf.cast(floats(joined.shape[1], width, low=-1, high=1), joined.dtype))


def gru(x, state, squash=tf.tanh):
    reset, update = tf.split(tf.sigmoid(dense(x, state, width=8)), 2, 1)
    return update * state + (1 - update) * squash(dense(x, reset * state, width=4))


def stacked(x, *cells, steps=None):
    """The last cell's states, for `x` of [steps, batch, 3], in one loop as MultiRNNCell makes it."""

    def step(time, outputs, *states):
        new = [tf.ensure_shape(x[time], [None, 3])]
        for cell, state in zip(cells, states, strict=True):
            new.append(cell(new[-1], state))
        return time + 1, outputs.write(time, new[-1]), *new[1:]

    steps, zeros = steps or tf.shape(x)[0], tf.zeros([tf.shape(x)[1], 4], x.dtype)
    start = [0, tf.TensorArray(x.dtype, steps), *[zeros] * len(cells)]
    invariants = [tf.TensorShape([]), tf.TensorShape(None), *[tf.TensorShape([None, 4])] * len(cells)]
    return tf.while_loop(lambda time, *_: time < steps, step, start, invariants)[1].stack()


class Float64Test(WorkaroundTest):
    def converted(self, *cells):
        x, other = np.float64(floats(5, 2, 3)), np.float64(floats(2, 3, 3))
        return self.check(lambda x: stacked(x, *cells), x, dynamic=[[None, None, 3]], also=[[other]], modes=[DYNAMIC])

    @regression_test_of(recurrent.fuse_float64_sequences)
    def test_stacked_cells_are_fused_only_for_openvino(self):
        model = self.converted(gru, gru)
        self.assertEqual((op_counts(model)["GRUSequence"], op_counts(model)["Loop"]), (2, 0))
        self.assertEqual([op.type_name for op in model.graph if op.bodies()], ["Loop"])

    def test_another_activation_stays_a_loop(self):
        layers = op_counts(self.converted(gru, lambda x, state: gru(x, state, tf.sin)))
        self.assertEqual((layers["GRUSequence"], layers["Loop"]), (1, 1))


def sine_gru(x, steps):
    return stacked(x, lambda x, state: gru(x, state, tf.sin), steps=steps)


class UnrollingTest(WorkaroundTest):
    @regression_test_of(recurrent.unroll_short_recurrence)
    def test_a_short_loop_is_unrolled(self):
        layers = op_counts(self.check(lambda x: sine_gru(x, 5), floats(5, 2, 3), modes=[STATIC]))
        self.assertEqual((layers["Loop"], layers["Sin"]), (0, 5))

    def test_the_ir_still_reshapes(self):
        for steps in 5, None:
            with self.subTest(steps):
                self.check_reshaped(lambda x, steps=steps: sine_gru(x, steps), floats(5, 2, 3), floats(7, 3, 3))

    def test_a_long_loop_stays(self):
        self.assertEqual(op_counts(self.check(lambda x: sine_gru(x, 99), floats(99, 2, 3), modes=[STATIC]))["Loop"], 1)


class EmptySequenceTest(WorkaroundTest):
    @regression_test_of(recurrent.keep_state_of_empty_sequence)
    def test_no_steps_leave_the_initial_state(self):
        def function(x):
            simple = lambda row, state: [tf.nn.relu(dense(row, state[0], width=4))]
            cells = (simple, 1), (test_loops.gru, 1), (test_loops.lstm, 2)
            return [test_loops.unrolled(cell, states, x)[1] for cell, states in cells]

        model = self.check(
            function, floats(2, 5, 3), dynamic=[[None, None, 3]], also=[[floats(3, 0, 3)]], modes=[DYNAMIC]
        )
        with TemporaryDirectory() as folder:
            model.save(f"{folder}/model.xml")
            again = mo.read_model(f"{folder}/model.xml")
            again.reshape({"x0": [2, None, 3]})
            self.assertEqual([op_counts(x)["Select"] for x in (model, again)], [4, 4])
