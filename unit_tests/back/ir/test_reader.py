import collections
import importlib
import pkgutil
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import mo
import mo.ops
from mo.back.ir.opsets import op_of
from mo.back.ir.reader import read_ir
from mo.back.ir.xml_writer import attribute_text, version_of
from mo.errors import ModelError, UnsupportedError
from mo.ir import mapped
from mo.ir.dims import unknown
from mo.ir.op import Op
from mo.ir.types import bfloat16, boolean, f16, f32, i32, i64, string
from mo.ir.verify import verify
from mo.middle.lower import pseudo_ops as lowering
from mo.middle.rules import rules_of
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.control import Assign, If, Loop, ReadValue
from mo.ops.parameter import Parameter, Result
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import assert_same, floats, run_model

# Written by version 0.1.0. Never write it again: it shows that the files which users keep still open.
STORED = Path(__file__).with_name("stored") / "control_flow.xml"


def stored_answer(x):
    y = x * np.float32([0.5, 1.5, -2]) * 8
    return (y if y.sum() > 0 else -y) + np.float32([0.25, 1, -3])


def described(section):
    """All that an .xml file says about each layer, by name, and nothing that depends on ids or offsets."""
    layers = {layer.get("id"): layer for layer in section.findall("layers/layer")}
    sources = collections.defaultdict(set)
    for edge in section.findall("edges/edge"):
        source = layers[edge.get("from-layer")].get("name")
        sources[edge.get("to-layer")].add((edge.get("to-port"), source, edge.get("from-port")))
    found = {}
    for number, layer in layers.items():
        parts = [
            described(part)
            if part.tag.endswith("body")
            else re.sub(rb' (offset|internal_layer_id|from-layer|to-layer)="\d+"', b"", ElementTree.tostring(part))
            for part in layer
        ]
        found[layer.get("name")] = (layer.get("type"), layer.get("version"), sources[number], parts)
    ends = [layer.get("name") for layer in layers.values() if layer.get("type") in ("Parameter", "Result")]
    return found, ends, [ElementTree.tostring(info) for info in section.findall("rt_info")]


class FolderTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def round_trip(self, model):
        first = model.save(self.folder / "first")
        again = mo.read_model(first)
        verify(again._legalized)
        second = again.save(self.folder / "second")
        self.assertEqual(*(described(ElementTree.parse(xml).getroot()) for xml in (first, second)))
        self.assertEqual(*(xml.with_suffix(".bin").stat().st_size // 64 for xml in (first, second)))
        self.assertEqual((again.inputs, again.outputs), (model.inputs, model.outputs))
        return again


class RoundTripTest(FolderTest):
    def test_the_stored_file_opens(self):
        model = mo.read_model(STORED)
        kinds = {type(op) for graph in model._legalized.nested() for op in graph}
        self.assertLessEqual({If, Loop}, kinds)
        again = self.round_trip(model)
        self.assertIn('name="decompression"', (self.folder / "second.xml").read_text())
        for x in floats(2, 3), -floats(2, 3):
            assert_same(run_model(again, {"x": x})[0], stored_answer(x))
        x = floats(5, 3)
        assert_same(run_model(again.reshape({"x": [5, 3]}), {"x": x})[0], stored_answer(x))

    def test_strings_of_format_version_1_lose_their_terminators(self):
        again = self.round_trip(mo.read_model(STORED.with_name("strings_v1.xml")))
        (labels,) = run_model(again, {"ids": np.arange(5, dtype=i32)})
        self.assertEqual(labels.tolist(), [b"cat", b"", b"a\0b", b"nul\0", "caf\u00e9".encode()])

    def test_ports_are_quantised_from_format_version_3(self):
        for version, wanted in (2, [None, None]), (3, [(0.5, -3), (0.25, 100)]):
            again = self.round_trip(mo.read_model(STORED.with_name(f"quantized_v{version}.xml")))
            self.assertEqual([op.quantization for op in again.graph.parameters + again.graph.results], wanted)
            self.assertEqual(run_model(again, {"x": np.int8([[-128, -3, 0, 127]])})[0].tolist(), [[0, 100, 106, 255]])

    def test_a_later_format_version_is_refused(self):
        xml = mo.read_model(STORED).save(self.folder / "m")
        xml.write_text(xml.read_text().replace('<MO_format_version value="3"', '<MO_format_version value="99"'))
        with self.assertRaisesRegex(mo.ConversionError, "later release"):
            mo.read_model(xml)

    def test_constants_of_every_kind(self):
        arrays = [
            np.array([[b"", b"a\0b"], [b"\xff", b"text"]], object),
            np.array([True, False]),
            np.array(-(2**20), i64),
            np.zeros((0, 3), f32),
            floats(3, 2).astype(f16),
            floats(3, 2).astype(bfloat16()),
        ]
        b = Builder()
        for array in arrays:
            b.result(b.const(array))
        for value, array in zip(self.round_trip(as_model(b))._legalized.outputs, arrays, strict=True):
            assert_same(value.tensor.array(), array, 0)

    def test_weights_stay_mapped_and_keep_their_precision(self):
        weights, x = floats(64, 64), floats(2, 64)
        for compress, stored in (True, f16), (False, f32):
            b = Builder()
            b.result(b.matmul(b.parameter("x", f32, [2, 64]), b.const(weights)))
            again = self.round_trip(as_model(b, compress))
            (constant,) = (op for op in again._legalized if isinstance(op, Const))
            (part,) = constant.tensor.stored()
            self.assertEqual((constant.output.dtype, part.dtype), (f32, stored))
            self.assertIsNotNone(mapped.locate(part.data))
            assert_same(run_model(again, {"x": x})[0], x @ weights.astype(stored).astype(f32))

    def test_names_layouts_ranges_and_records(self):
        b = Builder()
        x = b.parameter('<a & "b">\n', f32, [unknown(1, 8), None, 3], ["x,1:0", "é"])
        text = b.parameter("text", string, [], ["text:0"])
        b.origin = "sum"
        inner = b.add(x, 1)
        inner.names = ["inner:0"]
        b.result(b.mul(inner, x), ["y:0", "alias"])
        b.result(text, ["text:0"])
        b.graph.parameters[0].layout, b.graph.results[0].layout = "[N,W,C]", "[N,?,C]"
        b.graph.conversion_parameters = {"input": "x[1..8,?,3]", "scale": "<2>"}
        graph = self.round_trip(as_model(b))._legalized
        self.assertEqual(str(graph.inputs[0].type), "f32[1..8,?,3]")
        self.assertEqual(
            (graph.results[0].layout, graph.conversion_parameters), ("[N,?,C]", b.graph.conversion_parameters)
        )

    def test_state_and_a_loop_over_rows(self):
        b = Builder()
        x = b.parameter("x", f32, [None, 3])
        body = b.nested()
        total, row = body.parameter("total", f32, [1, 3]), body.parameter("row", f32, [1, 3])
        following = body.add(total, row)
        for value in body.const(True), following, body.mul(following, 2):
            body.result(value)
        state = b(ReadValue(b.const(np.ones((1, 3), f32)), "total", f32, (1, 3)))
        last, rows = b.multi(Loop(b.dim(x, 0), b.const(True), (state, x), body.graph, 1, 1))
        b(Assign(last, "total"))
        b.result(rows)
        data = floats(4, 3)
        again = self.round_trip(as_model(b)).reshape({"x": [4, 3]})
        assert_same(run_model(again, {"x": data})[0], 2 * (1 + data.cumsum(0)))


def op_classes():
    for found in pkgutil.iter_modules(mo.ops.__path__, "mo.ops."):
        for cls in vars(importlib.import_module(found.name)).values():
            if isinstance(cls, type) and issubclass(cls, Op) and cls.__module__ == found.name:
                yield cls


class EveryOpTest(unittest.TestCase):
    SAMPLES = {"int": 3, "float": 1e-7, "bool": True, "str": "text", "DType": i32, "Shape": (2, 3)}

    def sample(self, cls, name, vary):
        kind, default = cls.fields[name].removesuffix(" | None"), getattr(cls, name, ...)
        if default is not ... and (not vary or kind == "str"):
            return default
        if kind.startswith("tuple["):
            return (self.SAMPLES[kind[6:-6]],) * 2
        return not default if isinstance(default, bool) else self.SAMPLES[kind]

    def test_every_class_that_can_be_written_is_read(self):
        lowered = {root for rule in rules_of(lowering) for root in rule.roots}
        tested_above = {Const, Parameter, Result, If, Loop}
        classes = [cls for cls in op_classes() if hasattr(cls, "opset") and cls not in lowered | tested_above]
        self.assertGreater(len(classes), 100)
        x = Builder().parameter("x", boolean, [])
        for cls in classes:
            for vary in False, True:
                with self.subTest(cls.__name__, vary=vary):
                    fields = {name: self.sample(cls, name, vary) for name in cls.attribute_names}
                    op = cls.from_attrs([x for port in cls.ports if vary or "None" not in cls.fields[port]], fields)
                    data = {key: attribute_text(value) for key, value in op.attributes().items() if value is not None}
                    read = op_of(op.type_name, version_of(op), data, op.inputs)
                    self.assertEqual((type(read), read.attributes(), read.inputs), (cls, op.attributes(), op.inputs))


class BadFilesTest(FolderTest):
    def refusal(self, old, new, kind=ModelError):
        text, count = re.subn(old, new, STORED.read_text(), count=1)
        self.assertEqual(count, 1)
        shutil.copy(STORED.with_suffix(".bin"), self.folder / "m.bin")
        (self.folder / "m.xml").write_text(text)
        with self.assertRaises(kind) as caught:
            read_ir(self.folder / "m.xml")
        return str(caught.exception)

    def test_damage_is_explained(self):
        for old, new, words in [
            ("<net ", '<!DOCTYPE net [<!ENTITY a "b">]><net ', "DOCTYPE"),
            ("</net>", "", "not well-formed"),
            ("UTF-8", "no-such", "not well-formed"),
            ('version="11"', 'version="10"', "version 11"),
            (r'offset="\d+"', 'offset="99999"', "needs the bytes 99999"),
            (r'offset="\d+"', 'offset="-2"', "needs the bytes -2"),
            (r'offset="\d+"', 'offset="x"', "damaged"),
            (r' offset="\d+"', "", "'offset' is missing"),
            (r' size="\d+"', ' size="3"', "3 bytes cannot hold"),
            (r'element_type="f16" shape="3"', 'element_type="string" shape="3"', "damaged"),
            (r"<edge from-layer=.\d+. from-port[^>]*>", "", "connected to nothing"),
            (r'from-layer="\d+" (from-port="\d+") to-layer="(\d+)"', r'from-layer="\2" \1 to-layer="\2"', "cycle"),
            (r'<edge from-layer="\d+" from-port', '<edge from-layer="999" from-port', "does not exist"),
            ('<layer id="1"', '<layer id="0"', "one id"),
            ('shape="2,3"', 'shape="2,three"', "not a dimension"),
        ]:  # fmt: skip
            with self.subTest(new):
                self.assertIn(words, self.refusal(old, new))

    def test_a_foreign_layer_is_refused_by_name(self):
        for old, new, words in [
            ('type="Multiply"', 'type="Einsum"', r"'scaled' \(Einsum\).*no layer of the type 'Einsum'"),
            ('type="Multiply" version="opset1"', 'type="Multiply" version="opset99"', "'scaled'.*opset99"),
            ('auto_broadcast="numpy"', 'auto_broadcast="numpy" other="1"', "'scaled'.*these attributes"),
            ('purpose="execution_condition"', 'purpose="other"', "'doubling'.*port_map"),
        ]:
            with self.subTest(new):
                self.assertRegex(self.refusal(old, new, UnsupportedError), words)

    def test_missing_files_are_named(self):
        with self.assertRaisesRegex(ModelError, "Cannot read .*m.xml"):
            read_ir(self.folder / "m.xml")
        shutil.copy(STORED, self.folder / "m.xml")
        with self.assertRaisesRegex(ModelError, "Cannot read .*m.bin"):
            read_ir(self.folder / "m.xml")
