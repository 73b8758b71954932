import itertools
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.errors import ModelError, OptionError, ShapeError
from unit_tests.utils.oracle import OracleTest, assert_same, build_graph, floats, ints
from unit_tests.utils.stateful import check_stateful

X, W = floats(2, 3), floats(3, 4)


def converted(function, *arrays, shapes=None, **flags):
    graph, outputs = build_graph(function, arrays, shapes or [array.shape for array in arrays])
    return mo.convert_model(graph.as_graph_def(), output=outputs, **flags)


def dense(shape=(2, 3), **flags):
    return converted(lambda x: x @ W, X, shapes=[shape], **flags)


class ShapesTest(OracleTest):
    def test_outputs_follow_the_inputs(self):
        for shape in (2, 3), (None, 3):
            session = mo.Session(dense(shape))
            self.assertEqual(session.output_shapes, {"y0:0": (shape[0], 4)})
            for rows in 5, 1, 0, 300, 2:
                session.set_input_shape("x0", [rows, 3])
                self.assertEqual(session.input_shapes, {"x0:0": (rows, 3)})
                self.assertEqual(session.output_shapes["y0"], (rows, 4))
                assert_same(session.run(x := floats(rows, 3))[0], x @ W)

    def test_a_dynamic_dimension_needs_no_setting(self):
        session = mo.Session(dense())
        session.set_input_shape(0, [None, 3])
        for rows in 7, 3:
            assert_same(session.run({"x0": (x := floats(rows, 3))})["y0"], x @ W)
            self.assertEqual(session.output_shapes[0], (rows, 4))

    def test_inputs_change_one_after_another(self):
        session = mo.Session(converted(tf.subtract, X, X))
        session.set_input_shape("x0", [5, 3])
        with self.assertRaisesRegex(ShapeError, r"(?s)\[5,3\].*\[2,3\]: layer 'Sub'"):
            _ = session.output_shapes
        session.set_input_shape("x1", [5, 3])
        self.assertEqual(session.output_shapes[0], (5, 3))
        a, b = floats(2, 5, 3)
        assert_same(session.run([a, b])[0], a - b)

    def test_a_loop(self):
        def doubled(x):
            return tf.while_loop(lambda n, y: n < tf.shape(x)[1], lambda n, y: (n + 1, y + y), (0, x))[1]

        session = mo.Session(converted(doubled, X))
        session.set_input_shape("x0", [6, 3])
        x = floats(6, 3)
        assert_same(session.run(x, out=np.empty(18, np.float32))[0], x * 8)

    def test_refusals(self):
        session = mo.Session(dense())
        for call, message in [
            (lambda: session.set_input_shape("x", [1, 3]), "no input 'x'"),
            (lambda: session.set_input_shape("x0", [3]), "another rank"),
            (lambda: session.set_input_shape("x0", [-4, 3]), "not a dimension"),
            (lambda: session.run(floats(4, 3)), "set_input_shape"),
            (lambda: session.run({}), "No array"),
            (lambda: session.run([X, X]), "an array each"),
            (lambda: session.run({"x0": X, "x0:0": X}), "mean one input"),
            (lambda: session.run(X.astype(str)), "takes float32"),
            (lambda: mo.Session(dense(static_shape=True)).set_input_shape("x0", [4, 3]), "--static_shape"),
            (lambda: mo.Session(dense(), "ABACUS"), "cannot compile the model for 'ABACUS'"),
            (lambda: mo.Session("model.pb"), "convert_model"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(mo.ConversionError, message):
                call()
        assert_same(session.run(X)[0], X @ W)

    def test_a_file(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        model = dense(input="x0")
        session = mo.Session(model.save(folder / "model"))
        self.assertEqual(list(session.input_shapes), [model.inputs[0].name])
        assert_same(session.run(X)[0], X @ W)
        (folder / "bad.xml").write_text("<net")
        for name in "bad.xml", "gone.xml":
            with self.assertRaisesRegex(ModelError, name):
                mo.Session(folder / name)

    def test_state(self):
        def counted(x):
            return tf.compat.v1.Variable(np.float32([0, 0, 0]), use_resource=True).assign_add(x)

        session = mo.Session(check_stateful(self, counted, X[0]))
        session.run(X[0])
        assert_same(session.run(X[0], out=np.empty(3, np.float32))[0], X[0] * 2)
        session.reset_state()
        assert_same(session.run(X[0])[0], X[0])


class BuffersTest(unittest.TestCase):
    def test_own_buffers_are_reused_and_outlive_growth(self):
        session = mo.Session(dense((None, 3)))
        first, second = session.run(X)[0], session.run(-X)[0]
        self.assertTrue(np.shares_memory(first, second))
        session.run(floats(5000, 3))
        del session
        assert_same(second, -X @ W)

    def test_an_output_can_be_the_next_input(self):
        session, x = mo.Session(converted(lambda x: x[::-1], floats(999))), floats(999)
        assert_same(session.run(session.run(x)[0])[0], x)
        assert_same(session.run(x, out=x)[0], floats(999)[::-1])

    def test_openvino_writes_to_the_callers_buffer(self):
        for shape in (2, 3), (None, 3):
            session, buffer = mo.Session(dense(shape)), np.full(11, 7, np.float32)
            result = session.run(X, out={"y0": buffer})[0]
            assert_same(result, X @ W)
            self.assertEqual(result.ctypes.data, buffer.ctypes.data)
            self.assertEqual(session._request.get_output_tensor(0).data.ctypes.data, buffer.ctypes.data)
            assert_same(session.run(-X)[0], -X @ W)
            assert_same(buffer, np.float32([*(X @ W).flat, 7, 7, 7]))

    def test_the_arrays_of_earlier_runs_are_left_alone(self):
        def looped(x):
            return tf.while_loop(lambda n, y: n < tf.shape(x)[0], lambda n, y: (n + 1, y + y), (0, x))[1]

        functions = [
            lambda x: [x],
            lambda x: [x, -x, x],
            lambda x: [tf.reshape(x, [-1]), x + x],
            lambda x: [y := -x, y, y[None], tf.concat([y, x], 0)],
            lambda x: [*tf.split(x, 3, 1), tf.transpose(x)],
            lambda x: [looped(x), tf.cond(x[0, 0] > 0, lambda: x, lambda: -x)],
        ]
        for (number, function), static in itertools.product(enumerate(functions), [False, True]):
            session = mo.Session(converted(function, X, shapes=[[2 if static else None, 3]]))
            random, earlier = np.random.default_rng(number), []
            for step in range(40):
                x = floats(2 if static else random.choice([1, 2, 2, 9]), 3, seed=step)
                wanted = [np.array(y) for y in function(tf.constant(x))]
                out = {n: np.zeros(60, np.float32) for n in range(len(wanted)) if step and random.random() < 0.6}
                for got, want in zip(session.run(x, out).values(), wanted, strict=True):
                    assert_same(got, want, label=f"function {number}, step {step}")
                earlier += [(array, array.tobytes()) for array in (x, *out.values())]
                self.assertTrue(all(array.tobytes() == data for array, data in earlier), (number, static, step))

    def test_bad_buffers_are_refused_before_any_is_written(self):
        session = mo.Session(converted(lambda x: (-x, x @ W), X, shapes=[[None, 3]]))
        good, frozen = np.zeros(8, np.float32), np.frombuffer(bytes(32), np.float32)
        for buffer, problem in [
            (np.zeros(7, np.float32), "too small"),
            (np.zeros(8), "wrong type"),
            (frozen, "read-only"),
            (np.zeros(16, np.float32)[::2], "not contiguous"),
            ([0] * 8, "not a numpy array"),
        ]:
            with self.assertRaisesRegex(mo.ConversionError, rf"(?s){problem}.*8 elements of float32 \(32 bytes\)"):
                session.run(X, out=[good, buffer])
        with self.assertRaisesRegex(OptionError, "overlap"):
            session.run(X, out=[good, good])
        self.assertFalse(good.any())

    def test_a_dimension_that_depends_on_the_data(self):
        x = np.float32([1, 0, 2, 3])
        session = mo.Session(converted(lambda x: (-x, tf.where(x > 0)), x))
        self.assertEqual(session.output_shapes, {"y0:0": (4,), "y1:0": (None, 1)})
        out = [np.zeros(4, np.float32), np.full(2, -1, np.int64)]
        with self.assertRaisesRegex(ShapeError, "needs 3 elements"):
            session.run(x, out=out)
        self.assertEqual([buffer.tolist() for buffer in out], [[0] * 4, [-1] * 2])
        assert_same(session.run(x - 2)[1], np.int64([[3]]))
        assert_same(session.run(x - 1, out=out)[1], np.int64([[2], [3]]))
        self.assertEqual([buffer.tolist() for buffer in out], [[0, 1, -1, -2], [2, 3]])

    def test_every_kind_of_output(self):
        def outputs(x):
            kinds = [tf.cast(x, kind) for kind in (tf.bool, tf.int64, tf.float16, tf.bfloat16, tf.float64)]
            return x, x, tf.reduce_sum(x), tf.constant([1, 2]), x[:0], tf.shape(x), *kinds

        for shape in (4,), (None,):
            session = mo.Session(converted(outputs, ints(4), shapes=[shape]))
            for seed, lend in enumerate([False, True, True, False]):
                x = ints(4, seed=seed)
                wanted = [np.asarray(y) for y in outputs(tf.constant(x))]
                out = [np.ones_like(y) for y in wanted] if lend else None
                results = session.run(x, out=out)
                for got, want in zip(out or results.values(), wanted, strict=True):
                    assert_same(got, want)

    def test_types_of_inputs(self):
        session = mo.Session(
            converted(lambda n, text: (n + 1, tf.concat([text, text], 0)), np.int32(1), np.array([b"a"]))
        )
        number, texts = session.run([4, ["é"]]).values()
        self.assertEqual((number.tolist(), texts.tolist()), (5, ["é".encode()] * 2))
        for bad, message in (1.5, "takes int32"), (2**40, "cannot hold"):
            with self.assertRaisesRegex(OptionError, message):
                session.run([bad, ["a"]])
        assert_same(mo.Session(dense()).run(np.asfortranarray(X, np.float64))[0], X @ W)
