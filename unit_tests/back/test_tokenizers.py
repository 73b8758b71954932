import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import mo
from extensions.front.tf.strings._tokenizers import regex_replace
from mo.errors import ConversionError
from mo.ir.types import i32, string
from mo.middle.legalize import legalize
from mo.model import Model
from mo.ops.builder import Builder
from mo.ops.tokenizers import needs_tokenizers as has_layers
from mo.progress import Progress
from mo.target import Target
from mo.tools.check.runtime import Device
from unit_tests.utils.tokenizers import needs_tokenizers


class TokenizersTest(unittest.TestCase):
    def setUp(self):
        b = Builder()
        b.result(regex_replace(b, b.parameter("x", string, [None], ["x"]), rb"\d+", b"#", True), ["y"])
        b.result(b.equal(b.parameter("n", i32, [], ["n"]), 2**24), ["equal"])
        self.model = Model(b.graph, False, [], legalized=legalize(b.graph, Target(), [], Progress()))
        self.xml = self.model.save(Path(self.enterContext(tempfile.TemporaryDirectory())) / "model")

    def test_the_layer_is_written_as_an_extension_and_read_back(self):
        self.assertIn('type="RegexNormalization" version="extension"', self.xml.read_text())
        self.assertTrue(has_layers(mo.read_model(self.xml).reshape({"x": [3]}).graph))

    def test_without_the_library_the_error_says_how_to_install_it(self):
        self.enterContext(mock.patch.dict(sys.modules, openvino_tokenizers=None))
        for load in self.model.to_openvino, lambda: mo.Session(self.xml), lambda: Device("CPU", "f32").read(self.xml):
            with self.assertRaisesRegex(ConversionError, r"mo\[tokenizers\]"):
                load()

    @needs_tokenizers
    def test_a_session_loads_it_and_the_bugs_of_its_release_are_avoided(self):
        for source in self.model, self.xml, mo.read_model(self.xml).reshape({"x": [2]}):
            results = mo.Session(source).run({"x": np.array([b"a12b", b""], object), "n": np.int32(2**24 + 1)})
            self.assertEqual((results["y"].tolist(), results["equal"].item()), ([b"a#b", b""], False))
