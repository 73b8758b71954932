import contextlib
import io
import json
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import ml_dtypes
import numpy as np
import onnx
import tensorflow as tf
from onnx import numpy_helper

import mo
from mo.cli.main import main
from mo.errors import ModelError, OutputError
from mo.tools.inputs.tensor_files import read_data_sets, read_tensor, tensor_bytes
from mo.tools.reference import TensorFlowError
from unit_tests.utils.oracle import assert_same, build_graph, compile_model, floats, run_compiled

# Written by release 0.1.0. Never write it again: it proves that users' folders still open.
STORED = Path(__file__).with_name("stored_test_case")
TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", bool, ml_dtypes.bfloat16]


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.root / "case"


class TensorFilesTest(FolderTest):
    def test_onnx_and_mo_read_each_others_tensors(self):
        path = self.root / "x.pb"
        for array in (np.full(shape, 3).astype(dtype) for dtype in TYPES for shape in [(), (2, 3), (0, 2)]):
            path.write_bytes(tensor_bytes("x:0", array.T))
            theirs = onnx.load_tensor(path)
            self.assertEqual(theirs.name, "x:0")
            assert_same(numpy_helper.to_array(theirs), array.T)
            for tensor in theirs, onnx.helper.make_tensor("x:0", theirs.data_type, array.T.shape, array.ravel()):
                onnx.save_tensor(tensor, path)
                assert_same(read_tensor(path)[1], array.T)

    def test_strings_keep_their_bytes(self):
        (path := self.root / "x.pb").write_bytes(tensor_bytes("é", np.array([b"a\0", b""], object)))
        self.assertEqual(list(onnx.load_tensor(path).string_data), [b"a\0", b""])
        name, array = read_tensor(path)
        self.assertEqual((name, array.tolist()), ("é", [b"a\0", b""]))

    def test_damage_is_reported(self):
        with self.assertRaisesRegex(ModelError, "no test_data_set_0"):
            read_data_sets(self.root)
        whole = tensor_bytes("x", floats(3))
        for content in b"", whole[:-1], b"\x08\x02" + whole:
            (self.root / "input_0.pb").write_bytes(content)
            with self.assertRaisesRegex(ModelError, "damaged"):
                read_data_sets(self.root)

    def test_a_stored_test_case_still_opens(self):
        ((inputs, outputs),) = read_data_sets(STORED)
        assert_same(inputs["x:0"], np.float32([[1, -2, 3]]))
        assert_same(outputs["y:0"], np.float32([[2, 0, 12]]))
        assert_same(run_compiled(compile_model(STORED / "model.xml"), inputs)[0], outputs["y:0"])


class WritingTest(FolderTest):
    def setUp(self):
        super().setUp()
        graph, _ = build_graph(lambda i, x: (tf.gather(floats(5), i), -x), [np.int32(0), floats()], [[None], [2]])
        self.model = self.root / "model.pb"
        self.model.write_bytes(graph.as_graph_def().SerializeToString())

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def test_the_ir_gives_the_outputs_of_every_data_set(self):
        words = ["testcase", str(self.model), "-o", str(self.folder), "--data_sets", "11", "--json"]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            self.assertEqual(main([*words, "--compress_to_fp16=False"]), 0)
        listed = json.loads(printed.getvalue())["data_sets"]
        self.assertEqual(listed[10]["outputs"][1], {"name": "y1:0", "type": "f32", "shape": [2]})
        compiled, data_sets = compile_model(self.folder / "model.xml"), read_data_sets(self.folder)
        self.assertEqual(len({inputs["x1:0"].tobytes() for inputs, _ in data_sets}), 11)
        for inputs, outputs in data_sets:
            self.assertEqual([*inputs, *outputs], ["x0:0", "x1:0", "y0:0", "y1:0"])
            for got, want in zip(run_compiled(compiled, inputs), outputs.values(), strict=True):
                assert_same(got, want)

    def test_tensors_have_the_names_that_the_ports_were_given(self):
        mo.testcase(self.model, self.folder, input_names="x0:0=x1:0,x1:0=x0:0", output_names="picked,negated")
        ((inputs, outputs),) = read_data_sets(self.folder)
        self.assertEqual([*inputs, *outputs], ["x1:0", "x0:0", "picked", "negated"])
        assert_same(outputs["negated"], -inputs["x0:0"])

    def test_stale_data_sets_go_and_other_files_stay(self):
        mo.testcase(self.model, self.folder, data_sets=3)
        (self.folder / "notes.txt").touch()
        kept = read_data_sets(self.folder)[2][0]
        mo.testcase(self.model, self.folder, input_data=self.folder / "test_data_set_2")
        self.assertEqual(sorted(os.listdir(self.folder)), ["model.bin", "model.xml", "notes.txt", "test_data_set_0"])
        assert_same(read_data_sets(self.folder)[0][0]["x1:0"], kept["x1:0"])

    def test_a_failed_run_changes_nothing(self):
        np.save(beyond := self.root / "beyond.npy", [9])
        with self.assertRaises(TensorFlowError):
            mo.testcase(self.model, self.folder, input_data=beyond)
        self.assertFalse(self.folder.exists())
        mo.testcase(self.model, self.folder, data_sets=2)
        before, replace = self.contents(), os.replace

        def failing(source, target):
            if Path(source).parts[-2:] == ("ready", "test_data_set_0"):
                raise OSError("the disk is full")
            replace(source, target)

        with mock.patch("os.replace", failing), self.assertRaisesRegex(OutputError, "the disk is full"):
            mo.testcase(self.model, self.folder, seed=5, compress_to_fp16=True)
        self.assertEqual(self.contents(), before)
