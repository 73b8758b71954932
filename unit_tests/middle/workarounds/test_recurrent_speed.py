"""Sequence ops that are faster as steps."""

from unittest import mock

import numpy as np
import tensorflow as tf

from mo.middle.workarounds import recurrent_speed
from unit_tests.middle.fuse import test_unrolled as cells
from unit_tests.middle.simplify import test_loops as loops
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, floats
from unit_tests.utils.workarounds import regression_test_of


def both_ways(cell, x):
    inputs = tf.unstack(x, axis=1)
    return [tf.stack(cells.static_rnn(cell, steps), 1) for steps in (inputs, inputs[::-1])]


class RecurrentSpeedTest(OracleTest):
    @regression_test_of(recurrent_speed.unroll_gru)
    def test_a_small_gru_is_unrolled_only_with_static_shapes(self):
        for mode, expected in (STATIC, (0, 2 * (3 + 3 * 4))), (DYNAMIC, (2, 0)):
            model = self.check(lambda x: both_ways(cells.gru, x), cells.X, dynamic=[[None, 4, 3]], modes=[mode])
            layers = op_counts(model)
            self.assertEqual((layers["GRUSequence"], layers["MatMul"]), expected)

    def test_the_batch_sizes_at_which_the_plugin_fuses_the_matmuls_of_a_step(self):
        for batch in 4, 8:
            self.check(lambda x: both_ways(cells.gru, x), floats(batch, 3, 3), modes=[STATIC], tolerance=1e-4)

    def test_a_gru_of_one_unit_compiles(self):
        function = lambda x, state: cells.static_rnn(cells.gru, tf.unstack(x, axis=1), [state])
        with mock.patch.object(cells, "UNITS", 1):
            model = self.check(function, floats(4, 3, 3), floats(4, 1), modes=[STATIC])
        self.assertEqual(op_counts(model)["GRUSequence"], 1)

    def test_a_gru_whose_length_a_reshape_may_change_stays(self):
        function = lambda x: loops.unrolled(loops.gru, 1, x)
        self.assertEqual(op_counts(self.check(function, cells.X, modes=[STATIC]))["GRUSequence"], 1)

    @regression_test_of(recurrent_speed.unroll_embedded_lstm)
    def test_a_small_embedding_is_projected_while_converting(self):
        for words, batch, sequences in (6, 64, 0), (6, 2, 2), (200, 64, 2):
            table = floats(words, 128, low=-0.1, high=0.1)
            ids = np.random.default_rng(0).integers(words, size=(batch, 3), dtype=np.int32)
            function = lambda x, table=table: both_ways(cells.lstm, tf.gather(table, x))
            with self.subTest(words=words, batch=batch):
                self.assertEqual(op_counts(self.check(function, ids, modes=[STATIC]))["LSTMSequence"], sequences)
