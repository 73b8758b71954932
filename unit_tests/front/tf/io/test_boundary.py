import unittest

import numpy as np
import tensorflow as tf

import mo
from mo import plugins
from mo.errors import OptionError, UnsupportedError
from mo.front.tf.driver import extract
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.input_ops import INPUT_OPS, ITERATOR_READS, PLACEHOLDERS, QUEUE_READS
from mo.front.tf.graph.node import TensorRef
from mo.model import Model
from mo.ops.builder import Builder
from mo.options.parse import parse_options
from mo.progress import Progress
from unit_tests.utils import graph_defs
from unit_tests.utils.oracle import assert_same, floats, run_model

v1 = tf.compat.v1
X = floats(2, 3)


def built(build):
    with tf.Graph().as_default() as graph:
        build()
    return graph.as_graph_def()


def ports(listed):
    return [(port.name, port.dtype.name, port.shape) for port in listed]


def names(listed):
    return [port.name for port in listed]


def chain():
    x = v1.placeholder(tf.float32, [None, 3], "x")
    relu = tf.nn.relu(x, "relu")
    tf.subtract(relu, tf.multiply(relu, v1.placeholder(tf.float32, [], "k"), "scaled"), "y")


CHAIN = built(chain)


class CutTest(unittest.TestCase):
    def test_an_inner_node_is_replaced_for_all_consumers(self):
        model = mo.convert_model(CHAIN, input="relu,k->3")
        self.assertEqual(ports(model.inputs), [("relu:0", "float32", (None, 3))])
        assert_same(run_model(model, {"relu": X})[0], -2 * X)

    def test_an_edge_is_replaced_for_one_consumer(self):
        model = mo.convert_model(CHAIN, input="0:y,k->3", output="y,1:y")
        self.assertEqual(ports(model.inputs), [("0:y", "float32", (None, 3)), ("x:0", "float32", (None, 3))])
        self.assertEqual(model.outputs[1].names, ("scaled:0", "1:y"))
        assert_same(run_model(model, {"0:y": X + 1, "x:0": X})[0], X + 1 - 3 * np.maximum(X, 0))
        self.assertRaisesRegex(OptionError, "has 2 inputs", mo.convert_model, CHAIN, input="2:y")

    def test_the_type_is_inferred_past_unsupported_ops(self):
        def build():
            image = tf.io.decode_jpeg(v1.placeholder(tf.string, [], "file"), channels=3, name="DecodeJpeg")
            resized = v1.image.resize_bilinear(tf.expand_dims(tf.cast(image, tf.float32), 0), [9, 9])
            tf.nn.relu(tf.multiply(resized, 0.5, "Mul"), "y")

        graph = built(build)
        self.assertEqual(ports(mo.convert_model(graph, input="Mul:0").inputs), [("Mul:0", "float32", (1, 9, 9, 3))])
        decoded = mo.convert_model(graph, input="DecodeJpeg").inputs
        self.assertEqual(ports(decoded), [("DecodeJpeg:0", "uint8", (None, None, 3))])

    def test_the_consumers_tell_the_type_after_an_unknown_op(self):
        reader = graph_defs.node("y", "Neg", "custom:1", T=graph_defs.AttrValue(type=3))
        model = mo.convert_model(graph_defs.graph_def(graph_defs.node("custom", "Foo"), reader), input="custom:1[2]")
        self.assertEqual(ports(model.inputs), [("custom:1", "int32", (2,))])

    def test_a_tensor_inside_a_call(self):
        inner = tf.function(lambda x: tf.negative(tf.nn.relu(x, "relu")))
        graph = built(lambda: tf.identity(inner(v1.placeholder(tf.float32, [2, 3], "x")), "y"))
        model = mo.convert_model(graph, input="PartitionedCall/relu")
        assert_same(run_model(model, {"PartitionedCall/relu": X})[0], -X)

    def test_a_default_is_an_input_only_if_listed(self):
        graph = built(lambda: tf.negative(v1.placeholder_with_default([1.0, 2.0], None, "d"), "y"))
        self.assertEqual(mo.convert_model(graph).inputs, [])
        self.assertEqual(ports(mo.convert_model(graph, input="d").inputs), [("d:0", "float32", (None,))])

    def test_another_type_is_converted(self):
        model = mo.convert_model(CHAIN, input="x{u8},k->0.5")
        self.assertEqual(model.inputs[0].dtype, np.uint8)
        assert_same(run_model(model, {"x": np.uint8([[1, 2, 255]])})[0], np.float32([[0.5, 1, 127.5]]))

    def test_a_misspelt_name_is_found_among_many(self):
        nodes = [graph_defs.placeholder(f"model/block_{n}/conv/Relu", []) for n in range(3000)]
        for typed in "model/block_1234/conv/Rleu", "block_1234/conv/Relu":
            with self.assertRaisesRegex(OptionError, "Did you mean 'model/block_1234/conv/Relu'"):
                mo.convert_model(graph_defs.graph_def(*nodes), output=typed)


class SourcesTest(unittest.TestCase):
    def test_each_kind_of_source_becomes_an_input(self):
        types, shapes = [tf.int32, tf.float32], [[], [3]]
        for op in INPUT_OPS:

            def build(op=op):
                if op in PLACEHOLDERS:
                    x = v1.placeholder(tf.float32, [3], "source")
                elif op in ITERATOR_READS:
                    kinds = {"output_types": types, "output_shapes": shapes}
                    iterator = tf.raw_ops.IteratorV2(shared_name="", container="", **kinds)
                    x = getattr(tf.raw_ops, op)(iterator=iterator, name="source", **kinds)[1]
                else:
                    make = tf.raw_ops.FIFOQueueV2 if op.endswith("V2") else tf.raw_ops.FIFOQueue
                    amount = {"n": 2} if "Many" in op or "UpTo" in op else {}
                    queue = make(component_types=types, shapes=shapes)
                    x = getattr(tf.raw_ops, op)(handle=queue, component_types=types, name="source", **amount)[1]
                tf.negative(x, "y")

            with self.subTest(op):
                name = "source:0" if op in PLACEHOLDERS else "source:1"
                shape = (2, 3) if "Many" in op else (None, 3) if "UpTo" in op else (3,)
                graph = built(build)
                next(node for node in graph.node if node.name == "source").op = op  # TensorFlow retired PlaceholderV2
                model, x = mo.convert_model(graph), X if len(shape) == 2 else X[0]
                self.assertEqual(ports(model.inputs), [(name, "float32", shape)])
                assert_same(run_model(model, {name: x})[0], -x)
                dynamic = mo.convert_model(graph, input=f"{name}[{','.join('?' * x.ndim)}]")
                assert_same(run_model(dynamic, {name: x[..., :2]})[0], -x[..., :2])

    test_each_kind_of_source_becomes_an_input.covered_ops = INPUT_OPS

    test_each_kind_of_source_becomes_an_input.covered_ops = (*PLACEHOLDERS, *ITERATOR_READS, *QUEUE_READS)


class ShapesTest(unittest.TestCase):
    def test_shapes_pair_with_the_inputs_that_are_not_frozen(self):
        model = mo.convert_model(CHAIN, input_shape="[1..8,3]", freeze_placeholder_with_value="k->2")
        self.assertEqual(str(model.to_openvino().input().partial_shape), "[1..8,3]")
        self.assertRaisesRegex(OptionError, "1 shape.*'x:0', 'k:0'", mo.convert_model, CHAIN, input_shape="[1,3]")

    def test_batch(self):
        def pair(first, second):
            return built(lambda: [-v1.placeholder(tf.float32, shape) for shape in (first, second)])

        def shapes(graph):
            return [port.shape for port in mo.convert_model(graph, batch=4).inputs]

        self.assertEqual(shapes(CHAIN), [(4, 3), ()])
        with self.assertLogs("mo", "WARNING"):
            self.assertEqual(shapes(pair([8, 3], [8])), [(4, 3), (4,)])
        self.assertRaisesRegex(OptionError, "whether the 8", shapes, pair([1, 3], [8]))

    def test_ranks_follow_from_dropout_calls_and_sizes(self):
        def build():
            x, keep = v1.placeholder(tf.float32, None, "x"), v1.placeholder(tf.float32, None, "keep_prob")
            pooled = tf.function(lambda x: tf.nn.max_pool2d(x * 2, 2, 2, "SAME"))(tf.expand_dims(x, 0))
            resized = v1.image.resize_bilinear(pooled, v1.placeholder(tf.int32, None, "size"))
            tf.identity(v1.nn.dropout(resized, keep_prob=keep), "y")

        graph = built(build)
        noise = next(node.name for node in graph.node if node.op == "RandomUniform")
        model = mo.convert_model(graph, input=f"{noise}[1,1,1,1]", freeze_placeholder_with_value="size->[4 4]")
        self.assertEqual([len(port.shape) for port in model.inputs], [4, 3, 0])

    def test_a_reshape_implies_no_rank_but_suggests_a_shape(self):
        graph = built(lambda: tf.reshape(v1.placeholder(tf.float32, None, "x"), [-1, 28, 28]))
        self.assertRaisesRegex(UnsupportedError, r"--input 'x:0\[\?,28,28\]'", mo.convert_model, graph)


class FreezingTest(unittest.TestCase):
    def frozen(self, dtype, shape, spec, **flags):
        model = mo.convert_model(built(lambda: tf.identity(v1.placeholder(dtype, shape, "x"))), input=spec, **flags)
        self.assertEqual(model.inputs, [])
        return run_model(model, {})[0]

    def test_the_graph_gives_the_type_and_shape(self):
        cases = [
            (tf.bool, None, "x->False", np.array(False)),
            (tf.float32, [1], "x->2", np.float32([2])),
            (tf.int64, [None, 2], "x->[1 2 3 4]", np.int64([[1, 2], [3, 4]])),
            (tf.int32, None, "x[2,1]->[1.0 2]", np.int32([[1], [2]])),
            (tf.string, [1], "x->abc", np.array([b"abc"], object)),
        ]
        for dtype, shape, spec, want in cases:
            with self.subTest(spec):
                assert_same(self.frozen(dtype, shape, spec), want)

    def test_values_that_do_not_fit_are_refused(self):
        cases = [(tf.int32, "1.5"), (tf.uint8, "300"), (tf.uint8, "-1"), (tf.bool, "2"), (tf.float16, "1e9")]
        for dtype, value in [*cases, (tf.float32, "abc")]:
            self.assertRaisesRegex(OptionError, "does not hold", self.frozen, dtype, [], f"x->{value}")
        self.assertRaisesRegex(OptionError, "does not fill", self.frozen, tf.int32, [3], "x->[1 2]")
        with self.assertRaisesRegex(OptionError, "two .*values"):
            self.frozen(tf.int32, [], "x->1", freeze_placeholder_with_value="x:0->2")


class SignatureTest(unittest.TestCase):
    def convert(self, inputs, **flags):
        graph = built(lambda: (chain(), v1.placeholder(tf.int32, [1], "spare")))
        keys = {key: TensorRef(name) for key, name in inputs.items()}
        source = SourceModel(
            SourceGraph.from_graph_def(graph), "test", keys, {"one": TensorRef("y"), "two": TensorRef("y")}
        )
        b = Builder()
        extract(source, parse_options({"input_model": graph, **flags}), plugins.load_registry(), b, Progress())
        return Model(b.graph, False, b.warnings)

    def test_keys_name_the_ports(self):
        model = self.convert({"a": "x", "b": "k", "c": "spare", "d": "x"})
        self.assertEqual([port.names for port in model.inputs], [("a", "d"), ("b",), ("c",)])
        self.assertEqual([port.names for port in model.outputs], [("one",), ("two",)])

    def test_flags_take_keys(self):
        model = self.convert({"a": "x", "b": "k"}, input="b:0,a[5,3]", output="two:0")
        self.assertEqual(ports(model.inputs), [("b", "float32", ()), ("a", "float32", (5, 3))])
        self.assertEqual([port.names for port in model.outputs], [("two", "two:0")])

    def test_inputs_go_only_if_frozen_or_cut_off(self):
        self.assertEqual(
            names(self.convert({"a": "x", "b": "k", "c": "spare"}, input="relu,b->1").inputs), ["relu:0", "c"]
        )

    def test_an_inner_tensor_is_an_input_unless_fed_from_further_up(self):
        self.assertEqual(names(self.convert({"a": "relu", "b": "k"}).inputs), ["a", "b"])
        self.assertEqual(names(self.convert({"a": "relu", "b": "k"}, input="x").inputs), ["x:0", "b"])
