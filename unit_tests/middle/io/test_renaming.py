"""The names of ports, tensors and layers, as OpenVINO reads them."""

import unittest
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
import tensorflow as tf

from mo import convert_model
from mo.errors import OptionError
from unit_tests.utils.oracle import assert_same, floats, run_model

A, B = floats(2, 3), floats(2, 3, seed=1)


def graph_of(build, shapes=(("a", [2, 3]), ("b", [2, 3]))):
    with tf.Graph().as_default() as graph:
        build(*(tf.compat.v1.placeholder(tf.float32, shape, name) for name, shape in shapes))
    return graph.as_graph_def()


def arithmetic(a, b):
    inner = tf.subtract(a, b, "inner")
    tf.nn.relu(inner, "p")
    tf.negative(inner, "q")


def renamed(build=arithmetic, **flags):
    return convert_model(graph_of(build), **{"input": "a,b", "output": "p,q"} | flags)


def port_names(model):
    read = model.to_openvino()
    return [port.get_names() for port in [*read.inputs, *read.outputs]]


def layers(model):
    ops = model.to_openvino().get_ops()
    found = {op.get_friendly_name(): op.get_type_name() for op in ops}
    assert len(found) == len(ops), "two layers have one name"
    return found


class RenamingTest(unittest.TestCase):
    def test_each_form(self):
        for inputs, outputs in [
            ("l, r", "up,down"),
            (["l", "r"], ("up", "down")),
            ("b:0=r,a=l", ["q=down", "p=up"]),
            ({"a": "l", "b": "r"}, {"p:0": "up", "q": "down"}),
        ]:
            model = renamed(input_names=inputs, output_names=outputs)
            self.assertEqual(port_names(model), [{"l"}, {"r"}, {"up"}, {"down"}])
            self.assertEqual([port.names for port in model.outputs], [("up",), ("down",)])
            self.assertLessEqual({"l", "r", "p", "up/result"}, layers(model).keys())
            assert_same(run_model(model, {"l": A, "r": B})[1], B - A)

    def test_swapping(self):
        model = renamed(input_names="a=b,b=a", output_names="p:0=q:0,q:0=p:0")
        self.assertEqual(port_names(model), [{"b"}, {"a"}, {"q:0"}, {"p:0"}])
        self.assertEqual([op.get_friendly_name() for op in model.to_openvino().get_parameters()], ["b", "a"])
        assert_same(run_model(model, {"b": A, "a": B})[1], B - A)

    def test_inner_tensors_and_layers_give_up_a_clashing_name(self):
        model = renamed(input_names="a=inner", output_names="p=inner:0,q=q")
        found = layers(model)
        self.assertEqual([found[name] for name in ("inner", "inner_1", "q")], ["Parameter", "Subtract", "Negative"])
        holders = [op for op in model.to_openvino().get_ops() if "inner:0" in op.output(0).get_names()]
        self.assertEqual({op.get_type_name() for op in holders}, {"Relu", "Result"})
        self.assertIn("inner:0", [name for op in model._legalized for value in op.outputs for name in value.names])

    def test_a_clashing_alias_is_dropped(self):
        first, alias = renamed().outputs[1].names
        self.assertEqual(port_names(renamed(output_names={"p": alias}))[2:], [{alias}, {first}])

    def test_bodies_give_up_a_clashing_name(self):
        def looped(a, b):
            _, last = tf.while_loop(lambda n, x: n < 3, lambda n, x: (n + 1, tf.tanh(x - b)), (0, a))
            tf.identity(last, "p")

        def written(model):
            with TemporaryDirectory() as folder:
                return ElementTree.parse(model.save(f"{folder}/model"))

        tanh = written(renamed(looped, output="p")).find(".//body//layer[@type='Tanh']")
        layer, tensor = tanh.get("name"), tanh.find("output/port").get("names", "unnamed").split(",")[0]
        model = renamed(looped, output="p", input_names=[layer, "a"], output_names=[tensor])
        tree = written(model)
        for name in layer, "a":
            self.assertEqual([x.get("type") for x in tree.iter("layer") if x.get("name") == name], ["Parameter"])
        self.assertEqual(sum(tensor in port.get("names", "").split(",") for port in tree.iter("port")), 1)
        assert_same(run_model(model, {layer: A, "a": B})[0], np.tanh(np.tanh(np.tanh(A - B) - B) - B))

    def test_an_output_that_is_an_input(self):
        for flags, want in [
            ({"output_names": "a=same"}, [{"a", "a:0"}, {"same"}]),
            ({"input_names": "a=fed"}, [{"fed"}, {"a", "a:0"}]),
        ]:
            model = renamed(output="a,q", **flags)
            self.assertEqual(port_names(model)[::2], want)
            assert_same(run_model(model, {"a": A, "fed": A, "b": B})[0], A)

    def test_other_flags_take_the_models_names(self):
        model = renamed(input_names="a=b,b=a", mean_values="a[1]")
        assert_same(run_model(model, {"b": A, "a": B})[1], B - (A - 1))

    def test_odd_names(self):
        names = ['<a href="x">,&', "é = 1"]
        model = renamed(output_names=dict(zip("pq", names, strict=True)))
        self.assertEqual(port_names(model)[2:], [{name} for name in names])

    def test_errors(self):
        for flags, message in [
            ({"output_names": "z,z"}, "both be named 'z'"),
            ({"input_names": "a=z", "output_names": "p=z"}, "The input 'a.* and the output 'p.* both"),
            ({"output_names": {"p": renamed().outputs[1].name}}, "both be named"),
            ({"input_names": "z"}, "one entry for each"),
            ({"input_names": "p=z"}, "not an input"),
            ({"input_names": "a=y,a:0=z"}, "twice"),
            ({"input_names": "a=y,z"}, "Some entries"),
            ({"input_names": "a="}, "empty"),
            ({"input_names": ["a\0", "b"]}, "cannot hold"),
            ({"input_names": [1, 2]}, "Expected text"),
        ]:
            with self.subTest(flags), self.assertRaisesRegex(OptionError, message):
                renamed(**flags)


class LayerNamesTest(unittest.TestCase):
    def layers_of(self, build):
        found = layers(convert_model(graph_of(build, [("x", [1, 8, 8, 3])])))
        return found, {name: kind for name, kind in found.items() if "/tmp_" not in name and kind != "Result"}

    def test_the_last_layer_has_the_nodes_name(self):
        found, own = self.layers_of(lambda x: tf.nn.conv2d(x, floats(3, 3, 3, 4), 1, "SAME", name="conv"))
        self.assertEqual(own, {"x": "Parameter", "conv": "Transpose"})
        self.assertEqual(found["conv/tmp_Convolution"], "Convolution")

    def test_after_transpose_sinking(self):
        def build(x):
            x = tf.nn.relu(tf.nn.conv2d(x, floats(3, 3, 3, 4), 1, "SAME", name="conv"), "relu")
            tf.tanh(tf.nn.max_pool2d(x, 2, 2, "VALID", name="pool"), "tanh")

        found, own = self.layers_of(build)
        want = {"x": "Parameter", "conv": "Convolution", "relu": "Relu", "pool": "MaxPool", "tanh": "Transpose"}
        self.assertEqual(own, want)
        self.assertEqual((found["conv/tmp_Transpose"], found["tanh/tmp_Tanh"]), ("Transpose", "Tanh"))

    def test_what_is_left_of_a_fused_node_does_not_take_its_name(self):
        def build(x):
            x = tf.nn.conv2d(x, floats(3, 3, 3, 4), 1, "SAME", name="conv")
            x = tf.compat.v1.nn.fused_batch_norm(x, *floats(4, 4, low=0.5), is_training=False, name="bn")[0]
            tf.reduce_mean(tf.multiply(x, tf.sigmoid(x, "gate"), "swish"), [1, 2], name="mean")

        found, own = self.layers_of(build)
        own = {name: kind for name, kind in own.items() if name != "mean/reduction_indices"}
        self.assertEqual(own, {"x": "Parameter", "bn": "Add", "swish": "Swish", "mean": "ReduceMean"})
        self.assertEqual(found["bn/tmp_Convolution"], "Convolution")


class SharedKeyTest(unittest.TestCase):
    def convert(self, outputs, **flags):
        meta_graph = tf.compat.v1.MetaGraphDef(graph_def=graph_of(arithmetic))
        signature = meta_graph.signature_def["s"]
        signature.inputs["x"].name, signature.inputs["x_1"].name = "a:0", "b:0"
        for key, tensor in outputs.items():
            signature.outputs[key].name = tensor
        return convert_model(meta_graph, signature="s", **flags)

    def test_an_output_with_the_key_of_an_input_is_renamed_with_a_warning(self):
        for tensor, want in ("q:0", B - A), ("b:0", B):
            model = self.convert({"x": tensor})
            self.assertEqual(port_names(model), [{"x"}, {"x_1"}, {"x_2"}])
            self.assertEqual(model.outputs[0].name, "x_2")
            self.assertRegex("".join(model.warnings), "output 'x' is named 'x_2'")
            assert_same(run_model(model, {"x": A, "x_1": B})[0], want)

    def test_no_warning_if_the_name_is_kept_or_chosen(self):
        for tensor, flags, name in [
            ("a:0", {}, "x"),
            ("q:0", {"output_names": "y"}, "y"),
            ("q:0", {"input_names": "x=z"}, "x"),
        ]:
            model = self.convert({"x": tensor}, **flags)
            self.assertEqual((port_names(model)[-1], model.warnings), ({name}, []))
