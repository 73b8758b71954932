import json
import unittest

import tensorflow as tf

import mo
from mo.convert import convert
from mo.options.parse import parse_options
from mo.tools.reference import Reference
from unit_tests.front.tfjs.export import extract_weights
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import assert_same, build_graph, floats, run_model, run_tensorflow

FEED = {"x0:0": floats(2, 40)}


def network(x):
    return tf.matmul(x, tf.constant(floats(40, 30), name="kernel")) + tf.constant(floats(30), name="bias")


class StrippedGraphTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(self)
        self.path = self.folder / "tensorflowjs_model.pb"
        self.graph, outputs = build_graph(network, list(FEED.values()), [(2, 40)])
        (self.want,) = run_tensorflow(self.graph, outputs, FEED)
        graph_def = self.graph.as_graph_def()
        self.weights = extract_weights(graph_def, {})
        self.path.write_bytes(graph_def.SerializeToString())

    def write_manifest(self, weights):
        (self.folder / "shard").write_bytes(b"".join(data for _, data in weights))
        manifest = [{"paths": ["shard"], "weights": [entry for entry, _ in weights]}]
        (self.folder / "weights_manifest.json").write_text(json.dumps(manifest))

    def test_the_manifest_gives_the_weights(self):
        self.write_manifest(self.weights)
        options = parse_options({"input_model": self.folder, "compress_to_fp16": False})
        model = convert(options)
        self.assertEqual(model.warnings, [])
        assert_same(run_model(model, FEED)[0], self.want)
        assert_same(Reference(options, model).run(FEED)[0][0], self.want)

    def test_a_weight_that_the_manifest_lacks_is_refused(self):
        self.write_manifest(self.weights[:1])
        self.assertRaisesRegex(mo.ConversionError, "'bias'.*not in", mo.convert_model, self.path)

    def test_without_a_manifest_there_is_a_warning(self):
        for source in self.path, self.path.read_bytes():
            self.assertRegex("".join(mo.convert_model(source).warnings), "zeros.*weights_manifest.json")

    def test_a_complete_graph_ignores_the_manifest(self):
        self.write_manifest([(entry, bytes(len(data))) for entry, data in self.weights])
        self.path.write_bytes(self.graph.as_graph_def().SerializeToString())
        model = mo.convert_model(self.path, compress_to_fp16=False)
        self.assertEqual(model.warnings, [])
        assert_same(run_model(model, FEED)[0], self.want)
