import contextlib
import copy
import io
import json
import shutil
import subprocess
import sys

import numpy as np
import tensorflow as tf

import mo
from mo.cli.main import main
from mo.errors import OptionError, ShapeError, UnsupportedError
from mo.ir.types import f32
from mo.ir.verify import verify
from mo.ops.builder import Builder
from mo.ops.control import Assign, ReadValue
from unit_tests.back.ir.test_reader import STORED, FolderTest, stored_answer
from unit_tests.utils.graphs import as_model, op_counts
from unit_tests.utils.oracle import assert_same, assert_shapes_inferred, build_graph, floats, run_model, run_tensorflow


def converted(function, *shapes, **flags):
    graph, outputs = build_graph(function, [floats(1)] * len(shapes), shapes)
    return mo.convert_model(graph.as_graph_def(), output=outputs, **flags)


class AnswersTest(FolderTest):
    def check(self, function, first, *others, dynamic=None):
        """Converted for one shape, written, read and reshaped, it agrees with TensorFlow. Returns the output shapes."""
        graph, outputs = build_graph(function, [floats(1)], [dynamic or [None] * len(first)])
        source = mo.convert_model(graph.as_graph_def(), output=outputs, input={"x0": first})
        found = []
        for shape in others:
            feed = {"x0:0": floats(*(5 if size is None else size for size in shape))}
            for model in copy.copy(source), mo.read_model(source.save(self.folder / "m")):
                verify(model.reshape({"x0": shape})._legalized)
                results = run_model(model, feed)
                for got, want in zip(results, run_tensorflow(graph, outputs, feed), strict=True):
                    assert_same(got, want, 1e-4)
                assert_shapes_inferred(model, results)
                self.assertEqual(op_counts(copy.copy(model).reshape({})), op_counts(model))
            found.append([port.shape for port in model.outputs])
        return found

    def test_a_convolutional_network(self):
        def network(x):
            y = tf.nn.relu(tf.nn.conv2d(tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]), floats(3, 3, 3, 4), 2, "SAME"))
            y = tf.image.resize(tf.nn.avg_pool2d(y, 2, 2, "SAME"), tf.shape(x)[1:3])
            return y, tf.reshape(y, [tf.shape(x)[0], -1])

        shapes = self.check(network, [1, 8, 8, 3], [4, 11, 6, 3], [None, None, None, 3], dynamic=[None, None, None, 3])
        self.assertEqual(shapes, [[(4, 11, 6, 4), (4, 264)], [(None, None, None, 4), (None, None)]])

    def test_only_the_dimensions_that_change_in_a_loop_are_dynamic(self):
        def grow(x):
            def step(total, grown):
                return total * 2 + 1, tf.concat([grown, x], 1)

            loose = [tf.TensorShape([None, None])] * 2
            return tf.while_loop(lambda total, _: tf.reduce_max(total) < 50, step, [tf.abs(x), x], loose)

        for first in [2, 3], [None, None]:
            self.assertEqual(self.check(grow, first, [4, 6]), [[(4, 6), (4, None)]])

    def test_a_loop_of_zero_iterations_keeps_its_initial_shape(self):
        def extend(x):
            def step(y):
                return [tf.concat([y, tf.ones_like(tf.reduce_sum(y, 1, keepdims=True)) * 9], 1)]

            return tf.while_loop(lambda y: tf.reduce_max(y) < 1.5, step, [x], [tf.TensorShape([None, None])])

        self.check(extend, [None, None], [1, 1], [4, 6], [None, None])

    def test_a_scan_over_rows(self):
        def scan(x):
            return tf.scan(lambda state, row: tf.tanh(state) + row, x, tf.zeros_like(x[0]))

        self.assertEqual(self.check(scan, [None, None], [6, 4]), [[(6, 4)]])
        self.assertEqual(self.check(scan, [3, 2], [6, 4], [None, 4]), [[(6, 4)], [(None, 4)]])

    def test_branches(self):
        def choose(x):
            return tf.cond(tf.reduce_sum(x) > 0, lambda: [x * 2, x[:1]], lambda: [-x, x])

        self.assertEqual(self.check(choose, [2, 3], [4, 6], [1, 2]), [[(4, 6), (None, 6)], [(1, 2), (1, 2)]])

    def test_a_branch_that_the_shape_rules_out_need_not_fit(self):
        def choose(x):
            return tf.cond(tf.equal(tf.shape(x)[1], 3), lambda: tf.matmul(x, floats(3, 3)), lambda: x + 1)

        self.check(choose, [None, None], [2, 3], [2, 4])


class ModelTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.model = converted(lambda x, y: tf.matmul(x, floats(3, 4), name="dense") + y, [2, 3], [1, 4])

    def test_the_forms_of_shapes(self):
        for shapes, first in [
            ({"x0:0": [5, 3]}, "[5,3]"),
            ({"x0": (None, 3)}, "[?,3]"),
            ({0: [-1, 3]}, "[?,3]"),
            ({"x0": "[1..8,3]"}, "[1..8,3]"),
            ({"x0": ["2..", 3]}, "[2..,3]"),
            ("x0[7,3]", "[7,3]"),
            ("[7,3],[7,4]", "[7,3]"),
        ]:
            self.assertIs(self.model.reshape(shapes), self.model)
            self.assertEqual(str(self.model._legalized.inputs[0].type), f"f32{first}")

    def test_a_copy_leaves_the_original_alone(self):
        before = self.model.save(self.folder / "m").read_text()
        self.assertEqual(copy.copy(self.model).reshape({"x0": [9, 3]}).outputs[0].shape, (9, 4))
        self.assertEqual(self.model.save(self.folder / "m").read_text(), before)

    def test_a_failure_is_explained_and_changes_nothing(self):
        before = self.model.save(self.folder / "m").read_text()
        for shapes, kind, words in [
            ({"x0": [2, 5]}, ShapeError, r"'dense' \(MatMul\).*\[2,5\]"),
            ({"x1": [3, 4]}, ShapeError, "do not broadcast"),
            ({"x0": [1, 2, 3]}, ShapeError, "rank is fixed"),
            ({"x00": [2, 3]}, OptionError, "Did you mean 'x0"),
            ({"x0": [2, 3], "x0:0": [2, 3]}, OptionError, "two shapes"),
            ({"x0": [2, -5]}, OptionError, "not a dimension"),
            ("x0[2,3]{i32}", OptionError, "nothing else"),
            ("[2,3]", OptionError, "has 2 inputs"),
        ]:
            with self.subTest(shapes), self.assertRaisesRegex(kind, words):
                self.model.reshape(shapes)
        self.assertEqual(self.model.save(self.folder / "m").read_text(), before)

    def test_folded_dimensions_are_not_changed(self):
        graph, outputs = build_graph(lambda x: x / tf.cast(tf.size(x), tf.float32), [floats(1)], [[None]])
        model = mo.convert_model(graph.as_graph_def(), output=outputs, input="x0[2]", static_shape=True)
        with self.assertRaisesRegex(UnsupportedError, "static_shape"):
            mo.read_model(model.save(self.folder / "m")).reshape({"x0": [3]})

    def test_state_keeps_its_shape(self):
        b = Builder()
        total = b.add(b(ReadValue(b.const(np.zeros((1, 3), f32)), "total", f32, (1, 3))), b.parameter("x", f32, [1, 3]))
        b(Assign(total, "total"))
        b.result(total)
        with self.assertRaisesRegex(ShapeError, r"'total' is \[1,3\], but is given f32\[4,3\]"):
            as_model(b).reshape({"x": [4, 3]})


class CommandTest(FolderTest):
    def run_command(self, *words):
        with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as errors:
            return main(["reshape", *map(str, words)]), out.getvalue(), errors.getvalue()

    def test_json(self):
        status, out, _ = self.run_command(STORED, "--input", "x[?,3]", "-o", self.folder, "-n", "v1.2", "--json")
        printed = json.loads(out)
        self.assertEqual((status, printed["xml"]), (0, str(self.folder / "v1.2.xml")))
        self.assertEqual(printed["outputs"], [{"name": "y", "type": "f32", "shape": [None, 3]}])
        self.assertEqual(mo.read_model(printed["xml"]).inputs[0].shape, (None, 3))

    def test_it_can_replace_its_own_input(self):
        for suffix in ".xml", ".bin":
            shutil.copy(STORED.with_suffix(suffix), self.folder)
        xml, x = self.folder / STORED.name, floats(7, 3)
        model = mo.reshape(xml, {"x": [7, 3]}, self.folder)
        for each in model, mo.read_model(xml):
            assert_same(run_model(each, {"x": x})[0], stored_answer(x))
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_a_failure_names_the_layer_and_writes_nothing(self):
        status, out, errors = self.run_command(STORED, "--input", "x[2,4]", "-o", self.folder)
        self.assertEqual((status, out, list(self.folder.iterdir())), (1, "", []))
        self.assertIn("'scaled' (Multiply): the shapes [2,4] and [3] do not broadcast", errors)

    def test_it_needs_no_extra(self):
        script = "import sys; sys.modules.update(tensorflow=None, openvino=None); from mo.cli.main import run; run()"
        command = [sys.executable, "-c", script, "reshape", STORED, "--input", "x[4,3]", "-o", self.folder]
        self.assertIn("Output: y  f32[4,3]", subprocess.check_output(command, text=True, cwd=STORED.parents[4]))
