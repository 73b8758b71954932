import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.front.tf.graph.input_ops import PARSERS
from mo.tools.inputs.tensor_files import read_data_sets
from unit_tests.utils.oracle import assert_same, floats, ops_in, run_model, run_tensorflow

v1, io = tf.compat.v1, tf.io
FEATURES = {
    "size": io.FixedLenFeature([2], tf.float32),
    "rooms": io.FixedLenFeature([], tf.int64, default_value=7),
    "tags": io.VarLenFeature(tf.int64),
    "unread": io.FixedLenFeature([], tf.string, default_value=""),
}
SPARSE = ("indices", "values", "dense_shape")


def feature(values):
    kind = {float: "float_list", int: "int64_list", bytes: "bytes_list"}[type(values[0])]
    return {kind: {"value": values}}


def example(**features):
    features = {key: feature(values) for key, values in features.items()}
    return tf.train.Example(features={"feature": features}).SerializeToString()


def sequence_example(steps):
    lists = {key: {"feature": [feature(step) for step in steps]} for key in ("dense", "sparse", "ragged")}
    context = {key: feature([3, 4]) for key in ("pair", "some", "rest")}
    return tf.train.SequenceExample(context={"feature": context}, feature_lists={"feature_list": lists})


RECORDS = [example(size=[1.0, 2.0], rooms=[3], tags=[4, 5]), example(size=[5.0, 6.0], tags=[9])]


def ports(model):
    return {port.name: (port.dtype.name, port.shape) for port in model.inputs}


def price(records):
    parsed = io.parse_example(records, FEATURES)
    whole = parsed["rooms"] + tf.reduce_sum(tf.sparse.to_dense(parsed["tags"]), 1)
    return tf.reduce_sum(parsed["size"], 1) * tf.cast(whole, tf.float32)


def graph_of(function, shape=(None,)):
    with tf.Graph().as_default() as graph:
        tf.identity(function(v1.placeholder(tf.string, shape, "records")), "y")
    return graph.as_graph_def()


def named(parsed):
    """TensorFlow's own results, under the names that their inputs should have."""
    tensors = {}
    for key, value in parsed.items():
        if isinstance(value, tf.SparseTensor):
            tensors |= {f"{key}/{part}": getattr(value, part) for part in SPARSE}
        elif isinstance(value, tf.RaggedTensor):
            splits = ["row_splits"] if value.ragged_rank == 1 else ["outer_splits", "inner_splits"]
            tensors |= {f"{key}/{part}": x for part, x in zip(splits, value.nested_row_splits, strict=True)}
            tensors[f"{key}/values"] = value.flat_values
        else:
            tensors[key] = value
    return tensors


def parsers():
    """For each parser: the records, and a function that gives its outputs by name."""
    raw, lengths = tf.raw_ops, lambda found: {f"{key}/lengths": value for key, value in found.items()}
    varied = {"size": io.FixedLenSequenceFeature([], tf.float32, True), "tags": io.RaggedFeature(tf.int64)}
    context = {"pair": io.FixedLenFeature([2], tf.int64), "some": io.VarLenFeature(tf.int64)}
    lists = {"dense": io.FixedLenSequenceFeature([1], tf.float32), "sparse": io.VarLenFeature(tf.float32)}
    sequences = [sequence_example(steps).SerializeToString() for steps in ([[1.0], [2.0]], [[3.0]])]
    plain = {"sparse_keys": ["tags"], "dense_keys": ["size"], "sparse_types": [tf.int64], "dense_shapes": [[2]]}
    listed = {"context_sparse_keys": ["some"], "context_dense_keys": ["pair"], "context_sparse_types": [tf.int64]}
    listed |= {"feature_list_sparse_keys": ["sparse"], "feature_list_dense_keys": ["dense"]}
    listed |= {"feature_list_sparse_types": [tf.float32], "feature_list_dense_types": [tf.float32]}
    listed |= {"context_dense_shapes": [[2]], "feature_list_dense_shapes": [[1]]}
    counts = dict.fromkeys(["Ncontext_sparse", "Ncontext_dense", "Nfeature_list_sparse", "Nfeature_list_dense"], 1)

    def old(op, **attrs):
        names = [*(f"tags/{part}" for part in SPARSE), "size"]
        attrs |= plain | {"dense_defaults": [[0.0, 0.0]]}
        return lambda x: dict(zip(names, tf.nest.flatten(op(serialized=x, **attrs)), strict=True))

    def old_sequence(op, **attrs):
        names = [*(f"some/{part}" for part in SPARSE), "pair", *(f"sparse/{part}" for part in SPARSE), "dense"]

        def parse(x):
            more = {"context_dense_defaults": [np.zeros(2, np.int64)], "feature_list_dense_missing_assumed_empty": []}
            outputs = tf.nest.flatten(op(serialized=x, **more, **listed, **attrs))
            return dict(zip([*names, "dense/lengths"], outputs, strict=False))

        return parse

    def sequence(x):
        ragged = io.RaggedFeature(tf.float32, row_splits_dtype=tf.int64)
        found = io.parse_sequence_example(x, context | {"rest": io.RaggedFeature(tf.int64)}, lists | {"ragged": ragged})
        return named(found[0] | found[1]) | lengths(found[2])

    return [
        (RECORDS, lambda x: named(io.parse_example(x, FEATURES))),
        (RECORDS, lambda x: named(io.parse_example(x, varied))),
        (RECORDS[0], lambda x: named(io.parse_single_example(x, FEATURES))),
        (RECORDS, old(raw.ParseExample, names=[])),
        (RECORDS[0], old(raw.ParseSingleExample, num_sparse=1)),
        (sequences, sequence),
        (sequences, old_sequence(raw.ParseSequenceExample, debug_name=[], **counts)),
        (sequences[0], old_sequence(raw.ParseSingleSequenceExample, debug_name="")),
    ]


class RecordsTest(unittest.TestCase):
    def test_each_parser_s_outputs_become_inputs(self):
        seen = set()
        for number, (records, parse) in enumerate(parsers()):
            with self.subTest(number):
                with tf.Graph().as_default() as graph:
                    parsed = parse(v1.placeholder(tf.string, [None] * isinstance(records, list), "records"))
                    outputs = [tf.identity(x, f"y{n}").name for n, x in enumerate(parsed.values())]
                seen |= ops_in(graph.as_graph_def())
                wanted = run_tensorflow(graph, outputs, {"records:0": records})
                model = mo.convert_model(graph.as_graph_def(), output=outputs)
                self.assertEqual(set(ports(model)), set(parsed))
                for name, tensor in parsed.items():
                    self.assertEqual(len(ports(model)[name][1]), tensor.shape.rank, name)
                for got, want in zip(run_model(model, dict(zip(parsed, wanted, strict=True))), wanted, strict=True):
                    assert_same(got, want)
        self.assertLessEqual(set(PARSERS), seen)

    test_each_parser_s_outputs_become_inputs.covered_ops = PARSERS

    def test_a_signature_takes_only_the_needed_features(self):
        module = tf.Module()
        module.serve = tf.function(
            lambda records: {"y": price(records)}, input_signature=[tf.TensorSpec([None], tf.string)]
        )
        with tempfile.TemporaryDirectory() as folder:
            tf.saved_model.save(module, folder, module.serve)
            model, facts = mo.convert_model(folder), mo.inspect(folder)
            self.assertTrue(mo.check(folder)["agrees"])
        expected = {"rooms": ("int64", (None,)), "size": ("float32", (None, 2)), "tags/dense_shape": ("int64", (2,))}
        expected |= {"tags/indices": ("int64", (None, 2)), "tags/values": ("int64", (None,))}
        self.assertEqual(ports(model), expected)
        self.assertEqual([port["name"] for port in facts["inputs"]], list(expected))
        self.assertIn("defaults of missing features", model.warnings[0])

    def test_a_feature_that_only_an_unused_result_reads_is_left_out(self):
        def size(records):
            transform = tf.function(lambda parsed: (parsed["size"] * 2, tf.sparse.to_dense(parsed["tags"])))
            return transform(io.parse_example(records, FEATURES))[0]

        graph = graph_of(size)
        self.assertEqual(list(ports(mo.convert_model(graph))), ["size"])
        self.assertEqual([port["name"] for port in mo.inspect(graph)["inputs"]], ["size"])
        self.assertTrue(mo.check(graph)["agrees"])

    def test_seeded_ragged_features_are_valid(self):
        graph = graph_of(lambda x: io.parse_example(x, {"a": io.RaggedFeature(tf.float32)})["a"].to_tensor())
        self.assertTrue(mo.check(graph, output="y")["agrees"])

    def test_flags_name_the_features_or_the_parser_s_outputs(self):
        def total(records):
            parsed = io.parse_example(records, FEATURES)
            return parsed["size"] * tf.cast(parsed["rooms"], tf.float32)[:, None]

        graph = graph_of(total)
        model = mo.convert_model(graph, input="size[3,2],rooms[3]->[1 2 3]")
        self.assertEqual(ports(model), {"size": ("float32", (3, 2))})
        cuts = [f"ParseExample/ParseExampleV2:{port}" for port in (3, 4)]
        model = mo.convert_model(graph, input=f"{cuts[0]}[1],{cuts[1]}[1,2]")
        self.assertEqual((list(ports(model)), model.warnings), (cuts, []))

    def test_batch_leaves_the_parts_of_a_sparse_feature_alone(self):
        shapes = [shape for _, shape in ports(mo.convert_model(graph_of(price), batch=3)).values()]
        self.assertEqual(shapes, [(3,), (3, 2), (2,), (None, 2), (None,)])

    def test_a_key_that_two_parsers_read_gets_two_inputs(self):
        def both(records):
            first, second = (io.parse_example(records, {"a": io.FixedLenFeature([], tf.float32, n)}) for n in (1, 2))
            return first["a"] - second["a"]

        self.assertEqual(list(ports(mo.convert_model(graph_of(both)))), ["a", "a_1"])

    def test_records_that_are_computed_or_frozen_are_refused(self):
        def one_by_one(records):
            return tf.map_fn(lambda x: io.parse_single_example(x, FEATURES)["size"], records, tf.float32)

        for function, flags in (lambda x: price(x[::-1]), {}), (one_by_one, {}), (price, {"input": "records->['']"}):
            with self.assertRaisesRegex(mo.ConversionError, "ParseExampleV2.*only of an input"):
                mo.convert_model(graph_of(function), **flags)

    def test_a_tfrecord_file_gives_the_features(self):
        with tempfile.TemporaryDirectory() as folder:
            path, graph = Path(folder, "data.tfrecord"), graph_of(price)
            with io.TFRecordWriter(str(path)) as writer:
                for record in RECORDS:
                    writer.write(record)
            mo.testcase(graph, Path(folder, "case"), input_data=path)
            self.assertTrue(mo.check(Path(folder, "case"))["agrees"])
            ((_, outputs),) = read_data_sets(Path(folder, "case"))
            np.testing.assert_array_equal(*outputs.values(), [3 * 12, 11 * 16])
            for content, message in (b"not records, but text", "cannot parse the records"), (b"", "has 0 records"):
                path.write_bytes(content)
                with self.assertRaisesRegex(mo.ConversionError, message):
                    mo.check(graph, input_data=path)

    def test_an_image_in_a_record_is_pixels(self):
        def brightness(records):
            files = io.parse_example(records, {"image": io.FixedLenFeature([], tf.string)})["image"]
            return tf.map_fn(lambda x: tf.reduce_max(io.decode_png(x, 3)), files, fn_output_signature=tf.uint8)

        with tempfile.TemporaryDirectory() as folder:
            with io.TFRecordWriter(path := f"{folder}/data.tfrecord") as writer:
                for size in 2, 3:
                    writer.write(example(image=[io.encode_png(np.full((size, 4, 3), size, np.uint8)).numpy()]))
            mo.testcase(graph_of(brightness), f"{folder}/case", input_data=path, output="y")
            self.assertTrue(mo.check(f"{folder}/case")["agrees"])
            found = [(x["image"].shape, y["y:0"].tolist()) for x, y in read_data_sets(Path(folder, "case"))]
        self.assertEqual(found, [((1, 2, 4, 3), [2]), ((1, 3, 4, 3), [3])])


class WavTest(unittest.TestCase):
    def test_the_input_takes_samples_and_the_rate_only_if_needed(self):
        samples = np.round(floats(8, 1, low=-0.9, high=0.9) * 32768) / 32768
        file = tf.audio.encode_wav(samples, 8000).numpy()
        with tf.Graph().as_default() as graph:
            audio, rate = tf.audio.decode_wav(v1.placeholder(tf.string, [], "file"), 1, 8)
            tf.multiply(tf.abs(audio, "loud"), tf.cast(rate, tf.float32), "scaled")
        expected = {"file:0": ("float32", (8, 1))}
        for output, more in ("loud:0", {}), ("scaled:0", {"file/sample_rate": ("int32", ())}):
            model = mo.convert_model(graph.as_graph_def(), output=output)
            self.assertEqual(ports(model), expected | more)
            (got,) = run_model(model, {"file:0": samples, "file/sample_rate": np.int32(8000)})
            assert_same(got, run_tensorflow(graph, output, {"file:0": file}))
            self.assertTrue(mo.check(graph.as_graph_def(), output=output)["agrees"])

    test_the_input_takes_samples_and_the_rate_only_if_needed.covered_ops = ("DecodeWav",)

    def test_a_file_with_another_use_is_refused(self):
        graph = graph_of(lambda x: tf.where(tf.equal(x, ""), 0.0, tf.audio.decode_wav(x).audio), ())
        with self.assertRaisesRegex(mo.ConversionError, "DecodeWav.*just decoded"):
            mo.convert_model(graph)
