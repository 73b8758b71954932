import collections
import random
import unittest

import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow.python.distribute.sharded_variable import ShardedVariable

import mo
from mo.cli.main import main
from mo.errors import ConversionError, ModelError, OptionError, UnsupportedError
from mo.front.formats import load
from mo.options import Options
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import assert_same, floats, run_model

X, W = floats(2, 4), floats(4, 3)
ROWS = tf.TensorSpec([None, 4])
Pair = collections.namedtuple("Pair", ["second", "first"])


def traced(function, *calls):
    """A tf.function with a trace for each dict of arguments."""
    function = tf.function(function, autograph=False)
    for arguments in calls:
        function.get_concrete_function(**arguments)
    return function


class SavedFunctionTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(self) / "model"
        self.root = tf.Module()

    def save(self, root=None):
        tf.saved_model.save(root or self.root, str(self.folder), signatures={})

    def convert(self, **flags):
        return mo.convert_model(self.folder, **flags)

    def check(self, feed, want, **flags):
        model = self.convert(**flags)
        self.assertEqual([port.name for port in model.inputs], list(feed))
        self.assertEqual([port.name for port in model.outputs], list(want))
        for got, expected in zip(run_model(model, feed), want.values(), strict=True):
            assert_same(got, np.asarray(expected), 1e-4)
        return model

    def message(self):
        return saved_model_pb2.SavedModel.FromString((self.folder / "saved_model.pb").read_bytes())

    def write(self, message):
        (self.folder / "saved_model.pb").unlink()
        (self.folder / "saved_model.pb").write_bytes(message.SerializeToString())

    def save_dense(self):
        root, offset = self.root, tf.constant(W[0])
        root.decoy, root.held = tf.Variable(-W, name="w"), {"a.b/c": tf.Variable(W, name="w")}
        root.__call__ = traced(
            lambda x, training=True, shift=-3: x @ root.held["a.b/c"] * (2.0 if training else 1.0) + offset + shift,
            *({"x": ROWS, "training": mode, "shift": shift} for mode in (True, False) for shift in (5, -3)),
        )
        self.save()
        return X @ W + W[0] - 3


class CaptureTest(SavedFunctionTest):
    def test_variables_and_constants_in_binary_and_text(self):
        want = self.save_dense()
        self.check({"x": X}, {"output_0": want})
        (self.folder / "saved_model.pbtxt").write_text(str(self.message()))
        (self.folder / "saved_model.pb").unlink()
        self.check({"x": X}, {"output_0": want})

    def test_tables_and_assets_also_when_saved_again(self):
        root, file = self.root, self.folder.with_name("words.txt")
        file.write_text("7\n5\n3\n")
        lookup, ids = tf.lookup, np.array([3, 4, 7], np.int64)
        root.read = lookup.StaticHashTable(lookup.TextFileInitializer(str(file), tf.int64, -2, tf.int64, -1), -1)
        root.fixed = lookup.StaticHashTable(lookup.KeyValueTensorInitializer(ids, ids * 10), -1)
        root.__call__ = traced(lambda x: [root.read[x], root.fixed[x]], {"x": tf.TensorSpec([None], tf.int64)})
        self.save()
        file.unlink()
        want = dict(zip(["output_0", "output_1"], root.__call__(ids), strict=True))
        self.check({"x": ids}, want)
        loaded, self.folder = tf.saved_model.load(str(self.folder)), self.folder.with_name("again")
        self.save(loaded)
        self.check({"x": ids}, want)

    def test_a_sharded_variable(self):
        root = self.root
        root.w = ShardedVariable([tf.Variable(W[:1]), tf.Variable(W[1:])])
        root.__call__ = traced(lambda x: x @ root.w, {"x": ROWS})
        self.save()
        self.check({"x": X}, {"output_0": X @ W})

    def test_mutable_tables(self):
        root, ids = self.root, np.array([3, 4, 7], np.int64)
        root.tables = [tf.lookup.experimental.MutableHashTable(tf.int64, tf.int64, -1) for _ in range(2)]
        for n, table in enumerate(root.tables):
            table.insert(ids[n:], ids[n:] + n)
        root.__call__ = traced(lambda x: root.tables[1].lookup(x), {"x": tf.TensorSpec([3], tf.int64)})
        self.save()
        self.check({"x": ids}, {"output_0": root.__call__(ids)})

    def test_keras_2_in_inference_mode(self):
        layers = tf_keras.layers
        model = tf_keras.Sequential([tf_keras.Input([4]), layers.Dense(3), layers.BatchNormalization()])
        model.add(layers.Dropout(0.5))
        model.set_weights([np.abs(floats(*weight.shape)) + n for n, weight in enumerate(model.weights)])
        model.save(str(self.folder), signatures={})
        self.check({"inputs": X}, {"output_0": model(X)})
        self.check({"inputs": X}, {"output_0": model.layers[0](X)}, signature="layer-0")
        self.assertEqual(len(mo.inspect(self.folder)["signatures"]), 1)

    def test_keras_3_in_a_module(self):
        model = tf.keras.Sequential([tf.keras.Input([4]), tf.keras.layers.Dense(4), tf.keras.layers.Dense(4)])
        self.root.model, self.root.__call__ = model, traced(lambda x: model(x), {"x": ROWS})
        self.save()
        self.check({"x": X}, {"output_0": model(X)})


class ArgumentTest(SavedFunctionTest):
    def test_nested_and_keyword_arguments(self):
        def function(pair, features, *, z, b):
            return {"y": pair.second - 2 * pair.first, "more": [features["k"] - 3 * features["a"], None, z - 4 * b]}

        calls = {"pair": Pair(ROWS, ROWS), "features": {"k": ROWS, "a": ROWS}, "z": ROWS, "b": ROWS}
        self.root.__call__ = traced(function, calls)
        self.save()
        names = ["pair_second", "pair_first", "features_a", "features_k", "b", "z"]
        feed = {name: X + n for n, name in enumerate(names)}
        second, first, a, k, b, z = feed.values()
        self.check(feed, {"more_0": k - 3 * a, "more_2": z - 4 * b, "y": second - 2 * first})

    def test_ragged_and_sparse_tensors(self):
        calls = {"r": tf.RaggedTensorSpec([None, None]), "s": tf.SparseTensorSpec([2, 2])}
        self.root.__call__ = traced(lambda r, s: (r * 2, tf.sparse.to_dense(s)), calls)
        self.save()
        splits, sparse = np.array([0, 1, 4]), tf.sparse.from_dense(X[:, :2])
        feed = {"r/0": X[0], "r/1": splits}
        feed |= {f"s/{part}": getattr(sparse, part).numpy() for part in ("indices", "values", "dense_shape")}
        self.check(feed, {"output_0/0": X[0] * 2, "output_0/1": splits, "output_1": X[:, :2]})

    def test_tensors_with_defaults(self):
        calls = {"x": ROWS, "training": tf.TensorSpec([], tf.bool), "gain": tf.TensorSpec([])}
        self.root.__call__ = traced(lambda x, training, gain=0.5: tf.cond(training, lambda: x, lambda: x * gain), calls)
        self.save()
        self.check({"x": X}, {"output_0": X / 2})
        self.check({"gain": np.array(3, np.float32), "x": X}, {"output_0": X * 3}, input="gain")


class ChoiceTest(SavedFunctionTest):
    def test_functions(self):
        root = self.root
        root.inner = tf.Module()
        root.inner.__call__ = traced(lambda x: x + 1, {"x": ROWS})
        self.save()
        self.check({"x": X}, {"output_0": X + 1})
        root.bare = traced(lambda x, y: x - y).get_concrete_function(ROWS, ROWS)
        self.save()
        self.assertRaisesRegex(OptionError, "(?s)bare\n  inner.__call__.*--signature", self.convert)
        self.assertRaisesRegex(OptionError, "Did you mean 'bare'", self.convert, signature="bar")
        self.check({"x": X, "y": 3 * X}, {"output_0": -2 * X}, signature="bare")
        tf.saved_model.save(root, str(self.folder), signatures=root.bare)
        for path in "inner", "inner.__call__":
            self.check({"x": X}, {"output_0": X + 1}, signature=path)

    def test_traces_by_shape_and_type(self):
        specs = ROWS, tf.TensorSpec([4]), tf.TensorSpec([4], tf.int32)
        self.root.__call__ = traced(lambda x: x * (x.shape.rank + 1), *({"x": spec} for spec in specs))
        self.save()
        self.assertRaisesRegex(OptionError, r"(?s)several traces.*__call__@1: x\[\?,4\]\{f32\}", self.convert)
        self.assertRaisesRegex(OptionError, "several traces", self.convert, input="x[4]")
        self.assertRaisesRegex(OptionError, "No trace", self.convert, input="x[5]")
        self.assertRaisesRegex(OptionError, "no trace '4'", self.convert, signature="__call__@4")
        self.check({"x": X}, {"output_0": X * 3}, input_shape="[2,4]")
        self.check({"x": X[0]}, {"output_0": X[0] * 2}, input="x[4]{f32}")
        self.check({"x": X}, {"output_0": X * 3}, signature="__call__@1")
        facts = mo.inspect(self.folder)
        self.assertEqual([x["inputs"] for x in facts["signatures"]], [["x[?,4]{f32}"], ["x[4]{f32}"], ["x[4]{i32}"]])
        self.assertIn("--signature __call__@1", facts["command"])

    def test_training_mode_only_on_request(self):
        self.root.__call__ = traced(lambda x, training=False: x + float(training), {"x": ROWS, "training": True})
        self.save()
        self.assertRaisesRegex(OptionError, "(?s)only in training mode.*--signature __call__@1", self.convert)
        model = self.check({"x": X}, {"output_0": X + 1}, signature="__call__@1")
        self.assertIn("training=True", model.warnings[0])


class ToolTest(SavedFunctionTest):
    def test_check_and_testcase(self):
        self.save_dense()
        self.assertEqual(main(["check", str(self.folder), "--input", "x[2,4]"]), 0)
        case = self.folder.with_name("case")
        self.assertEqual(main(["testcase", str(self.folder), "--input", "x[2,4]", "-o", str(case)]), 0)


class DamageTest(SavedFunctionTest):
    def test_references_to_nothing(self):
        self.save_dense()
        whole = self.message().SerializeToString()

        def rebind(number):
            return lambda graph: [x.bound_inputs.__setitem__(0, number) for x in graph.concrete_functions.values()]

        for edit, error, words in [
            (rebind(999), ModelError, "object 999"),
            (rebind(-1), ModelError, "object -1"),
            (rebind(0), UnsupportedError, "is no variable"),
            (lambda graph: graph.concrete_functions.clear(), ModelError, "missing"),
            (lambda graph: setattr(graph.nodes[-1].constant, "operation", "gone"), ModelError, "'gone'"),
            (lambda graph: graph.ClearField("nodes"), ModelError, "no signature"),
        ]:
            message = saved_model_pb2.SavedModel.FromString(whole)
            edit(message.meta_graphs[0].object_graph_def)
            self.write(message)
            self.assertRaisesRegex(error, words, self.convert)

    def test_changed_bytes_convert_or_get_a_message(self):
        self.save_dense()
        path, draw, refused = self.folder / "saved_model.pb", random.Random(0), 0
        whole, size = path.read_bytes(), self.message().meta_graphs[0].object_graph_def.ByteSize()
        for _ in range(150):
            data = bytearray(whole)
            data[-draw.randrange(1, size)] = draw.randrange(16)
            path.unlink()
            path.write_bytes(data)
            try:
                load(Options(self.folder))
            except ConversionError:
                refused += 1
        self.assertIn(refused, range(1, 150))

    def test_a_chunked_model_is_named(self):
        self.folder.mkdir()
        (file := self.folder / "saved_model.cpb").write_bytes(bytes(64))
        for path in self.folder, file:
            self.assertRaisesRegex(ModelError, "(?s)saved_model.cpb.*experimental_image_format", mo.convert_model, path)
