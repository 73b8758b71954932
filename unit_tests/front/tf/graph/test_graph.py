import sys
import unittest
from unittest import mock

import tensorflow as tf
from tensorflow.python.framework.function import Defun

import mo
from mo.errors import ModelError
from mo.front.tf.graph import graph as source_graph
from unit_tests.utils.graph_defs import AttrValue, function, graph_def, node, placeholder
from unit_tests.utils.oracle import OracleTest, assert_same, floats, ops_in, run_model

X = placeholder("x", [4])


def called(python_function):
    return tf.function(python_function, autograph=False)


class InliningTest(OracleTest):
    def test_nested_and_repeated_calls(self):
        inner = called(lambda a, b: (tf.tanh(a) - b, b, tf.constant(3.0)))

        def middle(a, b):
            first, second, three = inner(a, b)
            return inner(second * three, first)

        self.check(lambda x, y: [called(middle)(x, y), called(middle)(y, x)], floats(2, 3), floats(2, 3, seed=1))

    def test_ops_with_several_outputs(self):
        def body(x, scale):
            y, mean, variance = tf.compat.v1.nn.fused_batch_norm(x, scale, scale)  # outputs with names of their own
            left, middle, right = tf.split(x, 3, axis=3)  # one name for a list
            return variance, right - left, y, middle, mean

        self.check(called(body), floats(2, 4, 5, 6), floats(6))

    def test_legacy_calls_use_the_functions_name_as_the_op(self):
        @Defun(tf.float32, tf.float32, func_name="Inner")
        def inner(a, b):
            return a - b, tf.tanh(b)

        @Defun(tf.float32, func_name="Outer")
        def outer(a):
            difference, squashed = inner(a, tf.nn.relu(a))
            return squashed - difference

        self.check(outer, floats(2, 3))
        self.assertIn("Outer", self.checked_ops["static"])

    def test_attribute_placeholders_take_each_callers_value(self):
        leak = function(
            "Leak", node("y", "LeakyRelu", "x", alpha=AttrValue(placeholder="slope")), result="y:activations:0"
        )
        relay = function("Relay", node("call", "Leak", "x", slope=AttrValue(placeholder="s")), result="call:y:0")
        bound = AttrValue(func={"name": "Relay", "attr": {"s": AttrValue(f=0.75)}})
        calls = [
            node("a", "Leak", "x", slope=AttrValue(f=0.5)),
            node("b", "Relay", "x", s=AttrValue(f=0.25)),
            node("c", "PartitionedCall", "x", f=bound, Tout=AttrValue(list={"type": [1]})),
        ]
        x = floats(4, high=0)
        results = run_model(mo.convert_model(graph_def(X, *calls, functions=[leak, relay])), {"x:0": x})
        for got, slope in zip(results, [0.5, 0.25, 0.75], strict=True):
            assert_same(got, x * slope)

    def test_a_node_inside_a_call_can_be_an_output(self):
        body = function("F", node("a", "Tanh", "x"), node("b", "Relu", "a:y:0"), result="b:activations:0")
        model = mo.convert_model(graph_def(X, node("call", "F", "x"), functions=[body]), output="call/a")
        assert_same(run_model(model, {"x:0": floats(4)})[0], tf.tanh(floats(4)).numpy())


class AssertTest(OracleTest):
    def test_asserts_go_with_all_that_only_they_need(self):
        def guarded(x):
            unconvertible = tf.numpy_function(lambda _: True, [x], tf.bool)
            with tf.control_dependencies([tf.raw_ops.Assert(condition=unconvertible, data=["grüß", x])]):
                return tf.nn.relu(x)

        def holds_assert(graph):
            self.assertIn("Assert", ops_in(graph))

        with self.assertNoLogs("mo"):
            self.check(lambda x: [guarded(x), called(guarded)(x)], floats(2, 3), edit=holds_assert)

    def test_an_assert_is_not_an_output(self):
        check = node("check", "Assert", "ok", "x", T=AttrValue(list={"type": [1]}))
        model = mo.convert_model(graph_def(X, placeholder("ok", [], AttrValue(type=10)), check, node("y", "Relu", "x")))
        self.assertEqual([port.name for port in model.inputs + model.outputs], ["x:0", "y:0"])


class MalformedGraphTest(unittest.TestCase):
    def assert_refused(self, pattern, *nodes, functions=()):
        with self.assertRaisesRegex(ModelError, pattern):
            mo.convert_model(graph_def(X, *nodes, functions=functions), output="y")

    def test_recursion(self):
        def calling(name, callee):
            return function(name, node("call", callee, "x"), result="call:y:0")

        for functions in [calling("F", "F")], [calling("F", "G"), calling("G", "F")]:
            self.assert_refused("'F' calls itself", node("y", "F", "x"), functions=functions)

    def test_calls_that_multiply_without_bound(self):
        functions = [function("F30", result="x")] + [
            function(f"F{i}", node("a", f"F{i + 1}", "x"), node("b", f"F{i + 1}", "a:y:0"), result="b:y:0")
            for i in range(30)
        ]
        with mock.patch.object(source_graph.Library, "_ref", side_effect=AssertionError("a body was instantiated")):
            self.assert_refused("exceeds the limit", node("y", "F0", "x"), functions=functions)

    def test_bad_calls(self):
        self.assert_refused("'Gone' is not in", node("y", "PartitionedCall", "x", f=AttrValue(func={"name": "Gone"})))
        self.assert_refused("takes 1 inputs", node("y", "F", "x", "x"), functions=[function("F", result="x")])
        self.assert_refused("reads 'z'", node("y", "F", "x"), functions=[function("F", result="z")])
        unbound = function("F", node("a", "LeakyRelu", "x", alpha=AttrValue(placeholder="s")), result="a:activations:0")
        self.assert_refused("does not set 's'", node("y", "F", "x"), functions=[unbound])

    def test_bad_edges(self):
        self.assert_refused("cycle", node("a", "Relu", "y"), node("y", "Relu", "a"))
        self.assert_refused("'y'.*reads 'gone'", node("y", "Relu", "gone"))
        self.assert_refused("same name", node("y", "Relu", "x"), node("y", "Relu", "x"))
        self.assert_refused("no output 3", node("a", "Relu", "x"), node("y", "Relu", "a:3"))
        self.assert_refused("no output 3", node("y", "Relu", "x:3"))
        self.assert_refused("takes 1 inputs", node("y", "Relu"))

    def test_depth_and_the_order_of_nodes_do_not_matter(self):
        depth = 2 * sys.getrecursionlimit()
        chain = [node(f"n{i}", "Identity", f"n{i - 1}" if i else "x") for i in reversed(range(depth))]
        self.assertEqual(mo.convert_model(graph_def(*chain, X)).outputs[0].name, f"n{depth - 1}:0")
