"""Damaged graphs give a result or a ConversionError. MO_FUZZ_RUNS sets how many are tried."""

import io
import os
import random
import unittest

import numpy as np
from google.protobuf import text_format

from mo.back.ir.writer import write_ir
from mo.convert import convert
from mo.errors import ConversionError, InternalError
from mo.options import Options
from mo.progress import Progress
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, function, graph_def, node, placeholder, shape_proto

RUNS = int(os.environ.get("MO_FUZZ_RUNS", "400"))
NUMBERS = (0, 1, -1, 2, 3, -5, 7, 100, 2**31 - 1, -(2**31))


def ints(*values):
    return AttrValue(list={"i": values})


def indices(name, values):
    return const(name, np.array(values, np.int32), int_val=np.ravel(values))


def sample():
    window = {"strides": ints(1, 2, 2, 1), "padding": AttrValue(s=b"SAME"), "T": FLOAT}
    floats = AttrValue(list={"type": [1]})
    return graph_def(
        placeholder("x", [-1, 8, 8, 4]),
        const("kernel", np.ones((3, 3, 4, 32), np.float32)),
        const("bias", np.ones(32, np.float32), float_val=[1]),
        *(indices(*entry) for entry in {"axis": 1, "axes": [1], "shape": [-1, 4, 32], "pads": [[0, 1]] * 3}.items()),
        node("conv", "Conv2D", "x", "kernel", **window),
        node("add", "BiasAdd", "conv", "bias", T=FLOAT),
        node("pool", "MaxPool", "add", ksize=ints(1, 2, 2, 1), **window),
        node("call", "PartitionedCall", "pool", f=AttrValue(func={"name": "f"}), Tin=floats, Tout=floats),
        node("flat", "Reshape", "call", "shape", T=FLOAT),
        node("pad", "Pad", "flat", "pads", T=FLOAT),
        node("join", "ConcatV2", "pad", "pad", "axis", N=AttrValue(i=2), T=FLOAT),
        node("split", "Split", "axis", "join", num_split=AttrValue(i=2), T=FLOAT),
        node("mean", "Mean", "split:1", "axes", T=FLOAT),
        node("y", "Softmax", "mean", T=FLOAT),
        functions=[function("f", node("a", "Relu", "x", T=FLOAT), result="a:activations:0")],
    )


def with_damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        # Mostly away from the weights, where any byte is as good as another.
        at = rng.choice([rng.randrange(len(data)), rng.randrange(120), len(data) - 1 - rng.randrange(900)])
        other = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 1, 5])] = rng.choice([rng.randbytes(1), data[other : other + 1], b""])
    return bytes(data)


def damage_a_node(graph, rng):
    target, other = rng.choice([*graph.node, *graph.library.function[0].node_def]), rng.choice(graph.node)
    key, number = rng.choice(sorted(target.attr) or ["T"]), rng.choice(NUMBERS)
    numbers = rng.choices(NUMBERS, k=rng.randrange(5))
    match rng.randrange(7):
        case 0:
            target.op = other.op
        case 1:
            target.input.insert(rng.randrange(3), rng.choice(["", "^"]) + other.name)
        case 2 if target.input:
            target.input[rng.randrange(len(target.input))] = other.name + rng.choice(["", "", ":1", ":9"])
        case 3:
            target.attr.pop(key, None)
        case 4:
            kinds = {"i": number, "type": number % 25, "s": b"?", "list": {"i": numbers}, "shape": shape_proto(numbers)}
            kind = rng.choice(sorted(kinds))
            target.attr[key].CopyFrom(AttrValue(**{kind: kinds[kind]}))
        case _:
            value = target.attr["value" if target.op == "Const" else key]
            if listed := value.list.i or value.tensor.int_val:
                listed[rng.randrange(len(listed))] = number
            elif value.HasField("i"):
                value.i = number


def convert_and_write(data):
    write_ir(convert(Options(data))._legalized, "model", io.BytesIO(), io.BytesIO(), True, Progress())


class FuzzTest(unittest.TestCase):
    def fuzz(self, damaged):
        for seed in range(RUNS):
            data = damaged(random.Random(seed))
            with self.subTest(seed=seed):
                try:
                    convert_and_write(data)
                except ConversionError as error:
                    self.assertNotIsInstance(error, InternalError, error)

    def test_the_sample_converts(self):
        self.assertEqual(convert(Options(sample())).outputs[0].shape, (None, 33))

    def test_damaged_binary(self):
        data = sample().SerializeToString(deterministic=True)
        self.fuzz(lambda rng: with_damaged_bytes(data, rng))

    def test_damaged_text(self):
        data = text_format.MessageToString(sample(), as_one_line=True).encode()
        self.fuzz(lambda rng: with_damaged_bytes(data, rng))

    def test_damaged_nodes(self):
        def damaged(rng):
            graph = sample()
            for _ in range(rng.randint(1, 2)):
                damage_a_node(graph, rng)
            return graph.SerializeToString()

        self.fuzz(damaged)
