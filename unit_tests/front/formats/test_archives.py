import contextlib
import gc
import gzip
import io
import re
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import tensorflow as tf

import mo
from mo.cli.main import main
from mo.front.formats import load, unpack
from mo.front.formats.recognise import Format, recognise
from mo.options import Options
from unit_tests.utils.graph_defs import graph_def, node, placeholder
from unit_tests.utils.oracle import assert_same, floats, run_model

X, KERNEL = floats(2, 64), floats(64, 64)


def frozen(op):
    return graph_def(placeholder("x", [2]), node(op, op, "x")).SerializeToString()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, compression=""):
    """A value that is text is a link's target."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def files_in(folder, prefix):
    return {f"{prefix}{x.relative_to(folder)}": x.read_bytes() for x in Path(folder).rglob("*") if x.is_file()}


class ArchiveTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        module = tf.Module()
        module.kernel = tf.Variable(KERNEL)
        function = tf.function(lambda x: x @ module.kernel, input_signature=[tf.TensorSpec([2, 64], name="x")])
        with tempfile.TemporaryDirectory() as folder:
            tf.saved_model.save(module, folder, function)
            cls.saved = files_in(folder, "net/saved_model/")

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.enterContext(mock.patch.object(tempfile, "tempdir", str(self.temporary)))

    def written(self, data, name="net.tar.gz"):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def left(self):
        return list(self.temporary.glob("mo-*"))

    def assert_loads(self, path, op):
        self.assertIn(op, load(Options(path)).graph.nodes)

    def refused(self, path, pattern, **flags):
        """The error, which is still alive when the folder must be gone."""
        try:
            mo.convert_model(path, **flags)
        except mo.ConversionError as error:
            self.assertRegex(str(error), pattern)
            self.assertNotIn(str(self.temporary), str(error))
            self.assertEqual(self.left(), [])
            return error
        self.fail("converted")

    def test_each_kind_of_archive(self):
        files = {"./a/model.pb": frozen("Relu"), "__MACOSX/a/model.pb": b"", "a/._model.pb": b"", "a/labels.txt": b""}
        kinds = [tarred(files, compression) for compression in ("", "gz", "bz2", "xz")]
        kinds += [zipped(files), bytes(2) + zipped(files), zipped({"a\\any name": frozen("Relu")})]
        for n, data in enumerate([*kinds, zipped({"inner.tar.gz": kinds[1]})]):
            with self.subTest(n):
                self.assert_loads(self.written(data, f"download{n}"), "Relu")

    def test_a_tflite_model_with_metadata_is_no_archive(self):
        self.assertIs(recognise(memoryview(b"\x1c\0\0\0TFL3" + zipped({"labels.txt": b"cat"}))), Format.TFLITE)

    def test_the_saved_model_is_preferred_and_its_files_last_as_long_as_the_model(self):
        path = self.written(tarred({**self.saved, "net/frozen.pb": frozen("Relu")}, "gz"))
        model = mo.convert_model(path)
        gc.collect()
        self.assertEqual(len(self.left()), 1)
        assert_same(run_model(model, {"x": X})[0], np.asarray(tf.matmul(X, KERNEL)))
        (warning,) = model.warnings
        self.assertIn("SavedModel 'net/saved_model' is used", warning)
        self.assert_loads(re.search("as in '(.*)'", warning)[1], "Relu")
        del model
        gc.collect()
        self.assertEqual(self.left(), [])

    def test_several_models_are_listed_with_a_way_to_choose(self):
        inner = bytes(2) + zipped({"b.pb": frozen("Tanh"), "c.pb": frozen("Neg")})
        path = self.written(bytes(2) + zipped({"a.pb": frozen("Relu"), "more.task": inner}), "all.task")
        self.refused(path / "more.task", r"all.task/more.task holds several models: 'b.pb', 'c.pb'")
        self.refused(path / "aa.pb", "Did you mean 'a.pb'")
        error = self.refused(path, "'a.pb', 'more.task'")
        self.assert_loads(re.search("as in '(.*)'", error.way_out)[1], "Relu")
        self.assert_loads(path / "more.task" / "c.pb", "Neg")

    def test_a_checkpoint_in_the_archive(self):
        with tf.Graph().as_default() as graph, tf.compat.v1.Session() as session:
            kernel = tf.compat.v1.get_variable("kernel", initializer=KERNEL)
            expected = tf.matmul(tf.compat.v1.placeholder(tf.float32, [2, 64], "x"), kernel, name="y")
            session.run(kernel.initializer)
            tf.compat.v1.train.Saver().save(session, str(self.folder / "run" / "ckpt"), write_meta_graph=False)
            expected = session.run(expected, {"x:0": X})
        files = files_in(self.folder / "run", "") | {"graph.pb": graph.as_graph_def().SerializeToString()}
        path = self.written(tarred(files))
        model = mo.convert_model(path, input_checkpoint=path / "ckpt", output="y")
        assert_same(run_model(model, {"x:0": X})[0], expected)

    def test_a_replaced_archive_is_unpacked_again(self):
        first = load(Options(self.written(tarred({"m.pb": frozen("Relu")}))))
        self.assert_loads(self.written(tarred({"m.pb": frozen("Tanh")})), "Tanh")
        self.assertIn("Relu", first.graph.nodes)

    def test_the_tools_unpack_it_once(self):
        path = str(self.written(tarred(self.saved, "gz")))
        for words in ["inspect"], ["check"], ["testcase", "-o", str(self.folder / "case")]:
            with mock.patch.object(unpack, "_untar", wraps=unpack._untar) as untar:
                with contextlib.redirect_stdout(io.StringIO()):
                    self.assertEqual(main([*words, path]), 0)
                self.assertEqual(untar.call_count, 1)
            del untar
            gc.collect()
            self.assertEqual(self.left(), [])

    def test_the_command_names_the_ir_and_leaves_nothing(self):
        path = self.written(tarred(self.saved, "gz"), "net_1.0.tar.gz")
        with mock.patch.dict("os.environ", TMPDIR=str(self.temporary)):
            command = [sys.executable, "-m", "mo", path, "-o", self.folder]
            subprocess.run(command, check=True, capture_output=True, cwd=Path(mo.__file__).parents[1])
        self.assertTrue((self.folder / "net_1.0.xml").exists())
        self.assertEqual(self.left(), [])

    def test_nothing_is_left_after_an_error_or_an_interrupt(self):
        path = self.written(tarred(self.saved))
        self.refused(path, "absent", output="absent")
        for step in "tarfile.TarFile.makefile", "mo.convert.optimize":
            with mock.patch(step, side_effect=KeyboardInterrupt):
                self.assertRaises(KeyboardInterrupt, mo.convert_model, path)
            self.assertEqual(self.left(), [])
        with mock.patch("tarfile.TarFile.makefile", side_effect=OSError(28, "No space left on device")):
            self.refused(path, "No space left on device.\nSet TMPDIR")

    def test_damaged_archives(self):
        stored, kernel = gzip.compress(tarred(self.saved), 0), KERNEL.tobytes()[:8]
        self.refused(self.written(stored.replace(kernel, bytes(8))), "archive .* is damaged")
        self.refused(self.written(zipped(self.saved).replace(kernel, bytes(8))), "archive .* is damaged")
        self.refused(self.written(stored[:9000]), "cut short")
        self.refused(self.written(gzip.compress(frozen("Relu"))), "not a tar archive")
        self.refused(self.written(zipped({"a.txt": b"", "b.txt": b""})), "holds no model")

    def test_nothing_is_written_outside(self):
        for files in {"../out.pb": b""}, {"up": ".."}, {"m.pb": str(self.folder / "other.pb")}:
            self.refused(self.written(tarred(files)), "not safe")
        self.assert_loads(self.written(zipped({"../out.pb": frozen("Relu")})), "Relu")
        self.assertFalse((self.temporary / "out.pb").exists())

    def test_limits(self):
        for limit in "MAX_UNPACKED_BYTES", "MAX_MEMBERS", "MAX_FOLDER_DEPTH":
            for pack in zipped, tarred:
                with mock.patch.object(unpack, limit, 2):
                    self.refused(self.written(pack(self.saved)), "exceeds the limit")
        data = frozen("Relu")
        for _ in range(5):
            data = zipped({"inner.zip": data})
        self.refused(self.written(data), "nested more than 4")
