"""--transform: the IR runs chunk by chunk, beside TensorFlow on the whole sequence and OpenVINO's own passes."""

import functools
import unittest
from tempfile import TemporaryDirectory

import numpy as np
import tensorflow as tf
import tf_keras
from openvino import passes

import mo
from mo import convert_model, read_model
from mo.errors import ConversionError
from mo.ir.verify import verify
from mo.middle.workarounds.state import assign_dynamic_tensor
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import assert_same, compile_model, floats, ints
from unit_tests.utils.workarounds import regression_test_of

X = floats(2, 6, 3)
KEEP_INITIAL = "LowLatency2[use_const_initializer=False]"


def converted(function, *shapes, dtype=tf.float32, **flags):
    specs = [tf.TensorSpec(shape, dtype, f"x{n}") for n, shape in enumerate(shapes)]
    model = convert_model(tf.function(function).get_concrete_function(*specs), **flags)
    verify(model._legalized)
    return model


def streamed(model, x, *others, size=2):
    """The first output for each chunk, and the states. The second round must equal the first, after a reset."""
    request, rounds = compile_model(model).create_infer_request(), []
    for _ in range(2):
        chunks = [x[:, n : n + size].copy() for n in range(0, x.shape[1], size)]
        rounds.append([request.infer([chunk, *others])[0].copy() for chunk in chunks])
        states = {state.name: state.state.data.copy() for state in request.query_state()}
        request.reset_state()
    np.testing.assert_array_equal(*rounds)
    return rounds[0], states


def with_pass(model, transformation):
    network, manager = model.to_openvino(), passes.Manager()
    manager.register_pass(transformation)
    manager.run_passes(network)
    return network


def built(layer):
    layer(tf.constant(X))
    return lambda x: layer(x)


class LowLatencyTest(unittest.TestCase):
    def assert_streams(self, function, count, op=None, transform="LowLatency2", shapes=([2, 2, 3], [None, None, 3])):
        for shape in shapes:
            model = converted(function, shape, transform=transform)
            chunks, states = streamed(model, X, size=shape[1] or 3)
            assert_same(np.concatenate(chunks, 1), function(tf.constant(X)), 1e-4, str(shape))
            self.assertEqual(len(states), count)
            self.assertTrue(op is None or op_counts(model)[op] == 1, f"{shape}: {op_counts(model)}")
        return model

    def test_layers(self):
        for keras in tf.keras, tf_keras:
            for name, count in ("LSTM", 2), ("GRU", 1), ("SimpleRNN", 1):
                op = name.removeprefix("Simple") + "Sequence"
                with self.subTest(name, keras=keras.__name__):
                    model = self.assert_streams(built(getattr(keras.layers, name)(4, return_sequences=True)), count, op)
                    self.assertEqual(model.warnings, [])

    def test_stacked_layers_one_step_at_a_time(self):
        layers = [kind(4, return_sequences=True) for kind in (tf.keras.layers.LSTM, tf.keras.layers.GRU)]
        self.assert_streams(built(tf.keras.Sequential(layers)), 3, shapes=[[2, 1, 3]])

    def test_a_layer_that_has_no_sequence_op(self):
        self.assert_streams(built(tf.keras.layers.SimpleRNN(4, activation="elu", return_sequences=True)), 1)

    def test_masked_steps_keep_the_state(self):
        x = X.copy()
        x[0, 1:4] = x[1, 5] = 0
        layer = tf.keras.layers.LSTM(4)
        function = built(lambda x: layer(x, mask=tf.reduce_any(x != 0, -1)))
        chunks, _ = streamed(converted(function, [2, 2, 3], transform="LowLatency2"), x)
        for n, chunk in enumerate(chunks, 1):
            assert_same(chunk, function(tf.constant(x[:, : 2 * n])), 1e-4)

    def test_initial_state_as_in_openvino(self):
        layer, first = tf.keras.layers.GRU(4, return_sequences=True), floats(2, 4, seed=1)
        built(layer)

        def function(x, state):
            return layer(x, initial_state=[state])

        for zeros, transform in (True, "LowLatency2"), (False, KEEP_INITIAL):
            model = converted(function, [2, 2, 3], [2, 4], transform=transform)
            ours, states = streamed(model, X, first)
            plain = converted(function, [2, 2, 3], [2, 4])
            theirs, their_states = streamed(with_pass(plain, passes.LowLatency2(zeros)), X, first)
            assert_same(np.concatenate(ours, 1), function(X, tf.constant(first * (not zeros))), 1e-4)
            assert_same(np.stack(ours), np.stack(theirs), 1e-4)
            assert_same(np.ravel([*states.values()]), np.ravel([*their_states.values()]), 1e-4)
            self.assertEqual(any("starts its state from zeros" in warning for warning in model.warnings), zeros)

    def test_scan_with_integer_state(self):
        def function(x):
            counts = tf.scan(lambda n, row: n + tf.cast(row > 0, tf.int64), tf.transpose(x, [1, 0, 2]), start)
            return tf.transpose(tf.cast(counts, tf.float32), [1, 0, 2])

        start = tf.ones([2, 3], tf.int64)
        self.assert_streams(function, 1, transform=KEEP_INITIAL, shapes=[[2, 2, 3]])

    def test_loop_that_indexes_its_sequence(self):
        def function(x):
            def step(t, state):
                return t + 1, tf.tanh(state + x[:, t])

            return tf.while_loop(lambda t, _: t < tf.shape(x)[1], step, [0, tf.zeros([2, 3])])[1]

        chunks, _ = streamed(converted(function, [2, 2, 3], transform="LowLatency2"), X)
        assert_same(chunks[-1], function(tf.constant(X)), 1e-4)

    def test_fused_op(self):
        def function(x, output):
            x, state, peephole = tf.transpose(x, [1, 0, 2]), tf.zeros([2, 4]), tf.zeros([4])
            outputs = tf.raw_ops.BlockLSTM(
                seq_len_max=tf.shape(x, tf.int64)[0], x=x, cs_prev=state, h_prev=state, w=floats(7, 16),
                wci=peephole, wcf=peephole, wco=peephole, b=floats(16), cell_clip=-1,
            )  # fmt: skip
            return tf.transpose(outputs[output], [1, 0, 2])

        for output in 1, 6:  # the cell states come from a Loop, and the hidden ones from an LSTMSequence
            self.assert_streams(lambda x, output=output: function(x, output), 2, shapes=[[2, 2, 3]])

    @regression_test_of(assign_dynamic_tensor)
    def test_reading_and_reshaping(self):
        function, folder = built(tf.keras.layers.LSTM(4, return_sequences=True)), TemporaryDirectory()
        model = converted(function, [None, None, 3], transform=[("LowLatency2", {})])
        read = read_model(model.save(f"{self.enterContext(folder)}/model")).reshape({"x0": [2, 3, 3]})
        network = model.to_openvino()
        network.reshape([2, 3, 3])
        static = converted(function, [None, None, 3], batch=2, transform="LowLatency2")
        with self.assertRaisesRegex(ConversionError, "convert the source model again"):
            static.reshape({"x0": [5, 1, 3]})
        for reshaped in read, network, static.reshape({"x0": [2, 3, 3]}):
            assert_same(np.concatenate(streamed(reshaped, X, size=3)[0], 1), function(X), 1e-4)
        recorded = read.to_openvino().get_rt_info(["conversion_parameters", "transform"])
        self.assertEqual(recorded.astype(str), "LowLatency2")

    def test_other_loops_start_anew(self):
        def function(x):
            root = tf.while_loop(lambda n, _: n < 9, lambda n, y: (n + 1, (y + x * x / y) / 2), [0, x * x + 1])[1]
            return tf.linalg.inv(root[:, :, :2] + 9 * tf.eye(2))

        model = converted(function, [2, 2, 3], transform="LowLatency2")
        self.assertEqual(op_counts(model)["ReadValue"], 0)
        self.assertIn("LowLatency2 has no effect", model.warnings[-1])

    def test_state_that_is_a_variable_already(self):
        function = built(tf.keras.layers.LSTM(4, stateful=True))
        self.assertEqual(op_counts(converted(function, [2, 2, 3], transform="LowLatency2"))["ReadValue"], 2)

    def test_refusals(self):
        layers, gru = tf.keras.layers, built(tf.keras.layers.GRU(4))

        def indexed(step):
            loop = {"loop_vars": [0, tf.zeros([1, 3])], "shape_invariants": [tf.TensorShape(None)] * 2}
            return lambda x: tf.while_loop(lambda t, _: t < 2, lambda t, y: (t + 1, step(x, t, y)), **loop)[1]

        for n, (function, message) in enumerate([
            (built(layers.Bidirectional(layers.LSTM(4))), "from the end"),
            (built(layers.SimpleRNN(4, go_backwards=True)), "from the end"),
            (lambda x: gru(2 * tf.reverse_sequence(x, [2, 1], 1, 0)), "from the end"),
            (lambda x: tf.cond(x[0, 0, 0] > 0, lambda: gru(x), lambda: -gru(x)), "inside a loop or a branch"),
            (indexed(lambda x, t, y: tf.tanh(y + x[:1, 1 - t])), "in order"),
            (indexed(lambda x, t, y: tf.concat([y, x[:, t]], 0)), "changes shape"),
        ]):  # fmt: skip
            with self.subTest(n), self.assertRaisesRegex(ConversionError, message):
                converted(function, [2, 2, 3], transform="LowLatency2")

    def test_reversed_features_are_not_a_reversed_sequence(self):
        gru = built(tf.keras.layers.GRU(4, return_sequences=True))
        self.assert_streams(lambda x: gru(tf.reverse(x, [2])), 1, shapes=[[2, 2, 3]])


def accumulator(dtype=tf.float32, batch=2, combine=tf.add, transform=None, **flags):
    with tf.Graph().as_default() as graph:
        x, state = (tf.compat.v1.placeholder(dtype, [batch, 1], name) for name in ("x", "old"))
        tf.identity(new := combine(x, state, name="new"), "y")
        tf.concat([new, new], 1, "wide")
    return convert_model(graph.as_graph_def(), transform=transform, **{"input": "x,old", "output": "y,new"} | flags)


def pairing(**names):
    return "MakeStateful", {"param_res_names": names}


class MakeStatefulTest(unittest.TestCase):
    def test_as_in_openvino(self):
        model, x = accumulator(transform="MakeStateful[param_res_names={'old:0':'new:0'}]"), floats(2, 5)
        self.assertEqual([port.name for port in model.inputs + model.outputs], ["x:0", "y:0"])
        read = read_model(model.save(f"{self.enterContext(TemporaryDirectory())}/model")).reshape({"x": [2, 1]})
        theirs = streamed(with_pass(accumulator(), passes.MakeStateful({"old:0": "new:0"})), x, size=1)
        for ours in streamed(model, x, size=1), streamed(read, x, size=1):
            assert_same(np.concatenate(ours[0], 1), tf.cumsum(x, 1))
            np.testing.assert_equal(ours, theirs)

    def test_types(self):
        for dtype in np.int64, np.int16, np.float64, np.float16, bool:
            x, combine = ints(2, 5, low=0, high=2).astype(dtype), tf.logical_or if dtype is bool else tf.add
            chunks, _ = streamed(accumulator(dtype, combine=combine, transform=pairing(old="new")), x, size=1)
            assert_same(np.concatenate(chunks, 1), np.cumsum(x, 1).astype(dtype))

    def test_recurrent_layer_with_both_transformations(self):
        layer = tf.keras.layers.LSTM(4, return_sequences=True, return_state=True)
        built(layer)
        model = converted(
            lambda x, h, c: dict(zip(("a", "h", "i"), layer(x, initial_state=[h, c]), strict=True)),
            *([2, 2, 3], [2, 4], [2, 4]),
            transform=[pairing(x1="h", x2="i"), "LowLatency2"],
        )
        chunks, states = streamed(model, X)
        assert_same(np.concatenate(chunks, 1), layer(X)[0], 1e-4)
        self.assertEqual(sorted(states), ["x1h", "x2i"])

    def test_is_not_compared_with_tensorflow(self):
        flags = {"transform": "LowLatency2", "input_model": tf.function(tf.tanh, [tf.TensorSpec([1])])}
        for tool in mo.check, functools.partial(mo.testcase, output_dir=self.enterContext(TemporaryDirectory())):
            with self.assertRaisesRegex(ConversionError, "TensorFlow keeps no such state"):
                tool(**flags)

    def test_refusals(self):
        for flags, message in [
            ({"transform": pairing(odd="new")}, "'odd', which is not an input"),
            ({"transform": pairing(old="wide")}, "'wide', which is not an output"),
            ({"transform": pairing(old="wide"), "output": "y,wide"}, "cannot feed the output 'wide'"),
            ({"transform": pairing(old="new", x="new")}, "twice"),
            ({"transform": pairing(old="new"), "output": "new"}, "without outputs"),
            ({"transform": pairing(old="new"), "batch": None}, "size of the first state"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(ConversionError, message):
                accumulator(**flags)
