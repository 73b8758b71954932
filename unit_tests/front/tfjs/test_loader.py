import copy
import json
import random
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

from mo.convert import convert
from mo.errors import ConversionError, ModelError
from mo.front.tf.extractors.utils import converting
from mo.front.tf.graph.node import TensorRef
from mo.front.tfjs.document import read_document
from mo.front.tfjs.loader import load_tfjs
from mo.options import Options
from unit_tests.front.tfjs.export import export, write
from unit_tests.utils.oracle import assert_same, build_graph, floats, ints, run_model, run_tensorflow

X = floats(1, 5, 5, 16)
FEED = {"x0:0": X}


def network(x):
    kernel = tf.constant(ints(3, 3, 16, 8, low=-100, high=100) / 64, tf.float32, name="kernel")  # exact as bytes
    y = tf.nn.conv2d(x, kernel, 1, "SAME")
    y = tf.compat.v1.nn.fused_batch_norm(y, *[floats(8, low=0.1, seed=i) for i in range(4)], is_training=False)[0]
    return tf.gather(tf.nn.relu(y), tf.constant([7, 2, 3], tf.int64, name="picks"), axis=3)


def load(path):
    return load_tfjs(path, read_document(path))


class TfjsTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.graph, _ = build_graph(network, [X], [X.shape])
        self.new_folder()

    def new_folder(self):
        """Shards that are still mapped cannot be overwritten on Windows."""
        self.folder = Path(tempfile.mkdtemp(dir=self.root))
        return self.folder

    def load(self, document):
        return load(write(document, self.folder))


class ConversionTest(TfjsTest):
    def check(self, function=network, edit=None, **how):
        graph, outputs = build_graph(function, [X], [X.shape])
        document = export(graph, self.new_folder(), **how)
        if edit:
            edit(document)
        model = convert(Options(write(document, self.folder), outputs=tuple(outputs)))
        for got, want in zip(run_model(model, FEED), run_tensorflow(graph, outputs, FEED), strict=True):
            assert_same(got, want)
        return model

    def test_new_and_old_json(self):
        def add_unknown_fields(document):
            document["novelty"] = document["modelTopology"]["node"][0]["novelty"] = {"a": [1]}
            del document["format"], document["modelTopology"]["versions"]

        self.check()
        self.check(old=True, edit=add_unknown_fields)

    def test_groups_of_shards_that_cut_through_numbers(self):
        self.check(shard_bytes=333, groups=3)

    def test_quantised_weights_are_ordinary_constants(self):
        plain = sorted(type(op).__name__ for op in self.check()._legalized.ordered())
        for kind in "uint8", "uint16", "float16":
            model = self.check(quantized={"kernel": kind, "picks": "uint8"}, shard_bytes=501)
            self.assertEqual(sorted(type(op).__name__ for op in model._legalized.ordered()), plain)

    def test_constants_in_functions(self):
        self.check(lambda x: tf.function(network, autograph=False)(x))

    def test_large_constants_of_narrowed_types(self):
        self.check(lambda x: [tf.where(ints(3, 5, 5, 16) > 0, x, 0), tf.constant(ints(2000, dtype=np.int64)), x + 1])

    def test_every_type(self):
        arrays = [
            ints(2, 3, dtype=np.int64),
            ints(5) > 0,
            np.array([[b"", b"caf\xc3\xa9"], [b"\xff\0", b"x"]], object),
            np.array([1 + 2j, -3j], np.complex64),
            np.array(0.5),
            floats(3, dtype=np.float16),
            ints(3, low=0, dtype=np.uint8),
            floats(0, 2),
        ]
        with tf.Graph().as_default() as graph:
            names = [tf.constant(array).op.name for array in arrays]
        nodes = self.load(export(graph, self.folder, shard_bytes=7)).graph.nodes
        for name, array in zip(names, arrays, strict=True):
            with converting(self.fail):
                np.testing.assert_array_equal(nodes[name].array("value"), array, strict=True)

    def test_signature_in_either_place(self):
        inputs = {"image": {"name": "x0:0"}, "frozen": {"name": "kernel:0"}, "pruned": {"name": "gone:0"}}
        signature = {"signature": {"inputs": inputs, "outputs": {"scores": {"name": "y0:0"}}}}
        document = export(self.graph, self.folder)
        for extra in signature, {"userDefinedMetadata": signature}:
            model = self.load(document | extra)
            self.assertEqual((model.inputs, model.outputs), ({"image": TensorRef("x0")}, {"scores": TensorRef("y0")}))

    def test_the_initializer_fills_the_tables_that_the_model_reads(self):
        def table():
            return tf.raw_ops.HashTableV2(key_dtype=tf.int32, value_dtype=tf.float32, name="table")

        with tf.Graph().as_default() as initializer:
            tf.raw_ops.LookupTableImportV2(table_handle=table(), keys=[1, 2], values=[0.5, 2.0], name="fill")
        with tf.Graph().as_default() as by_name:
            table()
        with tf.Graph().as_default() as by_id:
            tf.compat.v1.placeholder(tf.resource, [], "handle")

        model = self.load(export(by_name, self.folder, initializer=initializer))
        (fill,) = (model.graph.nodes[name] for name in model.initializers)
        self.assertEqual(fill.inputs[0], TensorRef("table"))
        self.assertEqual(model.graph.nodes[fill.inputs[2].node].array("value").tolist(), [0.5, 2.0])

        model = self.load(
            export(by_id, self.new_folder(), initializer=initializer)
            | {"signature": {"inputs": {"handle": {"name": "handle:0", "resourceId": 4}}}}
            | {"initializerSignature": {"outputs": {"table": {"name": "table:0", "resourceId": 4}}}}
        )
        self.assertEqual(model.graph.nodes["handle"].inputs, model.graph.nodes[model.initializers[0]].inputs[:1])
        self.assertEqual(model.inputs, {})


class BadInputTest(TfjsTest):
    def setUp(self):
        super().setUp()
        self.document = export(self.graph, self.folder)
        self.group = self.document["weightsManifest"][0]
        self.shard = self.folder / self.group["paths"][0]

    def refused(self, message, document=None):
        with self.assertRaisesRegex(ModelError, message) as caught:
            self.load(document or self.document)
        self.assertTrue(caught.exception.way_out)

    def test_a_shard_of_the_wrong_size_or_none(self):
        data = self.shard.read_bytes()
        for content, message in (data[:-1], "are needed"), (b"", "are needed"), (data * 2, "more than"):
            self.group["paths"] = [f"{len(content)}.bin"]
            self.refused("is missing")
            (self.folder / self.group["paths"][0]).write_bytes(content)
            self.refused(message)

    def test_paths_stay_in_the_folder(self):
        outside = self.shard.rename(self.root / "outside.bin")
        for path, message in (
            ("../outside.bin", "outside the"),
            (str(outside), "outside the"),
            (outside.as_uri(), "URL"),
        ):
            self.group["paths"] = [path]
            self.refused(message)

    @unittest.skipIf(sys.platform == "win32", "links need a privilege")
    def test_links_lead_only_to_where_the_json_is(self):
        self.shard.symlink_to(self.shard.rename(self.root / "blob1"))
        self.refused("outside the")
        path = self.folder / "model.json"
        path.symlink_to(path.rename(self.root / "blob2"))
        self.assertIn("kernel", load(path).graph.nodes)

    def test_a_weight_that_is_absent_or_of_another_shape(self):
        self.group["weights"][0]["shape"].reverse()
        self.refused(r"\[3,3,16,8\] in the graph, but \[8,16,3,3\]")
        self.refused("not in 'weightsManifest'", self.document | {"weightsManifest": []})

    def test_strings_in_place_of_numbers(self):
        self.document["modelTopology"]["node"][0]["attr"]["dtype"]["type"] = "DT_STRING"
        self.assertRaises(ConversionError, convert, Options(write(self.document, self.folder)))

    def test_other_json(self):
        self.refused("not a TensorFlow.js graph model", {"name": "package"})

    def test_malformed_json(self):
        attr = {}
        for _ in range(60):
            attr = {"f": {"func": {"attr": attr}}}
        self.refused("nested too deep", {"modelTopology": {"node": [{"attr": attr}]}})
        for name, text, message in ("a", '{"a": [1, ', "not valid JSON"), ("b", "[" * 200_000, "nested too deep"):
            (self.folder / name).write_text(text)
            self.assertRaisesRegex(ModelError, message, load, self.folder / name)

    def test_any_mutation_gives_a_result_or_a_conversion_error(self):
        rng, outcomes = random.Random(0), set()
        signature = {"inputs": {"x": {"name": "x0:0", "resourceId": 1}}, "outputs": {"y": {"name": "y0:0"}}}
        originals = [
            export(self.graph, self.new_folder(), quantized={"kernel": "uint8"}, shard_bytes=500, old=old)
            | {"signature": signature, "initializerSignature": signature}
            | {"modelInitializer": {"node": [{"name": "y0", "op": "NoOp", "input": ["^y0"]}]}}
            for old in (False, True)
        ]
        for _ in range(FUZZ_RUNS):
            document = json.loads(json.dumps(rng.choice(originals)))
            part = document if rng.random() < 0.7 else document["weightsManifest"]
            owner, key = rng.choice(list(places(part)))
            if rng.random() < 0.2:
                del owner[key]
            else:
                owner[key] = copy.deepcopy(rng.choice(ODD_VALUES))
            with self.subTest(key=key, owner=str(owner)[:200]):
                try:
                    convert(Options(write(document, self.folder))).save(self.root / "out.xml")
                    outcomes.add("result")
                except ConversionError:
                    outcomes.add("error")
        self.assertEqual(outcomes, {"result", "error"})


FUZZ_RUNS = 400
ODD_VALUES = [
    *(None, True, -1, 0, 7, 2**31, 10**400, 0.5, float("nan"), float("inf")),
    *("", "\0", "\ud800", "-1", "9" * 18, "x0:9", "string", "bool", "complex64", "DT_STRING", "DT_RESOURCE", "a" * 300),
    *([], [[]], [None], [300], [0, 2**62], [1] * 99, ["a"], {}, {"a": {}}, {"s": [1]}, {"placeholder": "T"}),
]


def places(value):
    """Every container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])
