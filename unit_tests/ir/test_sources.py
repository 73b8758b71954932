"""The files that a model was read from: no output replaces them, and a change in them is an error."""

import copy
import json
import os
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import mo
from mo.errors import ModelError, OutputError
from mo.ir import sources, tensor
from mo.progress import Progress
from unit_tests.utils.graph_defs import const, graph_def, node, placeholder

EXTENSION = """
from mo.front.extractor import extractor

@extractor("Same")
def same(b, node, x):
    return x
"""


def scaling(size, factor=2):
    weights = const("w", np.arange(size, dtype=np.float32) * factor)
    return graph_def(placeholder("x", [-1, size]), weights, node("y", "Mul", "x", "w")).SerializeToString()


class SourcesTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        return path

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}


class OverwritingTest(SourcesTest):
    def assert_refused(self, write, *arguments, **flags):
        before = self.contents()
        with self.assertRaisesRegex(OutputError, "would replace the source file"):
            write(*arguments, **flags)
        self.assertEqual(self.contents(), before)

    def test_a_graph_under_any_name(self):
        graph = self.file("graph.bin", scaling(3))
        os.link(graph, self.folder / "hard.bin")
        (self.folder / "soft.xml").symlink_to(graph)
        (self.folder / "here").symlink_to(self.folder)
        for source in graph, self.folder / "soft.xml":
            for name in "graph", "hard", "soft", "here/graph", "absent/../graph":
                with self.subTest(source=source.name, name=name):
                    self.assert_refused(mo.convert_model(source).save, self.folder / name)

    def test_a_shard(self):
        shape = {"shape": {"dim": [{"size": "2"}]}}
        nodes = [
            {"name": "x", "op": "Placeholder", "attr": {"dtype": {"type": "DT_FLOAT"}, "shape": shape}},
            {"name": "w", "op": "Const", "attr": {"dtype": {"type": "DT_FLOAT"}}},
            {"name": "y", "op": "Mul", "input": ["x", "w"]},
        ]
        manifest = [{"paths": ["face.bin"], "weights": [{"name": "w", "shape": [2], "dtype": "float32"}]}]
        document = {"format": "graph-model", "modelTopology": {"node": nodes}, "weightsManifest": manifest}
        shard = self.file("face.bin", np.float32([2, 3]).tobytes())
        path = self.file("face.json", json.dumps(document).encode())
        self.assert_refused(mo.convert_model(path).save, self.folder / "face")
        self.assert_refused(mo.inspect, path, html=shard)

    def test_a_page_over_an_extension_an_ir_or_a_model_that_does_not_convert(self):
        broken = self.file("broken.pb", graph_def(placeholder("x", [1]), node("y", "Same", "x")).SerializeToString())
        extension = self.file("same.py", EXTENSION.encode())
        self.enterContext(mock.patch.object(sys, "dont_write_bytecode", True))
        self.assert_refused(mo.inspect, broken, html=broken)
        self.assert_refused(mo.inspect, broken, html=extension, extensions=extension)
        xml = mo.convert_model(scaling(3)).save(self.folder / "m")
        self.assert_refused(mo.inspect, xml, html=xml)
        self.assert_refused(mo.inspect, xml, html=xml.with_suffix(".bin"))

    def test_the_page_of_a_check(self):
        graph = self.file("net.pb", scaling(3))
        np.save(data := self.folder / "x.npy", np.ones((1, 3), np.float32))
        for page in graph, data:
            self.assert_refused(mo.check, graph, input_data=f"x={data}", html=page)
        self.assert_refused(mo.check, self.file("index.json", scaling(3)), dump=self.folder)

    def test_a_test_case(self):
        for name in "model.bin", "test_data_set_7/net.pb":
            with self.subTest(name):
                self.assert_refused(mo.testcase, self.file(name, scaling(3)), self.folder)

    def test_a_path_without_a_name(self):
        model = mo.convert_model(scaling(3))
        for name in "dir/", "dir/.", "dir/..", "dir/.xml":
            with self.subTest(name), self.assertRaisesRegex(OutputError, "no file name"):
                model.save(f"{self.folder}/{name}")
        self.assertEqual(self.contents(), {})


class ChangeTest(SourcesTest):
    def test_any_change_before_saving(self):
        def edit(path):
            status = path.stat()
            with open(path, "r+b") as file:
                file.write(scaling(size, 3))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

        changes = {
            "an edit that keeps the size and the mtime": edit,
            "a truncation": lambda path: os.truncate(path, 0),
            "a replacement": lambda path: self.file("next.pb", scaling(size, 3)).replace(path),
        }
        for size in 3, 1024, 50_000:
            for name, change in changes.items():
                model = mo.convert_model(path := self.file("net.pb", scaling(size)))
                change(path)
                for use in (
                    lambda m: m.save(self.folder / "m"),
                    mo.Model.to_openvino,
                    lambda m: m.reshape({"x": [1, 3]}),
                ):
                    with self.subTest(name, size=size), self.assertRaisesRegex(ModelError, "net.pb has changed"):
                        use(model)
                self.assertEqual(list(self.contents()), [path])

    def test_a_later_ctime_alone_is_a_change(self):
        self.enterContext(mock.patch.object(sources, "_CHECKSUM_BYTES", 0))
        model = mo.convert_model(path := self.file("net.pb", scaling(3)))
        status = path.stat()
        while path.stat().st_ctime_ns == status.st_ctime_ns:
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        with self.assertRaisesRegex(ModelError, "has changed"):
            model.save(self.folder / "m")

    def test_a_change_while_the_weights_are_written(self):
        class Changing(Progress):
            def update(self, stage, done, total):
                path.write_bytes(content)

        self.enterContext(mock.patch.object(tensor, "BLOCK_BYTES", 1 << 14))
        weights = [const(f"w{n}", np.full((200, 200), n + 1, np.float32)) for n in range(3)]
        products = [node(f"y{n}", "MatMul", "x", f"w{n}") for n in range(3)]
        graph = graph_def(placeholder("x", [1, 200]), *weights, *products).SerializeToString()
        for content in b"", bytes(len(graph)):
            for compress in False, True:
                model = mo.convert_model(path := self.file("net.pb", graph))
                with self.subTest(size=len(content), compress=compress), self.assertRaisesRegex(ModelError, "changed"):
                    model._write(self.folder / "m.xml", compress, Changing())
                self.assertEqual(list(self.contents()), [path])

    def test_what_leaves_the_contents_alone_is_no_change(self):
        model = mo.convert_model(path := self.file("net.pb", scaling(5000)))
        for step in lambda: path.chmod(0o400), lambda: os.link(path, self.folder / "link"), path.unlink:
            step()
            weights = model.save(self.folder / "m").with_suffix(".bin").read_bytes()
            self.assertEqual(weights, (np.arange(5000, dtype=np.float32) * 2).tobytes())


class InPlaceTest(SourcesTest):
    def setUp(self):
        super().setUp()
        self.xml = mo.convert_model(scaling(5000)).save(self.folder / "m")

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    def test_the_weights_are_unmapped_before_they_are_renamed(self):
        def replace(source, target, original=os.replace):
            self.assertNotIn(str(source), Path("/proc/self/maps").read_text())
            original(source, target)

        weights = self.xml.with_suffix(".bin").read_bytes()
        with mock.patch("os.replace", replace):
            model = mo.reshape(self.xml, "x[4,5000]", self.folder)
            model.reshape({"x": [5, 5000]}).save(self.xml)
        self.assertEqual(mo.read_model(self.xml).outputs[0].shape, (5, 5000))
        self.assertEqual(model.save(self.folder / "other").with_suffix(".bin").read_bytes(), weights)

    def test_a_failure_keeps_the_files_and_the_new_shapes(self):
        model, before = mo.read_model(self.xml).reshape({"x": [4, 5000]}), self.contents()
        with mock.patch("os.replace", side_effect=OSError("busy")), self.assertRaisesRegex(OutputError, "busy"):
            model.save(self.xml)
        self.assertEqual(self.contents(), before)
        self.assertEqual(mo.read_model(model.save(self.xml)).outputs[0].shape, (4, 5000))

    def test_it_does_not_undo_another_writer(self):
        model = mo.read_model(self.xml)
        copy.copy(model).reshape({"x": [4, 5000]}).save(self.xml)
        with self.assertRaisesRegex(ModelError, "has changed"):
            model.save(self.xml)
