import contextlib
import io
import mmap
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import numpy as np
import openvino as ov

from mo.back.ir.writer import write_ir
from mo.errors import ModelError, OutputError
from mo.ir import tensor
from mo.ir.dims import unknown
from mo.ir.mapped import map_file
from mo.ir.types import f32, string
from mo.ops.builder import Builder
from mo.progress import Progress
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import floats, run_model


def written(b, compress=False):
    xml, weights = io.BytesIO(), io.BytesIO()
    report = write_ir(as_model(b)._legalized, "m", xml, weights, compress, Progress())
    return ElementTree.fromstring(xml.getvalue()), weights.getvalue(), report


@contextlib.contextmanager
def without(module, name):
    """As on a system that lacks this call."""
    with mock.patch.object(module, name, create=True):
        delattr(module, name)
        yield
        setattr(module, name, None)


class FolderTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def mapped(self, array):
        """The array as an unaligned view of a file, as weights are in a GraphDef."""
        (self.folder / "source").write_bytes(b"xyz" + array.tobytes())
        return np.frombuffer(map_file(self.folder / "source")[3:], array.dtype).reshape(array.shape)

    def product(self, weights):
        b = Builder()
        b.result(b.matmul(b.parameter("x", f32, [2, weights.shape[0]]), b.const(weights)))
        return as_model(b)


class WeightsTest(FolderTest):
    def test_equal_constants_are_stored_once_and_near_twins_twice(self):
        weights = floats(100, 100)
        near = weights.copy()
        near[-1, -1] += 1
        b = Builder()
        x = b.parameter("x", f32, [1])
        for constant in b.const(weights), b.transpose(b.const(weights.T.copy()), [1, 0]), b.const(near):
            b.result(b.add(x, constant))
        self.assertLess(abs(len(written(b)[1]) - 2 * weights.nbytes), 128)
        results = run_model(as_model(b), {"x": np.zeros(1, f32)})
        np.testing.assert_array_equal(results, [weights, weights, near])

    def test_deferred_work_streams_in_blocks(self):
        weights, scale = floats(6, 50, 70), floats(70, 1, 1)
        b = Builder()
        scaled = b.mul(b.transpose(b.const(self.mapped(weights)), [2, 0, 1]), scale)
        b.result(b.add(b.parameter("x", f32, [1]), b.reshape(scaled, [35, 600])))
        want = (weights.transpose(2, 0, 1) * scale).reshape(35, 600)
        for block_bytes in 100, 5000, 1 << 20:
            with self.subTest(block_bytes), mock.patch.object(tensor, "BLOCK_BYTES", block_bytes):
                self.assertEqual(written(b)[1], want.tobytes())

    def test_the_same_bytes_with_and_without_the_calls_of_linux(self):
        weights = floats(300, 400)
        model = self.product(self.mapped(weights))
        systems = {
            "linux": contextlib.nullcontext(),
            "no kernel copy": without(os, "copy_file_range"),
            "another file system": mock.patch.object(os, "copy_file_range", side_effect=OSError, create=True),
            "no advice": without(mmap, "MADV_DONTNEED"),
        }
        for name, system in systems.items():
            with self.subTest(name), system:
                self.assertEqual(model.save(self.folder / "m").with_suffix(".bin").read_bytes(), weights.tobytes())

    def test_a_source_that_has_changed_is_refused(self):
        model = self.product(self.mapped(floats(300, 400)))
        (self.folder / "source").write_bytes(b"short")
        with self.assertRaisesRegex(ModelError, "changed"):
            model.save(self.folder / "m")

    def test_openvino_reads_strings_with_their_lengths(self):
        given, stored = [b"in", b"in\0"], [b"a", b"", b"a\0b", b"nul\0", "caf\u00e9".encode()]
        b = Builder()
        b.result(b.concat([b.parameter("x", string, [2]), b.const(np.array(stored, object))], 0))
        (result,) = run_model(as_model(b), {"x": np.array(given, object)})
        self.assertEqual(result.tolist(), given + stored)

    def test_the_fp16_file_is_half_the_size_and_the_same_each_time(self):
        weights = floats(600, 1000)
        model = self.product(self.mapped(weights))
        files = [model.save(self.folder / name / "m", compress_to_fp16=True) for name in "ab"]
        self.assertEqual(files[0].read_bytes(), files[1].read_bytes())
        self.assertEqual(files[0].with_suffix(".bin").read_bytes(), weights.astype(np.float16).tobytes())


class XmlTest(unittest.TestCase):
    def test_names_stay_text(self):
        name = "a<b>&\"c\",'d'\n]]>"
        b = Builder()
        b.origin = "bell\x07"
        b.result(b.add(b.parameter(name, f32, [1]), 1))
        self.assertIn("bell\\x07", [layer.get("name") for layer in written(b)[0].iter("layer")])
        self.assertEqual(as_model(b).to_openvino().input().get_names(), {name})

    def test_the_last_layer_of_a_node_has_its_name(self):
        b = Builder()
        x = b.parameter("x", f32, [1])
        b.origin = "node"
        b.result(b.mul(b.add(x, x), x))
        names = {layer.get("type"): layer.get("name") for layer in written(b)[0].iter("layer")}
        self.assertEqual((names["Add"], names["Multiply"]), ("node/tmp_Add", "node"))

    def test_dynamic_dimensions_and_their_bounds(self):
        b = Builder()
        b.result(b.add(b.parameter("x", f32, [None, unknown(2, 5), unknown(3), 4]), 1))
        self.assertEqual(as_model(b).to_openvino().input().partial_shape, ov.PartialShape("[?,2..5,3..,4]"))


class AtomicFilesTest(FolderTest):
    def test_a_failure_at_any_step_leaves_the_earlier_files(self):
        model, earlier = self.product(floats(3, 4)), {"m.xml": b"xml", "m.bin": b"bin"}
        for name, content in earlier.items():
            (self.folder / name).write_bytes(content)
        for fault, raised in (OSError(28, "No space left"), OutputError), (KeyboardInterrupt(), KeyboardInterrupt):
            for step in range(5):
                outcomes = [*[mock.DEFAULT] * step, fault, *[mock.DEFAULT] * 4]
                with mock.patch("os.replace", side_effect=outcomes, wraps=os.replace), self.assertRaises(raised):
                    model.save(self.folder / "m")
                self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()}, earlier)
