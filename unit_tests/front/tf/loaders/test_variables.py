"""MetaGraphs and GraphDefs with checkpoints."""

import unittest

import numpy as np
import tensorflow as tf

import mo
from mo.convert import convert
from mo.errors import ConversionError
from mo.options import Options
from unit_tests.utils.checkpoints import save, temporary_folder
from unit_tests.utils.oracle import assert_same, floats, run_model

v1 = tf.compat.v1
X, A, B = floats(6, 4), floats(6, 4, seed=1), floats(6, 4, seed=2)


class VariablesTest(unittest.TestCase):
    def setUp(self):
        self.folder = temporary_folder(self)
        self.prefix = self.folder / "model"

    def build(self, make_saver=lambda a, b: v1.train.Saver(), **variable_options):
        """y = x * a + b, as graph.pb and, if there is a saver, as model.meta with its checkpoint."""
        with tf.Graph().as_default() as graph, v1.Session() as session:
            a = v1.get_variable("a", A.shape, **variable_options)
            b = v1.get_variable("b", initializer=B, use_resource=False)
            y = tf.add(v1.placeholder(tf.float32, X.shape, "x") * a, b, "y")
            session.run(v1.global_variables_initializer())
            self.want, self.a = session.run([y, tf.convert_to_tensor(a)], {"x:0": X})
            if saver := make_saver(a, b):
                saver.save(session, str(self.prefix))
        (self.folder / "graph.pb").write_bytes(graph.as_graph_def().SerializeToString())

    def convert(self, name):
        checkpoint = str(self.folder) if name == "graph.pb" else None
        return convert(Options(self.folder / name, outputs=("y",), input_checkpoint=checkpoint))

    def check(self, *names):
        for name in names or ("model.meta", "graph.pb"):
            assert_same(run_model(self.convert(name), {"x:0": X})[0], self.want, label=name)

    def test_both_kinds_of_variable_in_both_formats(self):
        for version in 1, 2:
            for resource in False, True:
                self.setUp()
                self.build(lambda a, b, v=version: v1.train.Saver(write_version=v, sharded=True), use_resource=resource)
                self.check()

    def test_a_saver_that_renames(self):
        self.build(lambda a, b: v1.train.Saver({"a": b, "b": a}))
        self.check()

    def test_a_name_that_the_saver_gives_to_another_variable_is_not_used(self):
        self.build(lambda a, b: v1.train.Saver({"a": b}))
        self.assertRaisesRegex(ConversionError, "'a' is missing from the checkpoint", self.convert, "model.meta")

    def test_a_meta_graph_follows_its_own_saver_and_a_graph_the_plain_one(self):
        self.build(lambda a, b: [v1.train.Saver(), v1.train.Saver({"a": b, "b": a})][1])
        self.check("model.meta")
        self.want = X * B + self.a
        self.check("graph.pb")

    def test_partitions(self):
        for axis in 0, 1:
            self.build(partitioner=v1.fixed_size_partitioner(3, axis))
            self.check()

    def test_partitions_without_a_saver(self):
        for axis in 0, 1:
            self.build(lambda a, b: None, partitioner=v1.fixed_size_partitioner(3, axis))
            save(self.prefix, ("a", "", self.a), ("b", "", B))
            self.check("graph.pb")

    def test_a_saver_that_reshapes(self):
        self.build(lambda a, b: v1.train.Saver(reshape=True))
        save(self.prefix, ("a", "", self.a.ravel()), ("b", "", B.ravel()))
        self.check()

    def test_a_checkpoint_of_objects(self):
        self.build(lambda a, b: None)
        tf.train.Checkpoint(one=tf.Variable(self.a, name="a"), two=tf.Variable(B, name="b")).write(str(self.prefix))
        self.check("graph.pb")

    def test_another_models_checkpoint(self):
        self.build()
        for a, pattern in (A.T, r"f32\[6,4\], but .* f32\[4,6\]"), (A.astype(np.float64), r"is f64\[6,4\]"):
            save(self.prefix, ("a", "", a), ("b", "", B))
            self.assertRaisesRegex(ConversionError, pattern, self.convert, "model.meta")

    def test_a_meta_graph_without_its_checkpoint(self):
        self.build()
        (self.folder / "model.meta").rename(self.folder / "other.meta")
        self.assertRaisesRegex(ConversionError, "(?s)--input_checkpoint.*'model'", self.convert, "other.meta")
        model = convert(Options(self.folder / "other.meta", outputs=("y",), input_checkpoint=str(self.prefix)))
        assert_same(run_model(model, {"x:0": X})[0], self.want)


class LatestCheckpointTest(unittest.TestCase):
    def test_a_folder_whose_graph_was_written_only_with_the_first_checkpoint(self):
        folder = temporary_folder(self)
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            step = tf.compat.v1.Variable(1.0)
            tf.multiply(tf.compat.v1.placeholder(tf.float32, [], "x"), step, "y")
            saver = tf.compat.v1.train.Saver()
            for number in 1, 2:
                session.run(step.assign(number))
                saver.save(session, f"{folder}/m", number, write_meta_graph=number == 1)
        (folder / "m-2.index").rename(folder / "away")
        self.assertRaisesRegex(mo.ConversionError, "m-2' is missing", mo.convert_model, folder, output="y")
        (folder / "away").rename(folder / "m-2.index")
        for source, want in (folder, 2), (folder / "m-1.meta", 1):
            self.assertEqual(run_model(mo.convert_model(source, output="y"), {"x:0": np.float32(1)}), [want])
