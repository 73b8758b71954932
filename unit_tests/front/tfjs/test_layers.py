import json
import re
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import h5py
import keras
import numpy as np
import tf_keras

from mo import ConversionError, convert_model
from unit_tests.utils.oracle import assert_same, floats, run_model

X = floats(2, 4, 3)


def in_javascript(*layers):
    """A topology as TensorFlow.js itself saves it."""
    listed = [{"class_name": kind, "config": {"name": f"l{n}", **own}} for n, (kind, own) in enumerate(layers)]
    listed[0]["config"].setdefault("batch_input_shape", [None, 4, 3])
    return {"class_name": "Sequential", "config": {"name": "s", "layers": listed}, "keras_version": "tfjs-layers 4.2.0"}


class LayersModelTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def written(self, topology, weights):
        listed = [
            {"name": name, "shape": x.shape, "dtype": "float32"} | ({"group": "optimizer"} if name == "iter" else {})
            for name, x in weights.items()
        ]
        (self.folder / "w.bin").write_bytes(b"".join(x.astype("<f4").tobytes() for x in weights.values()))
        document = {"modelTopology": topology, "weightsManifest": [{"paths": ["w.bin"], "weights": listed}]}
        (self.folder / "model.json").write_text(json.dumps(document))
        return self.folder

    def exported(self, model):
        """The topology and weights that the converter takes from an .h5 file."""
        model.save(str(self.folder / "model.h5"))
        with h5py.File(self.folder / "model.h5") as file:
            config, version = json.loads(file.attrs["model_config"]), file.attrs["keras_version"]
            groups = file["model_weights"].values()
            weights = {name.removesuffix(":0"): x[name][()] for x in groups for name in x.attrs["weight_names"]}
        return {"keras_version": version, "model_config": config}, weights

    def assert_gives(self, topology, weights, expected):
        model = convert_model(self.written(topology, weights))
        assert_same(run_model(model, {model.inputs[0].name: X})[0], np.asarray(expected))

    def test_models_from_both_versions_of_keras_with_weights_in_any_order(self):
        for library in tf_keras, keras:
            library.utils.set_random_seed(0)
            layers, x = library.layers, library.Input([4, 3])
            (norm := layers.Normalization()).adapt(X * 3 + 1)
            inner = library.Sequential([library.Input([3]), layers.Dense(3, "hard_sigmoid"), layers.Dense(3)])
            y = layers.Bidirectional(layers.LSTM(3), "sum")(layers.TimeDistributed(layers.Dense(3))(norm(x)))
            model = library.Model(x, inner(y))
            topology, weights = self.exported(model)
            with self.subTest(library.__name__):
                self.assert_gives(topology, dict(reversed(weights.items())), model(X))

    def test_a_model_from_javascript(self):
        tf_keras.utils.set_random_seed(0)
        gru = tf_keras.layers.GRU(2, reset_after=False, recurrent_activation="hard_sigmoid")
        hidden, kernel = gru(X).numpy(), floats(2, 5) * 30
        weights = {re.sub(".*/(.*):0", r"l0/\1", weight.name): weight.numpy() for weight in gru.weights}
        topology = in_javascript(
            ("GRU", {"units": 2, "recurrent_activation": "hard_sigmoid", "implementation": None}),
            ("Dense", {"units": 5, "use_bias": False, "activation": "relu6", "kernel_initializer": "other"}),
        )
        self.assert_gives(topology, {**weights, "l1/kernel": kernel, "iter": floats(1)}, np.clip(hidden @ kernel, 0, 6))

    def test_weights_must_fit_the_layers(self):
        topology, kernel = in_javascript(("Dense", {"units": 2, "use_bias": False})), floats(3, 2)
        for pattern, weights in {
            "no weight that is clearly 'l0/kernel'": {"other/kernel": kernel},
            "no weight that is clearly": {"a/l0/kernel": kernel, "b/l0/kernel": kernel},
            "no layer has the weight 'l0/bias'": {"l0/kernel": kernel, "l0/bias": floats(2)},
            "in its layer, but": {"l0/kernel": kernel.T},
        }.items():
            self.assertRaisesRegex(ConversionError, pattern, convert_model, self.written(topology, weights))

    def test_a_document_without_layers(self):
        self.assertRaisesRegex(ConversionError, "'class_name'", convert_model, self.written({"model_config": {}}, {}))

    def test_code_is_refused_before_keras_sees_it(self):
        for layer in ("Lambda", {"function": "abs"}), ("TFOpLambda", {"function": "io.read_file"}):
            folder = self.written(in_javascript(layer), {})
            with mock.patch.object(tf_keras.models, "model_from_json") as build:
                self.assertRaisesRegex(ConversionError, "runs no code", convert_model, folder)
            build.assert_not_called()

    def test_layers_that_keras_lacks_or_computes_differently(self):
        for pattern, layer in {
            "custom layers": ("Mine", {}),
            "other pixels": ("UpSampling2D", {"interpolation": "bilinear"}),
        }.items():
            self.assertRaisesRegex(ConversionError, pattern, convert_model, self.written(in_javascript(layer), {}))
