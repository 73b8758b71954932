import tempfile
import unittest

import keras
import numpy as np
import tensorflow as tf
import tf_keras

from mo import ConversionError, convert_model
from mo.front.formats import load
from mo.options.parse import parse_options
from unit_tests.utils.oracle import assert_same, floats, run_model

X, W = floats(2, 3), floats(3, 4)
SPEC = tf.TensorSpec([None, 3], tf.float32)


class Dense(tf.Module):
    def __init__(self):
        self.weights, self.offset = tf.Variable(W), tf.constant(floats(200, 4))

    @tf.function(input_signature=[SPEC])
    def predict(self, x):
        return {"scores": x @ self.weights + self.offset[7]}


class LiveTest(unittest.TestCase):
    def assert_converts(self, source, feed, want, **flags):
        """The signature, if there is one, has the names of `feed` and `want`, and the numbers are `want`'s."""
        loaded = load(parse_options({"input_model": source, **flags}))
        if not all(name.endswith(":0") for name in feed):
            self.assertEqual((list(loaded.inputs), list(loaded.outputs)), (list(feed), list(want)))
        feed = {**feed, **{str(ref): feed[name] for name, ref in loaded.inputs.items()}}
        model = convert_model(source, **flags)
        for got, expected in zip(run_model(model, feed), want.values(), strict=True):
            assert_same(got, np.asarray(expected))
        return model


class GraphTest(LiveTest):
    def graph(self, make_weights):
        with tf.Graph().as_default() as graph:
            tf.matmul(tf.compat.v1.placeholder(tf.float32, [None, 3], "x"), make_weights(W), name="y")
        return graph

    def test_a_graph_and_its_messages(self):
        graph = self.graph(tf.constant)
        with graph.as_default():
            meta_graph = tf.compat.v1.train.export_meta_graph()
        for source in graph, graph.as_graph_def(), meta_graph:
            self.assert_converts(source, {"x:0": X}, {"y:0": X @ W})

    def test_a_session_gives_its_variables_present_values(self):
        for resource in False, True:
            graph = self.graph(lambda value, resource=resource: tf.compat.v1.Variable(value, use_resource=resource))
            with tf.compat.v1.Session(graph=graph) as session:
                with self.assertRaisesRegex(ConversionError, "not initialised"):
                    convert_model(session, output="y")
                session.run(tf.compat.v1.global_variables()[0].assign(2 * W))
                self.assert_converts(session, {"x:0": X}, {"y:0": 2 * X @ W}, output="y")


class FunctionTest(LiveTest):
    def test_modules_and_their_functions(self):
        module = Dense()
        holders = tf.train.Checkpoint(model=module), tf.train.Checkpoint(module)
        for source in module, module.predict, module.predict.get_concrete_function(), *holders:
            with self.subTest(source):
                self.assert_converts(source, {"x": X}, module.predict(X))

    def test_a_loaded_saved_model(self):
        module, folder = Dense(), self.enterContext(tempfile.TemporaryDirectory())
        tf.saved_model.save(module, folder, {"one": module.predict, "two": module.predict})
        loaded = tf.saved_model.load(folder)
        self.assert_converts(loaded, {"x": X}, module.predict(X), signature="two")
        self.assert_converts(loaded.predict, {"x": X}, module.predict(X))
        with self.assertRaisesRegex(ConversionError, "'one', 'two'"):
            convert_model(loaded)

    def test_inputs_come_from_an_example_or_from_the_flags(self):
        function = tf.function(lambda a, b: (a - b, a * b))
        feed, want = {"a": X, "b": X[:1]}, {"output_0": X - X[:1], "output_1": X * X[:1]}
        for flags in (
            {"example_input": (X, X[:1])},
            {"example_input": {"a": tf.constant(X), "b": SPEC}},
            {"input": "a[?,3],b[1,3]{f32}"},
            {"input_shape": "[2,3],[1,3]"},
        ):
            with self.subTest(flags):
                self.assert_converts(function, feed, want, **flags)
        with self.assertRaisesRegex(ConversionError, "example_input"):
            convert_model(function)
        with self.assertRaisesRegex(ConversionError, "cannot trace"):
            convert_model(function, example_input=(X, W))

    def test_chosen_shapes_apply_before_tracing(self):
        function = tf.function(lambda x: x * (x.shape[0] or 5))
        self.assert_converts(function, {"x": X}, {"output_0": X * 2}, example_input=X[:1], input="x[2,3]")

    def test_a_checkpoint_is_not_ignored(self):
        self.assertRaisesRegex(ConversionError, "own weights", convert_model, Dense(), input_checkpoint="ckpt")

    def test_other_objects_are_refused(self):
        for source, pattern in (7, "not int"), (tf.Module(), "nothing to call"):
            with self.assertRaisesRegex(ConversionError, pattern):
                convert_model(source)


class KerasTest(LiveTest):
    def test_a_functional_model_keeps_its_names_and_does_not_train(self):
        for library in keras, tf_keras:
            with self.subTest(library.__name__):
                layers = library.layers
                left, right = library.Input([3], name="Left"), library.Input([3], name="right")
                hidden = layers.BatchNormalization()(layers.Dropout(0.5)(layers.Subtract()([left, right])))
                model = library.Model([left, right], [layers.Dense(2, name="z")(hidden), layers.ReLU(name="a")(hidden)])
                want = dict(zip("za", model([X, -X]), strict=True))
                converted = self.assert_converts(model, {"Left": X, "right": -X}, want)
                self.assertEqual(converted.inputs[0].shape, (None, 3))

    def test_dicts_name_the_ports(self):
        for library in keras, tf_keras:
            with self.subTest(library.__name__):
                inputs = {"b": library.Input([3], name="b"), "a": library.Input([3], name="a")}
                difference = library.layers.Subtract()([inputs["a"], inputs["b"]])
                model = library.Model(inputs, {"z": difference, "c": library.layers.ReLU()(difference)})
                self.assert_converts(model, {"a": X, "b": -X}, {"c": np.maximum(2 * X, 0), "z": 2 * X})

    def test_layers_and_subclasses_take_an_example(self):
        for library in keras, tf_keras:

            class Doubler(library.Model):
                def call(self, inputs, training=True):
                    return inputs * (3.0 if training else 2.0)

            with self.subTest(library.__name__):
                layer = library.layers.Dense(2)
                self.assert_converts(layer, {"inputs": X}, {"output_0": layer(X)}, example_input=X)
                self.assert_converts(Doubler(), {"inputs": X}, {"output_0": 2 * X}, example_input=X)
