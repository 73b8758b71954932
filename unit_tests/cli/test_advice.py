"""Whoever follows the way out that a refusal prints gets further."""

import contextlib
import io
import random
import re
import shlex
import tempfile
import unittest
from pathlib import Path

import numpy as np

from mo.cli.main import main
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, graph_def, node, placeholder

INT, STRING, BOOL = AttrValue(type=3), AttrValue(type=7), AttrValue(type=10)


def ints(name, *numbers):
    return const(name, np.array(numbers, np.int32))


def weights(name, *shape):
    return const(name, np.linspace(-1, 1, np.prod(shape), dtype=np.float32).reshape(shape))


def dilation(name, x, filters):
    ones = AttrValue(list={"i": [1, 1, 1, 1]})
    return node(name, "Dilation2D", x, filters, strides=ones, rates=ones, padding=AttrValue(s=b"VALID"))


def advised_flags(message):
    """For each line of a message that ends in flags, those flags, as a shell would split them."""
    lines = map(shlex.split, re.findall(r"(?m)(?::| ) (--(?:input|output) .*)$", message))
    return [dict(zip(words[::2], words[1::2], strict=True)) for words in lines]


class AdviceTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def convert(self, nodes, flags=None):
        """What the command prints if it refuses the graph, and otherwise nothing."""
        model, printed = self.folder / "model.pb", io.StringIO()
        model.write_bytes(graph_def(*nodes).SerializeToString())
        words = [word for pair in (flags or {}).items() for word in pair]
        with contextlib.redirect_stderr(printed), contextlib.redirect_stdout(io.StringIO()):
            status = main([str(model), "--output_dir", str(self.folder), *words])
        return printed.getvalue() if status else ""

    def follow(self, nodes, flags=None, **placeholders):
        """Follow each way out, with these texts for its placeholders, and return the first as it was printed."""
        message = self.convert(nodes, flags)
        self.assertTrue(advised_flags(message), message)
        for advised in advised_flags(message):
            filled = {flag: re.sub(r"<(\w+)>", lambda x: placeholders[x[1]], text) for flag, text in advised.items()}
            self.assertEqual(self.convert(nodes, (flags or {}) | filled), "", message)
        return advised_flags(message)[0]


class UnknownsTest(AdviceTest):
    def test_only_the_inputs_whose_dimensions_matter_are_fixed(self):
        nodes = [placeholder("x", [-1, -1, 3]), placeholder("y", [1, 1, -1]), placeholder("z", [-1])]
        nodes += [node("sum", "AddV2", "x", "y"), node("s", "Squeeze", "sum"), node("other", "Relu", "z")]
        self.assertEqual(self.follow(nodes, SIZE="5"), {"--input": "x:0[<SIZE>,<SIZE>,3]"})

    def test_the_users_own_items_stay_and_names_are_quoted(self):
        nodes = [placeholder("it's$x", [-1, 3]), placeholder("z", [-1]), node("s", "Squeeze", "it's$x")]
        nodes.append(node("other", "Relu", "z"))
        advised = self.follow(nodes, {"--input": "it's$x{u8},z[7]"}, SIZE="5")
        self.assertEqual(advised, {"--input": "it's$x[<SIZE>,3]{u8},z[7]"})

    def test_a_filter_of_dynamic_shape(self):
        nodes = [placeholder("x", [1, 8, 8, 3]), placeholder("w", [-1, -1, 3]), dilation("y", "x", "w")]
        self.assertEqual(self.follow(nodes, SIZE="2"), {"--input": "w:0[<SIZE>,<SIZE>,3]"})

    def test_a_value_that_follows_from_a_dimension(self):
        nodes = [placeholder("x", [-1]), node("n", "Size", "x"), weights("range", 2)]
        nodes.append(node("y", "HistogramFixedWidth", "x", "range", "n"))
        self.assertEqual(self.follow(nodes, SIZE="5"), {"--input": "x:0[<SIZE>]"})

    def test_a_value_that_is_an_input_is_frozen_and_the_data_is_not(self):
        for shape in [-1], [4]:
            with self.subTest(shape):
                nodes = [placeholder("x", shape), placeholder("n", [], INT), weights("range", 2)]
                nodes.append(node("y", "HistogramFixedWidth", "x", "range", "n"))
                self.assertEqual(self.follow(nodes, VALUE="5"), {"--input": "n:0-><VALUE>"})

    def test_a_dimension_that_follows_from_a_value_and_another_that_does_not(self):
        nodes = [placeholder("x", [-1, 3]), placeholder("times", [2], INT), node("t", "Tile", "x", "times")]
        advised = self.follow([*nodes, node("y", "Squeeze", "t")], SIZE="5", VALUE="[2 2]")
        self.assertEqual(advised, {"--input": "x:0[<SIZE>,3],times:0-><VALUE>"})

    def test_a_predicate_that_decides_the_rank(self):
        nodes = [placeholder("x", [4, 5]), placeholder("p", [], BOOL), node("s", "Switch", "x", "p"), ints("flat", -1)]
        nodes += [node("a", "Reshape", "s:0", "flat"), node("b", "Relu", "s:1")]
        nodes += [node("m", "Merge", "a", "b", N=AttrValue(i=2)), node("y", "Neg", "m")]
        self.assertEqual(self.follow(nodes, VALUE="false"), {"--input": "p:0-><VALUE>"})

    def test_fixed_shapes_are_not_offered_for_a_dimension_that_the_data_decides(self):
        for shape in [-1], [4], [40]:
            for op in "Where", "Unique":
                with self.subTest(op, shape=shape):
                    message = self.convert([placeholder("x", shape), node("w", op, "x"), node("y", "Squeeze", "w")])
                    self.assertIn("the rank of its result is not fixed", message)
                    self.assertNotRegex(message, "(?i)fixed shape|<SIZE>|freeze")

    def test_layers_that_take_none_of_the_trial_sizes(self):
        nodes = [placeholder("x", [-1, -1]), ints("to", -1, 35), node("r", "Reshape", "x", "to")]
        nodes.append(node("y", "Squeeze", "r"))
        self.assertEqual(self.follow(nodes, SIZE="35"), {"--input": "x:0[<SIZE>,<SIZE>]"})


class RankTest(AdviceTest):
    def test_no_shape_is_made_up(self):
        buckets = node("y", "StringToHashBucketFast", "x", num_buckets=AttrValue(i=9))
        for nodes in [placeholder("x", None, STRING), buckets], [placeholder("x", None), node("y", "Relu", "x")]:
            with self.subTest(nodes[-1].op):
                self.assertEqual(self.follow(nodes, SHAPE="?"), {"--input": "x:0[<SHAPE>]"})

    def test_each_piece_of_advice_keeps_the_last(self):
        nodes = [placeholder("x", None), placeholder("z", None), node("y", "AddV2", "x", "z")]
        self.assertEqual(self.follow(nodes, {"--input": "x[2,3]"}, SHAPE="3"), {"--input": "x[2,3],z:0[<SHAPE>]"})

    def test_a_reshape_shows_a_shape(self):
        nodes = [placeholder("x", None), ints("to", -1, 6), node("y", "Reshape", "x", "to")]
        self.assertEqual(self.follow(nodes), {"--input": "x:0[?,6]"})


def random_network(rng):
    """Dense layers, activations and residual connections."""
    nodes, tensors = [placeholder("x", [-1, 8])], ["x"]
    for index in range(rng.randint(6, 14)):
        name, kind = f"n{index}", "MatMul" if index % 3 == 0 else rng.choice(["Relu", "Tanh", "AddV2", "Mul"])
        operands = [rng.choice(tensors)] if kind in ("AddV2", "Mul") else []
        if kind == "MatMul":
            nodes.append(weights(f"w{index}", 8, 8))
            operands = [f"w{index}"]
        nodes.append(node(name, kind, tensors[-1], *operands, T=FLOAT))
        tensors.append(name)
    return nodes


class CutTest(AdviceTest):
    def test_any_op_of_a_network_may_be_unknown(self):
        followed = 0
        for seed in range(40):
            with self.subTest(seed=seed):
                rng = random.Random(seed)
                nodes = random_network(rng)
                rng.choice([x for x in nodes if x.input]).op = "Mystery"
                if advised_flags(message := self.convert(nodes)):
                    self.follow(nodes)
                    followed += 1
                else:
                    self.assertRegex(message, "(?s)No cut keeps the network.*--extensions")
        self.assertGreater(followed, 20)

    def test_refusals_of_other_kinds_before_and_after_a_network(self):
        def network(source):
            return [weights("w", 8, 8), node("product", "MatMul", source, "w"), node("net", "Relu", "product", T=FLOAT)]

        x, text = placeholder("x", [-1, 8]), placeholder("text", [-1], STRING)
        graphs = {
            "records": [text, node("raw", "DecodeRaw", "text", out_type=FLOAT), *network("raw")],
            "a complex output": [x, *network("x"), node("y", "Complex", "net", "net")],
            "a copy of one": [x, *network("x"), node("c", "Complex", "net", "net"), node("y", "Identity", "c")],
            "a rank that the data decides": [x, *network("x"), node("at", "Where", "net"), node("y", "Squeeze", "at")],
            "formatted floats": [x, *network("x"), node("y", "AsString", "net", T=FLOAT)],
            "Python": [x, *network("x"), node("y", "PyFunc", "net", Tout=AttrValue(list={"type": [1]}))],
        }
        for kind, nodes in graphs.items():
            with self.subTest(kind):
                self.follow(nodes)
