import importlib
import inspect
import pkgutil
import subprocess
import sys
import unittest
from pathlib import Path

import mo.ops
from mo.ir.op import Op
from scripts import generate_ir_ops_page


def classes_with_openvino_names():
    for found in pkgutil.iter_modules(mo.ops.__path__, "mo.ops."):
        for name, cls in vars(importlib.import_module(found.name)).items():
            is_op = isinstance(cls, type) and issubclass(cls, Op) and hasattr(cls, "opset")
            if is_op and cls.__module__ == found.name != "mo.ops.pseudo" and name.lower() == cls.type_name.lower():
                yield name, cls


class PublicOpsTest(unittest.TestCase):
    def test_the_package_exports_exactly_the_ops_with_openvino_names(self):
        exported = {name: getattr(mo.ops, name) for name in mo.ops.__all__}
        self.assertEqual(exported, dict(classes_with_openvino_names()), "update mo/ops/_public.py")
        self.assertLessEqual(exported.keys(), set(dir(mo.ops)))

    def test_other_names_are_not_exported(self):
        for name in "Unary", "WrappingGather", "Builder", "Tahn", "tanh":
            self.assertFalse(hasattr(mo.ops, name), name)

    def test_ops_are_imported_on_first_use(self):
        code = (
            "import sys; from mo.ops import builder; print('mo.ops.ctc' in sys.modules);"
            "from mo.ops import CTCLoss; print(CTCLoss.__module__)"
        )
        output = subprocess.check_output([sys.executable, "-c", code], cwd=Path(mo.__file__).parents[1], text=True)
        self.assertEqual(output.split(), ["False", "mo.ops.ctc"])

    def test_every_signature_shows_the_fields(self):
        for name, cls in classes_with_openvino_names():
            self.assertEqual(list(inspect.signature(cls).parameters), list(cls.fields), name)

    def test_the_page_is_current(self):
        current = generate_ir_ops_page.PAGE.read_text("utf-8") == generate_ir_ops_page.page()
        self.assertTrue(current, "run python -m scripts.generate_ir_ops_page")
