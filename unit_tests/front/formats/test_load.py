import bz2
import gzip
import io
import lzma
import pickle
import random
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from google.protobuf import text_format

from mo.errors import ConversionError
from mo.front.formats import load
from mo.front.formats.recognise import Format, recognise
from mo.front.tf.proto.schema import message_class
from mo.front.tf.proto.wire import bytes_field
from mo.options import Options
from unit_tests.utils.graph_defs import function, graph_def, node, placeholder

GRAPH = graph_def(placeholder("x", [2]), node("y", "Relu", "x"))
BINARY = GRAPH.SerializeToString()


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, BINARY)
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("model.pb"))
    return buffer.getvalue()


class RecogniseTest(unittest.TestCase):
    def test_each_message_as_binary_and_as_text(self):
        lone = graph_def(node("y", "f"), functions=[function("f", node("a", "Neg", "x"), result="a:y:0")])
        meta = message_class("MetaGraphDef")(graph_def=GRAPH, meta_info_def={"tags": ["serve"]})
        saved = message_class("SavedModel")(meta_graphs=[meta])
        kinds = Format.GRAPH_DEF, Format.GRAPH_DEF, Format.META_GRAPH, Format.SAVED_MODEL
        for message, kind in zip((GRAPH, lone, meta, saved), kinds, strict=True):
            for data in message.SerializeToString(), f"# node {{\n{text_format.MessageToString(message)}".encode():
                self.assertIs(recognise(memoryview(data)), kind)

    def test_wrong_kinds_are_named(self):
        cases = {
            b"": "empty",
            b"version https://git-lfs.github.com/spec/v1\n": "git lfs pull",
            b"\n<!DOCTYPE html><html>": "web page",
            b'<?xml version="1.0"?>\n<net name="a">': "OpenVINO IR",
            b'<?xml version="1.0"?><Error>': "XML",
            zipped("model.pb"): "Pass its path",
            zipped("model.pb")[:40]: "cut short",
            zipped("archive/data.pkl"): "PyTorch",
            pickle.dumps({"a": 1}, 2): "PyTorch",
            gzip.compress(BINARY): "Pass its path",
            bz2.compress(BINARY): "Pass its path",
            lzma.compress(BINARY): "Pass its path",
            tarred(): "tar archive",
            b"\x08\x08" + bytes_field(2, b"pytorch") + bytes_field(7, BINARY): "ONNX",
            b'\x08\0\0\0\0\0\0\0{"a":{}}': "safetensors",
            b'{"format": "layers-model"}': "Pass its path",
            b'{"class_name": "Sequential"}': "Keras architecture",
            b'model_checkpoint_path: "a"': "--input_checkpoint",
            bytes(40) + bytes.fromhex("57fb808b247547db"): "--input_checkpoint",
            b"model { ssd {} }": "not a GraphDef",
            b"Not Found": "not a (TensorFlow model|GraphDef)",
            random.Random(0).randbytes(999): "not a TensorFlow model",
            BINARY[:20]: "cut short",
        }
        for data, pattern in cases.items():
            with self.subTest(pattern), self.assertRaisesRegex(ConversionError, pattern):
                load(Options(data))


class PathTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def assert_loads(self, source):
        self.assertEqual(list(load(Options(source)).graph.nodes), ["x", "y"])

    def assert_refused(self, source, pattern):
        self.assertRaisesRegex(ConversionError, pattern, load, Options(source))

    def test_the_extension_does_not_matter(self):
        for name, data in {"a.pbtxt": BINARY, "b.onnx": BINARY, "c.pb": str(GRAPH).encode()}.items():
            (self.folder / name).write_bytes(data)
            self.assert_loads(self.folder / name)

    def test_content_in_memory(self):
        for source in BINARY, bytearray(BINARY), io.BytesIO(BINARY), str(GRAPH).encode():
            self.assert_loads(source)

    def test_a_folder_must_hold_one_model(self):
        self.assert_refused(self.folder, "holds no model")
        (self.folder / "7").mkdir()
        (self.folder / "7" / "saved_model.pb").touch()
        self.assert_refused(self.folder, "holds '7'")
        (self.folder / "a.pb").write_bytes(BINARY)
        self.assert_loads(self.folder)
        (self.folder / "b.pb").write_bytes(BINARY)
        self.assert_refused(self.folder, "'a.pb', 'b.pb'")

    def test_paths_that_name_no_model(self):
        for name in "frozen.pb", "ckpt.index", "ckpt.data-00000-of-00001":
            (self.folder / name).write_bytes(BINARY)
        self.assert_refused(self.folder / "frozn.pb", "Did you mean 'frozen.pb'")
        self.assert_refused(self.folder / "ckpt", "--input_checkpoint")
        self.assert_refused(self.folder / "ckpt.data-00000-of-00001", "--input_checkpoint")
