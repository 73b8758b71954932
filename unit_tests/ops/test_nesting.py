import unittest

import numpy as np

from mo.errors import ShapeError
from mo.ir.types import f32, i64
from mo.ir.verify import verify
from mo.middle.workarounds.loops import copy_swapped_carried_values
from mo.ops.builder import Builder
from mo.ops.nesting import branch, repeat
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import run_model


class NestingTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.x, self.n = self.b.parameter("x", f32, [2]), self.b.parameter("n", i64, [])

    def answers(self, outputs, *counts):
        for output in outputs:
            self.b.result(output)
        copy_swapped_carried_values.rewrite(self.b)
        verify(self.b.graph)
        model = as_model(self.b)
        return [[y.tolist() for y in run_model(model, {"x": np.float32([1, 2]), "n": np.int64(n)})] for n in counts]

    def test_a_carried_value_may_change_its_shape(self):
        (y,) = repeat(self.b, self.n, [self.x], lambda b, i, y: [b.concat([y, self.x], 0)])
        self.assertEqual(str(y.type), "f32[?]")
        self.assertEqual(self.answers([y], 0, 2), [[[1, 2]], [[1, 2, 1, 2, 1, 2]]])

    def test_carried_values_may_swap(self):
        outputs = repeat(self.b, self.n, [self.x, self.b.mul(self.x, 10)], lambda b, i, y, z: [z, y])
        self.assertEqual(self.answers(outputs, 2, 3), [[[1, 2], [10, 20]], [[10, 20], [1, 2]]])

    def test_a_body_reads_values_from_two_levels_up(self):
        def step(body, index, total):
            return branch(body, body.less(index, 1), lambda b: [total], lambda b: [b.add(total, self.x)])

        self.assertEqual(self.answers(repeat(self.b, self.n, [self.x], step), 3), [[[3, 6]]])

    def test_branches_of_different_rank_are_refused(self):
        with self.assertRaisesRegex(ShapeError, r"\[2\] or \[1,2\]"):
            branch(self.b, self.b.less(self.n, 1), lambda b: [self.x], lambda b: [b.unsqueeze(self.x, [0])])
