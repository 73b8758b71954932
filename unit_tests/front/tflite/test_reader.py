import tempfile
import unittest
from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema

import mo
from mo.errors import ModelError, UnsupportedError
from mo.front.tflite.schema import Table
from scripts import generate_tflite_schema
from unit_tests.utils.lite import LiteGraph, LiteTest, options
from unit_tests.utils.oracle import assert_same, compile_model, floats

X = floats(2, 3)


def reshaped(g, x, name=None):
    return g.op("RESHAPE", [x, g.const(np.int32([-1]))], outputs=g.tensor(name=name))


def shared(table):
    """Makes a table be written once, however often it is listed."""
    pack, offsets = table.Pack, []

    def pack_once(builder):
        if not offsets:
            offsets.append(pack(builder))
        return offsets[0]

    table.Pack = pack_once
    return table


class SchemaTest(unittest.TestCase):
    def test_the_table_is_current(self):
        script = generate_tflite_schema
        self.assertEqual(script.TABLE.read_text("utf-8"), script.text(), f"run python -m {script.__name__}")

    def test_shared_tables_cannot_multiply_the_work(self):
        for field, value in ("name", "n" * 5000), ("shape", [1] * 2000):
            g = LiteGraph()
            y, tensor = reshaped(g, g.input(X)), g.subgraph.tensors[g.tensor()]
            setattr(tensor, field, value)
            g.subgraph.tensors += [shared(tensor)] * 2000
            with self.assertRaisesRegex(ModelError, "damaged.*overlap"):
                mo.convert_model(g.finish(y))

    def test_shared_custom_options_cannot_multiply_the_memory(self):
        g = LiteGraph()
        for _ in range(100):
            y = g.op("Op", [])
            g.subgraph.operators[-1].largeCustomOptionsOffset = 50_000
            g.subgraph.operators[-1].largeCustomOptionsSize = 100_000
        with self.assertRaisesRegex(ModelError, "damaged.*overlap"):
            mo.convert_model(g.finish(y).ljust(150_000))

    def test_reading_a_field_again_is_free(self):
        g = LiteGraph()
        g.model.description = "d" * 100_000
        root = Table.root(memoryview(g.finish(g.input(X))))
        self.assertEqual({root["description"] for _ in range(100)}, {g.model.description})


class BufferTest(LiteTest):
    def with_trailing_buffer(self, offset):
        """The FlatBuffer of a model that gathers from X, whose data is at `offset`."""
        g = LiteGraph()
        y = g.op("GATHER", [g.const(X), g.input(np.int32([1, 0, 1]))], options("GatherOptions"))
        buffer = g.model.buffers[1]
        buffer.data, buffer.offset, buffer.size = None, offset, X.nbytes
        return g.finish(y), g.feed

    def test_a_buffer_after_the_flatbuffer(self):
        head, feed = self.with_trailing_buffer(4096)
        content = head.ljust(4096, b"\0") + X.tobytes()
        self.compare(content, [feed])
        with self.assertRaisesRegex(ModelError, "cut short: a buffer lies outside"):
            mo.convert_model(content[:-1])

    def test_a_buffer_at_an_odd_offset_in_a_file(self):
        head, feed = self.with_trailing_buffer(4099)
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "model.tflite")
        path.write_bytes(head.ljust(4099, b"\0") + X.tobytes())
        assert_same(compile_model(mo.convert_model(path))(feed)[0], X[[1, 0, 1]])

    def test_an_external_buffer_is_refused(self):
        g = LiteGraph()
        weights = g.tensor(shape=[2, 3], name="weights")
        g.subgraph.tensors[weights].externalBuffer = 1
        with self.assertRaisesRegex(UnsupportedError, "(?s)weights.*external buffer"):
            mo.convert_model(g.finish(reshaped(g, weights)))


class RankTest(LiteTest):
    def test_a_declared_scalar_needs_no_warning(self):
        g = LiteGraph()
        x = g.input(np.float32(2))
        g.subgraph.tensors[x].hasRank = True
        with self.assertNoLogs():
            model = self.compare(g.finish(reshaped(g, x)), [g.feed])
        self.assertEqual((tuple(model.inputs[0].shape), list(model.warnings)), ((), []))


class NamesTest(LiteTest):
    def test_ports_have_the_tensors_names_and_the_signatures_keys(self):
        g = LiteGraph()
        x = g.input(X, name="serving_default_x:0")
        outputs = [reshaped(g, x, "call:1"), reshaped(g, g.const(X + 1), "call:0")]
        signature = schema.SignatureDefT()
        signature.signatureKey, signature.inputs, signature.outputs = "serving_default", [], []
        for entries, key, index in [
            (signature.inputs, "x", x),
            *zip([signature.outputs] * 2, "ba", outputs, strict=True),
        ]:
            entries.append(entry := schema.TensorMapT())
            entry.name, entry.tensorIndex = key, index
        g.model.signatureDefs = [signature]

        network = self.compare(g.finish(outputs), [g.feed]).to_openvino()
        expected = [{"x", "serving_default_x:0"}, {"b", "call:1"}, {"a", "call:0"}]
        for port, names in zip([*network.inputs, *network.outputs], expected, strict=True):
            self.assertLessEqual(names, port.get_names())
        graph = mo.convert_model(g.finish(outputs), onnx=True).to_onnx().graph
        self.assertEqual([x.name for x in [*graph.input, *graph.output]], ["serving_default_x:0", "call:1", "call:0"])

    def test_an_output_that_is_listed_twice_keeps_its_positions(self):
        for keys in [], ["a"], ["a", "b"]:
            g = LiteGraph()
            twice, once = reshaped(g, g.input(X)), reshaped(g, g.input(X + 1))
            g.model.signatureDefs = [signature := schema.SignatureDefT()]
            signature.signatureKey, signature.inputs = "serving_default", []
            signature.outputs = [schema.TensorMapT() for _ in keys]
            for entry, key in zip(signature.outputs, keys, strict=True):
                entry.name, entry.tensorIndex = key, twice
            self.compare(g.finish([twice, once, twice]), [g.feed])

    def answers_by_name(self, inputs, inner, outputs):
        """Input i passes through a tensor named `inner` to output i. Returns the names of the ports."""
        g, arrays = LiteGraph(), [X + index for index in range(len(inputs))]
        results = [reshaped(g, reshaped(g, g.input(array))) for array in arrays]
        for tensor in g.subgraph.tensors:
            tensor.name = inner
        for index, name in zip([*g.subgraph.inputs, *results], [*inputs, *outputs], strict=True):
            g.subgraph.tensors[index].name = name
        compiled = compile_model(mo.convert_model(g.finish(results)))
        for got, array in zip(compiled(arrays).to_tuple(), arrays, strict=True):
            assert_same(got, array.ravel())
        return [port.get_names() for port in [*compiled.inputs, *compiled.outputs]]

    def test_odd_names_are_kept(self):
        for names in ["a", "a:0", "a:1", "a:0:0"], ["a;b", "c,d", "e f", "^g"], ["<&\"'>", "é/名", "0", "a/"]:
            found = self.answers_by_name(names[:2], "inner", names[2:])
            for name, port in zip(names, found, strict=True):
                self.assertIn(name, port)

    def test_duplicate_missing_and_unprintable_names_give_distinct_ports(self):
        for name in "same", "", "a\0\1\n", b"\xff":
            found = self.answers_by_name([name] * 2, name, [name] * 2)
            self.assertTrue(all(found))
            self.assertEqual(len(set().union(*found)), sum(map(len, found)), found)

    def test_an_output_keeps_a_name_that_inner_tensors_share(self):
        found = self.answers_by_name(["x", "z"], "y", ["y", "y_1"])
        self.assertEqual([("y" in port, "y_1" in port) for port in found[2:]], [(True, False), (False, True)])
