"""Every registered op is compared with TensorFlow or LiteRT by some test."""

import importlib
import inspect
import unittest
from pathlib import Path

from mo.tools.supported import supported_lite_ops, supported_ops

ROOT = Path(__file__).parents[1]


def covered_ops():
    for path in (ROOT / "unit_tests").rglob("test_*.py"):
        module = importlib.import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
        for _, case in inspect.getmembers(module, inspect.isclass):
            if issubclass(case, unittest.TestCase):
                for name in unittest.defaultTestLoader.getTestCaseNames(case):
                    yield from getattr(getattr(case, name), "covered_ops", ())


class OpCoverageTest(unittest.TestCase):
    def test_every_op_has_a_test(self):
        untested = sorted((supported_ops() | supported_lite_ops()).keys() - set(covered_ops()))
        self.assertFalse(untested, "these ops need a test marked with @covers")
