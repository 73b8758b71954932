"""What an ONNX file holds besides its nodes: names, dimensions, the opset, weights and state."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf

import mo
from mo.back.onnx import writer
from mo.errors import ConversionError
from unit_tests.utils.onnx_runtime import onnx_session, run_onnx
from unit_tests.utils.oracle import assert_same, build_graph, floats, ints

X, WEIGHTS = floats(3, 64), floats(64, 64)


def converted(function, *shapes, dtype=np.float32, **flags):
    graph, outputs = build_graph(function, [np.zeros(1, dtype)] * len(shapes), shapes)
    return mo.convert_model(graph.as_graph_def(), output=outputs, onnx=True, **flags)


def two_layers(x):
    return tf.tanh(x @ WEIGHTS, name="hidden") @ tf.constant(WEIGHTS * 2)


def dims(port):
    return [dim.dim_param or dim.dim_value for dim in port.type.tensor_type.shape.dim]


def op_types(proto):
    return [node.op_type for node in proto.graph.node]


class InterfaceTest(unittest.TestCase):
    def test_names_are_those_of_the_ir(self):
        proto = converted(two_layers, [3, 64], output_names="result").to_onnx()
        self.assertEqual([port.name for port in [*proto.graph.input, *proto.graph.output]], ["x0:0", "result"])
        self.assertIn(("hidden", "hidden:0"), [(node.name, node.output[0]) for node in proto.graph.node])

    def test_outputs_that_are_inputs_constants_or_each_other(self):
        model = converted(lambda x: [x, y := -x, y, tf.constant([7])], [3, 64])
        for got, want in zip(run_onnx(model, {"x0:0": X}), [X, -X, -X, np.int32([7])], strict=True):
            assert_same(got, want)

    def test_only_provably_equal_dimensions_share_a_name(self):
        graph = converted(lambda x, y: [tf.transpose(x), tf.concat([y, y], 0)], [None, None], [None, 2]).to_onnx().graph
        (x, y), (transposed, doubled) = map(dims, graph.input), map(dims, graph.output)
        self.assertEqual(transposed, x[::-1])
        self.assertEqual((len({*x, y[0], doubled[0]}), doubled[1]), (4, 2))

    def test_a_reshape_and_the_other_target(self):
        model = converted(lambda x: tf.reshape(x, [tf.shape(x)[0], -1, 2]), [None, None], input_shape=[1, 4])
        assert_same(run_onnx(model.reshape({"x0": X.shape}), {"x0:0": X})[0], X.reshape(3, -1, 2))
        path = model.save(Path(self.enterContext(tempfile.TemporaryDirectory()), "model.xml"))
        assert_same(run_onnx(mo.read_model(path), {"x0:0": X})[0], X.reshape(3, -1, 2))


class OpsetTest(unittest.TestCase):
    def opset(self, model, chosen=None):
        return model.to_onnx(chosen).opset_import[0].version

    def test_the_default_is_the_oldest_that_has_the_ops(self):
        masked = converted(lambda x: tf.bitwise.bitwise_and(x, 6), [3], dtype=np.int32)
        models = converted(tf.tanh, [3]), masked, converted(tf.nn.gelu, [3])
        self.assertEqual(list(map(self.opset, models)), [17, 18, 20])

    def test_an_older_one_spells_an_op_out_or_refuses(self):
        model = converted(lambda x: tf.nn.gelu(tf.reduce_max(x, 1)), [3, 64])
        for opset in 17, 18, 20, 23:
            self.assertEqual((self.opset(model, opset), "Gelu" in op_types(model.to_onnx(opset))), (opset, opset >= 20))
            assert_same(run_onnx(model, {"x0:0": X}, opset)[0], tf.nn.gelu(X.max(1)).numpy())
        with self.assertRaisesRegex(ConversionError, "(?s)'mask'.*before opset 18"):
            converted(lambda x: tf.bitwise.bitwise_and(x, 6, "mask"), [3], dtype=np.int32, onnx_opset=17)
        with self.assertRaisesRegex(ConversionError, "knows no opset 999"):
            model.to_onnx(999)


class WeightsTest(unittest.TestCase):
    def setUp(self):
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory()), "model.onnx")

    def files(self):
        return {file.name: file.read_bytes() for file in self.path.parent.iterdir()}

    def stored_types(self, model):
        return [x.data_type for x in model.to_onnx().graph.initializer if np.prod(x.dims) > 1024]

    def test_the_streamed_file_is_what_protobuf_would_write(self):
        model = converted(two_layers, [3, 64])
        proto = onnx.load(model.save(self.path))
        self.assertEqual((proto, proto.ByteSize()), (model.to_onnx(), self.path.stat().st_size))

    def test_equal_weights_are_stored_once_also_from_a_body(self):
        def function(x):
            return tf.cond(x[0, 0] > 0, lambda: x @ tf.constant(WEIGHTS), lambda: x) @ WEIGHTS

        model = converted(function, [3, 64])
        self.assertEqual(len(self.stored_types(model)), 1)
        assert_same(run_onnx(model, {"x0:0": abs(X)})[0], abs(X) @ WEIGHTS @ WEIGHTS)

    def test_fp16_only_if_it_is_asked_for_and_does_no_harm(self):
        single, half = onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16
        self.assertEqual(self.stored_types(converted(two_layers, [3, 64])), [single] * 2)
        self.assertEqual(
            self.stored_types(converted(lambda x: x @ (WEIGHTS * 1e5), [3, 64], compress_to_fp16=True)), [single]
        )
        model = converted(lambda x: tf.matmul(x, WEIGHTS, transpose_b=True), [3, 64], compress_to_fp16=True)
        self.assertEqual(self.stored_types(model), [half])
        assert_same(run_onnx(model, {"x0:0": X})[0], X @ np.float32(np.float16(WEIGHTS.T)))

    def test_external_data_comes_and_goes_with_its_model(self):
        model = converted(two_layers, [3, 64])
        with mock.patch.object(writer, "MOST_BYTES", WEIGHTS.nbytes):
            model.save(self.path)
            with self.assertRaisesRegex(ConversionError, "over 2 GB"):
                model.to_onnx()
        onnx.checker.check_model(self.path, full_check=True)
        (got,) = onnxruntime.InferenceSession(self.path).run(None, {"x0:0": X})
        assert_same(got, two_layers(tf.constant(X)).numpy())
        self.assertEqual(sorted(before := self.files()), ["model.onnx", "model.onnx.data"])

        with mock.patch.object(writer, "_header", side_effect=OSError("full")), self.assertRaises(ConversionError):
            model.save(self.path)
        self.assertEqual(self.files(), before)
        model.save(self.path)
        self.assertEqual(list(self.files()), ["model.onnx"])


class StateTest(unittest.TestCase):
    def streamed(self, model, name, chunks):
        session, state, results = onnx_session(model), {}, []
        names = [port.name for port in session.get_outputs()]
        for chunk in chunks:
            outputs = dict(zip(names, session.run(names, {name: chunk, **state}), strict=True))
            state = {key.removeprefix("next_"): x for key, x in outputs.items() if key.startswith("next_state/")}
            results.append(outputs[names[0]])
        return results, sorted(state)

    def test_a_variable_starts_from_its_saved_value_and_keeps_its_type(self):
        first = ints(40, 40, dtype=np.int64) + 2**40
        module, folder = tf.Module(), self.enterContext(tempfile.TemporaryDirectory())
        module.total = total = tf.Variable(first, name="total")
        function = tf.function(lambda x: total.assign_add(x) * 1, [tf.TensorSpec([40, 40], tf.int64, "x")])
        tf.saved_model.save(module, folder, function)
        step = ints(40, 40, dtype=np.int64, seed=1)
        results, names = self.streamed(mo.convert_model(folder, onnx=True), "x", [step] * 2)
        np.testing.assert_array_equal(results, [first + step, first + 2 * step])
        self.assertEqual(names, ["state/total"])

    def test_a_first_value_that_depends_on_the_batch(self):
        x, layer = floats(2, 6, 3), tf.keras.layers.LSTM(4, return_sequences=True)
        want = layer(x).numpy()
        for batch in 2, None:
            function = tf.function(lambda x: layer(x), [tf.TensorSpec([batch, None, 3], name="x")])
            model = mo.convert_model(function, onnx=True, transform="LowLatency2")
            assert_same(np.concatenate(self.streamed(model, "x", np.split(x, 3, 1))[0], 1), want, 1e-4)
