"""Our own extractors: the index that finds them, and their import in a checkout that is not installed."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from mo import plugins
from scripts.generate_extractor_index import index_text

ROOT = Path(__file__).parents[1]
FIND = """
from mo import plugins
from mo.ir.value import Value
tensor = object.__new__(Value)
find = lambda op, argument=tensor: plugins.load_registry().find(op, [argument]).__name__
"""


def extractor_source(name, arguments):
    return f"\nfrom mo.front.extractor import extractor\n@extractor({arguments})\ndef {name}(b, node, x): return x\n"


class IndexTest(unittest.TestCase):
    def test_the_index_is_current(self):
        advice = "Run: python -m scripts.generate_extractor_index"
        self.assertEqual((ROOT / "extensions/index.tsv").read_text("utf-8"), index_text(), advice)

    def test_the_index_gives_the_extractor_that_the_whole_registry_tries_first(self):
        by_op = plugins.load_registry().by_op
        indexed = {op: first for op in by_op if (first := plugins._first_choice(op))}
        self.assertEqual(indexed, {op: by_op[op][0] for op in indexed})
        self.assertEqual({op: list(plugins.load_registry().candidates(op)) for op in by_op}, by_op)
        self.assertTrue(by_op.keys().isdisjoint(plugins._WITHOUT_EXTRACTOR))


class CheckoutTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        for name in "mo", "extensions":
            shutil.copytree(ROOT / name, self.root / name)
        (self.root / "extensions/index.tsv").write_text(index_text(), "utf-8")

    def python(self, script):
        """-S leaves out the import hook of an editable installation."""
        env = os.environ | {"PYTHONPATH": os.pathsep.join(x for x in sys.path if Path(x).resolve() != ROOT.resolve())}
        done = subprocess.run([sys.executable, "-Sc", script], cwd=self.root, env=env, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[-1000:])
        return done.stdout.split()

    def test_both_names_import_one_module_before_the_loader_has_run(self):
        for first, second in ("mo.extensions", "extensions"), ("extensions", "mo.extensions"):
            script = f"""
import {first}.front.tf.const_ext as first
from {second}.front.tf import const_ext as second
{FIND}
print(first is second, plugins.load_registry().find("Const", []) is first.ConstExtractor, first.__spec__.name)
print(first.__file__ == {str(self.root / "extensions/front/tf/const_ext.py")!r})
"""
            self.assertEqual(self.python(script), ["True", "True", "mo.extensions.front.tf.const_ext", "True"])

    def test_a_conversion_imports_only_the_extractors_that_it_needs(self):
        script = f"""
import sys, mo
mo.convert_model({str(ROOT / "examples/shapes.pb")!r})
{FIND}
assert "NoOp" not in plugins.load_registry() and not plugins.load_registry().find("Assert", [tensor])
from mo.front.tf.translate.handles import RefVariable
assert not plugins.load_registry().asks_for("Identity", RefVariable) and plugins.load_registry().may_write("Assign")
print(*sys.modules)
"""
        imported = self.python(script)
        self.assertIn("mo.extensions.front.tf.nn.convolution", imported)
        self.assertNotIn("mo.extensions.front.tf.signal.fft", imported)

    def test_a_new_file_works_before_the_index_lists_it(self):
        (self.root / "extensions/zz_new.py").write_text(extractor_source("newer", "'Tanh', 'Novel'"))
        self.assertEqual(self.python(FIND + "print(find('Tanh'), find('Novel'))"), ["newer", "newer"])

    def test_an_extractor_that_is_new_or_has_moved_works_before_the_index_lists_it(self):
        added = extractor_source("added", "'Moved', 'Novel'") + extractor_source("of_text", "'Relu', accepts=(str,)")
        with open(self.root / "extensions/front/tf/const_ext.py", "a") as file:
            file.write(added)
        (self.root / "extensions/index.tsv").write_text(index_text().replace("\tRelu\t", "\tRelu\tMoved\t"), "utf-8")
        script = FIND + "print(find('Moved'), find('Novel'), find('Relu', ''), 'Novel' in plugins.load_registry())"
        self.assertEqual(self.python(script), ["added", "added", "of_text", "True"])
