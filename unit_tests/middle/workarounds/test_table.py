"""Every work-around is tested and documented."""

import unittest

import tensorflow as tf

from mo.middle.workarounds import cpu_kernels
from mo.middle.workarounds.table import WORKAROUNDS
from scripts import generate_runtime_page
from unit_tests.utils.oracle import STATIC, OracleTest, floats
from unit_tests.utils.workarounds import recording_workarounds, regression_test_of, regression_tests


class TableTest(unittest.TestCase):
    def test_each_has_a_regression_test(self):
        tests = regression_tests()
        self.assertEqual([x.name for x in WORKAROUNDS if not tests[x.name]], [], "mark one with regression_test_of")

    def test_each_has_a_docstring(self):
        self.assertEqual([entry.name for entry in WORKAROUNDS if not entry.rewrite.__doc__], [])

    def test_names_are_unique(self):
        self.assertEqual(len({entry.name for entry in WORKAROUNDS}), len(WORKAROUNDS))

    def test_the_page_is_current(self):
        current = generate_runtime_page.PAGE.read_text("utf-8") == generate_runtime_page.page()
        self.assertTrue(current, "run python -m scripts.generate_runtime_page")


class RegressionTestOfTest(OracleTest):
    def test_fails_if_the_workaround_does_not_fire(self):
        test = regression_test_of(cpu_kernels.fix_empty_matmul)(lambda case: case.check(abs, 1.0, modes=[STATIC]))
        with self.assertRaisesRegex(AssertionError, "fix_empty_matmul"):
            test(self)

    def test_a_disabled_workaround_does_not_fire(self):
        both = {"round_true_quotient", "classify_floats_by_comparison"}
        for disabled, expected in ([], both), (["round_true_quotient"], set()):
            with recording_workarounds(disabled) as fired:
                self.check(lambda x: tf.floor(x / 3), floats(4), modes=[STATIC])
            self.assertEqual(fired, expected)
