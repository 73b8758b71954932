import contextlib
import io
import json
import unittest

import tensorflow as tf

from mo.cli.main import main
from mo.tools.supported import supported_ops
from scripts import generate_ops_page
from unit_tests.utils.oracle import OracleTest, covers, floats


class ListTest(unittest.TestCase):
    def printed(self, *argv):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.assertEqual(main(["ops", *argv]), 0)
        return output.getvalue()

    def test_the_command_lists_names_and_limits(self):
        self.assertEqual(json.loads(self.printed("--json")), list(supported_ops()))
        self.assertRegex(self.printed(), r"(?m)^MatrixInverse +A singular matrix")

    def test_tensorflow_lite_has_a_section_of_its_own(self):
        plain, lite = self.printed().split("\nTensorFlow Lite:\n")
        self.assertNotIn("TFL.", plain + self.printed("--json"))
        self.assertEqual(lite, self.printed("--tflite"))
        names = json.loads(self.printed("--tflite", "--json"))
        self.assertEqual(names, [line.split()[0] for line in lite.splitlines()])
        self.assertIn("TFL.CONV_2D", names)

    def test_the_page_is_current(self):
        current = generate_ops_page.PAGE.read_text("utf-8") == generate_ops_page.page()
        self.assertTrue(current, "run python -m scripts.generate_ops_page")


class StructuralTest(OracleTest):
    @covers("PartitionedCall", "StatefulPartitionedCall", "Assert", "NoOp", "Placeholder")
    def test_calls_are_inlined_and_asserts_dropped(self):
        @tf.function
        def checked(x):
            with tf.control_dependencies([tf.group(tf.Assert(tf.reduce_all(x < 9), [x]), tf.no_op())]):
                return tf.function(lambda y: y * 2)(x) + 1

        self.check(checked, floats(2, 3))
