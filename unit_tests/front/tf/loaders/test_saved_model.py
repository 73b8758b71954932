import os
import unittest

import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.core.protobuf import saved_model_pb2

from mo.convert import convert
from mo.errors import ConversionError, ModelError, OptionError
from mo.front.formats import load
from mo.options import Options
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import assert_same, floats, run_model

v1 = tf.compat.v1
X, W = floats(2, 40), floats(40, 30)


class SavedModelTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(self) / "model"

    def load(self, **options):
        return load(Options(self.folder, **options))

    def convert(self, **options):
        outputs = tuple(map(str, self.load(**options).outputs.values()))
        return convert(Options(self.folder, **{"outputs": outputs} | options))

    def check(self, want, **options):
        model, converted = self.load(**options), self.convert(**options)
        feed = {name: X for key, ref in model.inputs.items() for name in (key, str(ref))}
        assert_same(run_model(converted, feed | {"x:0": X})[0], np.asarray(want), 1e-4)

    def rewrite(self, edit=lambda meta_graph: None, text=False):
        path = self.folder / "saved_model.pb"
        message = saved_model_pb2.SavedModel.FromString(path.read_bytes())
        edit(message.meta_graphs[0])
        path.unlink()
        if text:
            path.with_suffix(".pbtxt").write_text(str(message))
        else:
            path.write_bytes(message.SerializeToString())


class TensorFlow2Test(SavedModelTest):
    def save(self, names=("serving_default",), asset=None, **options):
        """The nth signature gives n times the product."""
        module = tf.Module()
        module.decoy, module.w = tf.Variable(-W, name="w"), tf.Variable(W, name="w")
        module.asset = asset and tf.saved_model.Asset(str(asset))
        signatures = {
            name: tf.function(lambda x, n=n: {"y": x @ module.w * n}, autograph=False).get_concrete_function(
                tf.TensorSpec(X.shape)
            )
            for n, name in enumerate(names, 1)
        }
        tf.saved_model.save(module, str(self.folder), signatures, tf.saved_model.SaveOptions(**options))

    def test_binary_and_text(self):
        self.save(["serving_default", "other"])
        self.check(X @ W)
        self.rewrite(text=True)
        self.check(X @ W)

    def test_one_variable_over_several_shards(self):
        self.save(experimental_sharding_callback=tf.train.experimental.MaxShardSizePolicy(2000))
        self.assertGreater(len(list(self.folder.glob("variables/*.data-*"))), 3)
        self.check(X @ W)

    def test_choosing_a_signature(self):
        self.save(["once", "twice"])
        self.check(X @ W * 2, signature="twice")
        self.assertRaisesRegex(OptionError, "(?s)'once', 'twice'.*--signature", self.load)
        self.assertRaisesRegex(OptionError, "Did you mean 'twice'", self.load, signature="twise")
        self.rewrite(lambda meta_graph: meta_graph.signature_def.pop("once"))
        self.check(X @ W * 2)
        self.rewrite(lambda meta_graph: meta_graph.signature_def.pop("twice"))
        self.assertRaisesRegex(ModelError, "(?s)no signature.*signatures=", self.load)

    def test_keras_2_and_3(self):
        for keras in tf_keras, tf.keras:
            self.setUp()
            layers = [keras.layers.Dense(3), keras.layers.BatchNormalization(), keras.layers.Dense(3)]
            model = keras.Sequential([keras.Input([40]), *layers])
            if keras is tf_keras:
                model.save(str(self.folder))
            else:
                model.export(str(self.folder), verbose=False)
            self.check(model(X))

    def test_keras_3_variables_on_a_plain_module(self):
        model = tf.keras.Sequential([tf.keras.Input([40]), tf.keras.layers.Dense(40), tf.keras.layers.Dense(40)])
        root = tf.Module()
        root.weights = list(model.variables)[::-1]
        serve = tf.function(lambda x: model(x)).get_concrete_function(tf.TensorSpec([None, 40], name="x"))
        tf.saved_model.save(root, str(self.folder), serve)
        self.check(model(X))

    def test_missing_variables(self):
        self.save()
        (self.folder / "variables" / "variables.index").unlink()
        self.assertRaisesRegex(ConversionError, "no 'variables.index'", self.convert)

    def save_with_asset(self):
        (words := self.folder.parent / "words.txt").write_text("a\n")
        self.save(asset=words)
        return self.folder / "assets" / "words.txt"

    def test_an_asset_is_its_path(self):
        path = self.save_with_asset()
        model = self.load()
        self.assertEqual(model.graph.nodes["asset_path_initializer"].array("value").item(), str(path))
        self.assertEqual((model.folder, model.graph.library.folder), (self.folder, self.folder))
        self.assertEqual(model.initializers, ["NoOp"])

    def test_an_asset_cannot_lead_outside(self):
        path = self.save_with_asset()
        path.unlink()
        path.symlink_to(self.folder.parent / "words.txt")
        for name in "words.txt", "../../words.txt", str(self.folder.parent / "words.txt"), "a\0b":
            self.rewrite(lambda meta_graph, name=name: setattr(meta_graph.asset_file_def[0], "filename", name))
            self.assertRaisesRegex(ModelError, "outside the model's folder", self.load)

    def test_a_cache_whose_files_are_all_links(self):
        self.save_with_asset()
        store = temporary_folder(self)
        for number, file in enumerate([path for path in self.folder.rglob("*") if path.is_file()]):
            file.symlink_to(os.path.relpath(file.rename(store / str(number)), file.parent))
        self.check(X @ W)


class TensorFlow1Test(SavedModelTest):
    def save(self, tag_sets=(["serve"],), make_init=lambda w: None):
        """The nth graph gives n times the product."""
        builder = v1.saved_model.Builder(str(self.folder))
        for n, tags in enumerate(tag_sets, 1):
            with tf.Graph().as_default(), v1.Session() as session:
                x, w = v1.placeholder(tf.float32, X.shape, "x"), v1.Variable(W, use_resource=False)
                signature = v1.saved_model.predict_signature_def({"in": x}, {"out": tf.identity(x @ w * n, "product")})
                session.run(w.initializer)
                parts = {"signature_def_map": {"default": signature}, "main_op": make_init(w)}
                if n == 1:
                    builder.add_meta_graph_and_variables(session, tags, **parts)
                else:
                    builder.add_meta_graph(tags, **parts)
        builder.save()

    def test_tags(self):
        self.save([["serve", "gpu"], ["serve"], ["train"]])
        self.check(X @ W * 2)
        self.check(X @ W, saved_model_tags=("gpu", "serve"))
        self.assertRaisesRegex(OptionError, "'gpu,serve' or 'serve' or 'train'", self.load, saved_model_tags=("gpu",))

    def test_a_hub_module_has_no_tags_and_no_saver(self):
        self.save([[], ["train"]])
        self.rewrite(lambda meta_graph: meta_graph.ClearField("saver_def"))
        self.check(X @ W)

    def test_outputs_stand_in_for_a_signature(self):
        self.save()
        self.rewrite(lambda meta_graph: meta_graph.ClearField("signature_def"))
        self.check(X @ W, outputs=("product",))

    def test_the_init_op_runs_after_the_restore_op(self):
        self.save(make_init=lambda w: tf.group(v1.assign(w, -W)))
        self.check(X @ -W)

    def test_an_init_op_that_computes_a_variable(self):
        self.save(make_init=lambda w: tf.group(v1.assign_add(w, W)))
        self.assertRaisesRegex(ConversionError, "init op computes", self.convert)

    def test_sparse_and_ragged_tensors_are_their_parts(self):
        with tf.Graph().as_default(), v1.Session() as session:
            sparse = v1.sparse_placeholder(tf.float32)
            ragged = tf.RaggedTensor.from_value_rowids(sparse.values, sparse.indices[:, 0])
            v1.saved_model.simple_save(session, str(self.folder), {"s": sparse}, {"r": ragged})
        model = self.load()
        self.assertEqual([*model.inputs, *model.outputs], ["s/dense_shape", "s/indices", "s/values", "r/0", "r/1"])
        self.assertEqual(str(model.inputs["s/values"]), sparse.values.name)

    def test_assets_in_a_collection(self):
        (words := self.folder.parent / "words.txt").write_text("a\n")
        with tf.Graph().as_default(), v1.Session() as session:
            path = tf.constant(str(words), name="path")
            v1.add_to_collection(v1.GraphKeys.ASSET_FILEPATHS, path)
            v1.saved_model.simple_save(session, str(self.folder), {"x": path}, {"y": tf.identity(path)})

        def as_in_old_models(meta_graph):
            for asset in meta_graph.asset_file_def:
                meta_graph.collection_def["saved_model_assets"].any_list.value.add().Pack(asset)
            meta_graph.ClearField("asset_file_def")

        for text in False, True:
            self.rewrite(as_in_old_models, text)
            self.assertEqual(
                self.load().graph.nodes["path"].array("value").item(), str(self.folder / "assets/words.txt")
            )
