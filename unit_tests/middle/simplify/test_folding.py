import unittest

import numpy as np

from mo.errors import ConversionError
from mo.ir.tensor import Stored
from mo.ir.types import f32, i64
from mo.middle.rules import apply_rules, rule, rules_of
from mo.middle.simplify import folding
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.workarounds.warnings import warn_of_wide_integers
from mo.ops.activation import Relu
from mo.ops.builder import Builder
from unit_tests.utils.graphs import rewritten


class FoldingTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.x = self.b.parameter("x", f32, [2, 3])

    def folded(self, y):
        return rewritten(self.b, y, lambda b: apply_rules(b, rules_of(folding)))

    def test_identity_operands_are_eliminated(self):
        self.assertEqual(self.folded(self.b(Relu(self.b.add(self.b.mul(1, self.x), 0)))), "ReLU(x) : f32[2,3]")

    def test_an_identity_operand_that_broadcasts_stays(self):
        self.assertIn("Multiply", self.folded(self.b.mul(self.x, np.ones((4, 1, 1)))))

    def test_zero_minus_x_stays(self):
        self.assertEqual(self.folded(self.b.sub(0, self.x)), "Subtract(0.0, x) : f32[2,3]")

    def test_reshapes_in_a_row_are_one(self):
        y = self.b.reshape(self.b.unsqueeze(self.b.flatten(self.x), [0]), [3, 2])
        self.assertEqual(self.folded(y), "Reshape(x, [3, 2]) : f32[3,2]")

    def test_a_known_shape_is_not_a_constant(self):
        self.assertIn("ShapeOf", self.folded(self.b.size_of(self.x)))

    def test_folding_does_not_inflate_the_weights(self):
        self.assertIsNone(self.b.full([1000, 1000], 1, f32).tensor)
        self.assertIsNotNone(self.b.full([10, 10], 1, f32).tensor)

    def test_work_on_large_constants_is_deferred(self):
        weights = np.arange(6000, dtype=f32).reshape(20, 300)
        y = self.b.mul(self.b.transpose(self.b.const(weights), [1, 0]), 2)
        self.assertNotIsInstance(y.tensor, Stored)
        np.testing.assert_array_equal(y.tensor.array(), weights.T * 2)

    def test_a_long_chain_on_a_large_constant_does_not_recurse(self):
        y = self.b.const(np.zeros(2000, f32))
        for _ in range(3000):
            y = self.b.add(y, 1)
        np.testing.assert_array_equal(y.tensor.array(), np.full(2000, 3000))

    def test_duplicates_merge_only_if_their_constants_agree(self):
        a, same, other = (self.b.add(self.x, number) for number in (1, 1, 2))
        rewritten(self.b, self.b.concat([a, same, other], 0), eliminate_common_subexpressions)
        first, second, third = self.b.graph.outputs[0].producer.inputs
        self.assertIs(first, second)
        self.assertIsNot(first, third)

    def test_endless_rewriting_is_an_error(self):
        self.b.result(self.b(Relu(self.x)))
        with self.assertRaisesRegex(ConversionError, "without end"):
            apply_rules(self.b, [rule(Relu)(lambda b, op: b(Relu(op.x)))])

    def test_a_constant_beyond_32_bits_is_a_warning(self):
        self.b.origin = "wide"
        self.b.result(self.b.add(self.b.cast(self.x, i64), 2**40))
        warn_of_wide_integers(self.b)
        self.assertRegex(self.b.warnings[0], "'wide'.*32 bits")
