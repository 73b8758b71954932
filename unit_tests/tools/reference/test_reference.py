import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.options.parse import parse_options
from mo.tools.reference import Reference, TensorFlowError
from unit_tests.utils.oracle import assert_same, build_graph, floats, run_model

v1 = tf.compat.v1


def graph_def(function, *arrays):
    return build_graph(function, arrays, [array.shape for array in arrays])[0].as_graph_def()


def both(source, **flags):
    options = parse_options({"input_model": source, **flags})
    model = convert(options)
    return model, Reference(options, model)


class ReferenceTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_cuts_and_frozen_values_apply(self):
        x = floats(2, 3)
        source = graph_def(lambda x, k: tf.add(tf.exp(x, "cut"), k, "sum") * 2, x, np.float32(0))
        _, reference = both(source, input="cut:0,x1->5", output="y0")
        (y,), inner = reference.run({"cut:0": x}, ["sum:0", "x0:0", "nothing:0", "sum:7"])
        assert_same(y, (x + 5) * 2)
        self.assertEqual(list(inner), ["sum:0"])
        self.assertEqual(reference.output_tensors, ["y0:0"])

    def test_an_edge_is_cut_for_one_consumer(self):
        x = floats(3)
        _, reference = both(graph_def(lambda x: tf.subtract(x, x, "gap"), x), input="1:gap,x0")
        assert_same(reference.run({"x0:0": x, "1:gap": 3 * x})[0][0], x - 3 * x)

    def test_preprocessing_and_layouts_apply(self):
        pixels = np.arange(24, dtype=np.uint8).reshape(1, 3, 2, 4)
        flags = {"input": "x0{u8}", "layout": "x0(nhwc->nchw),y0(nhwc->nchw)", "reverse_input_channels": True}
        _, reference = both(graph_def(tf.square, floats(1, 2, 4, 3)), mean_values="[1,2,3]", scale=2, **flags)
        want = ((pixels[:, ::-1] - np.float32([1, 2, 3]).reshape(3, 1, 1)) / 2) ** 2
        assert_same(reference.run({"x0:0": pixels})[0][0], want)

    def test_integers_can_feed_booleans(self):
        _, reference = both(graph_def(tf.logical_not, np.array([True, False])), input="x0{i32}")
        assert_same(reference.run({"x0:0": np.int32([0, 7])})[0][0], np.array([True, False]))

    def test_skipped_and_looping_tensors_are_left_out(self):
        def model(x, flag):
            y = tf.cond(flag, lambda: tf.exp(x, "yes"), lambda: tf.sin(x, "no"))
            return tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, tf.add(y, 1, "step")), (0, y))[1]

        v1.disable_control_flow_v2()
        self.addCleanup(v1.enable_control_flow_v2)
        x = floats(2)
        _, reference = both(graph_def(model, x, np.array(True)), output="y0")
        for flag, name, want in (True, "cond/yes:0", np.exp(x)), (False, "cond/no:0", np.sin(x)):
            feed = {"x0:0": x, "x1:0": np.array(flag)}
            (y,), inner = reference.run(feed, ["cond/yes:0", "cond/no:0", "while/step:0"])
            assert_same(y, want + 3)
            self.assertEqual(list(inner), [name])
            assert_same(inner[name], want)

    def test_a_dead_branch_may_hold_ops_that_are_not_run(self):
        def python(x):
            return v1.py_func(np.negative, [x], tf.float32)

        v1.disable_control_flow_v2()
        self.addCleanup(v1.enable_control_flow_v2)
        x = floats(2)
        source = graph_def(lambda x, flag: tf.cond(flag, lambda: python(python(x)), lambda: x + 1), x, np.array(True))
        assert_same(both(source, input="x0,x1->False", output="y0")[1].run({"x0:0": x})[0][0], x + 1)

    def test_a_saved_model_keeps_its_state_tables_and_large_weights(self):
        (self.folder / "words.txt").write_text("a\nb\n")
        weights, module = floats(200, 200), tf.Module()
        module.total = tf.Variable(1.0)
        words = tf.lookup.TextFileInitializer(str(self.folder / "words.txt"), tf.string, -2, tf.int64, -1)
        module.table = tf.lookup.StaticHashTable(words, -1)

        @tf.function(input_signature=[tf.TensorSpec([1], tf.string, "word")])
        def serve(word):
            row = tf.gather(weights, module.table.lookup(word))
            for _ in tf.range(2):
                module.total.assign_add(weights[0, 0] + tf.reduce_sum(tf.constant(weights) * 0))
            return {"y": row * module.total}

        tf.saved_model.save(module, self.folder / "model", serve)
        _, reference = both(self.folder / "model")
        for run in 1, 2:
            (y,), _ = reference.run({"word": np.array([b"b"], object)})
            assert_same(y, weights[1:2] * (1 + 2 * run * weights[0, 0]))

    def test_a_live_function_runs(self):
        scale = tf.Variable([2.0, 3.0])
        model, reference = both(tf.function(lambda x: x * scale), example_input=floats(2))
        assert_same(reference.run({model.inputs[0].name: floats(2)})[0][0], floats(2) * np.float32([2, 3]))

    def test_a_model_cannot_write_files_or_call_python(self):
        calls = []

        def model(x):
            effects = [
                tf.io.write_file(str(self.folder / "written"), "text"),
                tf.print(x, output_stream=f"file://{self.folder}/printed"),
                tf.Assert(v1.py_func(lambda: calls.append(1) or True, [], tf.bool), [x]),
            ]
            with tf.control_dependencies(effects):
                return x + 1

        x = floats(2)
        for function in model, tf.function(model, autograph=False):
            assert_same(both(graph_def(function, x), output="y0")[1].run({"x0:0": x})[0][0], x + 1)
        self.assertEqual((calls, list(self.folder.iterdir())), ([], []))

    def test_channels_first_ops_run(self):
        def model(x):
            first = {"data_format": "NCHW"}
            y = tf.nn.conv2d(x, floats(3, 2, 2, 4), [1, 1, 2, 1], [[0, 0], [0, 0], [1, 0], [0, 2]], **first)
            spread = tf.nn.conv2d_transpose(x, floats(2, 2, 3, 2), [1, 3, 12, 10], 2, **first)
            return tf.nn.depth_to_space(y, 2, **first), tf.nn.avg_pool2d(x, [2, 3], 1, "SAME", **first), spread

        feed = {"x0:0": floats(1, 2, 6, 5)}
        converted, reference = both(graph_def(model, *feed.values()))
        for got, want in zip(reference.run(feed)[0], run_model(converted, feed), strict=True):
            assert_same(got, want, 1e-4)

    def test_fused_ops_run_as_their_parts(self):
        x, weights, bias = floats(2, 3), floats(3, 4), floats(4)
        y = x @ weights + bias
        answers = {
            "GeluExact": tf.nn.gelu(y),
            "GeluApproximate": tf.nn.gelu(y, approximate=True),
            "_FusedHardSwish": y * tf.nn.relu6(y + 3) / 6,
            "_MklSwish": tf.nn.silu(y),
            "LeakyRelu": tf.nn.leaky_relu(y),
        }
        for step, want in answers.items():
            source = graph_def(lambda x: tf.matmul(x, weights, name="fused") + tf.constant(bias, name="bias"), x)
            fused = next(node for node in source.node if node.name == "fused")
            fused.op = "_FusedMatMul"
            fused.input.append("bias")
            fused.attr["fused_ops"].list.s.extend([b"BiasAdd", step.encode()])
            assert_same(both(source, output="fused")[1].run({"x0:0": x})[0][0], want.numpy(), 1e-5, label=step)

    def test_a_fused_batch_norm_takes_its_four_operands(self):
        x, weights, numbers = floats(2, 3), floats(3, 4), floats(4, 4, low=0.5)

        def model(x):
            for n, row in enumerate(numbers):
                tf.constant(row, name=f"operand{n}")
            return tf.matmul(x, weights, name="fused")

        source = graph_def(model, x)
        fused = next(node for node in source.node if node.name == "fused")
        fused.op = "_FusedMatMul"
        fused.input.extend(f"operand{n}" for n in range(4))
        fused.attr["fused_ops"].list.s.append(b"FusedBatchNorm")
        scale, offset, mean, variance = numbers
        want = (x @ weights - mean) * scale / np.sqrt(variance + 1e-4) + offset
        assert_same(both(source, output="fused")[1].run({"x0:0": x})[0][0], want, 1e-5)

    def test_inputs_that_tensorflow_rejects_name_the_node(self):
        _, reference = both(graph_def(lambda i: tf.gather(floats(3), i, name="pick"), np.int32([0])))
        with self.assertRaisesRegex(TensorFlowError, r"'pick'.*not in \[0, 3\)"):
            reference.run({"x0:0": np.int32([9])})
