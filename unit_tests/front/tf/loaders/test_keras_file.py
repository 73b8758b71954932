import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import h5py
import keras
import numpy as np
import tensorflow as tf
import tf_keras

from mo import ConversionError, convert_model
from unit_tests.utils.oracle import assert_same, floats, run_model

X = floats(2, 3)
FORMS = [(library, suffix) for library in (keras, tf_keras) for suffix in (".keras", ".h5")]


class KerasFileTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def saved(self, library, suffix, finish=None):
        x = library.Input([3], name="x")
        y = library.layers.Dense(4, "relu", kernel_regularizer="l2")(x)
        model = library.Model(x, finish(y) if finish else y)
        model.compile("adam", "mse")
        path = self.folder / f"{library.__name__}{suffix}"
        model.save(str(path))
        return model, path

    def assert_converts(self, model, source):
        assert_same(run_model(convert_model(source), {"x": X, "x:0": X})[0], np.asarray(model(X)))

    def test_both_formats_of_both_versions(self):
        for library, suffix in FORMS:
            with self.subTest(library=library.__name__, suffix=suffix):
                self.assert_converts(*self.saved(library, suffix))

    def test_the_name_does_not_matter(self):
        model, path = self.saved(keras, ".keras")
        self.assert_converts(model, path.read_bytes())
        self.assert_converts(model, path.rename(path.with_suffix(".zip")))

    def test_a_lambda_is_refused_before_keras_sees_it(self):
        for library, suffix in FORMS:
            _, path = self.saved(library, suffix, library.layers.Lambda(lambda x: x * 2))
            with mock.patch.object(library.models, "load_model") as load_model:
                self.assertRaisesRegex(ConversionError, "Lambda layer", convert_model, path)
            load_model.assert_not_called()

    def test_an_op_layer_may_only_compute(self):
        model, path = self.saved(tf_keras, ".h5", lambda y: tf.concat([tf.nn.relu6(y) + 1, y[:, :2]], 1))
        self.assert_converts(model, path)
        with h5py.File(path, "r+") as file:
            file.attrs["model_config"] = file.attrs["model_config"].replace("nn.relu6", "io.read_file")
        self.assertRaisesRegex(ConversionError, "'io.read_file'", convert_model, path)

    def test_weights_cannot_come_from_another_file(self):
        _, path = self.saved(tf_keras, ".h5")
        with h5py.File(path, "r+") as file:
            file["model_weights/more"] = h5py.ExternalLink("other.h5", "/")
        self.assertRaisesRegex(ConversionError, "another file", convert_model, path)

    def test_weights_alone_and_damaged_files(self):
        model, path = self.saved(keras, ".h5")
        model.save_weights(self.folder / "only.weights.h5")
        self.assertRaisesRegex(ConversionError, "load_weights", convert_model, self.folder / "only.weights.h5")
        self.assertRaisesRegex(ConversionError, "damaged", convert_model, path.read_bytes()[:3000])

    def test_without_keras_2_the_message_names_it(self):
        for layer in tf_keras.layers.DepthwiseConv2D(2), tf_keras.layers.Activation("hard_sigmoid"):
            tf_keras.Sequential([tf_keras.Input([4, 4, 2]), layer]).save(path := self.folder / "old.h5")
            with mock.patch.dict(sys.modules, tf_keras=None):
                self.assertRaisesRegex(ConversionError, r"tf-keras.*\.\[all\]", convert_model, path)

    def test_without_keras_2_plain_layers_still_convert(self):
        model = tf_keras.Sequential([tf_keras.Input([4]), tf_keras.layers.Dense(3)])
        model.save(path := self.folder / "old.h5")
        with mock.patch.dict(sys.modules, tf_keras=None):
            self.assertEqual(convert_model(path).outputs[0].shape, (None, 3))

    def lookup_model(self, library, vocabulary):
        x = library.Input([2], dtype="string", name="x")
        first = library.layers.StringLookup(vocabulary=vocabulary)(x)
        adapted = library.layers.StringLookup()
        adapted.adapt(["dog", "dog", "eel"])
        numbers = library.layers.IntegerLookup(vocabulary=[2, 0])(adapted(x))
        model = library.Model(x, library.layers.Embedding(9, 3)(library.layers.Concatenate()([first, numbers])))
        model.save(str(path := self.folder / "lookup.keras"))
        return model, path

    def test_lookup_layers_keep_their_vocabularies(self):
        words = np.array([["cat", "dog"], ["eel", "fox"]])
        for library in keras, tf_keras:
            with self.subTest(library.__name__):
                model, path = self.lookup_model(library, ["fox", "cat", "dog"])
                assert_same(run_model(convert_model(path), {"x": words})[0], np.asarray(model(tf.constant(words))))

    def test_a_vocabulary_cannot_come_from_another_file(self):
        (words := self.folder / "words.txt").write_text("cat\ndog\n")
        _, path = self.lookup_model(tf_keras, str(words))
        self.assertRaisesRegex(ConversionError, "vocabulary from another file", convert_model, path)

    def test_without_tensorflow_the_message_names_the_extra(self):
        model, path = self.saved(keras, ".keras")
        with mock.patch.dict(sys.modules, tensorflow=None):
            for source in model, path:
                self.assertRaisesRegex(ConversionError, r"\.\[check\]", convert_model, source)
