import tempfile
import unittest
from pathlib import Path

import numpy as np

from mo.errors import ModelError
from mo.front.formats import load
from mo.front.tf.extractors.const import tf_const_ext
from mo.front.tf.graph.node import FunctionRef
from mo.front.tf.proto import wire
from mo.front.tf.proto.schema import message_class
from mo.ir import mapped
from mo.options import Options
from unit_tests.utils.graph_defs import const, function, graph_def, placeholder

WEIGHTS = np.arange(3000, dtype=np.float32).reshape(3, 1000)


def field(number, content):
    return wire.varint(number << 3 | wire.BYTES) + wire.varint(len(content)) + content


def parse(data, message="GraphDef"):
    payloads = wire.Payloads()
    return wire.parse(message_class(message), memoryview(data), payloads), payloads


class PayloadTest(unittest.TestCase):
    def load(self, graph):
        path = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)), "model.pb")
        path.write_bytes(graph.SerializeToString())
        return load(Options(path)).graph

    def assert_weights_in_file(self, node):
        value = tf_const_ext(node.pb)["value"]
        np.testing.assert_array_equal(value, WEIGHTS, strict=True)
        file, offset = mapped.locate(value)
        self.assertEqual(file[offset : offset + value.nbytes], WEIGHTS.tobytes())
        self.assertLess(node.node_def.ByteSize(), 200)

    def test_large_content_is_a_view_of_the_file_at_any_alignment(self):
        for name in "w", "ww", "www", "wwww":
            self.assert_weights_in_file(self.load(graph_def(const(name, WEIGHTS))).nodes[name])

    def test_a_packed_float_list_is_a_view_too(self):
        self.assert_weights_in_file(self.load(graph_def(const("w", WEIGHTS, float_val=WEIGHTS.ravel()))).nodes["w"])

    def test_weights_inside_functions_are_views_too(self):
        holder = function("f", const("w", WEIGHTS), result="w:output:0")
        library = self.load(graph_def(placeholder("x", []), functions=[holder])).library
        self.assert_weights_in_file(library.instantiate(FunctionRef("f", {})).graph.nodes["w"])

    def test_each_constant_gets_its_own_data(self):
        arrays = {"a": WEIGHTS, "small": WEIGHTS[0, :6], "b": -WEIGHTS, "listed": np.arange(5000, dtype=np.int32)}
        nodes = [const(k, v, int_val=v) if k == "listed" else const(k, v) for k, v in arrays.items()]
        graph = self.load(graph_def(*nodes))
        for name, want in arrays.items():
            np.testing.assert_array_equal(graph.nodes[name].array("value"), want, strict=True)

    def test_a_float_list_in_several_pieces_is_joined(self):
        unpacked = b"".join(bytes([5 << 3 | wire.FIXED32]) + value.tobytes() for value in WEIGHTS[2])
        tensor, payloads = parse(field(5, WEIGHTS[:2].tobytes()) + unpacked, "TensorProto")
        np.testing.assert_array_equal(payloads.restore(tensor).float_val, WEIGHTS.ravel())

    def test_fields_outside_the_schema_are_skipped(self):
        graph = graph_def(placeholder("x", [1]))
        self.assertEqual(parse(field(99, bytes(10_000)) + graph.SerializeToString())[0], graph)


class DamageTest(unittest.TestCase):
    def test_a_file_cut_anywhere_in_a_node_is_refused(self):
        data = message_class("GraphDef")(node=[const("w", WEIGHTS)]).SerializeToString()
        for size in [*range(1, 80), len(data) // 2, *range(len(data) - 40, len(data))]:
            with self.assertRaisesRegex(ModelError, "damaged", msg=f"cut to {size} bytes"):
                parse(data[:size])

    def test_what_is_not_protobuf_is_refused(self):
        for data in b"<!DOCTYPE html>", bytes(16), b"\xff" * 16, field(1, field(1, b"\xff\xfe")):
            with self.assertRaisesRegex(ModelError, "damaged", msg=data):
                parse(data)

    def test_endless_nesting_is_refused(self):
        attribute = field(2, bytes(wire.LARGE))
        for _ in range(1000):
            attribute = field(10, field(2, field(2, attribute)))
        with self.assertRaisesRegex(ModelError, "nested"):
            parse(attribute, "AttrValue")

    def test_varints_round_trip(self):
        for number in 0, 127, 128, 300, 2**32, 2**64 - 1:
            encoded = wire.varint(number)
            self.assertEqual(wire.read_varint(memoryview(encoded + b"\x01"), 0), (number, len(encoded)))
